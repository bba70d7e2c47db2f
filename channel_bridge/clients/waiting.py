"""Telling the worker that a conversation is waiting for someone else's machine, or in a queue."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

SET_BUSY: ContextVar[Callable[[bool], None]] = ContextVar("set_busy", default=lambda _: None)
"""How the conversation in hand tells its worker whether it is working or waiting."""
_DEADLINE: ContextVar[asyncio.Timeout | None] = ContextVar("deadline", default=None)


@contextmanager
def waiting_outside(*, after_seconds: float = 0) -> Iterator[None]:
    """The block waits for someone else's machine, so its tenant may start another conversation."""
    set_busy = SET_BUSY.get()
    timer = asyncio.get_running_loop().call_later(after_seconds, set_busy, False)
    try:
        yield
    finally:
        timer.cancel()
        set_busy(True)


@asynccontextmanager
async def turn_deadline(seconds: float) -> AsyncIterator[None]:
    """A timeout that `deadline_paused` can stop for a while."""
    async with asyncio.timeout(seconds) as deadline:
        token = _DEADLINE.set(deadline)
        try:
            yield
        finally:
            _DEADLINE.reset(token)


@contextmanager
def deadline_paused() -> Iterator[None]:
    """The block waits in one of the worker's own queues, which is no fault of the turn's."""
    deadline = _DEADLINE.get()
    ends_at = deadline.when() if deadline else None
    if deadline is None or ends_at is None or deadline.expired():
        yield
        return
    loop = asyncio.get_running_loop()
    seconds_left = ends_at - loop.time()
    deadline.reschedule(None)
    try:
        yield
    finally:
        deadline.reschedule(loop.time() + seconds_left)
