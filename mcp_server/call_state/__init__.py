"""What the server remembers between calls, for HTTP tools and for subscriptions."""
