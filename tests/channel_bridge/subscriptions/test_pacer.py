"""How many runs a worker has in hand. The table is real, and each run waits until it is let go."""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager, nullcontext
from datetime import timedelta

from channel_bridge.clients.waiting import waiting_outside
from channel_bridge.store.subscriptions import Subscriptions
from channel_bridge.subscriptions.pacer import Pacer
from tests.support.waiting import eventually


@asynccontextmanager
async def pacing(new_world, *, tenants, must_yield=lambda: False, inside=nullcontext):
    """Gives the function that waits for a total, and tells each tenant's runs in hand."""
    world = await new_world(worker=False, sweep_interval_ms=10, subscription_runs_at_once=3)
    for _ in range(tenants):
        await (await world.company()).person()
    await world.store.db.execute(
        """INSERT INTO subscriptions (tenant_id, person_id, kind, request_key, content)
           SELECT tenant_id, id, 'report', int4send(n), ''
           FROM user_access, generate_series(1, 5) n"""
    )
    in_hand = Counter()
    looks = 0

    async def run(claim):
        in_hand[claim.tenant_id] += 1
        with inside():
            await asyncio.Future()

    def look():
        nonlocal looks
        looks += 1
        return must_yield()

    async def settled(total):
        await eventually(lambda: in_hand.total() >= total)
        then = looks
        await eventually(lambda: looks > then + 3)
        return sorted(in_hand.values())

    subscriptions = Subscriptions(world.store, lease=timedelta(minutes=1))
    settings = world.settings.model_copy(update={"lease_ms": 60_000})
    async with Pacer(settings, subscriptions, run=run, must_yield=look).running():
        yield settled


async def test_runs_give_way_to_live_questions_and_tenants_take_turns(new_world):
    is_answering = True
    async with pacing(new_world, tenants=3, must_yield=lambda: is_answering) as settled:
        assert await settled(1) == [1]
        is_answering = False
        assert await settled(3) == [1, 1, 1]


async def test_slow_sources_hold_up_no_other_tenant_and_get_two_calls_each(new_world):
    async with pacing(new_world, tenants=3, inside=waiting_outside) as settled:
        assert await settled(6) == [2, 2, 2]
