"""The operators' panel: its settings."""

from pydantic import PositiveFloat

from shared.process.settings import Settings


class AdminSettings(Settings):
    admin_session_hours: PositiveFloat = 12
