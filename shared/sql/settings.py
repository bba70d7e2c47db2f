"""The settings of whoever opens a customer's database: the server, or an edge agent."""

import re
from dataclasses import dataclass, field

from psycopg.conninfo import make_conninfo
from pydantic import Field, PositiveInt, SecretStr

from shared.database_urls import (
    MySqlAddress,
    SqlServerAddress,
    read_mysql_url,
    read_sqlserver_url,
    type_of_url,
)
from shared.fields import MySqlUrl, OracleName, PostgresUrl, SqlServerUrl
from shared.process.settings import HomePath, ProcessSettings, environment
from shared.sql.source import SqlLimits
from shared.sql.tables import TableLimits

_QUERY_VARIABLE = re.compile(r"(?:POSTGRES|ORACLE|SQLSERVER|MYSQL)_QUERY_\w+")


@dataclass(frozen=True)
class PostgresAddress:
    url: str = field(repr=False)


@dataclass(frozen=True)
class OracleAddress:
    connect_string: str = field(repr=False)
    user: str
    password: str = field(repr=False)
    schema: str | None = None
    """Where tables are looked for, if not in the user's own."""


DatabaseAddress = PostgresAddress | OracleAddress | SqlServerAddress | MySqlAddress

VARIABLES_NEEDED: dict[str, str] = {
    "postgres": "POSTGRES_URL",
    "oracle": "ORACLE_CONNECT_STRING, ORACLE_USER and ORACLE_PASSWORD",
    "sqlserver": "SQLSERVER_URL",
    "mysql": "MYSQL_URL",
}


def address_at(url: str) -> DatabaseAddress:
    match type_of_url(url):
        case "postgres":
            return PostgresAddress(url)
        case "sqlserver":
            return read_sqlserver_url(url)
        case "mysql":
            return read_mysql_url(url)


def _query_variables() -> dict[str, str]:
    return {name: text for name, text in environment().items() if _QUERY_VARIABLE.fullmatch(name)}


class SqlSettings(ProcessSettings):
    tool_definitions_dir: HomePath | None = None
    query_variables: dict[str, str] = Field(default_factory=_query_variables)
    """Every POSTGRES_QUERY_* and the like, whose endings no class can list."""

    postgres_url: PostgresUrl | None = None
    postgres_host: str | None = None
    postgres_port: PositiveInt | None = None
    postgres_db: str | None = None
    postgres_user: str | None = None
    postgres_password: SecretStr | None = None

    oracle_connect_string: SecretStr | None = None
    oracle_host: str | None = None
    oracle_port: PositiveInt = 1521
    oracle_service_name: str | None = None
    oracle_user: str | None = None
    oracle_password: SecretStr | None = None
    oracle_schema: OracleName | None = None
    oracle_thick_mode: bool = False
    oracle_client_lib_dir: HomePath | None = None

    sqlserver_url: SqlServerUrl | None = None
    mysql_url: MySqlUrl | None = None

    source_pool_size: PositiveInt = 8
    source_login_pause_ms: PositiveInt = 300_000
    sql_timeout_ms: PositiveInt = 10_000
    sql_max_rows: PositiveInt = 200
    sql_max_bytes: PositiveInt = 2 * 2**20
    max_period_days: PositiveInt = 366
    max_json_depth: PositiveInt = 32

    dataset_max_groupings: PositiveInt = 2
    dataset_max_filters: PositiveInt = 20
    dataset_max_values: PositiveInt = 200
    dataset_max_buckets: PositiveInt = 400
    dataset_max_days: PositiveInt = 731
    dataset_max_rows: PositiveInt = 1000
    spreadsheet_max_rows: PositiveInt = 20_000
    spreadsheet_max_bytes: PositiveInt = 8 * 2**20

    @property
    def dataset_most_rows(self) -> int:
        """A whole series always fits."""
        return max(self.dataset_max_rows, self.dataset_max_buckets)

    @property
    def limits(self) -> SqlLimits:
        table = TableLimits(self.sql_max_rows, self.sql_max_bytes)
        return SqlLimits(self.sql_timeout_ms / 1000, table, self.source_pool_size)

    def address_of(self, engine: str | None) -> DatabaseAddress | None:
        """The one that the variables give."""
        match engine:
            case "postgres":
                return self.postgres_address
            case "oracle":
                return self.oracle_address
            case "sqlserver" if self.sqlserver_url:
                return read_sqlserver_url(self.sqlserver_url.get_secret_value())
            case "mysql" if self.mysql_url:
                return read_mysql_url(self.mysql_url.get_secret_value())
        return None

    @property
    def postgres_address(self) -> PostgresAddress | None:
        if self.postgres_url:
            return PostgresAddress(self.postgres_url.get_secret_value())
        if not self.postgres_host:
            return None
        password = self.postgres_password.get_secret_value() if self.postgres_password else None
        parts = {"host": self.postgres_host, "port": self.postgres_port, "dbname": self.postgres_db}
        return PostgresAddress(
            make_conninfo("", user=self.postgres_user, password=password, **parts)
        )

    @property
    def oracle_location(self) -> str | None:
        if self.oracle_connect_string:
            return self.oracle_connect_string.get_secret_value()
        if self.oracle_host and self.oracle_service_name:
            return f"{self.oracle_host}:{self.oracle_port}/{self.oracle_service_name}"
        return None

    @property
    def oracle_address(self) -> OracleAddress | None:
        location = self.oracle_location
        user = self.oracle_user
        password = self.oracle_password
        if location and user and password:
            return OracleAddress(location, user, password.get_secret_value(), self.oracle_schema)
        return None
