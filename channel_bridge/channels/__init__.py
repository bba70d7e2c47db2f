"""How messages come in and go out: one module or folder a channel."""
