"""The server's settings."""

from pydantic import PositiveInt

from shared.settings import HomePath, Settings
from shared.sql.settings import SqlSettings
from shared.tenants import SourceType, Token


class ServerSettings(Settings, SqlSettings):
    mcp_server_token: Token | None = None
    data_backend: SourceType | None = None

    edge_agent_shared_token: Token | None = None
    edge_agent_timeout_ms: PositiveInt = 15_000
    edge_poll_wait_ms: PositiveInt = 25_000

    person_calls_per_minute: PositiveInt = 600
    integrator_calls_per_minute: PositiveInt = 6000

    test_data_bootstrap_enabled: bool = False
    test_data_fixture_file: HomePath | None = None
