"""The operators' panel: its settings."""

from shared.settings import Settings


class AdminSettings(Settings):
    pass
