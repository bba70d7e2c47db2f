"""The operators' panel."""
