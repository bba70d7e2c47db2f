"""Passing a conversation to a person, and the pages on which they answer it."""
