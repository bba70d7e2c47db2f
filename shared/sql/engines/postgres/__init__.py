"""A customer's PostgreSQL database as a source."""
