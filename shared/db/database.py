"""Connections to Guarita's own PostgreSQL database."""

import asyncio
import math
import select
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any, LiteralString, Self, TypeAlias, TypeVar

import psycopg
import structlog
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg_pool import AsyncConnectionPool

from shared.db.deadlines import Deadline, Pace, current_pace
from shared.errors import DatabaseUnavailableError, SetupError
from shared.process.settings import Settings

log = structlog.get_logger()

T = TypeVar("T")
Connection: TypeAlias = psycopg.AsyncConnection[DictRow]
Params: TypeAlias = Mapping[str, Any] | None

_CONNECT_TIMEOUT_SECONDS = 3
# The wait for a connection while the database is known to be failing.
_OUTAGE_WAIT_SECONDS = 1
_URGENT_SECONDS = 2
_OUTAGE_SECONDS = 300
_PAUSE_SECONDS = 0.25
_WARN_EVERY_SECONDS = 30
_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "row_factory": dict_row,
    "client_encoding": "utf8",
    "connect_timeout": _CONNECT_TIMEOUT_SECONDS,
    # A host that vanishes closes no socket, and the system would wait hours for it.
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}
# Of several hosts this picks the primary, and it keeps a standby's connections out of the pool.
_PRIMARY_OPTIONS: dict[str, Any] = {**_OPTIONS, "target_session_attrs": "read-write"}


class _Outages:
    """When the database last failed. A cause that lasts is logged now and then."""

    def __init__(self) -> None:
        self._last = -math.inf
        self._quiet_until: dict[str, float] = {}

    def note(self, event: str, **fields: str) -> None:
        self._last = time.monotonic()
        if self._last >= self._quiet_until.get(event, 0):
            self._quiet_until[event] = self._last + _WARN_EVERY_SECONDS
            log.warning(event, **fields)

    def any_within(self, seconds: float) -> bool:
        return time.monotonic() - self._last < seconds


class Database:
    """A pool of autocommit connections. A failure that may pass is `DatabaseUnavailableError`."""

    def __init__(
        self, pool: AsyncConnectionPool[Connection], outages: _Outages, settings: Settings
    ) -> None:
        self._pool = pool
        self._seconds = {
            Pace.URGENT: _URGENT_SECONDS,
            Pace.USUAL: settings.database_timeout_ms / 1000,
            Pace.LONG: settings.database_long_timeout_ms / 1000,
        }
        self._awaited: set[Deadline] = set()
        self._outages = outages
        self.was_disk_full = False
        """Set by a write that found no room, and cleared by whoever sees that there is some."""

    @property
    def is_stalled(self) -> bool:
        """Whether a statement that should be quick has used a third of its time."""
        long_ago = time.monotonic() - self._seconds[Pace.USUAL] / 3
        return any(deadline.started < long_ago for deadline in self._awaited)

    def has_failed_within(self, seconds: float) -> bool:
        """Any statement of this process, or any attempt to connect."""
        return self._outages.any_within(seconds)

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        """The whole block has one deadline, which `at_pace` chooses."""
        try:
            connection = await self._take()
        except psycopg.OperationalError as error:
            raise DatabaseUnavailableError from error
        pace = current_pace()
        deadline = Deadline(connection, self._seconds[pace])
        if pace is not Pace.LONG:
            self._awaited.add(deadline)
        is_read_only = False
        try:
            with deadline:
                yield connection
        except psycopg.Error as error:
            is_read_only = isinstance(error, psycopg.errors.ReadOnlySqlTransaction)
            if is_read_only or connection.closed or isinstance(error, psycopg.OperationalError):
                self._note(error)
                raise DatabaseUnavailableError from error
            raise
        finally:
            self._awaited.discard(deadline)
            is_dead = is_read_only or connection.broken or deadline.has_passed
            await self._give_back(connection, is_dead=is_dead)

    async def all(self, sql: LiteralString, params: Params = None) -> list[DictRow]:
        async with self.connection() as connection:
            cursor = await connection.execute(sql, params)
            return await cursor.fetchall()

    async def one(self, sql: LiteralString, params: Params = None) -> DictRow | None:
        rows = await self.all(sql, params)
        return rows[0] if rows else None

    async def execute(self, sql: LiteralString, params: Params = None) -> int:
        """Run a statement and return how many rows it changed."""
        async with self.connection() as connection:
            cursor = await connection.execute(sql, params)
            return cursor.rowcount

    def _note(self, error: psycopg.Error) -> None:
        """By its type alone, since its text may quote a row."""
        if isinstance(error, psycopg.errors.DiskFull):
            self.was_disk_full = True
            self._outages.note("database_disk_full")
        elif isinstance(error, psycopg.errors.ReadOnlySqlTransaction):
            self._outages.note("database_read_only")
        else:
            self._outages.note("database_failed", reason=type(error).__name__)

    async def _take(self) -> Connection:
        is_failing = self.has_failed_within(2 * _PAUSE_SECONDS)
        connection = await self._pool.getconn(_OUTAGE_WAIT_SECONDS if is_failing else None)
        if not _was_closed_by_server(connection):
            return connection
        await self._give_back(connection, is_dead=True)
        return await self._pool.getconn()

    async def _give_back(self, connection: Connection, *, is_dead: bool) -> None:
        try:
            if is_dead:
                # After a restart or a failover the others are no better; each would fail a request.
                await connection.close()
                await self._pool.drain()
        finally:
            await self._pool.putconn(connection)


