"""A customer's Oracle database as a source.

The driver's blocking API serves thin and thick mode alike; its async one is thin only. Each source
has threads of its own, so a database that hangs takes none from another tenant.
"""

from __future__ import annotations

import asyncio
import contextlib
import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from shared.definitions.statements import Dialect, bare, binds_of
from shared.sql.settings import OracleAddress, SqlSettings
from shared.sql.source import CONNECT_TIMEOUT_SECONDS, Table, failed, timed_out, unreachable
from shared.wire import CallError, ErrorCode

if TYPE_CHECKING:
    import oracledb

_TIMEOUT_CODES = ("DPY-4024", "DPI-1067", "ORA-01013", "ORA-03156")
_LOST_CODES = (
    "DPY-4011",
    "DPY-1001",
    "DPI-1010",
    "DPI-1080",
    "ORA-03113",
    "ORA-03114",
    "ORA-03135",
)


class OracleSource:
    dialect: Dialect = "oracle"

    def __init__(self, address: OracleAddress, settings: SqlSettings) -> None:
        self._address = address
        self._settings = settings
        self._limits = settings.limits
        self._threads = ThreadPoolExecutor(self._limits.pool_size, "oracle")
        self._opening = threading.Lock()
        self._pool: oracledb.ConnectionPool | None = None

    async def query(self, statement: str, binds: Mapping[str, Any]) -> Table:
        # The driver refuses a bind that the statement does not use.
        used = {name: binds[name] for name in binds_of(statement)}
        running = self._threads.submit(self._query, bare(statement), used)
        try:
            return await asyncio.wait_for(
                asyncio.wrap_future(running), self._limits.deadline_seconds
            )
        except TimeoutError as error:
            raise timed_out(self._limits) from error

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        # Closing waits for a connection attempt, which a silent listener never lets end.
        threading.Thread(target=self._close_pool, name="oracle-closing", daemon=True).start()

    def _close_pool(self) -> None:
        if self._pool:
            with contextlib.suppress(_driver().Error):
                self._pool.close(force=True)

    def _query(self, statement: str, binds: dict[str, Any]) -> Table:
        try:
            return self._query_once(statement, binds)
        except _LinkLostError:
            # Firewalls and restarts kill idle connections unseen, and a read is safe to repeat.
            try:
                return self._query_once(statement, binds)
            except _LinkLostError as error:
                raise unreachable() from error

    def _query_once(self, statement: str, binds: dict[str, Any]) -> Table:
        driver = _driver()
        connection = self._connect()
        started = time.monotonic()
        try:
            with connection, connection.cursor() as cursor:
                connection.call_timeout = round(self._limits.timeout_seconds * 1000)
                cursor.execute("SET TRANSACTION READ ONLY")
                cursor.arraysize = self._limits.max_rows + 1
                cursor.prefetchrows = cursor.arraysize
                # Only a CHAR bind equals a CHAR column's value regardless of its padding.
                texts = [name for name, value in binds.items() if isinstance(value, str)]
                cursor.setinputsizes(**dict.fromkeys(texts, driver.DB_TYPE_CHAR))
                cursor.execute(statement, binds, fetch_decimals=True, fetch_lobs=False)
                columns = [column[0] for column in cursor.description or ()]
                return Table.capped(columns, cursor.fetchmany(), self._limits)
        except driver.Error as error:
            # A call that times out may surface as the closing of its connection.
            if (
                _code(error) in _TIMEOUT_CODES
                or time.monotonic() - started >= self._limits.timeout_seconds
            ):
                raise timed_out(self._limits) from error
            if _code(error) in _LOST_CODES:
                raise _LinkLostError from error
            raise failed(_code(error)) from error

    def _connect(self) -> oracledb.Connection:
        driver = _driver()
        try:
            with self._opening:
                self._pool = self._pool or self._open_pool()
            return self._pool.acquire()
        except (driver.Error, OSError) as error:
            raise unreachable(_code(error)) from error

    def _open_pool(self) -> oracledb.ConnectionPool:
        driver = _driver()
        folder = self._settings.oracle_client_lib_dir
        if self._settings.oracle_thick_mode or folder:
            try:
                driver.init_oracle_client(lib_dir=str(folder) if folder else None)
            except driver.Error as error:
                message = f"Oracle's client libraries could not be loaded ({_code(error)})."
                raise CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message) from error
        pool: oracledb.ConnectionPool = driver.create_pool(
            dsn=self._address.connect_string,
            user=self._address.user,
            password=self._address.password,
            min=0,
            max=self._limits.pool_size,
            # By default the pool would wait for ever.
            getmode=driver.POOL_GETMODE_TIMEDWAIT,
            wait_timeout=CONNECT_TIMEOUT_SECONDS * 1000,
            tcp_connect_timeout=CONNECT_TIMEOUT_SECONDS,
        )
        return pool


class _LinkLostError(Exception):
    pass


def _driver() -> Any:
    try:
        import oracledb
    except ImportError as error:
        message = "The Oracle driver is not installed. Install Guarita with its `oracle` extra."
        raise CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message) from error
    return oracledb


def _code(error: Exception) -> str:
    """Such as ORA-00942. The rest of the message may quote the statement or the address."""
    details = error.args[0] if error.args else None
    return str(getattr(details, "full_code", "") or type(error).__name__)
