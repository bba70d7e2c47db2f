"""The errors that any layer may raise: one that an operator can fix, and one that passes."""


class SetupError(Exception):
    """Wrong settings, files or surroundings. The message names the cause and the way out."""


class DatabaseUnavailableError(Exception):
    """PostgreSQL did not answer. The same request may work later."""
