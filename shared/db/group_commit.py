"""Letting concurrent requests share one commit, or one round trip."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import Context
from typing import Generic, TypeVar

T = TypeVar("T")


class GroupCommit(Generic[T]):
    """One write is in flight; whatever arrives meanwhile goes in the next. There is no timer."""

    def __init__(self, write: Callable[[list[T]], Awaitable[None]]) -> None:
        self._write = write
        self._items: list[T] = []
        self._waiters: list[asyncio.Future[None]] = []
        self._writer: asyncio.Task[None] | None = None

    async def submit(self, *items: T) -> None:
        """Return once `items` are committed, or raise what the write raised."""
        # A future for each caller: one that goes away must not cancel the others' write.
        waiter = asyncio.get_running_loop().create_future()
        self._items += items
        self._waiters.append(waiter)
        if self._writer is None or self._writer.done():
            # A context of its own, or it would log as this caller for as long as others follow.
            self._writer = asyncio.create_task(self._write_all(), context=Context())
        await waiter

    async def _write_all(self) -> None:
        while self._waiters:
            items = self._items
            waiters = self._waiters
            self._items = []
            self._waiters = []
            failure = None
            try:
                await self._write(items)
            except Exception as error:  # noqa: BLE001 - raised in each caller
                failure = error
            for waiter in waiters:
                if waiter.cancelled():
                    continue
                if failure:
                    waiter.set_exception(failure)
                else:
                    waiter.set_result(None)
