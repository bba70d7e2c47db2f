"""A customer's MySQL or MariaDB as a source."""

from __future__ import annotations

import re
import ssl
import time
from datetime import date, datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

import pymysql
from pymysql.constants import FIELD_TYPE
from pymysql.cursors import SSCursor

from shared.database_urls import MySqlAddress
from shared.definitions.dialects import with_binds
from shared.definitions.statements import bare
from shared.sql.engines.characters import in_repertoire
from shared.sql.engines.logins import LoginRefusedError
from shared.sql.engines.pool import LinkLostError
from shared.sql.engines.threads import LOGIN_SECONDS, BlockingConnection
from shared.sql.source import (
    CONNECT_TIMEOUT_SECONDS,
    LOCK_WAIT_SECONDS,
    Binds,
    Null,
    SqlLimits,
    blocked,
    failed,
    sendable,
    timed_out,
    unreachable,
)
from shared.sql.tables import ColumnType, Heading, Table, TableBuilder, Wanted

# Under SERIALIZABLE, which a server may have as its default, reading takes locks.
ISOLATION = "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY"
# The server's own sql_mode could give quotes another meaning than the one that was checked.
SESSION = (
    "SET SESSION sql_mode = 'NO_UNSIGNED_SUBTRACTION', lc_messages = 'en_US', "
    f"div_precision_increment = 12, lock_wait_timeout = {LOCK_WAIT_SECONDS}, {{timeout}}"
)
# A server knows zones by name only if its DBA has loaded them.
FOR_THE_QUERY = (
    "SET SESSION sql_select_limit = %(rows)s, time_zone = "
    "IF(CONVERT_TZ('2026-01-01', '+00:00', %(zone)s) IS NULL, %(offset)s, %(zone)s)"
)
BEGIN = "START TRANSACTION READ ONLY"
END = "ROLLBACK"

# A wrong password, no right to the database or from this host, and a blocked, locked or expired
# account. Also a server that lacks the encryption that was asked for.
_REFUSED = (1044, 1045, 1129, 1130, 1698, 1820, 1862, 2026, 3118, 3955, 4150, 4151)
_TIMEOUT = (1028, 1969, 3024)
_BLOCKED = (1205, 1213)
_LOST = (0, 1053, 1927, 2006, 2013, 2055, 4031)
_NO_SUCH_TABLE = (1142, 1146)
_CHARACTER_LACKING = (1267, 1270, 1271, 3854, 3988)
_WRONG_FIGURE = re.compile(r"Truncated incorrect (?:DOUBLE|DECIMAL|INTEGER)|.*cut by GROUP_CONCAT")
_TYPE_NAMES: dict[ColumnType, str] = {
    "number": "TINY SHORT INT24 LONG LONGLONG FLOAT DOUBLE DECIMAL NEWDECIMAL YEAR",
    "date": "DATE NEWDATE DATETIME TIMESTAMP",
    "text": "VARCHAR VAR_STRING BLOB TINY_BLOB MEDIUM_BLOB LONG_BLOB",
    "padded text": "STRING ENUM SET",
}
_TYPES = {
    getattr(FIELD_TYPE, name): type_
    for type_, names in _TYPE_NAMES.items()
    for name in names.split()
}


async def connect(address: MySqlAddress, *, timezone: str, limits: SqlLimits) -> MySqlConnection:
    connection = await MySqlConnection.log_in(partial(_log_in, address, limits))
    return MySqlConnection(connection, timezone, limits)


