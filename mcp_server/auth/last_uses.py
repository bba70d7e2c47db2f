"""When each credential was last used, to the minute."""

import asyncio
import time
from contextvars import Context

import structlog

from shared.db.database import Database

log = structlog.get_logger()

_PRECISION_SECONDS = 60
_GATHER_SECONDS = 1


class LastUses:
    """Written in the background: most people call seldom, so most calls would wait for a commit.

    A server that is killed forgets its last second. The audit is the record that loses nothing.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._due: dict[str, float] = {}
        self._unwritten: set[str] = set()
        self._writer: asyncio.Task[None] | None = None

    def note(self, credential_id: str) -> None:
        now = time.monotonic()
        if now < self._due.get(credential_id, 0):
            return
        self._due[credential_id] = now + _PRECISION_SECONDS
        self._unwritten.add(credential_id)
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_all(), context=Context())

    async def aclose(self) -> None:
        if self._writer:
            self._writer.cancel()
            await asyncio.wait([self._writer])
        if self._unwritten:
            await self._write()

    async def _write_all(self) -> None:
        while self._unwritten:
            await self._write()
            await asyncio.sleep(_GATHER_SECONDS)

    async def _write(self) -> None:
        credential_ids = list(self._unwritten)
        try:
            # In one order, so that two replicas cannot deadlock.
            await self._db.execute(
                """
                INSERT INTO credential_uses
                SELECT id, now() FROM mcp_clients WHERE id = ANY(%(ids)s) ORDER BY id
                ON CONFLICT (credential_id) DO UPDATE SET last_used_at = excluded.last_used_at
                """,
                {"ids": credential_ids},
            )
        except Exception:
            log.exception("last_uses_not_written")
            # So that each one's next use tries again.
            self._due.clear()
        self._unwritten.difference_update(credential_ids)
