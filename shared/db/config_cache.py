"""Tenants, people, credentials and switches in memory, never more than a moment stale."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from contextvars import Context
from typing import Any, TypeVar

from shared.db.database import Database

T = TypeVar("T")

MAX_AGE_SECONDS = 0.5


class ConfigCache:
    """Emptied whenever `config_revision` moves, which triggers do on any write, even by hand.

    The revision is checked on use and not by a background task. A process that has lost the
    database therefore fails, rather than serve permissions that may have been revoked.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._entries: dict[Hashable, Any] = {}
        self._revision: object = None
        self._fresh_until = 0.0
        self._check: asyncio.Task[None] | None = None

    async def get(self, key: Hashable, load: Callable[[], Awaitable[T]]) -> T:
        """What `load` gives. `None` is not kept, so strangers cannot fill the memory."""
        if time.monotonic() >= self._fresh_until:
            if self._check is None or self._check.done():
                # A context of its own, or every caller would share this one's deadline.
                self._check = asyncio.create_task(self._check_revision(), context=Context())
            await asyncio.shield(self._check)
        # A load that outlasts its revision writes into the dictionary that was thrown away.
        entries: dict[Hashable, T] = self._entries
        if key in entries:
            return entries[key]
        value = await load()
        if value is not None:
            entries[key] = value
        return value

    async def catch_up(self) -> None:
        """Check now, for someone who may have just written and expects to read it back."""
        await self._check_revision()

    async def _check_revision(self) -> None:
        asked_at = time.monotonic()
        revision = await self._db.one("SELECT revision FROM config_revision")
        if revision != self._revision:
            self._entries = {}
            self._revision = revision
        self._fresh_until = asked_at + MAX_AGE_SECONDS
