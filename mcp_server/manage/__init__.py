"""What the commands and the panel both do."""
