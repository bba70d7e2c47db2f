"""A connection whose driver blocks."""

import asyncio
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import ClassVar, TypeVar

from shared.sql.source import Binds, SqlLimits, timed_out, unreachable
from shared.sql.tables import Table, Wanted

T = TypeVar("T")

# A database may delay its answer to a wrong password, and the refusal must still be seen.
LOGIN_SECONDS = 20


class BlockingConnection(ABC):
    """A `Connection` of the pool. Its abstract methods run in a thread, one at a time."""

    ends_before_exit: ClassVar[bool] = False
    """The process waits for its threads, whose every call must then have a timeout."""

    def __init__(self, limits: SqlLimits, driver_error: type[Exception]) -> None:
        self._limits = limits
        self._driver_error = driver_error
        self._busy = threading.Lock()
        self._is_in_transaction = False

    @property
    def is_reusable(self) -> bool:
        return not self._is_in_transaction

    async def query(
        self,
        statement: str,
        binds: Binds,
        wanted: Wanted,
        on_answer: Callable[[], None],
    ) -> Table:
        self._is_in_transaction = True
        started = time.monotonic()
        try:
            await self._in_thread(partial(self._begin_alone, wanted))
            on_answer()
            return await self._in_thread(partial(self._read_and_end, statement, binds, wanted))
        except self._driver_error as error:
            # A call that times out may surface as the closing of its connection.
            if time.monotonic() - started >= self._limits.timeout_seconds:
                raise timed_out(self._limits) from error
            raise self._meaning_of(error) from error

    def close(self) -> None:
        self._start(self._close)

    @classmethod
    async def log_in(cls, connect: Callable[[], T]) -> T:
        try:
            async with asyncio.timeout(LOGIN_SECONDS):
                return await cls._in_thread(connect)
        except TimeoutError as error:
            raise unreachable() from error

    @abstractmethod
    def _begin(self, wanted: Wanted) -> None: ...

    @abstractmethod
    def _read(self, statement: str, binds: Binds, wanted: Wanted) -> Table: ...

    @abstractmethod
    def _roll_back(self) -> None: ...

    @abstractmethod
    def _disconnect(self) -> None: ...

    @abstractmethod
    def _meaning_of(self, error: Exception) -> Exception:
        """A `CallError` or a `LinkLostError`, for an error of the driver's."""

    def _interrupt(self) -> None:  # noqa: B027 - most databases stop a query at its timeout
        """Stops the query under way, if there is one. It runs beside the other methods."""

    def _begin_alone(self, wanted: Wanted) -> None:
        with self._busy:
            self._begin(wanted)

    def _read_and_end(self, statement: str, binds: Binds, wanted: Wanted) -> Table:
        with self._busy:
            try:
                return self._read(statement, binds, wanted)
            finally:
                self._end()

    def _end(self) -> None:
        """If it fails, the pool closes the connection, which ends the transaction too."""
        with suppress(self._driver_error):
            self._roll_back()
            self._is_in_transaction = False

    def _close(self) -> None:
        with suppress(self._driver_error):
            self._interrupt()
        with self._busy, suppress(self._driver_error):
            self._disconnect()

    @classmethod
    async def _in_thread(cls, function: Callable[[], T]) -> T:
        """One of its own: a silent database may never let it end, and must hold up nobody else."""
        outcome = Future[T]()

        def run() -> None:
            try:
                outcome.set_result(function())
            except Exception as error:  # noqa: BLE001 - raised again by the await below
                outcome.set_exception(error)

        outcome.set_running_or_notify_cancel()
        cls._start(run)
        return await asyncio.wrap_future(outcome)

    @classmethod
    def _start(cls, target: Callable[[], None]) -> None:
        threading.Thread(target=target, name="source", daemon=not cls.ends_before_exit).start()
