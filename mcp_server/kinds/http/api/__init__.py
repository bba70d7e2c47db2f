"""A tenant's HTTP APIs as sources."""
