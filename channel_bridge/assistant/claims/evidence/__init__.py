"""What the results of a turn hold."""
