"""From the inbox to the phone: order, leases, the sweeper and Meta's errors."""

import asyncio
import json
import time
from datetime import timedelta

import pytest
from redis.asyncio import Redis

from channel_bridge.intake import jobs
from channel_bridge.language import phrases
from channel_bridge.messages import Outbound, Reply
from channel_bridge.simulator.graph_api import Mishap
from channel_bridge.simulator.limits import MetaError
from channel_bridge.store.inbox import Closing, Inbox
from channel_bridge.store.leases import LeaseLostError, Leases
from channel_bridge.store.outbox import Outbox
from tests.support.model_server import says
from tests.support.waiting import eventually

NEVER = 3_600_000


async def outbox_of(chat):
    return await chat.world.rows(
        "SELECT state, error FROM outbox WHERE tenant_id = %(id)s ORDER BY id", id=chat.company.id
    )


async def test_wake_up_alone_gets_a_message_answered(new_world):
    world = await new_world(sweep_interval_ms=NEVER)
    chat = await (await world.company()).chat()
    for _ in range(2):
        assert "Em estoque" in await chat.ask("estoque")


async def test_job_is_json_with_ids_only_and_losing_it_loses_no_message(new_world):
    world = await new_world(worker=False)
    chat = await (await world.company()).chat()
    await chat.say("estoque")
    [conversation] = await world.rows("SELECT id FROM conversations")
    async with Redis.from_url(world.settings.require("redis_url")) as redis:
        [job_id] = await eventually(lambda: redis.zrange(jobs.QUEUE, 0, -1))
        job = json.loads(await redis.get(b"arq:job:" + job_id))
        assert (job["a"], job["k"]) == ([[str(conversation["id"]), chat.company.id]], {})
        await redis.flushdb()
    async with world.worker():
        assert "Em estoque" in await chat.reply()


async def test_two_workers_keep_each_conversation_in_order(new_world):
    world = await new_world()
    company = await world.company()
    chats = [await company.chat() for _ in range(4)]
    numbers = range(10001, 10009)

    async def talk(chat):
        for number in numbers:
            await chat.say(f"pedido {number}")

    async with world.worker():
        await asyncio.gather(*map(talk, chats))
        for chat in chats:
            replies = await chat.remaining_replies()
            assert [reply.split("Número: ")[1][:5] for reply in replies] == list(map(str, numbers))


async def test_worker_that_lost_its_lease_can_store_and_send_nothing(new_world):
    world = await new_world(worker=False)
    chat = await (await world.company()).chat()
    await chat.say("estoque")
    inbox = Inbox(world.store)
    outbox = Outbox(world.store)
    leases = Leases(world.store.db, duration=timedelta(milliseconds=300))
    [conversation] = await leases.due()
    async with leases.hold(conversation) as frozen:
        claimed = await inbox.claim(frozen)
        parts = [Outbound(to=claimed.message.sender, reply=Reply(text="olá"))]
        await eventually(leases.due)
        async with leases.hold(conversation) as current:
            with pytest.raises(LeaseLostError):
                await inbox.close(frozen, claimed, Closing("done", parts), must_send=True)
            assert await inbox.claim(frozen) is None
            await inbox.close(current, claimed, Closing("done", parts), must_send=True)
            queued = await outbox.head(frozen)
            with pytest.raises(LeaseLostError):
                await outbox.start(frozen, queued, wait=timedelta(), pace=timedelta())
    assert await chat.states("outbox") == ["pending"]


async def test_late_wake_up_takes_no_lease_on_a_conversation_that_is_done(new_world):
    world = await new_world(worker=False)
    chat = await (await world.company()).chat()
    await chat.say("estoque")
    inbox = Inbox(world.store)
    leases = Leases(world.store.db, duration=timedelta(minutes=1))
    [conversation] = await leases.due()
    async with leases.hold(conversation) as lease:
        await inbox.close(lease, await inbox.claim(lease), Closing("done", []), must_send=True)
    async with leases.hold(conversation) as late:
        assert late is None


