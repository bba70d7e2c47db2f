"""What the login of a source may do, and what it needs."""
