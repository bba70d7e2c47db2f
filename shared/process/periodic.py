"""The one way to run a job again and again."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import NoReturn

import structlog

from shared.errors import DatabaseUnavailableError

log = structlog.get_logger()


@dataclass(frozen=True)
class PeriodicJob:
    name: str
    run: Callable[[], Awaitable[object]]
    every_seconds: float
    """From the end of one run to the start of the next, so that runs never overlap."""


@asynccontextmanager
async def running_periodically(*jobs: PeriodicJob) -> AsyncIterator[None]:
    """Run each job at once, and then at its own pace, until the block ends.

    A run that fails is logged, and the next one still happens.
    """
    tasks = [asyncio.create_task(_repeat(job), name=job.name) for job in jobs]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _repeat(job: PeriodicJob) -> NoReturn:
    while True:
        try:
            await job.run()
        except DatabaseUnavailableError:
            # The pool has already said that the database is unreachable.
            log.debug("periodic_job_skipped", job=job.name)
        except Exception:
            log.exception("periodic_job_failed", job=job.name)
        await asyncio.sleep(job.every_seconds)
