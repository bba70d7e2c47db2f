"""The OAuth 2.1 authorization server: its settings."""

from shared.settings import Settings


class OAuthSettings(Settings):
    pass
