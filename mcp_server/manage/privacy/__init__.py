"""Requests about one person's data: who it is, what is held, and erasing it."""
