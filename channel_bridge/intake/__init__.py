"""Where every channel's messages enter."""
