"""The credentials' pages."""
