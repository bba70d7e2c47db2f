"""Wake-ups between replicas, through PostgreSQL's NOTIFY, so that tools do not need Redis."""

import asyncio
import math
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import psycopg

from shared.db.database import connect_to_primary
from shared.db.deadlines import Deadline
from shared.process.periodic import PeriodicJob, running_periodically

CHANNEL = "guarita_edge"

_RECONNECT_SECONDS = 0.5
_CHECK_SECONDS = 2


class Signals:
    def __init__(self, database_url: str) -> None:
        self._url = database_url
        self._waiting: dict[str, set[asyncio.Event]] = {}
        self._is_needed = asyncio.Event()

    @contextmanager
    def subscribe(self, key: str) -> Iterator[asyncio.Event]:
        """An event that is set whenever something may have happened to `key`."""
        self._is_needed.set()
        event = asyncio.Event()
        events = self._waiting.setdefault(key, set())
        events.add(event)
        try:
            yield event
        finally:
            events.discard(event)
            if not events:
                del self._waiting[key]

    async def listen(self) -> None:
        """From the first subscription until the connection fails."""
        await self._is_needed.wait()
        with suppress(psycopg.Error):
            async with await connect_to_primary(self._url) as connection:
                with Deadline(connection, _CHECK_SECONDS):
                    await connection.execute(f"LISTEN {CHANNEL}")
                # Whatever was signalled while nobody listened.
                self._wake(*self._waiting)
                while True:
                    async for notice in connection.notifies(timeout=_CHECK_SECONDS):
                        self._wake(notice.payload)
                    # A frozen backend is as silent as one with nothing to tell.
                    with Deadline(connection, _CHECK_SECONDS):
                        await connection.execute("SELECT 1")

    def _wake(self, *keys: str) -> None:
        for key in keys:
            for event in self._waiting.get(key, ()):
                event.set()


@asynccontextmanager
async def open_signals(database_url: str) -> AsyncIterator[Signals]:
    signals = Signals(database_url)
    job = PeriodicJob(
        "edge_signals", signals.listen, _RECONNECT_SECONDS, stuck_after_seconds=math.inf
    )
    async with running_periodically(job):
        yield signals


async def wait_for(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    event.clear()
