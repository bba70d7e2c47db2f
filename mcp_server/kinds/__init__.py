"""What a tool is made of: one module or folder a kind."""
