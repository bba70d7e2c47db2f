"""Connections to Guarita's own PostgreSQL database."""

import asyncio
import select
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, LiteralString, Self, TypeAlias, TypeVar

import psycopg
import structlog
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg_pool import AsyncConnectionPool

from shared.errors import DatabaseUnavailableError, SetupError

log = structlog.get_logger()

T = TypeVar("T")
Connection: TypeAlias = psycopg.AsyncConnection[DictRow]
Params: TypeAlias = Mapping[str, Any] | None

_CONNECT_TIMEOUT_SECONDS = 3
_OUTAGE_SECONDS = 300
_PAUSE_SECONDS = 0.25
_ATTEMPTS_PER_WARNING = 100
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


class Database:
    """A pool of autocommit connections."""

    def __init__(self, pool: AsyncConnectionPool[Connection]) -> None:
        self._pool = pool

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        try:
            connection = await self._take()
            try:
                yield connection
            finally:
                await self._give_back(connection, is_dead=connection.broken)
        except psycopg.OperationalError as error:
            raise DatabaseUnavailableError from error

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

    async def _take(self) -> Connection:
        connection = await self._pool.getconn()
        if not _was_closed_by_server(connection):
            return connection
        await self._give_back(connection, is_dead=True)
        return await self._pool.getconn()

    async def _give_back(self, connection: Connection, *, is_dead: bool) -> None:
        try:
            if is_dead:
                # After a restart the others are dead too; each would fail a request.
                await connection.close()
                await self._pool.drain()
        finally:
            await self._pool.putconn(connection)


def _was_closed_by_server(idle: Connection) -> bool:
    """A server writes to an idle connection only to close it. Looking costs no round trip."""
    poller = select.poll()
    poller.register(idle.fileno(), select.POLLIN)
    return bool(poller.poll(0))


async def retry_through_outage(write: Callable[[], Awaitable[None]]) -> None:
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


@asynccontextmanager
async def open_database(url: str, *, pool_size: int) -> AsyncIterator[Database]:
    class Persistent(Connection):
        """Tries at a steady pace. The pool's own back-off would outlast a restart."""

        @classmethod
        async def connect(cls, *args: Any, **kwargs: Any) -> Self:
            return await _keep_trying(partial(super().connect, *args, **kwargs), pool)

    pool: AsyncConnectionPool[Connection] = AsyncConnectionPool(
        url,
        connection_class=Persistent,
        kwargs=_OPTIONS,
        min_size=1,
        max_size=pool_size,
        timeout=_CONNECT_TIMEOUT_SECONDS,
        open=False,
    )
    async with pool:
        yield Database(pool)


async def _keep_trying(open_one: Callable[[], Awaitable[T]], pool: AsyncConnectionPool[Any]) -> T:
    failures = 0
    while True:
        try:
            return await open_one()
        except psycopg.OperationalError as error:
            if pool.closed:
                raise
            if failures % _ATTEMPTS_PER_WARNING == 0:
                log.warning("database_unreachable", reason=str(error).partition("\n")[0])
        failures += 1
        await asyncio.sleep(_PAUSE_SECONDS)
