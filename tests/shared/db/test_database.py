"""Guarita's own database when it is read-only, full, slow or frozen."""

import asyncio
import importlib

import psycopg
import pytest

from shared.errors import DatabaseUnavailableError
from shared.process.periodic import PeriodicJob, running_periodically
from tests.support.edge import agent, put_behind_the_edge, token_of
from tests.support.model_server import call, calls, says
from tests.support.panel import sign_in
from tests.support.stores import frozen, frozen_audit_write, read_only_server, run_sql
from tests.support.waiting import eventually

BACKENDS = """SELECT pid FROM pg_stat_activity
              WHERE datname = current_database() AND pid <> pg_backend_pid()
                AND backend_type = 'client backend'"""


async def readiness(world):
    return await world.http.get(f"{world.url}/ready")


async def becomes_ready(world):
    async def is_ready():
        return (await readiness(world)).status_code == 200

    await eventually(is_ready, seconds=30)


async def stock(world, token):
    headers = {"x-mcp-token": token}
    body = {"tool": "get_stock_summary"}
    return await world.http.post(f"{world.url}/call", json=body, headers=headers)


async def test_every_route_answers_503_while_the_server_is_read_only(new_world):
    world = await new_world(worker=False)
    company = await world.company()
    remote = await world.company()
    await put_behind_the_edge(remote)
    chat = await company.chat()
    token = await company.person_token()
    integrator = {"x-mcp-token": await company.integrator()}
    operator = await sign_in(world)
    poll = {"version": 1, "tenantId": remote.id, "agentId": "a", "waitMs": 1, "holding": []}
    interaction = {"userId": await company.person(channel="http"), "text": "estoque"}
    client = {"redirect_uris": ["http://127.0.0.1:1/callback"]}
    post = world.http.post
    await world.settle()
    async with read_only_server(world.database_url):
        responses = await asyncio.gather(
            chat.post(messages=[chat.message("estoque")]),
            stock(world, token),
            post(f"{world.url}/api/interactions", json=interaction, headers=integrator),
            post(f"{world.url}/edge/poll", json=poll, headers={"x-mcp-token": token_of(remote)}),
            post(f"{world.url}/oauth/register", json=client),
            operator.post("/admin/logout"),
            readiness(world),
        )
        assert [response.status_code for response in responses] == [503] * len(responses)
    await becomes_ready(world)
    assert (await stock(world, token)).status_code == 200


@pytest.mark.parametrize(
    "condition",
    [
        "read_only_sql_transaction",
        "disk_full",
        "out_of_memory",
        "too_many_connections",
        "admin_shutdown",
        "serialization_failure",
        "io_error",
    ],
)
async def test_failure_that_passes_is_a_503(world, chat, condition):
    await world.store.db.execute(
        f"""CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN RAISE {condition}; END';
            CREATE TRIGGER refuse BEFORE INSERT ON inbox EXECUTE FUNCTION refuse()"""
    )
    try:
        assert (await chat.post(messages=[chat.message("estoque")])).status_code == 503
    finally:
        await world.store.db.execute("DROP FUNCTION refuse CASCADE")
    assert "Em estoque" in await chat.ask("estoque")


async def test_connection_that_became_read_only_is_not_used_again(world):
    db = world.store.db
    with pytest.raises(DatabaseUnavailableError):  # noqa: PT012
        async with db.connection() as connection:
            await connection.execute("SET default_transaction_read_only = on")
            await connection.execute("DELETE FROM workers")
    assert connection.closed


