"""Meta's edge fails for longer than a reply's two attempts last."""

import asyncio

import pytest

from channel_bridge.simulator.graph_api import Mishap
from channel_bridge.simulator.outages import EdgeFault
from tests.support.panel import sign_in
from tests.support.waiting import eventually
from tests.support.world import in_own_task, open_world

UNANSWERED = Mishap(lose_request=True)


@pytest.fixture(scope="module")
async def world(stores):
    context = open_world(
        await stores.new_variables(),
        send_status_wait_ms=200,
        retry_delay_ms=5,
        sweep_interval_ms=30,
    )
    async with in_own_task(context) as opened:
        yield opened


async def replies_of(company):
    return await company.world.rows(
        "SELECT state, error, attempts FROM outbox WHERE tenant_id = %(id)s ORDER BY id",
        id=company.id,
    )


async def until_held(company, count, *, seconds=10):
    """Each has also had its wait for a status, after which it would have been sent again."""

    async def held():
        states = [(row["state"], row["error"]) for row in await replies_of(company)]
        return states == [("pending", "outage")] * count

    await eventually(held, seconds=seconds)


async def ask_twice(chat):
    await chat.say("estoque")
    await chat.say("separacao")


async def assert_answered_once_and_in_order(chats):
    for chat in chats:
        assert [reply[:8] for reply in await chat.remaining_replies()] == ["*Estoque", "*Separaç"]


@pytest.mark.parametrize(
    "fault",
    [
        *(fault for fault in EdgeFault if fault is not EdgeFault.HANG),
        pytest.param(EdgeFault.HANG, marks=pytest.mark.slow),
    ],
)
async def test_replies_are_held_through_an_outage_and_all_arrive_after_it(world, company, fault):
    chats = [await company.chat() for _ in range(3)]
    with world.meta.outage(fault):
        await asyncio.gather(*map(ask_twice, chats))
        await until_held(company, 3, seconds=40)
    await assert_answered_once_and_in_order(chats)


async def test_lone_reply_is_not_spent_on_probing_and_the_operator_sees_the_hold(world, chat):
    company = chat.company
    other = await (await world.company()).chat()
    operator = await sign_in(world, company.id)
    with world.meta.outage(EdgeFault.UNAVAILABLE, number=company.number):
        await chat.say("estoque")
        await until_held(company, 1)
        assert "Em estoque" in await other.ask("estoque")
        assert "A Meta está fora do ar" in await operator.read("/conversations/queue")
        await world.rows("UPDATE outbox SET created_at = now() - interval '1 hour' RETURNING id")
        failed = world.meta.failed_at_edge
        await eventually(lambda: world.meta.failed_at_edge > failed + 5)
        assert [row["attempts"] for row in await replies_of(company)] == [1]
    assert len(await chat.remaining_replies()) == 1
    sql = "SELECT occasion FROM notices WHERE tenant_id = %(id)s"
    notices = await world.rows(sql, id=company.id)
    assert {notice["occasion"].split()[0] for notice in notices} == {"number.unreachable"}


async def test_outage_that_probes_do_not_show_uses_up_no_reply(world, company):
    chats = [await company.chat() for _ in range(3)]

    async def each_was_tried_thrice():
        attempts = [row["attempts"] for row in await replies_of(company)]
        return len(attempts) == 3 and min(attempts) >= 3

    with world.meta.outage(EdgeFault.UNAVAILABLE, only_sends=True):
        await asyncio.gather(*map(ask_twice, chats))
        await eventually(each_was_tried_thrice, seconds=30)
    await assert_answered_once_and_in_order(chats)


async def test_reply_that_meta_took_as_it_went_down_is_not_sent_again(world, chat):
    went_down = asyncio.Event()
    world.meta.mishaps[chat.company.number].append(Mishap(lose_response=True, until=went_down))
    await chat.ask("estoque")
    with world.meta.outage(EdgeFault.UNAVAILABLE):
        went_down.set()
        await chat.say("separacao")

        async def second_is_held():
            return [row["error"] for row in await replies_of(chat.company)] == [None, "outage"]

        await eventually(second_is_held)
    assert [reply[:8] for reply in await chat.remaining_replies()] == ["*Separaç"]


async def test_poisonous_reply_fails_alone_even_after_an_outage(world, chat):
    with world.meta.outage(EdgeFault.UNAVAILABLE):
        await ask_twice(chat)
        await until_held(chat.company, 1)
        world.meta.mishaps[chat.company.number].extend([UNANSWERED] * 2)
    assert [reply[:8] for reply in await chat.remaining_replies()] == ["*Separaç"]
    poisonous, _ = await replies_of(chat.company)
    assert poisonous == {"state": "failed", "error": "unconfirmed", "attempts": 3}


@pytest.mark.slow
async def test_two_poisonous_replies_do_not_excuse_each_other_for_ever(world, company):
    chats = [await company.chat() for _ in range(2)]
    world.meta.mishaps[company.number].extend([UNANSWERED] * 100)
    await asyncio.gather(*(chat.say("estoque") for chat in chats))

    async def both_failed():
        return await chats[0].states("outbox") == ["failed"] * 2

    await eventually(both_failed, seconds=60)
    world.meta.mishaps[company.number].clear()
    assert "Em estoque" in await chats[0].ask("estoque")
