"""The one way to run a job again and again."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import Context
from dataclasses import dataclass

import structlog

from shared.errors import DatabaseUnavailableError

log = structlog.get_logger()

_STUCK_SECONDS = 60
_CANCEL_AGAIN_SECONDS = 1


@dataclass(frozen=True)
class PeriodicJob:
    name: str
    run: Callable[[], Awaitable[object]]
    every_seconds: float
    """From the end of one run to the start of the next, so that runs never overlap."""
    stuck_after_seconds: float | None = None
    """A run that takes longer hangs. By default a minute, or `every_seconds` if that is longer."""


class _Loop:
    def __init__(self, job: PeriodicJob) -> None:
        self.job = job
        self._run_began: float | None = None
        # A context of its own, or it would log as whoever started it.
        self.task = asyncio.create_task(self._repeat(), name=job.name, context=Context())

    @property
    def is_stuck(self) -> bool:
        if self.task.done():
            return True
        limit = self.job.stuck_after_seconds or max(_STUCK_SECONDS, self.job.every_seconds)
        return self._run_began is not None and time.monotonic() - self._run_began > limit

    async def _repeat(self) -> None:
        while not self.task.cancelling():
            self._run_began = time.monotonic()
            await self._run()
            self._run_began = None
            await asyncio.sleep(self.job.every_seconds)

    async def _run(self) -> None:
        try:
            await self.job.run()
        except DatabaseUnavailableError:
            # The pool has already said what is wrong with the database.
            log.debug("periodic_job_skipped", job=self.job.name)
        except (Exception, asyncio.CancelledError):
            if self.task.cancelling():
                raise
            # A cancellation that was not ours came from something that the run awaited.
            log.exception("periodic_job_failed", job=self.job.name)


_loops: set[_Loop] = set()


def stuck_jobs() -> list[str]:
    """The names of this process's jobs that have stopped, or whose run hangs."""
    return sorted(loop.job.name for loop in _loops if loop.is_stuck)


@asynccontextmanager
async def running_periodically(*jobs: PeriodicJob) -> AsyncIterator[None]:
    """Run each job at once, and then at its own pace, until the block ends.

    A run that fails is logged, and the next one still happens.
    """
    loops = [_Loop(job) for job in jobs]
    _loops.update(loops)
    try:
        yield
    finally:
        _loops.difference_update(loops)
        await _stop({loop.task for loop in loops})


async def _stop(tasks: set[asyncio.Task[None]]) -> None:
    running = tasks
    # redis-py can swallow a cancellation that comes just as its own timeout ends.
    while running:
        for task in running:
            task.cancel()
        _, running = await asyncio.wait(running, timeout=_CANCEL_AGAIN_SECONDS)
    await asyncio.gather(*tasks, return_exceptions=True)
