"""The SQLite file that holds a tenant's dictionary and wiki: building, finding, searching."""
