"""Guarita's own PostgreSQL database."""
