"""Working through the loss of Redis or PostgreSQL, and through a worker's own pause."""

import asyncio
import signal
from contextlib import suppress

import psycopg
import pytest

from channel_bridge.simulator.graph_api import Mishap
from shared.errors import DatabaseUnavailableError
from tests.support.commands import running
from tests.support.model_server import says
from tests.support.relay import Relay
from tests.support.waiting import eventually

NEVER = 3_600_000


async def test_everything_starts_and_answers_without_redis(new_world, stores):
    world = await new_world({**await stores.new_variables(), "REDIS_URL": "redis://127.0.0.1:1"})
    company = await world.company()
    assert "Em estoque" in await (await company.chat()).ask("estoque")
    result = await world.call(await company.person_token(), "get_stock_summary")
    assert result["outcome"] == "ok"


async def test_wake_ups_resume_when_redis_returns(new_world, stores):
    variables = await stores.new_variables()
    redis = Relay(variables["REDIS_URL"])
    world = await new_world({**variables, "REDIS_URL": redis.url}, sweep_interval_ms=NEVER)
    chat = await (await world.company()).chat()

    async def answers():
        """A wake-up is dropped until both sides have reconnected, so each try sends its own."""
        await chat.say("ajuda")
        with suppress(TimeoutError):
            return await asyncio.wait_for(chat.handset.replies.get(), 0.3)

    for _ in range(2):
        async with redis.open():
            await eventually(answers)
            await chat.remaining_replies()


async def test_send_that_ends_during_an_outage_is_recorded_and_not_repeated(new_world, stores):
    world = await new_world(send_status_wait_ms=100, lease_ms=60_000)
    chat = await (await world.company()).chat()
    outage = asyncio.Event()
    world.meta.mishaps[chat.company.number].append(Mishap(lose_statuses=True, until=outage))
    await chat.ask("ajuda")
    await stores.set_reachable(world.database_url, False)
    outage.set()
    # The outage outlasts the wait for a status.
    await asyncio.sleep(0.3)
    await stores.set_reachable(world.database_url, True)

    async def recorded():
        with suppress(DatabaseUnavailableError):
            return await chat.states("outbox") == ["sent"]

    await eventually(recorded)
    # A repeat would come before the reply to a later message.
    assert await world.meta.say(chat.handset, "text", {"body": "estoque"})
    assert "Em estoque" in await chat.reply()


@pytest.mark.slow
async def test_frozen_worker_is_replaced_and_wakes_to_do_nothing(new_world, stores, model, folder):
    variables = await stores.new_variables()
    world = await new_world(variables, worker=False)
    company = await world.company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    thinking = await company.chat()
    sending = await company.chat()
    thawed = asyncio.Event()

    async def late(_):
        await thawed.wait()
        return says("Do congelado.")

    model.script(late, says("Do outro."))
    env = {
        **variables,
        "MCP_SERVER_URL": world.settings.mcp_server_url,
        "META_GRAPH_BASE_URL": world.settings.meta_graph_base_url,
        "LEASE_MS": "1000",
        "SEND_STATUS_WAIT_MS": "500",
    }
    async with (
        running(folder, "worker", env=env) as frozen,
        await psycopg.AsyncConnection.connect(world.database_url) as blocker,
    ):
        await frozen.wait_for("worker_started")
        await thinking.say("uma pergunta")
        await eventually(lambda: model.requests)
        # Catches the worker between the update that marks a reply `sending` and the send.
        await world.store.db.execute(
            """CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS
               'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
               CREATE TRIGGER pause BEFORE UPDATE ON outbox FOR EACH ROW EXECUTE FUNCTION pause()"""
        )
        await blocker.execute("SELECT pg_advisory_xact_lock(1)")
        await sending.say("ajuda")
        await eventually(
            lambda: world.rows(
                """SELECT pid FROM pg_stat_activity
                   WHERE wait_event = 'advisory' AND datname = current_database()"""
            )
        )
        frozen.process.send_signal(signal.SIGSTOP)
        try:
            await blocker.commit()
            async with world.worker():
                assert await thinking.reply() == "Do outro."
                assert "Você pode me pedir" in await sending.reply()
        finally:
            thawed.set()
            frozen.process.send_signal(signal.SIGCONT)
        await eventually(lambda: frozen.output.count("lease_lost") == 2)
    assert [await chat.remaining_replies() for chat in (thinking, sending)] == [[], []]


async def test_first_request_after_a_restart_of_the_database_is_answered(new_world, stores):
    world = await new_world(worker=False)
    chat = await (await world.company()).chat()
    for _ in range(2):
        await chat.say("estoque")
        await stores.set_reachable(world.database_url, False)
        await stores.set_reachable(world.database_url, True)
    assert await chat.states("inbox") == ["open"] * 2