async def test_lease_is_renewed_through_a_long_turn_which_a_stop_lets_finish(new_world, model):
    world = await new_world(lease_ms=600, worker=False)
    company = await world.company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    chat = await company.chat()

    async def slowly(_):
        await asyncio.sleep(2)
        return says("Pronto.")

    model.script(slowly)
    async with world.worker(), world.worker():
        await chat.say("uma pergunta")
        await eventually(lambda: model.requests)
        # Twice the lease, after which the other worker would take one that was not renewed.
        await asyncio.sleep(1.2)
    assert (await chat.remaining_replies(), len(model.requests)) == (["Pronto."], 1)


async def test_turn_that_keeps_failing_ends_with_an_apology_and_a_reason(new_world):
    world = await new_world(worker=False)
    chat = await (await world.company()).chat()
    async with world.worker(mcp_server_url="http://127.0.0.1:1/mcp"):
        assert await chat.ask("estoque") == phrases.FAILED
    rows = await world.rows("SELECT state, error FROM inbox")
    assert rows == [{"state": "failed", "error": "ServerUnavailableError"}]


async def test_message_is_read_and_typing_shows_until_the_reply(world, model):
    company = await world.company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    chat = await company.chat()
    typing_was_seen = asyncio.Event()

    async def once_typing_was_seen(_):
        await typing_was_seen.wait()
        return says("Pronto.")

    model.script(once_typing_was_seen)
    await chat.say("uma pergunta")
    try:
        await eventually(lambda: chat.handset.bubbles[0].read)
        assert chat.handset.typing_until > time.time()
    finally:
        typing_was_seen.set()
    assert await chat.reply() == "Pronto."
    assert chat.handset.typing_until == 0


async def test_reply_does_not_depend_on_the_read_receipt(chat):
    # Meta refuses a receipt for an id that it does not know.
    await chat.post(messages=[{**chat.message("estoque"), "id": "wamid.desconhecido"}])
    assert "Em estoque" in await chat.reply()


async def test_throttled_reply_is_retried_and_later_ones_wait_behind_it(world, chat):
    refusals = [MetaError(130429), MetaError(131000, http_status=500)]
    world.meta.mishaps[chat.company.number].extend(Mishap(refuse=error) for error in refusals)
    await chat.say("estoque")
    await chat.say("separacao")
    assert [reply[:8] for reply in await chat.remaining_replies()] == ["*Estoque", "*Separaç"]


@pytest.mark.parametrize(
    ("mishap", "code"),
    [(Mishap(refuse=MetaError(131026)), "131026"), (Mishap(fail_later=131047), "131047")],
)
async def test_final_error_fails_that_reply_alone_and_visibly(world, chat, mishap, code):
    world.meta.mishaps[chat.company.number].append(mishap)
    await chat.say("estoque")
    assert "Separação" in await chat.ask("separacao")

    async def recorded():
        return (await outbox_of(chat))[0] == {"state": "failed", "error": code}

    await eventually(recorded)


async def test_lost_response_is_not_resent_when_a_status_confirms_it(world, chat):
    world.meta.mishaps[chat.company.number].append(Mishap(lose_response=True))
    await chat.say("estoque")
    assert len(await chat.remaining_replies()) == 1


async def test_send_that_nothing_confirms_is_repeated_once_only(world, chat):
    world.meta.mishaps[chat.company.number].extend(
        [Mishap(lose_response=True, lose_statuses=True)] * 3
    )
    await chat.say("estoque")
    assert len(await chat.remaining_replies()) == 2
    assert await outbox_of(chat) == [{"state": "failed", "error": "unconfirmed"}]


async def test_flood_gets_one_warning_and_then_silence(new_world):
    world = await new_world(sender_messages_per_minute=3)
    chat = await (await world.company()).chat()
    await chat.post(messages=[chat.message("estoque") for _ in range(7)])
    *answers, warning = await chat.remaining_replies()
    assert (len(answers), warning) == (3, phrases.SLOW_DOWN)
    assert await chat.states("inbox") == ["done"] * 3 + ["throttled"] * 4
