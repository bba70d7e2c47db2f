"""A connection to SQL Server, on Microsoft's mssql-python.

SQL Server has no read-only transaction. So each statement is checked again as it is sent, and its
transaction is always rolled back.
"""

from __future__ import annotations

import math
import re
from datetime import date, time
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any
from uuid import UUID

from shared.database_urls import SqlServerAddress
from shared.sql.engines.drivers import load_driver
from shared.sql.engines.logins import LoginRefusedError
from shared.sql.engines.pool import LinkLostError
from shared.sql.engines.sqlserver.calls import call_for
from shared.sql.engines.threads import BlockingConnection
from shared.sql.source import (
    LOCK_WAIT_SECONDS,
    Binds,
    SqlLimits,
    blocked,
    failed,
    timed_out,
    unreachable,
)
from shared.sql.tables import ColumnType, Heading, Table, TableBuilder, Wanted

if TYPE_CHECKING:
    import mssql_python

SNAPSHOTS = (
    "SELECT is_read_committed_snapshot_on, snapshot_isolation_state "
    "FROM sys.databases WHERE name = DB_NAME()"
)
SESSION = (
    f"SET LOCK_TIMEOUT {LOCK_WAIT_SECONDS * 1000}; SET DEADLOCK_PRIORITY LOW; SET DATEFORMAT ymd; "
    "SET TRANSACTION ISOLATION LEVEL {isolation}"
)
BEGIN = "BEGIN TRANSACTION"
END = "IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION"

# The driver keeps trying a server that is down for this long, and the process cannot exit before.
_LOGIN_SECONDS = 10
_SNAPSHOTS_ALLOWED = 1
# A wrong password, an untrusted domain, and a disabled, locked or expired account.
_REFUSED = (18456, 18452, 18470, 18486, 18487, 18488)
_NO_SUCH_DATABASE = 4060
_BLOCKED = (1222, 1205)
_NO_SUCH_TABLE = (208, 229)
_TIMEOUT_STATES = ("HYT00", "HY008")
_HINTS = {
    r"certificate": "its certificate is not trusted. If it is self-signed, as SQL Server's own is, "
    "add ?trustServerCertificate=yes to the address",
    r"unsupported protocol|0x2746|too (small|weak)": "TLS failed. SQL Server 2012 and 2014 need "
    "their TLS 1.2 update, or else an edge agent on Windows",
    r"encryption": "it does not offer encryption. If that is acceptable, add ?encrypt=no to the "
    "address",
    r"locating server": "its instance was not found. Give its port in place of its name",
    r"load the driver": "the driver lacks a system library. On Debian, install libltdl7 and "
    "libgssapi-krb5-2",
}
_TYPES: dict[type, ColumnType] = {
    int: "number",
    float: "number",
    Decimal: "number",
    # Trailing spaces play no part in a comparison, whatever the type.
    str: "padded text",
    bool: "boolean",
}
_WIDTH_OF_A_ZONED_TIME = 26


async def connect(address: SqlServerAddress, limits: SqlLimits) -> SqlServerConnection:
    connection = await SqlServerConnection.log_in(partial(_log_in, address, limits))
    return SqlServerConnection(connection, limits)


class SqlServerConnection(BlockingConnection):
    # A thread that comes back from the driver while Python is exiting aborts the process.
    ends_before_exit = True

    def __init__(self, connection: mssql_python.Connection, limits: SqlLimits) -> None:
        super().__init__(limits, _driver().Error)
        self._connection = connection
        self._reading: mssql_python.Cursor | None = None

    def _begin(self, wanted: Wanted) -> None:
        _run(self._connection, BEGIN)

    def _read(self, statement: str, binds: Binds, wanted: Wanted) -> Table:
        call = call_for(statement, binds)
        with self._connection.cursor() as cursor:
            self._reading = cursor
            try:
                cursor.setinputsizes(call.sizes)
                cursor.execute(call.text, call.values)
                headings = [_heading(column) for column in cursor.description or ()]
                builder = TableBuilder(headings, wanted.fields, wanted.limits)
                return builder.read(list(map(_plain, row)) for row in cursor)
            finally:
                self._reading = None

    def _roll_back(self) -> None:
        _run(self._connection, END)

    def _interrupt(self) -> None:
        cursor = self._reading
        if cursor:
            cursor.cancel()

    def _disconnect(self) -> None:
        self._connection.close()

    def _meaning_of(self, error: Any) -> Exception:
        if error.sqlstate in _TIMEOUT_STATES:
            return timed_out(self._limits)
        if error.native_error in _BLOCKED:
            return blocked()
        if (error.sqlstate or "").startswith("08"):
            return LinkLostError(str(error))
        return failed(_code(error), lacks_table=error.native_error in _NO_SUCH_TABLE)


