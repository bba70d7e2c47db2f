"""The server's settings."""

from pathlib import Path

from psycopg.conninfo import make_conninfo
from pydantic import PositiveInt, SecretStr

from shared.settings import Settings
from shared.tenants import PostgresUrl, SourceType, Token


class ServerSettings(Settings):
    mcp_server_token: Token | None = None

    data_backend: SourceType | None = None
    postgres_url: PostgresUrl | None = None
    postgres_host: str | None = None
    postgres_port: PositiveInt | None = None
    postgres_db: str | None = None
    postgres_user: str | None = None
    postgres_password: SecretStr | None = None
    source_pool_size: PositiveInt = 4

    max_json_depth: PositiveInt = 32
    sql_timeout_ms: PositiveInt = 10_000
    sql_max_rows: PositiveInt = 200
    max_period_days: PositiveInt = 366
    person_calls_per_minute: PositiveInt = 600
    integrator_calls_per_minute: PositiveInt = 6000

    test_data_bootstrap_enabled: bool = False
    test_data_fixture_file: Path | None = None

    @property
    def warehouse_conninfo(self) -> str | None:
        """The global warehouse connection, for tenants that have none of their own."""
        if self.postgres_url:
            return self.postgres_url.get_secret_value()
        if not self.postgres_host:
            return None
        return make_conninfo(
            host=self.postgres_host,
            port=self.postgres_port,
            dbname=self.postgres_db,
            user=self.postgres_user,
            password=self.postgres_password.get_secret_value() if self.postgres_password else None,
        )
