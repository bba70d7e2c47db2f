"""How long Guarita waits for its own database.

The client keeps the time, because a frozen backend obeys no `statement_timeout` and no cancel.
"""

import asyncio
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from enum import Enum, auto
from typing import Any

import psycopg
import structlog

log = structlog.get_logger()

_CANCEL_SECONDS = 0.5


class Pace(Enum):
    URGENT = auto()
    """Better tried again on another connection than waited for, as a lease's renewal is."""
    USUAL = auto()
    LONG = auto()
    """Work that grows with the data and holds up no call, such as an import."""


_pace = ContextVar("pace", default=Pace.USUAL)


@contextmanager
def at_pace(pace: Pace) -> Iterator[None]:
    """Choose the deadline of the statements and transactions that begin in the block."""
    token = _pace.set(pace)
    try:
        yield
    finally:
        _pace.reset(token)


def current_pace() -> Pace:
    return _pace.get()


class Deadline:
    """Fails whatever waits on `connection` after `seconds`, unless the block has ended by then."""

    def __init__(self, connection: psycopg.AsyncConnection[Any], seconds: float) -> None:
        self._connection = connection
        self._seconds = seconds
        self._cutting: asyncio.Task[None] | None = None
        self.started = time.monotonic()

    @property
    def has_passed(self) -> bool:
        """Then the connection must not be used again: a cancel may still be on its way."""
        return self._cutting is not None

    def __enter__(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(self._seconds, self._expire)

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        if self._cutting:
            self._cutting.cancel()

    def _expire(self) -> None:
        log.warning("database_timed_out", seconds=self._seconds)
        self._cutting = asyncio.create_task(self._cut_off())

    async def _cut_off(self) -> None:
        # A backend that is only slow, or waits for a lock, would otherwise stay behind.
        with suppress(psycopg.Error):
            await self._connection.cancel_safe(timeout=_CANCEL_SECONDS)
        # Closing would not wake the task that waits on the socket.
        with (
            suppress(psycopg.Error, OSError),
            socket.socket(fileno=os.dup(self._connection.fileno())) as duplicate,
        ):
            duplicate.shutdown(socket.SHUT_RDWR)
