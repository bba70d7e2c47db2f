"""A source's connections, opened as they are needed.

The drivers' own pools log in again in the background, whatever the database answered.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from shared.definitions.statements import Dialect
from shared.sql.engines.logins import Logins
from shared.sql.source import (
    CONNECT_TIMEOUT_SECONDS,
    Binds,
    SqlLimits,
    timed_out,
    unreachable,
)
from shared.sql.tables import Table, Wanted
from shared.wire import CallError

_MAX_IDLE_SECONDS = 600
_FIRST_ANSWER_SECONDS = 2


class LinkLostError(Exception):
    """The connection is closed, or nobody is at its other end."""


class Connection(Protocol):
    @property
    def is_reusable(self) -> bool:
        """It is open, and in no transaction."""

    async def query(
        self,
        statement: str,
        binds: Binds,
        wanted: Wanted,
        on_answer: Callable[[], None],
    ) -> Table:
        """Calls `on_answer` once the transaction has begun. Raises `CallError`, `LinkLostError`."""

    def close(self) -> None:
        """Without waiting for the database."""


class PooledSource:
    def __init__(
        self,
        dialect: Dialect,
        connect: Callable[[], Awaitable[Connection]],
        logins: Logins,
        limits: SqlLimits,
    ) -> None:
        self.dialect = dialect
        self._connect = connect
        self._logins = logins
        self._limits = limits
        self._slots = asyncio.Semaphore(limits.pool_size)
        self._idle: dict[Connection, asyncio.TimerHandle] = {}
        self._in_use = 0
        self._given_back = asyncio.Event()
        self._opening: asyncio.Task[CallError | None] | None = None
        self._is_closed = False

    async def query(
        self,
        statement: str,
        binds: Binds,
        fields: Sequence[str] | None = None,
        *,
        max_rows: int | None = None,
        max_bytes: int | None = None,
    ) -> Table:
        wanted = Wanted(fields, self._limits.table.with_rows(max_rows, max_bytes))
        try:
            async with asyncio.timeout(self._limits.deadline_seconds), self._slots:
                try:
                    return await self._run(statement, binds, wanted, _FIRST_ANSWER_SECONDS)
                except LinkLostError:
                    # Firewalls and restarts end idle connections unseen. A read is safe to repeat.
                    self._close_idle()
                    return await self._run(statement, binds, wanted, None)
        except TimeoutError as error:
            raise timed_out(self._limits) from error
        except LinkLostError as error:
            raise unreachable() from error

    async def close(self) -> None:
        """Queries under way finish, and then close their connections."""
        self._is_closed = True
        self._close_idle()

    async def _run(
        self,
        statement: str,
        binds: Binds,
        wanted: Wanted,
        first_answer_seconds: float | None,
    ) -> Table:
        """Beginning a transaction takes no time, which tells a dead link from a slow query."""
        connection = await self._take()
        self._in_use += 1
        try:
            async with asyncio.timeout(first_answer_seconds) as silence:

                def on_answer() -> None:
                    if not silence.expired():
                        silence.reschedule(None)

                return await connection.query(statement, binds, wanted, on_answer)
        except TimeoutError as error:
            raise LinkLostError from error
        finally:
            self._in_use -= 1
            self._give_back(connection)

    async def _take(self) -> Connection:
        while not self._idle:
            failure = await self._wait_for_opening()
            if failure is None or self._idle:
                continue
            if not self._in_use:
                raise failure
            # The database takes no more connections, but those that it has still work.
            self._given_back.clear()
            await self._given_back.wait()
        # The latest, so that the others grow old and are closed.
        connection, expiry = self._idle.popitem()
        expiry.cancel()
        return connection

    async def _wait_for_opening(self) -> CallError | None:
        """Callers share one attempt. It outlives them, since a refusal may be slow to come."""
        opening = self._opening or asyncio.create_task(self._open())
        self._opening = opening
        await asyncio.wait([opening], timeout=CONNECT_TIMEOUT_SECONDS)
        if opening.done():
            return opening.result()
        error = unreachable()
        error.__cause__ = TimeoutError("Connecting timed out.")
        return error

    async def _open(self) -> CallError | None:
        try:
            self._keep(await self._logins.attempt(self._connect))
        except CallError as error:
            return error
        finally:
            self._opening = None
        return None

    def _give_back(self, connection: Connection) -> None:
        if connection.is_reusable and not self._is_closed:
            self._keep(connection)
        else:
            connection.close()
        self._given_back.set()

    def _keep(self, connection: Connection) -> None:
        seconds = CONNECT_TIMEOUT_SECONDS if self._is_closed else _MAX_IDLE_SECONDS
        loop = asyncio.get_running_loop()
        self._idle[connection] = loop.call_later(seconds, self._discard, connection)

    def _close_idle(self) -> None:
        for connection in list(self._idle):
            self._discard(connection)

    def _discard(self, connection: Connection) -> None:
        self._idle.pop(connection).cancel()
        connection.close()
