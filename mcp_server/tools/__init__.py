"""What every tool has, whatever its kind: catalog, listing, permissions, call and result."""
