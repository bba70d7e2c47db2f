import asyncio

import pytest

from shared.errors import DatabaseUnavailableError
from shared.process.periodic import PeriodicJob, running_periodically
from tests.support.waiting import eventually


@pytest.mark.parametrize(
    "error", [DatabaseUnavailableError, ZeroDivisionError, asyncio.CancelledError]
)
async def test_job_runs_again_after_it_fails(error):
    runs = []

    async def fail():
        runs.append(error)
        raise error

    async with running_periodically(PeriodicJob("failing", fail, every_seconds=0.001)):
        await eventually(lambda: len(runs) >= 3)


async def test_run_in_hand_has_ended_when_the_block_has():
    started = asyncio.Event()
    ended = asyncio.Event()

    async def hang():
        started.set()
        try:
            await asyncio.Future()
        finally:
            ended.set()

    async with running_periodically(PeriodicJob("hanging", hang, every_seconds=60)):
        await started.wait()
    assert ended.is_set()
