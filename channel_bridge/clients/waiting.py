"""Telling the worker that a conversation is waiting for someone else's machine."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SET_BUSY: ContextVar[Callable[[bool], None]] = ContextVar("set_busy", default=lambda _: None)
"""How the conversation in hand tells its worker whether it is working or waiting."""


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