def _was_closed_by_server(idle: Connection) -> bool:
    """A server writes to an idle connection only to close it. Looking costs no round trip."""
    poller = select.poll()
    poller.register(idle.fileno(), select.POLLIN)
    return bool(poller.poll(0))


async def retry_through_outage(write: Callable[[], Awaitable[T]]) -> T:
    """Repeat a write through an outage of the database. It must be safe to do twice."""
    deadline = time.monotonic() + _OUTAGE_SECONDS
    while time.monotonic() < deadline:
        with suppress(DatabaseUnavailableError):
            return await write()
        await asyncio.sleep(_PAUSE_SECONDS)
    return await write()


async def connect(url: str) -> Connection:
    """One connection for start-up work, where a failure is the operator's to fix."""
    try:
        conninfo_to_dict(url)
    except psycopg.Error:
        # The parser's message quotes the address, password included.
        raise SetupError("DATABASE_URL is not a PostgreSQL address (postgresql://…).") from None
    try:
        connection = await Connection.connect(url, **_OPTIONS)
    except psycopg.OperationalError as error:
        reason = str(error).partition("\n")[0]
        raise SetupError(f"Cannot reach the database in DATABASE_URL: {reason}") from error
    encoding = connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        await connection.close()
        raise SetupError(f"The database in DATABASE_URL is {encoding}. Create one that is UTF8.")
    return connection


async def connect_to_primary(url: str) -> Connection:
    """One connection outside the pool. Its user gives each statement a `Deadline`."""
    return await Connection.connect(url, **_PRIMARY_OPTIONS)


@asynccontextmanager
async def open_database(settings: Settings) -> AsyncIterator[Database]:
    outages = _Outages()

    class Persistent(Connection):
        """Tries at a steady pace. The pool's own back-off would outlast a restart."""

        @classmethod
        async def connect(cls, *args: Any, **kwargs: Any) -> Self:
            while True:
                try:
                    return await super().connect(*args, **kwargs)
                except psycopg.OperationalError as error:
                    if pool.closed:
                        raise
                    outages.note("database_unreachable", reason=str(error).partition("\n")[0])
                await asyncio.sleep(_PAUSE_SECONDS)

    pool: AsyncConnectionPool[Connection] = AsyncConnectionPool(
        settings.require("database_url"),
        connection_class=Persistent,
        kwargs=_PRIMARY_OPTIONS,
        min_size=1,
        max_size=settings.database_pool_size,
        timeout=_CONNECT_TIMEOUT_SECONDS,
        open=False,
    )
    async with pool:
        yield Database(pool, outages, settings)
