"""The kinds of value that several files and settings hold."""

from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import psycopg
from psycopg.conninfo import conninfo_to_dict
from pydantic import AfterValidator, BeforeValidator, SecretStr, StringConstraints

from shared.database_urls import read_mysql_url, read_sqlserver_url, type_of_url

Slug = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=64)]
MetaId = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+$", max_length=64)]


def _as_text(value: object) -> object:
    return str(value).strip() if type(value) in (str, int, float) else value


def _check_header_value(token: SecretStr) -> SecretStr:
    if not all("!" <= character <= "~" for character in token.get_secret_value()):
        raise ValueError("travels in an HTTP header, so it cannot hold spaces or accents")
    return token


def _check_postgres_url(url: SecretStr) -> SecretStr:
    try:
        conninfo_to_dict(url.get_secret_value())
    except psycopg.Error:
        raise ValueError("must look like postgresql://user:password@host/database") from None
    return url


def _check_sqlserver_url(url: SecretStr) -> SecretStr:
    read_sqlserver_url(url.get_secret_value())
    return url


def _check_mysql_url(url: SecretStr) -> SecretStr:
    read_mysql_url(url.get_secret_value())
    return url


def _check_database_url(url: SecretStr) -> SecretStr:
    checks = {
        "postgres": _check_postgres_url,
        "sqlserver": _check_sqlserver_url,
        "mysql": _check_mysql_url,
    }
    return checks[type_of_url(url.get_secret_value())](url)


def _check_timezone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError("unknown time zone; write one such as America/Sao_Paulo") from None
    return name


TimeZone = Annotated[str, AfterValidator(_check_timezone)]
Secret = Annotated[SecretStr, BeforeValidator(_as_text)]
Token = Annotated[Secret, AfterValidator(_check_header_value)]
PostgresUrl = Annotated[Secret, AfterValidator(_check_postgres_url)]
SqlServerUrl = Annotated[Secret, AfterValidator(_check_sqlserver_url)]
MySqlUrl = Annotated[Secret, AfterValidator(_check_mysql_url)]
DatabaseUrl = Annotated[Secret, AfterValidator(_check_database_url)]
OracleName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_$#]{0,127}$")]
"""An identifier that needs no quotes, and so is safe in a statement."""

SHORTEST_GOOD_TOKEN = 16


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
