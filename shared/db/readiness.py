"""Whether a process can do its work, for `/ready` and for a worker's heartbeat."""

import asyncio

import structlog

from shared.db.database import Database
from shared.db.group_commit import GroupCommit
from shared.errors import DatabaseUnavailableError
from shared.process.disk import Disk
from shared.process.periodic import stuck_jobs
from shared.process.settings import Settings

log = structlog.get_logger()

_ANSWER_SECONDS = 4
_NO_ANSWER = "The database is not answering, or takes no writes."
_TAKE_ROOM = """
    DO $$ BEGIN
        CREATE TEMPORARY TABLE room ON COMMIT DROP AS SELECT generate_series(1, 10000);
    EXCEPTION WHEN insufficient_privilege THEN
        NULL;
    END $$
"""


class Readiness:
    """Redis is left out: a process without it still takes webhooks and answers calls."""

    def __init__(self, settings: Settings, db: Database) -> None:
        self._db = db
        self._disk = Disk(settings)
        # Anyone can ask, so however many do, they share one statement.
        self._probe = GroupCommit[None](self._try_database)
        self._last_obstacle: str | None = None

    async def obstacle(self) -> str | None:
        """Why the process is not ready, if it is not. A change is logged."""
        obstacle = await self._find_obstacle()
        if obstacle and obstacle != self._last_obstacle:
            log.error("not_ready", reason=obstacle)
        elif self._last_obstacle and not obstacle:
            log.info("ready_again")
        self._last_obstacle = obstacle
        return obstacle

    async def _find_obstacle(self) -> str | None:
        if self._disk.is_full():
            return "The data folder's disk is full."
        if self._db.is_stalled:
            return _NO_ANSWER
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                await self._probe.submit()
        except (DatabaseUnavailableError, TimeoutError):
            return "The database's disk is full." if self._db.was_disk_full else _NO_ANSWER
        stuck = stuck_jobs()
        return f"A background job has stopped: {', '.join(stuck)}." if stuck else None

    async def _try_database(self, _: list[None]) -> None:
        # It changes no row, and is refused all the same by a server that is read-only.
        await self._db.execute("DELETE FROM workers WHERE false")
        if self._db.was_disk_full:
            # Small writes go on fitting into pages that exist, so they would prove nothing.
            await self._db.execute(_TAKE_ROOM)
            self._db.was_disk_full = False
