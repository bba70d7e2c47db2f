"""The error that an operator can fix."""


class SetupError(Exception):
    """Wrong settings, files or surroundings. The message names the cause and the way out."""
