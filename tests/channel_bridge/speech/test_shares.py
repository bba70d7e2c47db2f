import asyncio

import pytest

from channel_bridge.clients.waiting import turn_deadline
from channel_bridge.speech.shares import Shares


async def test_waiting_does_not_use_up_the_deadline_but_working_does():
    shares = Shares(1)
    served = []

    async def turn():
        async with turn_deadline(0.05), shares.take("a", 1):
            served.append("a")
            await asyncio.Future()

    async with shares.take("b", 1):
        waiting = asyncio.create_task(turn())
        await asyncio.wait([waiting], timeout=0.15)
    with pytest.raises(TimeoutError):
        await waiting
    assert served == ["a"]


async def test_urgent_share_goes_before_its_tenants_others():
    shares = Shares(1)
    served = []

    async def use(name, **options):
        async with shares.take("a", 1, **options):
            served.append(name)

    async with shares.take("a", 1):
        both = asyncio.gather(use("note"), use("reply", is_urgent=True))
        await asyncio.sleep(0)
    await both
    assert served == ["reply", "note"]


async def test_tenants_take_turns_and_one_who_gives_up_leaves_nothing_taken():
    shares = Shares(1)
    served = []

    async def use(tenant_id):
        async with shares.take(tenant_id, 1):
            served.append(tenant_id)

    async with shares.take("z", 1):
        tasks = [asyncio.create_task(use(tenant_id)) for tenant_id in "xyaaabb"]
        await asyncio.sleep(0)
        tasks[1].cancel()
        await asyncio.sleep(0)
    # This one is cancelled just as it is granted.
    tasks[0].cancel()
    await asyncio.wait(tasks, timeout=10)
    assert "".join(served) == "ababa"
