"""A customer's PostgreSQL database as a source."""

import asyncio
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import psycopg
from psycopg_pool import AsyncConnectionPool, PoolTimeout

from shared.definitions.statements import Dialect, number_binds
from shared.sql.source import (
    CONNECT_TIMEOUT_SECONDS,
    SqlLimits,
    Table,
    failed,
    timed_out,
    unreachable,
)


class PostgresSource:
    dialect: Dialect = "postgres"

    def __init__(self, url: str, *, timezone: str, limits: SqlLimits) -> None:
        self._timezone = timezone
        self._limits = limits
        # Callers queue here, so that a wait on the pool itself means "cannot connect".
        self._slots = asyncio.Semaphore(limits.pool_size)
        self._pool: AsyncConnectionPool = AsyncConnectionPool(
            url,
            kwargs={
                "autocommit": True,
                "client_encoding": "utf8",
                "connect_timeout": CONNECT_TIMEOUT_SECONDS,
                "cursor_factory": psycopg.AsyncRawCursor,
            },
            configure=self._restrict,
            min_size=0,
            max_size=limits.pool_size,
            timeout=CONNECT_TIMEOUT_SECONDS,
            reconnect_timeout=CONNECT_TIMEOUT_SECONDS,
            open=False,
        )

    async def query(self, statement: str, binds: Mapping[str, Any]) -> Table:
        sql, names = _capped(statement, self._limits.max_rows)
        try:
            async with asyncio.timeout(self._limits.deadline_seconds), self._slots:
                return await self._fetch(sql, [binds[name] for name in names])
        except (TimeoutError, psycopg.errors.QueryCanceled) as error:
            raise timed_out(self._limits) from error
        except psycopg.OperationalError as error:
            raise unreachable() from error
        except psycopg.Error as error:
            raise failed(type(error).__name__) from error

    async def close(self) -> None:
        await self._pool.close()

    async def _fetch(self, sql: bytes, values: list[Any]) -> Table:
        if self._pool.closed:
            await self._pool.open()
        try:
            return await self._fetch_once(sql, values)
        except (PoolTimeout, psycopg.errors.QueryCanceled):
            raise
        except psycopg.OperationalError:
            # Firewalls and restarts kill idle connections unseen, and a read is safe to repeat.
            await self._pool.drain()
            return await self._fetch_once(sql, values)

    async def _fetch_once(self, sql: bytes, values: list[Any]) -> Table:
        # `pool.connection()` would also end a transaction, and there is none.
        connection = await self._pool.getconn()
        try:
            cursor = await connection.execute(sql, values)
            columns = [column.name for column in cursor.description or []]
            rows = await cursor.fetchall()
        finally:
            await self._pool.putconn(connection)
        return Table.capped(columns, rows, self._limits)

    async def _restrict(self, connection: psycopg.AsyncConnection) -> None:
        await connection.execute(
            """
            SELECT set_config('default_transaction_read_only', 'on', false),
                   set_config('statement_timeout', $1, false),
                   set_config('TimeZone', $2, false)
            """,
            (str(round(self._limits.timeout_seconds * 1000)), self._timezone),
        )


@lru_cache(maxsize=2048)
def _capped(statement: str, max_rows: int) -> tuple[bytes, list[str]]:
    """The statement with a limit on its rows, and the names of its binds in their order."""
    text, names = number_binds(statement)
    return f"SELECT * FROM (\n{text}\n) AS result LIMIT {max_rows + 1}".encode(), names  # noqa: S608
