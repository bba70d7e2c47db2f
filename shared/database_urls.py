"""The addresses of SQL Server and MySQL, written as URLs."""

import re
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import unquote

# The password runs to the last `@`, so that only a `%` in it needs escaping.
_URL = re.compile(
    r"(?P<scheme>\w+)://(?:(?P<user>[^:/]*)(?::(?P<password>.*))?@)?"
    r"(?P<host>\[[0-9A-Fa-f:]+]|[\w.-]+)(?:(?:\\|%5[Cc])(?P<instance>[\w$#]+))?"
    r"(?:[:,](?P<port>[0-9]{1,5}))?/(?P<database>[^?/]+)(?:\?(?P<options>[^@]*))?"
)
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}

UrlType = Literal["postgres", "sqlserver", "mysql"]
_SCHEMES: dict[str, UrlType] = {
    "sqlserver": "sqlserver",
    "mssql": "sqlserver",
    "mysql": "mysql",
    "mariadb": "mysql",
}


@dataclass(frozen=True, kw_only=True)
class SqlServerAddress:
    server: str = field(repr=False)
    """As ODBC writes it: `host`, `host,port` or `host\\instance`."""
    database: str
    user: str | None
    """`None` logs in as the process's Windows account."""
    password: str = field(repr=False)
    encrypt: bool = True
    trusts_certificate: bool = False
    reads_replica: bool = False
    dirty_reads: bool = False


@dataclass(frozen=True, kw_only=True)
class MySqlAddress:
    host: str = field(repr=False)
    port: int
    database: str
    user: str
    password: str = field(repr=False)
    encrypt: bool | None = None
    """`None` encrypts if the server can, and checks no certificate."""
    trusts_certificate: bool = False
    ca_file: str | None = None


def type_of_url(url: str) -> UrlType:
    """PostgreSQL's addresses need no scheme."""
    return _SCHEMES.get(url.partition("://")[0].lower(), "postgres")


def read_sqlserver_url(url: str) -> SqlServerAddress:
    """Raises `ValueError`, which does not quote the URL."""
    parts = _parts(url, "sqlserver")
    options = _Options(parts, "encrypt", "trustServerCertificate", "readReplica", "dirtyReads")
    server = parts["host"].strip("[]")
    if parts["instance"]:
        server += f"\\{parts['instance']}"
    if parts["port"]:
        server += f",{parts['port']}"
    return SqlServerAddress(
        server=server,
        database=unquote(parts["database"]),
        user=unquote(parts["user"] or "") or None,
        password=unquote(parts["password"] or ""),
        encrypt=options.flag("encrypt") is not False,
        trusts_certificate=bool(options.flag("trustServerCertificate")),
        reads_replica=bool(options.flag("readReplica")),
        dirty_reads=bool(options.flag("dirtyReads")),
    )


def read_mysql_url(url: str) -> MySqlAddress:
    """Raises `ValueError`, which does not quote the URL."""
    parts = _parts(url, "mysql")
    if parts["instance"] or not parts["user"]:
        raise _malformed("mysql")
    options = _Options(parts, "encrypt", "trustServerCertificate", "caFile")
    return MySqlAddress(
        host=parts["host"].strip("[]"),
        port=int(parts["port"] or 3306),
        database=unquote(parts["database"]),
        user=unquote(parts["user"]),
        password=unquote(parts["password"] or ""),
        encrypt=True if options.text("caFile") else options.flag("encrypt"),
        trusts_certificate=bool(options.flag("trustServerCertificate")),
        ca_file=options.text("caFile"),
    )


def _parts(url: str, type_: UrlType) -> re.Match[str]:
    parts = _URL.fullmatch(url)
    if parts is None or type_of_url(url) != type_ or "\x00" in unquote(url):
        raise _malformed(type_)
    if not 0 < int(parts["port"] or 1) < 2**16:
        raise _malformed(type_)
    return parts


def _malformed(type_: UrlType) -> ValueError:
    return ValueError(f"must look like {type_}://user:password@host:port/database")


class _Options:
    def __init__(self, parts: re.Match[str], *known: str) -> None:
        pairs = (pair.partition("=") for pair in (parts["options"] or "").split("&") if pair)
        self._values = {name.lower(): unquote(value) for name, _, value in pairs}
        if not self._values.keys() <= {name.lower() for name in known}:
            raise ValueError(f"has an unknown option after its `?`. It takes {', '.join(known)}")

    def text(self, name: str) -> str | None:
        return self._values.get(name.lower())

    def flag(self, name: str) -> bool | None:
        value = self.text(name)
        if value is None:
            return None
        if value.lower() not in _YES_OR_NO:
            raise ValueError(f"its option {name} is yes or no")
        return _YES_OR_NO[value.lower()]
