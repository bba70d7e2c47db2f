"""Where a tenant's data is, and running a statement there."""