def _log_in(address: SqlServerAddress, limits: SqlLimits) -> mssql_python.Connection:
    driver = _driver()
    # Without it, the driver waits for minutes on a link that has gone silent.
    patience = {driver.SQL_ATTR_CONNECTION_TIMEOUT: math.ceil(limits.deadline_seconds)}
    try:
        connection: mssql_python.Connection = driver.connect(
            autocommit=True, timeout=_LOGIN_SECONDS, attrs_before=patience, **_keywords(address)
        )
        connection.timeout = max(math.ceil(limits.timeout_seconds), 1)
        _run(connection, SESSION.format(isolation=_isolation(connection, address)))
    except driver.Error as error:
        if error.native_error in _REFUSED:
            raise LoginRefusedError(str(error)) from error
        hint = _hint_for(error)
        # The checks show an operator the cause, if there is one, in place of the message.
        raise unreachable(hint or _code(error)) from (None if hint else error)
    return connection


def _keywords(address: SqlServerAddress) -> dict[str, str]:
    keywords = {
        "Server": address.server,
        "Database": address.database,
        "App": "Guarita",
        "Encrypt": "yes" if address.encrypt else "no",
        "TrustServerCertificate": "yes" if address.trusts_certificate else "no",
        "ApplicationIntent": "ReadOnly" if address.reads_replica else "ReadWrite",
        # The driver would otherwise log in again by itself, whatever it was last answered.
        "ConnectRetryCount": "0",
    }
    if address.user is None:
        return keywords | {"Trusted_Connection": "yes"}
    return keywords | {"UID": address.user, "PWD": address.password}


def _isolation(connection: mssql_python.Connection, address: SqlServerAddress) -> str:
    """One that takes no locks on rows, if the database or the operator allows any."""
    with connection.cursor() as cursor:
        row = cursor.execute(SNAPSHOTS).fetchone()
    without_locks = versioned_isolation(*row) if row else None
    return without_locks or ("READ UNCOMMITTED" if address.dirty_reads else "READ COMMITTED")


def versioned_isolation(reads_versions: object, snapshots: object) -> str | None:
    """From the row of `SNAPSHOTS`, the level that reads committed rows and takes no locks."""
    if reads_versions:
        return "READ COMMITTED"
    return "SNAPSHOT" if snapshots == _SNAPSHOTS_ALLOWED else None


def _run(connection: mssql_python.Connection, batch: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(batch)


def _hint_for(error: Any) -> str | None:
    if error.native_error == _NO_SUCH_DATABASE:
        return "this login cannot open the database that the address names"
    hints = (hint for sign, hint in _HINTS.items() if re.search(sign, str(error), re.IGNORECASE))
    return next(hints, None)


def _code(error: Any) -> str:
    """The rest of the message may quote the statement or the address."""
    if error.native_error:
        return f"SQL Server error {error.native_error}"
    return str(error.sqlstate or type(error).__name__)


def _heading(column: Any) -> Heading:
    name, type_, _, width, _, scale, _ = column
    if issubclass(type_, date):
        # A datetimeoffset is compared with a bound time as if that were in UTC.
        return Heading(name, "other" if width - scale >= _WIDTH_OF_A_ZONED_TIME else "date")
    return Heading(name, _TYPES.get(type_, "other"))


def _plain(value: object) -> object:
    return str(value) if isinstance(value, time | UUID) else value


def _driver() -> Any:
    mssql_python = load_driver("mssql_python", extra="sqlserver")
    # Its own pool would keep connections that Guarita has closed.
    mssql_python.pooling(enabled=False)
    return mssql_python
