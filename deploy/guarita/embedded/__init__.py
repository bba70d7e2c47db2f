"""PostgreSQL and Valkey, for a machine that is given neither."""
