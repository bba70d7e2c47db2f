"""What is measured, in what order. Each part adds its cases, and all are then interleaved."""

import asyncio
import itertools
import sys
import time
from collections.abc import Collection
from dataclasses import dataclass, field

import click
import httpx2

from bench import calls
from bench.calls import LEGACY, MODERN, call_case
from bench.lab import SECRET, Lab, Server, open_lab, serve_peer
from bench.load import Case, WrongReplyError, drive, interleave, resident_mb
from bench.messages import Bridge, handsets, webhook_case
from bench.outside import BY_MODEL, Outside, open_outside
from bench.sites import Site, new_site, new_warehouse, run_file, tenant, token_of
from bench.startup import time_commands
from bench.warehouse import time_tools
from tests.support.stores import run_sql

PARTS = ("calls", "webhooks", "turns", "scale", "edge", "warehouse", "startup")

_RULES, _MODEL, _EDGE = range(3)
_SENDERS = range(0, 2000, 2)
_WITH_HISTORY = 200


@dataclass(frozen=True)
class Size:
    rounds: int = 20
    slice_seconds: float = 0.5
    sustained_seconds: float = 20
    tenants: int = 1000
    messages: int = 10**6
    orders: int = 10**6
    conversations: int = 500
    starts: int = 3


QUICK = Size(3, 0.3, 3, 200, 20_000, 20_000, 100, 1)


@dataclass
class Results:
    cases: dict[str, Case] = field(default_factory=dict)
    figures: dict[str, float] = field(default_factory=dict)
    warehouse: dict[str, tuple[float, float]] = field(default_factory=dict)

    def add(self, *cases: Case) -> None:
        self.cases |= {case.name: case for case in cases}


