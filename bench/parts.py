"""The parts of a run. Each adds cases to be interleaved, and may return a step to follow them."""

import asyncio
import itertools
import sys
from dataclasses import dataclass, field
from functools import partial

import httpx2

from bench.calls import LEGACY, MODERN, asking, call_case, headers_for, start_peers
from bench.datasets import time_datasets
from bench.files import ORDERS as FILES_ORDERS
from bench.files import time_files
from bench.lab import SECRET, Lab, Server, serve_peer
from bench.load import Case, WrongReplyError, drive, resident_mb
from bench.messages import Bridge, handsets, webhook_case
from bench.outside import BY_MODEL, Outside
from bench.rankings import ORDERS as RANKING_ORDERS
from bench.rankings import ranking_cases
from bench.results import Results, Size
from bench.sites import Site, new_site, new_warehouse, run_file, tenant, token_of
from bench.warehouse import time_tools
from tests.support.stores import run_sql

# The tenants of the small site.
RULES = 0
MODEL = 1
EDGE = 2

# The even people, who may use only the warehouse's tools.
SENDERS = range(0, 2000, 2)


@dataclass(frozen=True)
class Run:
    size: Size
    lab: Lab
    customers: Lab
    outside: Outside
    warehouse_url: str
    site: Site
    server: Server
    results: Results = field(default_factory=Results)


async def calls(run: Run) -> None:
    peers = await start_peers(run.lab, run.warehouse_url)
    run.results.add(
        await call_case(f"Guarita, {LEGACY}", run.server, LEGACY, token_of(RULES, 1)),
        await call_case("FastMCP as shipped, alone", peers["FastMCP as shipped"], connections=1),
    )
    for (name, peer), protocol in itertools.product(peers.items(), (MODERN, LEGACY)):
        run.results.add(await call_case(f"{name}, {protocol}", peer, protocol))


async def webhooks(run: Run) -> partial:
    """To a site with no worker, so that nothing but ingress competes for the cores."""
    site = await new_site(run.lab, "hooks", [tenant(0, run.warehouse_url)], people=0)
    ingress = await site.with_settings(MAX_WAITING_MESSAGES=str(10**6)).serve("ingress")
    pywa = await serve_peer(run.lab, "pywa", "with_pywa:hook", {})
    senders = handsets([0], SENDERS)
    run.results.add(
        webhook_case("Guarita, webhook", ingress, senders, warm_up=len(senders)),
        webhook_case("pywa, webhook", pywa, senders),
    )
    return partial(_count_webhooks, run, site, pywa)


async def _count_webhooks(run: Run, site: Site, pywa: Server) -> None:
    """A 200 says little: every message must also have been stored, or handled."""
    [(stored,)] = await run_sql(site.database_url, "SELECT count(*) FROM inbox")
    async with httpx2.AsyncClient(trust_env=False) as http:
        handled = (await http.get(f"{pywa.url}/handled")).json()
    for name, found in (("Guarita, webhook", stored), ("pywa, webhook", handled)):
        case = run.results.cases[name]
        if found != case.warm_up + case.count:
            raise WrongReplyError(f"{name}: {found} of {case.warm_up + case.count} arrived.")


async def turns(run: Run) -> partial:
    bridge = await Bridge.start(run.site, run.server, run.outside)
    senders = handsets([RULES], SENDERS)
    ask = bridge.asking(senders[:200])
    ask_and_report = bridge.asking(senders[200:400], statuses=("sent", "delivered", "read"))
    run.results.add(
        bridge.case("Turn", ask),
        bridge.case("Turn, alone", ask, connections=1, warm_up=3, pause_seconds=0.05),
        bridge.case("Turn and its statuses", ask_and_report),
    )
    return partial(_load_one_worker, run, bridge)


