"""Tools that run a statement."""
