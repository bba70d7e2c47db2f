"""Two servers, two workers, an edge agent, PostgreSQL and Valkey, each a process of its own.

The product's own supervisor restarts whichever dies. Only Meta runs in this process.
"""

import asyncio
import json
import os
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2

from channel_bridge.simulator.deliveries import Deliveries
from channel_bridge.simulator.graph_api import GraphStandIn
from guarita.data_dir import open_data_dir
from guarita.embedded.stores import start_stores
from guarita.settings import StackSettings
from guarita.supervisor import Program, Supervisor, open_supervisor
from mcp_server.kinds.registry import load_catalog
from shared.db.store import open_store
from shared.web.clients import http_client
from shared.web.serving import listen, local_url, serving
from tests.support.commands import GUARITA
from tests.support.edge import GUARITA_EDGE, put_behind_the_edge, variables_for
from tests.support.stores import run_sql
from tests.support.subscriptions import opted_in
from tests.support.waiting import eventually
from tests.support.warehouse import Warehouse
from tests.support.world import World

SERVERS = ("server-1", "server-2")
WORKERS = ("worker-1", "worker-2")
TENANTS = 4


class PatientDeliveries(Deliveries):
    """Never gives up, and notes when a status for each reply first got in."""

    def __init__(self, http, webhook_url):
        super().__init__(http, webhook_url)
        self.confirmed_at = {}

    async def deliver(self, body, app_secret):
        while not await self._is_taken(body, app_secret):  # noqa: ASYNC110
            await asyncio.sleep(0.3)
        for status in json.loads(body)["entry"][0]["changes"][0]["value"].get("statuses", ()):
            self.confirmed_at.setdefault(status["biz_opaque_callback_data"], time.time())
        return True

    async def _is_taken(self, body, app_secret):
        with suppress(httpx2.HTTPError):
            status = (await self.post(body, app_secret)).status_code
            if status not in (200, 429, 503):
                raise AssertionError(f"The webhook answered {status}.")
            return status == 200
        return False


@dataclass
class Rig:
    world: World
    supervisor: Supervisor
    companies: list
    warehouses: list
    logs: Path

    def signal(self, name, number):
        # It may have died a moment ago of another fault.
        with suppress(ProcessLookupError):
            os.kill(self.supervisor.pids[name], number)

    def logged(self, name):
        return (self.logs / f"{name}.log").read_text()


@asynccontextmanager
async def open_rig(folder, orders_of, sales, *, fsync=True, **overrides):
    """`orders_of(tenant id)` and `sales` fill each warehouse. The last is behind an agent."""
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        data_dir = await enter(open_data_dir(folder))
        # Both servers accept on one socket, as they would behind a load balancer.
        web, graph = (stack.enter_context(listen("127.0.0.1", 0)) for _ in range(2))
        url = local_url(web)
        http = await enter(http_client(timeout_seconds=10))
        accounts = {}

        async def find_account(number):
            return accounts.get(number)

        meta = GraphStandIn(PatientDeliveries(http, f"{url}/meta/webhook"), find_account)
        await enter(serving(meta.routes, graph))
        supervisor = await enter(
            open_supervisor(lock_fd=data_dir.lock_fd, remove_on_death=data_dir.stack_file)
        )
        stack.push_async_callback(meta.deliveries.close)
        variables = await start_stores(_settings({}), data_dir, supervisor)
        for sql in (f"ALTER SYSTEM SET fsync = {fsync}", "SELECT pg_reload_conf()"):
            await run_sql(variables["DATABASE_URL"], sql)
        variables |= {"MCP_SERVER_URL": f"{url}/mcp", "META_GRAPH_BASE_URL": local_url(graph)}
        variables |= {name.upper(): str(value) for name, value in overrides.items()}

        def start(name, *command, env=variables, **options):
            options |= {"env": {**_machine(), **env}, "cwd": folder}
            supervisor.start(Program(name, command, data_dir.log_path(name), options=options))

        for name in SERVERS:
            start(name, GUARITA, "web", f"--fd={web.fileno()}", pass_fds=[web.fileno()])
        for name in WORKERS:
            start(name, GUARITA, "worker")
        settings = _settings(variables)
        store = await enter(open_store(settings))
        world = World(url, settings, store, meta, accounts, http, load_catalog(settings))
        warehouses = [await _warehouse(world, f"wms{n}") for n in range(TENANTS)]
        companies = [await _company(world, warehouse) for warehouse in warehouses]
        for number, (company, warehouse) in enumerate(zip(companies, warehouses, strict=True)):
            await warehouse.load(sales.tables(number), orders=orders_of(company.id))
        edge = variables_for(companies[-1], postgres_url=companies[-1].tenant["wms"]["url"])
        await put_behind_the_edge(companies[-1])
        await world.outlast_caches()
        start("edge", GUARITA_EDGE, env=edge)

        # Or the first crash would replay all this set-up.
        await store.db.execute("CHECKPOINT")
        rig = Rig(world, supervisor, companies, warehouses, data_dir.log_path("edge").parent)
        await eventually(lambda: _is_up(rig), seconds=90)
        stack.callback(asyncio.create_task(supervisor.watch(on_restart=lambda: None)).cancel)
        yield rig


async def _warehouse(world, name):
    # A schema and not a database, each of which adds a second to PostgreSQL's crash recovery.
    url = f"{world.database_url.rpartition('/')[0]}/postgres"
    await run_sql(url, f"CREATE SCHEMA {name}")
    return Warehouse(f"{url}?options=-csearch_path%3D{name}")


async def _company(world, warehouse):
    return await opted_in(world, warehouse, orchestration={"mode": "rule-engine"})


def _is_up(rig):
    workers = ("worker_started" in rig.logged(name) for name in WORKERS)
    return all(workers) and '"connected"' in rig.logged("edge")


def _settings(variables):
    given = {name.lower(): value for name, value in variables.items()}
    return StackSettings(**{"database_url": None, "redis_url": None, **given})


def _machine():
    """The environment without the developer's own settings."""
    return {k: v for k, v in os.environ.items() if k.lower() not in StackSettings.model_fields}
