"""A number that Meta refuses, and Meta's rates."""

import asyncio
from datetime import timedelta

from channel_bridge.simulator.graph_api import Account, Mishap
from channel_bridge.simulator.limits import MetaError
from tests.support.receiver import SECRET, open_receiver
from tests.support.waiting import eventually


async def replies_of(company):
    return await company.world.rows(
        "SELECT * FROM outbox WHERE tenant_id = %(id)s ORDER BY id", id=company.id
    )


async def until_held(company, count, error):
    async def held():
        states = [(row["state"], row["error"]) for row in await replies_of(company)]
        return states == [("pending", error)] * count

    await eventually(held)


async def test_expired_token_is_reported_once_and_holds_the_tenants_replies_until_replaced(
    new_world,
):
    async with open_receiver() as operator:
        # No retry comes within the test, so only the new token can release the replies.
        world = await new_world(
            operator_webhook_url=operator.url, operator_webhook_secret=SECRET, retry_delay_ms=10**6
        )
        company = await world.company()
        other = await (await world.company()).chat()
        chats = [await company.chat() for _ in range(3)]
        world.accounts[company.number] = Account("token-novo", company.tenant["appSecret"])
        await chats[0].say("estoque")
        await eventually(lambda: operator.notices)
        for chat in chats[1:]:
            await chat.say("estoque")
        await chats[0].say("separacao")
        await until_held(company, 3, "190")
        assert [row["attempts"] for row in await replies_of(company)] == [1, 0, 0]
        assert "Em estoque" in await other.ask("estoque")

        await company.update(accessToken="token-novo")
        assert [len(await chat.remaining_replies()) for chat in chats] == [2, 1, 1]
    [notice] = operator.notices
    assert (notice["event"], notice["tenantId"], notice["code"]) == (
        "number.refused",
        company.id,
        "190",
    )
    assert "O token da Meta venceu" in notice["text"]


async def test_fault_mended_at_meta_ends_the_hold_by_itself(world, chat):
    unpaid = world.meta.mishaps[chat.company.number]
    unpaid.extend([Mishap(refuse=MetaError(131042))] * 1000)
    await chat.say("estoque")
    await until_held(chat.company, 1, "131042")
    unpaid.clear()
    assert "Em estoque" in await chat.reply()


async def test_tenants_fault_in_a_later_status_is_reported_too(world, chat):
    world.meta.mishaps[chat.company.number].append(Mishap(fail_later=131042))
    await chat.say("estoque")
    sql = "SELECT occasion FROM notices WHERE tenant_id = %(id)s"
    [notice] = await eventually(lambda: world.rows(sql, id=chat.company.id))
    assert notice["occasion"].startswith("number.refused 131042")


async def test_workers_share_a_numbers_rate(world):
    company = await world.company(messagesPerSecond=5)
    chats = [await company.chat() for _ in range(6)]
    async with world.worker():
        await asyncio.gather(*(chat.say("ajuda") for chat in chats))
        await asyncio.gather(*(chat.reply() for chat in chats))
    rows = await replies_of(company)
    assert len(rows) == len(chats)
    first = min(row["created_at"] for row in rows)
    for turn, started in enumerate(sorted(row["started_at"] for row in rows)):
        assert started - first >= turn * timedelta(milliseconds=195)


async def test_recipients_allowance_outlasts_the_worker_and_delays_nobody_else(new_world):
    world = await new_world(worker=False, recipient_burst=2, recipient_interval_ms=3_600_000)
    company = await world.company()
    chat = await company.chat()
    other = await company.chat()
    async with world.worker():
        for _ in range(2):
            await chat.ask("ajuda")
    async with world.worker():
        await chat.say("ajuda")
        sql = "SELECT attempts FROM outbox WHERE not_before > now() + interval '59 minutes'"
        assert await eventually(lambda: world.rows(sql)) == [{"attempts": 0}]
        assert "Em estoque" in await other.ask("estoque")
    assert chat.handset.replies.empty()
