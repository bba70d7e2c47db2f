"""One module or folder an engine, and what their connections have in common."""
