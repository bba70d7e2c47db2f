"""A customer's SQL Server as a source."""
