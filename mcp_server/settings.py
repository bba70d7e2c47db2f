"""The server's settings."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from shared.fields import Token
from shared.process.settings import HomePath, Settings
from shared.sql.settings import SqlSettings
from shared.tenants.tenant import SourceType


class ServerSettings(Settings, SqlSettings):
    sign_in_attempts: PositiveInt = 10
    sign_ins_per_minute: PositiveInt = 120

    oauth_access_token_seconds: PositiveInt = 3600
    oauth_refresh_token_days: PositiveInt = 30
    oauth_refresh_grace_seconds: NonNegativeInt = 60
    oauth_dynamic_registration: bool = True
    oauth_registrations_per_minute: PositiveInt = 30
    oauth_client_documents: Literal["public", "loopback", "off"] = "public"
    admin_session_hours: PositiveFloat = 12

    mcp_allowed_origins: str = "https://claude.ai,https://chatgpt.com"
    mcp_server_token: Token | None = None
    guarita_token: Token | None = None
    guarita_user_email: str | None = None
    data_backend: SourceType | None = None
    source_max_calls: PositiveInt = 250

    edge_agent_shared_token: Token | None = None
    edge_agent_timeout_ms: PositiveInt = 15_000
    edge_poll_wait_ms: PositiveInt = 25_000

    http_timeout_ms: PositiveInt = 10_000
    http_max_response_bytes: PositiveInt = 2**20
    http_max_pages: PositiveInt = 20
    journey_ttl_ms: PositiveInt = 3_600_000
    write_history_days: PositiveInt = 180
    max_taught_words: PositiveInt = 500
    not_understood_messages: PositiveInt = 5000
    confirmation_ttl_ms: PositiveInt = 600_000
    cpf_max_attempts: PositiveInt = 3
    cpf_lock_ms: PositiveInt = 1_800_000
    phone_lookups_per_minute: PositiveInt = 20

    max_subscriptions: PositiveInt = 20
    report_min_interval_ms: PositiveInt = 3_600_000

    public_calls_per_minute: PositiveInt = 120
    person_calls_per_minute: PositiveInt = 600
    integrator_calls_per_minute: PositiveInt = 6000

    test_data_bootstrap_enabled: bool = False
    test_data_fixture_file: HomePath | None = None

    @property
    def max_edge_result_bytes(self) -> int:
        """A table as large as a query may give, and room for the message around it."""
        return max(self.sql_max_bytes, self.spreadsheet_max_bytes) + self.max_body_bytes
