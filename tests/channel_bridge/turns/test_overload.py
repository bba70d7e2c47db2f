"""One tenant's trouble stays its own, and too much work is refused on arrival."""

import asyncio
from collections import Counter
from uuid import uuid4

from channel_bridge.simulator.deliveries import webhook_body
from channel_bridge.turns.scheduler import Scheduler
from tests.support.model_server import says
from tests.support.waiting import eventually


def take_all(slots):
    return list(iter(slots.take, None))


def tenants_of(taken):
    return Counter(slot.tenant_id for slot in taken)


def test_no_tenant_holds_more_slots_than_it_leaves_free():
    slots = Scheduler(200, max_busy=2000)
    taken = []
    for tenant in "abc":
        slots.add({uuid4(): tenant for _ in range(1000)})
        taken += take_all(slots)
    assert tenants_of(taken) == {"a": 100, "b": 50, "c": 25}
    for slot in taken[:100]:
        slots.give_back(slot)
    assert tenants_of(take_all(slots)) == {"a": 50, "c": 25}


def test_flood_starts_no_more_until_one_of_its_own_waits_or_ends():
    slots = Scheduler(200, max_busy=2)
    slots.add({uuid4(): "a" for _ in range(4)})
    waiting, ending = take_all(slots)
    slots.add({uuid4(): "b"})
    assert tenants_of(take_all(slots)) == {"b": 1}
    slots.set_busy(waiting, False)
    slots.give_back(ending)
    assert tenants_of(take_all(slots)) == {"a": 2}


def test_backlogs_share_their_turns_and_give_way_while_another_tenant_is_at_work():
    slots = Scheduler(200, max_busy=8)
    slots.add({uuid4(): tenant for tenant in "abcdefghij" for _ in range(100)})
    flood = take_all(slots)
    assert tenants_of(flood) == dict.fromkeys("abcdefgh", 1)
    slots.add({uuid4(): "z"})
    [other] = take_all(slots)
    for slot in flood:
        slots.give_back(slot)
    assert tenants_of(take_all(slots)) == {"i": 1, "j": 1}
    slots.set_busy(other, False)
    assert len(take_all(slots)) == 6


def test_crowd_over_many_tenants_starts_one_each_and_leaves_room_for_another():
    slots = Scheduler(200, max_busy=4)
    slots.add({uuid4(): tenant for tenant in "abcdefghij" for _ in range(2)})
    assert tenants_of(take_all(slots)) == dict.fromkeys("abcdefghij", 1)
    slots.add({uuid4(): "z"})
    assert tenants_of(take_all(slots)) == {"z": 1}


def test_tenants_take_turns_at_a_single_slot():
    slots = Scheduler(1, max_busy=1)
    order = ""
    slots.add({uuid4(): tenant for tenant in "aaabb"})
    while slot := slots.take():
        order += slot.tenant_id
        slots.give_back(slot)
    assert order == "ababa"


async def test_flood_on_a_dead_model_leaves_room_for_another_tenant(new_world, model):
    world = await new_world(worker_concurrency=4, worker_busy_per_tenant=1)
    revived = asyncio.Event()
    stuck = await world.company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    flood = [await stuck.chat() for _ in range(6)]
    other = await (await world.company()).chat()

    async def hang(_):
        await revived.wait()
        return says("Pronto.")

    model.script(*[hang] * len(flood))
    for chat in flood:
        await chat.say("uma pergunta")
    await eventually(lambda: len(model.requests) >= 2)
    try:
        assert "Em estoque" in await other.ask("estoque")
        assert len(model.requests) == 2
    finally:
        revived.set()
    assert [await chat.reply() for chat in flood] == ["Pronto."] * len(flood)


async def test_full_backlog_is_429_for_that_tenant_alone_until_it_drains(new_world):
    world = await new_world(worker=False, max_waiting_messages=2)
    full, other = [await (await world.company(appSecret="um-app")).chat() for _ in range(2)]
    backlog = [full.message("ajuda"), full.message("ajuda")]

    async def is_counted():
        return (await full.post(messages=backlog)).status_code == 429

    await eventually(is_counted)
    body = webhook_body([c.handset.change(messages=[c.message("estoque")]) for c in (full, other)])
    refusal = await world.meta.deliveries.post(body, "um-app")
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "30")
    assert [len(await chat.states("inbox")) for chat in (full, other)] == [2, 1]
    async with world.worker():
        assert await world.meta.deliveries.deliver(body, "um-app")
        assert [len(await chat.remaining_replies()) for chat in (full, other)] == [3, 1]


async def test_requests_beyond_the_limit_get_503_on_their_own_route_only(new_world):
    world = await new_world(worker=False, max_requests_in_hand=2)
    company = await world.company()
    await company.person(channel="http", userId="ana")
    headers = {"Authorization": f"Bearer {await company.integrator()}"}

    def ask(**options):
        options = options or {"json": {"userId": "ana", "text": "estoque"}}
        return world.http.post(f"{world.url}/api/interactions", headers=headers, **options)

    async def never_ending():
        yield b"{"
        await asyncio.Future()

    uploads = [asyncio.create_task(ask(content=never_ending())) for _ in range(3)]
    waiting = []
    for count in (1, 2):
        waiting.append(asyncio.create_task(ask()))
        await eventually(lambda n=count: world.rows("SELECT 1 FROM inbox WHERE id = %(n)s", n=n))
    refusal = await ask()
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "1")
    assert len(await world.rows("SELECT id FROM inbox")) == 2
    async with world.worker():
        assert [(await each).status_code for each in waiting] == [200, 200]
        assert (await ask()).status_code == 200
    for upload in uploads:
        upload.cancel()
    await asyncio.wait(uploads)
