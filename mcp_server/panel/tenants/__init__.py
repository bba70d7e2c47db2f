"""The tenants' pages."""