class MySqlConnection(BlockingConnection):
    def __init__(self, connection: pymysql.Connection[Any], timezone: str, limits: SqlLimits):
        super().__init__(limits, pymysql.Error)
        self._connection = connection
        self._zone = ZoneInfo(timezone)

    def _begin(self, wanted: Wanted) -> None:
        offset = f"{datetime.now(self._zone):%z}"
        values = {
            "rows": wanted.limits.max_rows + 1,
            "zone": self._zone.key,
            "offset": f"{offset[:3]}:{offset[3:]}",
        }
        with self._connection.cursor() as cursor:
            cursor.execute(FOR_THE_QUERY, values)
            cursor.execute(BEGIN)

    def _read(self, statement: str, binds: Binds, wanted: Wanted) -> Table:
        statement = bare(sendable(statement, "mysql"))
        try:
            return self._fetch(statement, binds, wanted)
        except pymysql.Error as error:
            if _number(error) not in _CHARACTER_LACKING:
                raise
        plain = {name: _in_latin(value) for name, value in binds.items()}
        return self._fetch(statement, plain, wanted)

    def _fetch(self, statement: str, binds: Binds, wanted: Wanted) -> Table:
        started = time.monotonic()
        with self._connection.cursor(SSCursor) as cursor:
            text, _ = with_binds(statement, "mysql", lambda name: _literal(cursor, binds[name]))
            cursor.execute(text)
            headings = [
                Heading(each[0], _TYPES.get(each[1], "other")) for each in cursor.description
            ]
            codes = [each[1] for each in cursor.description]
            builder = TableBuilder(headings, wanted.fields, wanted.limits)
            table = builder.read(list(map(_plain, row, codes)) for row in cursor)
        # Some functions give a value, and no error, when the timeout stops them.
        if time.monotonic() - started >= self._limits.timeout_seconds:
            raise timed_out(self._limits)
        if cursor.warning_count:
            self._refuse_wrong_figures()
        return table

    def _refuse_wrong_figures(self) -> None:
        """Where other engines fail, MySQL reads '12,5' as 12 and 'abc' as 0, and only warns."""
        with self._connection.cursor() as cursor:
            cursor.execute("SHOW WARNINGS")
            warnings = cursor.fetchall()
        for _, number, message in warnings:
            if _WRONG_FIGURE.match(message):
                raise pymysql.DataError(number, message)

    def _roll_back(self) -> None:
        self._connection.rollback()

    def _disconnect(self) -> None:
        self._connection.close()

    def _meaning_of(self, error: Exception) -> Exception:
        number = _number(error)
        if number in _TIMEOUT:
            return timed_out(self._limits)
        if number in _BLOCKED:
            return blocked()
        if number in _LOST:
            return LinkLostError(str(error))
        return failed(f"MySQL error {number}", lacks_table=number in _NO_SUCH_TABLE)


def _log_in(address: MySqlAddress, limits: SqlLimits) -> pymysql.Connection[Any]:
    try:
        connection = pymysql.connect(
            host=address.host,
            port=address.port,
            database=address.database,
            user=address.user,
            password=address.password.encode(),
            charset="utf8mb4",
            program_name="Guarita",
            autocommit=True,
            connect_timeout=CONNECT_TIMEOUT_SECONDS,
            # Frees the thread of a link that has gone silent.
            read_timeout=max(LOGIN_SECONDS, limits.deadline_seconds),
            ssl=_tls(address),
            ssl_disabled=address.encrypt is False,
        )
        with connection.cursor() as cursor:
            cursor.execute(ISOLATION)
            cursor.execute(SESSION.format(timeout=_timeout(connection, limits)))
    except pymysql.Error as error:
        if _number(error) in _REFUSED:
            raise LoginRefusedError(str(error)) from error
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            hint = "add caFile=PATH or trustServerCertificate=yes to the address"
            # MySQL blocks a host that keeps leaving in the middle of the handshake.
            raise LoginRefusedError(f"its certificate is not trusted: {hint}") from error
        raise unreachable(f"MySQL error {_number(error)}") from error
    except (OSError, RuntimeError) as error:
        # The caFile cannot be read, or the account needs TLS to send its password.
        raise unreachable("TLS could not be set up") from error
    return connection


def _tls(address: MySqlAddress) -> ssl.SSLContext | None:
    if not address.encrypt:
        return None
    context = ssl.create_default_context(cafile=address.ca_file)
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if address.trusts_certificate:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    return context


def _timeout(connection: pymysql.Connection[Any], limits: SqlLimits) -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT VERSION()")
        is_mariadb = "mariadb" in str(cursor.fetchone()).lower()
    if is_mariadb:
        return f"max_statement_time = {limits.timeout_seconds}"
    return f"max_execution_time = {round(limits.timeout_seconds * 1000)}"


def _literal(cursor: SSCursor, value: object) -> str:
    """The driver has no binds, and escapes each value. It would write a date as mere text."""
    type_ = ""
    if isinstance(value, date):
        type_ = "TIMESTAMP " if isinstance(value, datetime) else "DATE "
    return cursor.mogrify(f" {type_}%s ", [None if isinstance(value, Null) else value])


def _in_latin(value: object) -> object:
    return in_repertoire(value, "cp1252") if isinstance(value, str) else value


def _plain(value: object, type_code: int) -> object:
    if type_code == FIELD_TYPE.BIT and isinstance(value, bytes):
        return int.from_bytes(value)
    # The driver gives as text a date that does not exist, such as 0000-00-00.
    is_no_date = _TYPES.get(type_code) == "date" and isinstance(value, str)
    return None if is_no_date else value


def _number(error: Exception) -> int:
    """The rest of the message may quote the statement or the address."""
    number = error.args[0] if error.args else None
    return number if isinstance(number, int) else 0
