"""Wake-ups between replicas, through PostgreSQL's NOTIFY, so that tools do not need Redis."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg

CHANNEL = "guarita_edge"

_RECONNECT_SECONDS = 0.5


class Signals:
    def __init__(self, database_url: str) -> None:
        self._url = database_url
        self._waiting: dict[str, set[asyncio.Event]] = {}
        self._listener: asyncio.Task[None] | None = None

    @contextmanager
    def subscribe(self, key: str) -> Iterator[asyncio.Event]:
        """An event that is set whenever something may have happened to `key`."""
        self._listener = self._listener or asyncio.create_task(self._listen())
        event = asyncio.Event()
        events = self._waiting.setdefault(key, set())
        events.add(event)
        try:
            yield event
        finally:
            events.discard(event)
            if not events:
                del self._waiting[key]

    async def aclose(self) -> None:
        if self._listener:
            self._listener.cancel()
            await asyncio.wait([self._listener])

    async def _listen(self) -> None:
        while True:
            with suppress(psycopg.Error):
                async with await psycopg.AsyncConnection.connect(
                    self._url, autocommit=True, connect_timeout=3, keepalives_idle=15
                ) as connection:
                    await connection.execute(f"LISTEN {CHANNEL}")
                    # Whatever was signalled while nobody listened.
                    self._wake(*self._waiting)
                    async for notice in connection.notifies():
                        self._wake(notice.payload)
            await asyncio.sleep(_RECONNECT_SECONDS)

    def _wake(self, *keys: str) -> None:
        for key in keys:
            for event in self._waiting.get(key, ()):
                event.set()


async def wait_for(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    event.clear()