@dataclass(frozen=True)
class _Run:
    size: Size
    lab: Lab
    outside: Outside
    warehouse_url: str
    site: Site
    server: Server
    results: Results

    async def add_calls(self) -> None:
        token, peers = token_of(_RULES, 1), await calls.start_peers(self.lab, self.warehouse_url)
        self.results.add(await call_case(f"Guarita, {LEGACY}", self.server, LEGACY, token))
        for (name, peer), protocol in itertools.product(peers.items(), (MODERN, LEGACY)):
            self.results.add(await call_case(f"{name}, {protocol}", peer, protocol))
        shipped = peers["FastMCP as shipped"]
        self.results.add(await call_case("FastMCP as shipped, alone", shipped, connections=1))

    async def add_webhooks(self) -> tuple[Site, Server]:
        """To a site with no worker, so that nothing but ingress competes for the cores."""
        site = await new_site(self.lab, "hooks", [tenant(0, self.warehouse_url)], people=0)
        pywa, senders = (
            await serve_peer(self.lab, "pywa", "with_pywa:hook", {}),
            handsets([0], _SENDERS),
        )
        ingress = await site.with_settings(MAX_WAITING_MESSAGES=str(10**6)).serve("ingress")
        self.results.add(
            webhook_case("Guarita, webhook", ingress, senders, warm_up=len(senders)),
            webhook_case("pywa, webhook", pywa, senders),
        )
        return site, pywa

    async def check_webhooks(self, site: Site, pywa: Server) -> None:
        """A 200 says little: every message must also have been stored, or handled."""
        [(stored,)] = await run_sql(site.database_url, "SELECT count(*) FROM inbox")
        async with httpx2.AsyncClient(trust_env=False) as http:
            handled = (await http.get(f"{pywa.url}/handled")).json()
        for name, found in (("Guarita, webhook", stored), ("pywa, webhook", handled)):
            case = self.results.cases[name]
            if found != case.warm_up + case.count:
                raise WrongReplyError(f"{name}: {found} of {case.warm_up + case.count} arrived.")

    async def add_turns(self) -> Bridge:
        bridge = await Bridge.start(self.site, self.server, self.outside)
        senders = handsets([_RULES], _SENDERS)
        ask, statuses = bridge.asking(senders[:500]), ("sent", "delivered", "read")
        self.results.add(
            bridge.case("Turn", ask, warm_up=500),
            bridge.case("Turn, alone", ask, connections=1, warm_up=3, pause_seconds=0.05),
            bridge.case(
                "Turn and its statuses", bridge.asking(senders[500:700], statuses=statuses)
            ),
        )
        return bridge

    async def load_worker(self, bridge: Bridge) -> None:
        figures, crowd = self.results.figures, self.size.conversations
        case = bridge.case("", bridge.asking(handsets([_RULES], _SENDERS)), connections=64)
        sustained = await drive(case, seconds=self.size.sustained_seconds)
        figures["turns/s"] = len(sustained.latencies) / sustained.seconds
        figures["worker MB"] = resident_mb(bridge.worker)

        ask = bridge.asking(handsets([_MODEL], _SENDERS), expect=BY_MODEL)
        await drive(bridge.case("", ask, connections=1), count=1)
        waiting = asyncio.create_task(drive(bridge.case("", ask, connections=crowd), count=crowd))
        counts = [0]
        while not (await asyncio.wait([waiting], timeout=0.5))[0]:
            counts.append(self.lab.database_connections(bridge.worker))
        figures["model s"], figures["connections"] = waiting.result().seconds, max(counts)
        figures["worker with model MB"] = resident_mb(bridge.worker)

    async def add_scale(self) -> None:
        indexes = range(self.size.tenants)
        tenants = [tenant(index, self.warehouse_url) for index in indexes]
        site = await new_site(self.lab, "large", tenants, people=100, tools=500)
        server = await site.serve("server")
        bridge = await Bridge.start(site, server, self.outside)
        turn = bridge.case("Turn, long history", bridge.asking(handsets(range(_WITH_HISTORY), [0])))
        await drive(turn, count=_WITH_HISTORY)
        await run_file(site.database_url, "history", copies=self.size.messages // _WITH_HISTORY)
        await run_sql(site.database_url, "VACUUM ANALYZE")

        def case(name: str, people: range, warm_up: int) -> Case:
            headers = [calls.headers_for(token_of(t, person)) for person in people for t in indexes]
            ask = calls.asking(itertools.cycle(headers), tools=500)
            return Case(name, server.port, [server.process], ask, warm_up=warm_up)

        self.results.add(
            turn,
            # The driver prepares a statement at its sixth use on a connection.
            case("Guarita, many tenants", range(1, 2), 7 * len(indexes)),
            case("Guarita, many tenants, first call", range(3, 100, 2), 16),
        )

    async def add_edge(self) -> None:
        env = {
            "EDGE_CORE_URL": self.server.url,
            "EDGE_AGENT_TENANT_ID": f"t{_EDGE}",
            "EDGE_AGENT_TOKEN": SECRET,
            "EDGE_DATA_BACKEND": "postgres",
            "POSTGRES_URL": self.warehouse_url,
            "TOOL_DEFINITIONS_DIR": self.site.env["TOOL_DEFINITIONS_DIR"],
        }
        self.lab.start("edge", [sys.executable, "-m", "edge_agent"], env)
        polling = "SELECT 1 FROM edge_agents WHERE alive_until > now()"
        await self.lab.supervisor.wait_until(
            "edge", lambda: run_sql(self.site.database_url, polling)
        )
        token, alone = token_of(_EDGE, 1), {"connections": 1, "warm_up": 20}
        self.results.add(await call_case("Guarita, edge", self.server, token=token, **alone))


async def _begin(size: Size, lab: Lab, outside: Outside, results: Results) -> _Run:
    url = await new_warehouse(lab, "warehouse")
    model = {"orchestration": {"mode": "llm-mcp"}, "llm": {"model": "bench"}}
    edge = {"wms": {"type": "edge-agent"}, "edgeAgent": {"token": SECRET}}
    tenants = [tenant(_RULES, url), tenant(_MODEL, url, **model), tenant(_EDGE, url, **edge)]
    site = await new_site(lab, "small", tenants, people=_SENDERS.stop)
    server, token = await site.serve("server"), token_of(_RULES, 1)
    results.add(
        await call_case(f"Guarita, {MODERN}", server, token=token),
        await call_case("Guarita, alone", server, token=token, connections=1),
    )
    return _Run(size, lab, outside, url, site, server, results)


def _say(doing: str) -> None:
    click.echo(f"{time.strftime('%X')} {doing}", err=True)


async def measure(parts: Collection[str], size: Size) -> Results:
    results = Results()
    async with open_outside() as outside, open_lab() as lab:
        if "startup" in parts:
            _say("timing start-up")
            results.figures |= await asyncio.to_thread(
                time_commands, lab.folder, repeats=size.starts
            )
        if "warehouse" in parts:
            _say("timing the warehouse tools")
            results.warehouse = await time_tools(lab, size.orders)
        run = await _begin(size, lab, outside, results)
        for part, add in (
            ("calls", run.add_calls),
            ("scale", run.add_scale),
            ("edge", run.add_edge),
        ):
            if part in parts:
                _say(f"preparing {part}")
                await add()
        hooks = await run.add_webhooks() if "webhooks" in parts else None
        bridge = await run.add_turns() if "turns" in parts else None
        # The set-up's writes would otherwise reach the disk during the measurements.
        await run_sql(run.warehouse_url, "CHECKPOINT")
        cases = list(results.cases.values())
        _say(f"interleaving {len(cases)} cases")
        await interleave(
            cases, lab.database_cpu_seconds, rounds=size.rounds, seconds=size.slice_seconds
        )
        results.figures["server MB"] = resident_mb(run.server.process)
        if hooks:
            await run.check_webhooks(*hooks)
        if bridge:
            _say("loading one worker")
            await run.load_worker(bridge)
    return results
