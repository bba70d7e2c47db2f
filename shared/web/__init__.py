"""Serving HTTP, and calling it."""
