"""`guarita apply`: tenants, people and credentials from a file."""
