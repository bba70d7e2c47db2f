"""The jobs that every worker runs by the clock."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from uuid import UUID, uuid4

import httpx2
import structlog
from psycopg.types.json import Json

from channel_bridge.counters import Report, worker_report
from channel_bridge.handoff.handoffs import Handoffs
from channel_bridge.operations.notifier import Notifier
from channel_bridge.operations.retention import enforce_retention
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.numbers import Numbers
from shared.db.database import Database
from shared.db.store import Store
from shared.errors import DatabaseUnavailableError

log = structlog.get_logger()

_HEARTBEAT_SECONDS = 5


@asynccontextmanager
async def running_periodic_jobs(
    store: Store, http: httpx2.AsyncClient, settings: BridgeSettings
) -> AsyncIterator[None]:
    worker_id, sweep_seconds = uuid4(), settings.sweep_interval_ms / 1000
    schedule: dict[str, tuple[Callable[[], Awaitable[None]], float]] = {
        "heartbeat": (
            partial(_beat, store.db, worker_id, settings.worker_heartbeat_file),
            _HEARTBEAT_SECONDS,
        ),
        "handoffs": (Handoffs(store, settings).end_overdue, sweep_seconds),
        "holds": (Numbers(store).release_replaced, sweep_seconds),
        "notices": (Notifier(store, http, settings).send_due, sweep_seconds),
        "retention": (partial(enforce_retention, store), settings.retention_interval_ms / 1000),
    }
    tasks = [asyncio.create_task(_repeat(name, *chore)) for name, chore in schedule.items()]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        with suppress(DatabaseUnavailableError):
            await store.db.execute("DELETE FROM workers WHERE id = %(id)s", {"id": worker_id})


async def living_workers(db: Database) -> dict[str, Report]:
    rows = await db.all(
        "SELECT id, report FROM workers WHERE seen_at > now() - make_interval(secs => %(silence)s)",
        {"silence": 3 * _HEARTBEAT_SECONDS},
    )
    return {row["id"].hex[:8]: row["report"] for row in rows}


async def _repeat(name: str, chore: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await chore()
        except DatabaseUnavailableError:
            log.debug("chore_skipped", chore=name)
        except Exception:
            log.exception("chore_failed", chore=name)
        await asyncio.sleep(seconds)


async def _beat(db: Database, worker_id: UUID, file: Path | None) -> None:
    await db.execute(
        """
        WITH killed AS (
            DELETE FROM workers WHERE seen_at < now() - interval '1 hour' AND id <> %(id)s
        )
        INSERT INTO workers (id, seen_at, report) VALUES (%(id)s, now(), %(report)s)
        ON CONFLICT (id) DO UPDATE SET seen_at = now(), report = excluded.report
        """,
        {"id": worker_id, "report": Json(worker_report())},
    )
    if file:
        await asyncio.to_thread(file.touch)
