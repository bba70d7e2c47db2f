"""A customer's Oracle database as a source.

The driver's blocking API serves thin and thick mode alike; its async one is thin only.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from shared.definitions.statements import bare, binds_of
from shared.sql.cells import interval_text
from shared.sql.engines.drivers import load_driver
from shared.sql.engines.logins import LoginRefusedError
from shared.sql.engines.pool import LinkLostError
from shared.sql.engines.threads import BlockingConnection
from shared.sql.settings import OracleAddress, SqlSettings
from shared.sql.source import (
    CONNECT_TIMEOUT_SECONDS,
    Binds,
    Null,
    SqlLimits,
    failed,
    timed_out,
    unreachable,
)
from shared.sql.tables import ColumnType, Heading, Table, TableBuilder, Wanted
from shared.wire import CallError, ErrorCode

if TYPE_CHECKING:
    import oracledb


BEGIN = "SET TRANSACTION READ ONLY"
SET_SCHEMA = "ALTER SESSION SET CURRENT_SCHEMA = {schema}"

_LONG_ROWS_AT_ONCE = 4
_TIMEOUT_CODES = ("DPY-4024", "DPI-1067", "ORA-01013", "ORA-03156")
_LOST_CODES = (
    "DPY-4011",
    "DPY-1001",
    "DPI-1010",
    "DPI-1080",
    "ORA-00028",
    "ORA-01012",
    "ORA-02396",
    "ORA-03113",
    "ORA-03114",
    "ORA-03135",
)
# A wrong or empty password, no right to connect, a locked account and an expired password.
_REFUSED_CODES = ("ORA-01017", "ORA-01005", "ORA-01045", "ORA-28000", "ORA-28001")
_NO_SUCH_TABLE = "ORA-00942"
_UNQUOTED_NAME = re.compile(r"[A-Z][A-Z0-9_$#]*")
_TYPES: dict[str, ColumnType] = {
    "DB_TYPE_NUMBER": "number",
    "DB_TYPE_BINARY_INTEGER": "number",
    "DB_TYPE_BINARY_FLOAT": "number",
    "DB_TYPE_BINARY_DOUBLE": "number",
    "DB_TYPE_VARCHAR": "text",
    "DB_TYPE_NVARCHAR": "text",
    "DB_TYPE_CHAR": "padded text",
    "DB_TYPE_NCHAR": "padded text",
    "DB_TYPE_DATE": "date",
    "DB_TYPE_TIMESTAMP": "date",
    "DB_TYPE_TIMESTAMP_TZ": "date",
    "DB_TYPE_TIMESTAMP_LTZ": "date",
    "DB_TYPE_BOOLEAN": "boolean",
}


async def connect(address: OracleAddress, settings: SqlSettings) -> OracleConnection:
    connection = await OracleConnection.log_in(partial(_log_in, address, settings))
    return OracleConnection(connection, settings.limits)


class OracleConnection(BlockingConnection):
    def __init__(self, connection: oracledb.Connection, limits: SqlLimits) -> None:
        super().__init__(limits, _driver().Error)
        self._connection = connection

    def _begin(self, wanted: Wanted) -> None:
        with self._connection.cursor() as cursor:
            cursor.execute(BEGIN)

    def _roll_back(self) -> None:
        self._connection.rollback()

    def _disconnect(self) -> None:
        self._connection.close()

    def _meaning_of(self, error: Exception) -> Exception:
        if _code(error) in _TIMEOUT_CODES:
            return timed_out(self._limits)
        if _code(error) in _LOST_CODES:
            return LinkLostError(str(error))
        return failed(_code(error), lacks_table=_code(error) == _NO_SUCH_TABLE)

    def _read(self, statement: str, binds: Binds, wanted: Wanted) -> Table:
        """Runs the statement again, with its times in UTC, if the driver cannot read them.

        It drops a time's zone, and raises on a zone with a name and on a date before Christ.
        """
        driver = _driver()
        statement = bare(statement)
        with self._connection.cursor() as cursor:
            try:
                self._execute(cursor, statement, binds, wanted)
                if not any(map(_has_zone, cursor.description or ())):
                    return self._fetch(cursor, cursor.description or (), wanted)
            except (ValueError, driver.NotSupportedError):
                cursor.parse(statement)
            columns = list(cursor.description or ())
        selected = ", ".join(_readable(column, statement) for column in columns)
        in_utc = f"SELECT {selected} FROM (\n{statement}\n) result"  # noqa: S608
        with self._connection.cursor() as cursor:
            self._execute(cursor, in_utc, binds, wanted)
            return self._fetch(cursor, columns, wanted)

    def _execute(
        self, cursor: oracledb.Cursor, statement: str, binds: Binds, wanted: Wanted
    ) -> None:
        cursor.arraysize = wanted.limits.max_rows + 1
        cursor.prefetchrows = cursor.arraysize
        # The driver refuses a bind that the statement does not use.
        used = {name: binds[name] for name in binds_of(statement)}
        cursor.setinputsizes(**{name: _bind_type(value) for name, value in used.items()})
        values = {name: None if isinstance(value, Null) else value for name, value in used.items()}
        cursor.execute(statement, values, fetch_decimals=True, fetch_lobs=False)

    def _fetch(
        self,
        cursor: oracledb.Cursor,
        columns: Sequence[oracledb.FetchInfo],
        wanted: Wanted,
    ) -> Table:
        if any(map(_is_long, columns)):
            cursor.arraysize = min(cursor.arraysize, _LONG_ROWS_AT_ONCE)
        headings = [Heading(each.name, _TYPES.get(each.type.name, "other")) for each in columns]
        builder = TableBuilder(headings, wanted.fields, wanted.limits)
        in_utc = [_has_zone(column) for column in columns]
        return builder.read(list(map(_plain, row, in_utc)) for row in cursor)


def _log_in(address: OracleAddress, settings: SqlSettings) -> oracledb.Connection:
    driver = _driver()
    _load_client_libraries(settings)
    try:
        connection: oracledb.Connection = driver.connect(
            dsn=address.connect_string,
            user=address.user,
            password=address.password,
            tcp_connect_timeout=CONNECT_TIMEOUT_SECONDS,
        )
        connection.call_timeout = settings.sql_timeout_ms
        if address.schema:
            with connection.cursor() as cursor:
                cursor.execute(SET_SCHEMA.format(schema=address.schema))
    except (driver.Error, OSError) as error:
        if _code(error) in _REFUSED_CODES:
            raise LoginRefusedError(str(error)) from error
        raise unreachable(_code(error)) from error
    return connection


def _load_client_libraries(settings: SqlSettings) -> None:
    driver = _driver()
    folder = settings.oracle_client_lib_dir
    if settings.oracle_thick_mode or folder:
        try:
            driver.init_oracle_client(lib_dir=str(folder) if folder else None)
        except driver.Error as error:
            message = f"Oracle's client libraries could not be loaded ({_code(error)})."
            raise CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message) from error


def _bind_type(value: object) -> object:
    """`None` leaves it to the driver, for which a null is text."""
    driver = _driver()
    if isinstance(value, Null):
        return driver.DB_TYPE_DATE if value.type is date else driver.DB_TYPE_NUMBER
    # Only a CHAR bind equals a CHAR column's value regardless of its padding.
    return driver.DB_TYPE_CHAR if isinstance(value, str) else None


def _has_zone(column: oracledb.FetchInfo) -> bool:
    driver = _driver()
    return column.type in (driver.DB_TYPE_TIMESTAMP_TZ, driver.DB_TYPE_TIMESTAMP_LTZ)


def _is_long(column: oracledb.FetchInfo) -> bool:
    return any(word in column.type.name for word in ("LOB", "LONG", "JSON", "XML"))


def _readable(column: oracledb.FetchInfo, statement: str) -> str:
    driver = _driver()
    value = f'result."{column.name}"'
    if _UNQUOTED_NAME.fullmatch(column.name) and f'"{column.name}"' not in statement:
        value = f"result.{column.name}"
    if _has_zone(column):
        value = f"CAST({value} AT TIME ZONE '+00:00' AS TIMESTAMP)"
    elif column.type not in (driver.DB_TYPE_DATE, driver.DB_TYPE_TIMESTAMP):
        return value
    return f"CASE WHEN {value} >= DATE '0001-01-01' THEN {value} END"


def _plain(value: object, is_utc: bool) -> object:
    driver = _driver()
    if is_utc and isinstance(value, datetime):
        return value.replace(tzinfo=UTC)
    if isinstance(value, driver.IntervalYM):
        return interval_text(months=12 * value.years + value.months)
    if isinstance(value, driver.DbObject):
        return value.aslist() if value.type.iscollection else value.asdict()
    return value


def _driver() -> Any:
    return load_driver("oracledb", extra="oracle")


def _code(error: Exception) -> str:
    """Such as ORA-00942. The rest of the message may quote the statement or the address."""
    details = error.args[0] if error.args else None
    return str(getattr(details, "full_code", "") or type(error).__name__)
