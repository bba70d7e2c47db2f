"""The settings of signing in and of the OAuth server."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from shared.process.settings import Settings


class OAuthSettings(Settings):
    sign_in_attempts: PositiveInt = 10
    sign_ins_per_minute: PositiveInt = 120

    oauth_access_token_seconds: PositiveInt = 3600
    oauth_refresh_token_days: PositiveInt = 30
    oauth_refresh_grace_seconds: NonNegativeInt = 60
    oauth_dynamic_registration: bool = True
    oauth_registrations_per_minute: PositiveInt = 30
    oauth_client_documents: Literal["public", "loopback", "off"] = "public"
