"""Letting concurrent requests share one commit, or one round trip."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class GroupCommit(Generic[T]):
    """One write is in flight; whatever arrives meanwhile goes in the next. There is no timer."""

    def __init__(self, write: Callable[[list[T]], Awaitable[None]]) -> None:
        self._write = write
        self._turn = asyncio.Lock()
        self._next: tuple[list[T], asyncio.Task[None], asyncio.Event] | None = None

    async def submit(self, *items: T) -> None:
        """Return once `items` are committed, or raise what the write raised."""
        if self._next is None:
            batch: list[T] = []
            flush, ended = asyncio.create_task(self._flush(batch)), asyncio.Event()
            flush.add_done_callback(lambda _: ended.set())
            self._next = batch, flush, ended
        batch, flush, ended = self._next
        batch.extend(items)
        # Not the task itself: one caller going away must not cancel the others' write.
        await ended.wait()
        flush.result()

    async def _flush(self, batch: list[T]) -> None:
        async with self._turn:
            self._next = None
            await self._write(batch)