@pytest.mark.slow
async def test_turn_in_hand_outlasts_a_failover_longer_than_its_lease(new_world, model):
    # Or the first turn would import it, which can take longer than this lease.
    importlib.import_module("openai.resources.chat")
    world = await new_world(lease_ms=4000)
    company = await world.company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    querying = await company.chat()
    closing = await company.chat()
    failover = asyncio.Event()

    def then(message):
        async def answer(_):
            await failover.wait()
            return message

        return answer

    async def leases_ran_out():
        sql = "SELECT FROM conversations HAVING max(leased_until) < now()"
        return await run_sql(world.database_url, f"SELECT EXISTS ({sql})") == [(True,)]

    model.script(then(calls(call("get_stock_summary"))), then(says("Olá.")), says("Há estoque."))
    await querying.say("uma pergunta")
    await eventually(lambda: len(model.requests) == 1, seconds=30)
    await closing.say("outra pergunta")
    await eventually(lambda: len(model.requests) == 2, seconds=30)
    async with world.worker():
        async with read_only_server(world.database_url):
            failover.set()
            await eventually(leases_ran_out)
        assert (await querying.reply(), await closing.reply()) == ("Há estoque.", "Olá.")
    assert await world.rows("SELECT attempts FROM inbox") == [{"attempts": 1}] * 2


async def test_calls_work_again_while_a_backend_stays_frozen_in_an_audit_write(new_world):
    world = await new_world(worker=False, database_timeout_ms=1500)
    token = await (await world.company()).person_token()
    caught = []

    async def is_not_ready():
        return (await readiness(world)).status_code == 503

    async with frozen_audit_write(
        world.database_url, lambda: caught.append(asyncio.create_task(stock(world, token)))
    ):
        await eventually(is_not_ready)
        assert (await caught[0]).status_code == 503
        await becomes_ready(world)
        assert (await stock(world, token)).status_code == 200


@pytest.mark.slow
async def test_edge_calls_work_again_while_every_old_backend_stays_frozen(new_world):
    world = await new_world(worker=False, database_timeout_ms=1000)
    company = await world.company()
    token = await company.person_token()

    async def is_answered():
        return (await stock(world, token)).status_code == 200

    async with agent(company):
        await eventually(is_answered)
        with frozen(*(pid for (pid,) in await run_sql(world.database_url, BACKENDS))):
            await eventually(is_answered, seconds=20)


async def test_statement_that_is_given_up_ends_on_the_server_and_long_work_goes_on(new_world):
    world = await new_world(worker=False, database_timeout_ms=500)
    waiting = f"{BACKENDS} AND wait_event_type = 'Lock'"

    async def count_waiting(count):
        return len(await run_sql(world.database_url, waiting)) == count

    async with await psycopg.AsyncConnection.connect(world.database_url) as blocker:
        await blocker.execute("LOCK tenants IN SHARE MODE")
        applying = asyncio.create_task(world.company())
        await eventually(lambda: count_waiting(1))
        with pytest.raises(DatabaseUnavailableError):
            await world.store.db.execute("DELETE FROM tenants")
        await eventually(lambda: count_waiting(1))
    assert await applying


async def test_process_with_a_hung_job_is_not_ready_and_sends_no_heartbeat(new_world, tmp_path):
    world = await new_world(worker=False)
    file = tmp_path / "alive"
    hung = PeriodicJob("hung", asyncio.Event().wait, every_seconds=1, stuck_after_seconds=0.001)

    async def names_the_job():
        return "hung" in (await readiness(world)).text

    async with running_periodically(hung):
        await eventually(names_the_job)
        assert (await readiness(world)).status_code == 503
        async with world.worker(worker_heartbeat_file=file):
            await (await (await world.company()).chat()).ask("ajuda")
            assert (await world.rows("SELECT id FROM workers"), file.exists()) == ([], False)
    await becomes_ready(world)
    async with world.worker(worker_heartbeat_file=file):
        await eventually(file.exists)


async def test_job_whose_task_has_ended_makes_the_process_not_ready(world):
    async def end_own_task():
        asyncio.current_task().cancel()

    async def is_not_ready():
        return (await readiness(world)).status_code == 503

    async with running_periodically(PeriodicJob("ended", end_own_task, every_seconds=1)):
        await eventually(is_not_ready)
