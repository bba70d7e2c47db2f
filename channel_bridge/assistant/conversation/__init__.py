"""A conversation as the assistant sees it: the turn, its calls, and what is remembered."""
