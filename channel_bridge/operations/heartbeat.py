"""How a worker shows that it is alive, and reports its figures."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from uuid import UUID, uuid4

from psycopg.types.json import Json

from channel_bridge.counters import Report, worker_report
from channel_bridge.settings import BridgeSettings
from shared.db.database import Database
from shared.db.history.health import WORKER_SILENCE
from shared.db.readiness import Readiness
from shared.errors import DatabaseUnavailableError
from shared.process.periodic import PeriodicJob, running_periodically

_HEARTBEAT_SECONDS = WORKER_SILENCE.total_seconds() / 3


@asynccontextmanager
async def sending_heartbeats(db: Database, settings: BridgeSettings) -> AsyncIterator[None]:
    """The worker counts as living during the block, for as long as it is ready."""
    worker_id = uuid4()
    readiness = Readiness(settings, db)

    async def beat_if_ready() -> None:
        if await readiness.obstacle() is None:
            await _beat(db, worker_id, settings.worker_heartbeat_file)

    job = PeriodicJob("heartbeat", beat_if_ready, _HEARTBEAT_SECONDS)
    try:
        async with running_periodically(job):
            yield
    finally:
        with suppress(DatabaseUnavailableError):
            await db.execute("DELETE FROM workers WHERE id = %(id)s", {"id": worker_id})


async def living_workers(db: Database) -> dict[str, Report]:
    rows = await db.all(
        "SELECT id, report FROM workers WHERE seen_at > now() - %(silence)s",
        {"silence": WORKER_SILENCE},
    )
    return {row["id"].hex[:8]: row["report"] for row in rows}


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