async def _load_one_worker(run: Run, bridge: Bridge) -> None:
    figures = run.results.figures
    crowd = run.size.conversations
    case = bridge.case("", bridge.asking(handsets([RULES], SENDERS)), connections=32)
    sustained = await drive(case, seconds=run.size.sustained_seconds)
    figures["turns/s"] = len(sustained.latencies) / sustained.seconds
    figures["worker MB"] = resident_mb(bridge.worker)

    ask = bridge.asking(handsets([MODEL], SENDERS), expect=BY_MODEL)
    await drive(bridge.case("", ask, connections=1), count=1)
    waiting = asyncio.create_task(drive(bridge.case("", ask, connections=crowd), count=crowd))
    most_connections = 0
    while not waiting.done():
        await asyncio.wait([waiting], timeout=1)
        most_connections = max(most_connections, run.lab.database_connections(bridge.worker))
    figures["model s"] = waiting.result().seconds
    figures["connections"] = most_connections
    figures["worker with model MB"] = resident_mb(bridge.worker)


async def scale(run: Run) -> None:
    indexes = range(run.size.tenants)
    tenants = [tenant(index, run.warehouse_url) for index in indexes]
    site = await new_site(run.lab, "large", tenants, people=100, tools=500)
    server = await site.serve("server")
    senders = handsets(indexes[:200], [0])
    bridge = await Bridge.start(site, server, run.outside)
    turn = bridge.case("Turn, long history", bridge.asking(senders), warm_up=len(senders))
    await drive(turn, count=len(senders))
    await run_file(site.database_url, "history", copies=run.size.messages // len(senders))
    await run_sql(site.database_url, "VACUUM ANALYZE")

    def case(name: str, *, people: range, warm_up: int) -> Case:
        callers = [headers_for(token_of(t, person)) for person in people for t in indexes]
        ask = asking(itertools.cycle(callers), tools=500)
        return Case(name, server.port, [server.process], ask, warm_up=warm_up)

    run.results.add(
        turn,
        # The driver prepares a statement at its sixth use on a connection.
        case("Guarita, many tenants", people=range(1, 2), warm_up=7 * len(indexes)),
        case("Guarita, many tenants, first call", people=range(3, 100, 2), warm_up=16),
    )


async def edge(run: Run) -> None:
    env = {
        "EDGE_CORE_URL": run.server.url,
        "EDGE_AGENT_TENANT_ID": f"t{EDGE}",
        "EDGE_AGENT_TOKEN": SECRET,
        "EDGE_DATA_BACKEND": "postgres",
        "POSTGRES_URL": run.warehouse_url,
        "TOOL_DEFINITIONS_DIR": run.site.env["TOOL_DEFINITIONS_DIR"],
    }
    run.lab.start("edge", [sys.executable, "-m", "edge_agent"], env)
    polling = "SELECT 1 FROM edge_agents WHERE alive_until > now()"
    await run.lab.supervisor.wait_until("edge", partial(run_sql, run.site.database_url, polling))
    options = {"token": token_of(EDGE, 1), "connections": 1, "warm_up": 20}
    run.results.add(await call_case("Guarita, edge", run.server, **options))


async def warehouse(run: Run) -> partial:
    url = await new_warehouse(run.customers, "large_warehouse", orders=run.size.orders)
    return partial(_time_the_warehouse, run, url)


async def _time_the_warehouse(run: Run, url: str) -> None:
    run.results.warehouse.update(await time_tools(run.lab, url))
    run.results.datasets.update(await time_datasets(run.lab, url))


async def rankings(run: Run) -> None:
    url = await new_warehouse(run.customers, "ranking_warehouse", orders=RANKING_ORDERS)
    run.results.add(*await ranking_cases(run.lab, run.outside, url))


async def files(run: Run) -> partial:
    url = await new_warehouse(run.customers, "files_warehouse", orders=FILES_ORDERS)
    return partial(_time_the_files, run, url)


async def _time_the_files(run: Run, url: str) -> None:
    run.results.figures.update(await time_files(run.lab, run.outside, url))


PARTS = {
    part.__name__: part
    for part in (calls, webhooks, turns, scale, edge, warehouse, rankings, files)
}
