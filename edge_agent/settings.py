"""The edge agent's settings."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt, SecretStr

from shared.errors import SetupError
from shared.fields import SHORTEST_GOOD_TOKEN, Slug, Token
from shared.models import BaseUrl
from shared.process.settings import HomePath
from shared.sql.settings import SqlSettings


class EdgeSettings(SqlSettings):
    edge_agent_mode: Literal["reverse-client", "legacy-server"] = "reverse-client"
    edge_agent_tenant_id: Slug | None = None
    edge_agent_token: Token | None = None
    edge_agent_shared_token: Token | None = None
    edge_data_backend: Literal["postgres", "oracle", "sqlserver", "mysql", "mock"] | None = None

    edge_core_url: BaseUrl | None = None
    edge_agent_proxy_url: SecretStr | None = None
    edge_agent_ca_file: HomePath | None = None
    edge_agent_http_timeout_ms: PositiveInt = 35_000
    edge_agent_reconnect_delay_ms: PositiveInt = 1000

    edge_agent_concurrency: PositiveInt = 4
    edge_agent_max_queue_size: NonNegativeInt = 100

    edge_agent_host: str = "127.0.0.1"
    edge_agent_port: int = Field(default=3001, ge=0, le=65535)

    @property
    def token(self) -> str:
        token = self.edge_agent_token or self.edge_agent_shared_token
        return _required(token.get_secret_value() if token else None, "EDGE_AGENT_TOKEN")

    @property
    def has_short_token(self) -> bool:
        token = self.edge_agent_token or self.edge_agent_shared_token
        return token is not None and len(token) < SHORTEST_GOOD_TOKEN

    @property
    def tenant_id(self) -> str:
        return _required(self.edge_agent_tenant_id, "EDGE_AGENT_TENANT_ID")

    @property
    def core_url(self) -> str:
        return _required(self.edge_core_url, "EDGE_CORE_URL")

    @property
    def backend(self) -> str:
        return _required(
            self.edge_data_backend, "EDGE_DATA_BACKEND (postgres, oracle, sqlserver, mysql or mock)"
        )


def _required(value: str | None, name: str) -> str:
    if not value:
        raise SetupError(f"{name} is not set. Put it in the environment or in .env.")
    return value
