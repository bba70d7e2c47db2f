"""Edge agents for a test's company: in the tests' own loop, or as processes."""

import asyncio
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

from edge_agent.legacy_server import run_legacy_server
from edge_agent.reverse_client import run_reverse_client
from edge_agent.settings import EdgeSettings
from shared.web.serving import listen, local_url
from tests.support.commands import running
from tests.support.waiting import eventually

GUARITA_EDGE = Path(sys.executable).with_name("guarita-edge")


def token_of(company):
    return f"agente-de-{company.id}"


async def put_behind_the_edge(company, **agent_fields):
    fields = {
        "wms": {"type": "edge-agent"},
        "edgeAgent": {"token": token_of(company), **agent_fields},
    }
    if not company.tenant.items() >= fields.items():
        await company.update(**fields)


def variables_for(company, **settings):
    values = {
        "edge_core_url": company.world.url,
        "edge_agent_tenant_id": company.id,
        "edge_agent_token": token_of(company),
        "edge_data_backend": "postgres" if "postgres_url" in settings else "mock",
        "edge_agent_reconnect_delay_ms": 50,
        **settings,
    }
    return {name.upper(): str(value) for name, value in values.items()}


def settings_for(company, **settings):
    return EdgeSettings(**{k.lower(): v for k, v in variables_for(company, **settings).items()})


async def agents_online(company):
    rows = await company.world.rows(
        "SELECT agent_id FROM edge_agents WHERE tenant_id = %(id)s AND alive_until > now()",
        id=company.id,
    )
    return {row["agent_id"] for row in rows}


@asynccontextmanager
async def _joining(company):
    await put_behind_the_edge(company)
    before = await agents_online(company)
    yield

    async def joined():
        return await agents_online(company) - before

    await eventually(joined, seconds=30)


@asynccontextmanager
async def _until_the_block_ends(run):
    stopping = asyncio.Event()
    task = asyncio.create_task(run(stopping))
    try:
        yield
    finally:
        stopping.set()
        await task


@asynccontextmanager
async def agent(company, **settings):
    async with AsyncExitStack() as stack:
        async with _joining(company):
            run = partial(run_reverse_client, settings_for(company, **settings))
            await stack.enter_async_context(_until_the_block_ends(run))
        yield


@asynccontextmanager
async def agent_process(company, folder, **settings):
    folder.mkdir(exist_ok=True)
    async with AsyncExitStack() as stack:
        async with _joining(company):
            env = variables_for(company, **settings)
            process = await stack.enter_async_context(
                running(folder, program=GUARITA_EDGE, env=env)
            )
        yield process


@asynccontextmanager
async def legacy_agent(company, **settings):
    with listen("127.0.0.1", 0) as listener:
        url = local_url(listener)
        await put_behind_the_edge(company, mode="legacy-server", url=url)
        async with _until_the_block_ends(
            partial(run_legacy_server, settings_for(company, **settings), listener)
        ):
            yield url
