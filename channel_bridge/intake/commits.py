"""Writing what requests bring, so that one huge request holds up no other."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from shared.db.group_commit import GroupCommit

T = TypeVar("T")

BATCH_SIZE = 100


class Commits(Generic[T]):
    """Ordinary requests share a commit. Larger ones take turns beside them, a batch at a time."""

    def __init__(
        self,
        write: Callable[[list[T]], Awaitable[None]],
        *,
        write_batch: Callable[[list[T]], Awaitable[None]],
    ) -> None:
        self._shared = GroupCommit(write)
        self._write_batch = write_batch
        self._one_batch = asyncio.Lock()

    async def submit(self, items: Sequence[T]) -> None:
        """Return once all are committed, in order. After an error the first ones may be."""
        if len(items) <= BATCH_SIZE:
            await self._shared.submit(*items)
            return
        for start in range(0, len(items), BATCH_SIZE):
            async with self._one_batch:
                await self._write_batch(list(items[start : start + BATCH_SIZE]))
