"""A tool's result as a reply."""
