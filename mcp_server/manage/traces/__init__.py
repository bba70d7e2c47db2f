"""Finding a turn or a call, and all that happened under its trace id."""
