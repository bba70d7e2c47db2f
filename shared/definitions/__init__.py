"""Definition files: what each kind of tool may say, and which files are in force."""
