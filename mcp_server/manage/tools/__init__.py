"""What an operator does with tools and their definition files."""
