"""The warehouse pack: receiving, stock, picking and orders."""
