"""A result as a picture for a phone. Only `drawing` and what it imports need Pillow."""
