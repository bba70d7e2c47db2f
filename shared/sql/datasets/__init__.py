"""Composing a dataset's statements from its file, on the server or on an edge agent."""
