"""Connections to Guarita's own PostgreSQL database."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any, LiteralString, TypeAlias

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg_pool import AsyncConnectionPool

from shared.errors import SetupError

Connection: TypeAlias = psycopg.AsyncConnection[DictRow]
Params: TypeAlias = Mapping[str, Any] | None

_CONNECT_TIMEOUT_SECONDS = 3
_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "row_factory": dict_row,
    "client_encoding": "utf8",
    "connect_timeout": _CONNECT_TIMEOUT_SECONDS,
}


class DatabaseUnavailableError(Exception):
    """PostgreSQL did not answer. The same request may work later."""


class Database:
    """A pool of autocommit connections."""

    def __init__(self, pool: AsyncConnectionPool[Connection]) -> None:
        self._pool = pool

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        try:
            async with self._pool.connection() as connection:
                try:
                    yield connection
                finally:
                    if connection.broken:
                        # After a restart the others are dead too; each would fail a request.
                        await self._pool.drain()
        except psycopg.OperationalError as error:
            raise DatabaseUnavailableError from error

    async def all(self, sql: LiteralString, params: Params = None) -> list[DictRow]:
        async with self.connection() as connection:
            return await (await connection.execute(sql, params)).fetchall()

    async def one(self, sql: LiteralString, params: Params = None) -> DictRow | None:
        return next(iter(await self.all(sql, params)), None)

    async def execute(self, sql: LiteralString, params: Params = None) -> int:
        """Run a statement and return how many rows it changed."""
        async with self.connection() as connection:
            return (await connection.execute(sql, params)).rowcount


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
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        await connection.close()
        raise SetupError(f"The database in DATABASE_URL is {encoding}. Create one that is UTF8.")
    return connection


@asynccontextmanager
async def open_database(url: str, *, pool_size: int) -> AsyncIterator[Database]:
    pool: AsyncConnectionPool[Connection] = AsyncConnectionPool(
        url,
        kwargs=_OPTIONS,
        min_size=1,
        max_size=pool_size,
        timeout=_CONNECT_TIMEOUT_SECONDS,
        # Give up early: the pool's back-off would outlast a restart by minutes.
        reconnect_timeout=_CONNECT_TIMEOUT_SECONDS,
        open=False,
    )
    async with pool:
        yield Database(pool)
