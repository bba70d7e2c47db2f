"""Faults that kill nothing. Each happens once, with people talking, and has checks of its own."""

import asyncio
import json
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlsplit

import httpx2

from channel_bridge.simulator.outages import EdgeFault
from shared.web.serving import listen, local_url, serving
from tests.support.model_server import ModelServer, says
from tests.support.relay import Relay
from tests.support.stores import frozen_audit_write, read_only_server
from tests.support.waiting import eventually

_CALL = {"tool": "get_stock_summary"}
_CALLERS = 6
_CALL_TIMEOUT_SECONDS = 30
_NO_ANSWER = 0


@dataclass(frozen=True)
class Sizes:
    read_only_seconds: float = 3
    recovery_seconds: float = 15
    """How soon calls must work again after a backend freezes."""
    outage_seconds: float = 35
    flood_calls: int = 2400
    """More than both servers take at once."""
    flood_seconds: float = 8


@dataclass(frozen=True)
class Check:
    name: str
    found: object
    is_met: bool

    def __str__(self):
        return f"  {self.name:36}{self.found}{'' if self.is_met else '  MISSED'}"


def none_of(name, count):
    return Check(name, count, is_met=count == 0)


def some_of(name, count):
    return Check(name, count, is_met=count > 0)


@dataclass(frozen=True)
class Call:
    began: float
    seconds: float
    status: int


@asynccontextmanager
async def _calling(world):
    """People of a tenant with no fault of its own call all through the block."""
    company = await world.company()
    tokens = [await company.person_token() for _ in range(_CALLERS)]
    await world.outlast_caches()
    calls = []
    is_over = False

    async def keep_calling(token):
        # A new connection each time, so that both servers are asked.
        headers = {"x-mcp-token": token, "Connection": "close"}
        while not is_over:
            began = time.monotonic()
            status = _NO_ANSWER
            with suppress(httpx2.HTTPError):
                response = await world.http.post(
                    f"{world.url}/call", json=_CALL, headers=headers, timeout=_CALL_TIMEOUT_SECONDS
                )
                status = response.status_code
            calls.append(Call(began, time.monotonic() - began, status))
            await asyncio.sleep(0.2)

    async with asyncio.TaskGroup() as group:
        for token in tokens:
            group.create_task(keep_calling(token))
        yield calls
        is_over = True


@asynccontextmanager
async def _slow_turn(world):
    """A model thinks during the block, and for longer than a lease afterwards."""
    model = ModelServer()
    may_answer = asyncio.Event()

    async def think(_):
        await may_answer.wait()
        return says("Pensei.")

    model.script(think, think)
    with listen("127.0.0.1", 0) as listener:
        model.url = local_url(listener)
        async with serving(model.routes, listener):
            company = await world.company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
            chat = await company.chat()
            await world.outlast_caches()
            await chat.say("uma pergunta")
            await eventually(lambda: model.requests, seconds=60)
            yield model
            await asyncio.sleep(1.5 * world.settings.lease_ms / 1000)
            may_answer.set()
            await chat.reply()


async def read_only(rig, sizes, start_talking):
    world = rig.world
    async with _calling(world) as calls, _slow_turn(world) as model:
        start_talking(sizes.read_only_seconds)
        async with read_only_server(world.database_url):
            ready, _ = await asyncio.gather(
                world.http.get(f"{world.url}/ready"), asyncio.sleep(sizes.read_only_seconds)
            )
    statuses = [call.status for call in calls]
    return [
        some_of("calls that got 503", statuses.count(503)),
        none_of("calls that got another error", sum(s not in (200, 503) for s in statuses)),
        Check("/ready meanwhile", ready.status_code, is_met=ready.status_code == 503),
        Check("last call", statuses[-1], is_met=statuses[-1] == 200),
        none_of("repeats of a slow model turn", len(model.requests) - 1),
    ]


async def frozen_backend(rig, sizes, start_talking):
    world = rig.world
    async with _calling(world) as calls, frozen_audit_write(world.database_url):
        froze = time.monotonic()
        start_talking(sizes.recovery_seconds)
        await asyncio.sleep(sizes.recovery_seconds * 1.2)
    # The frozen write may be a worker's, and then these calls only wait behind it.
    held_seconds = world.settings.database_timeout_ms / 2000
    caught = [call for call in calls if call.status != 200 or call.seconds > held_seconds]
    recovery = max((call.began + call.seconds - froze for call in caught), default=0)
    return [
        some_of("calls that it caught", len(caught)),
        Check("calls worked again after", f"{recovery:.1f} s", recovery < sizes.recovery_seconds),
    ]


async def meta_outage(fault, rig, sizes, start_talking):
    meta = rig.world.meta
    failed_before = meta.failed_at_edge
    with meta.outage(fault):
        start_talking(sizes.outage_seconds)
        await asyncio.sleep(sizes.outage_seconds)
    return [some_of("requests that it hit", meta.failed_at_edge - failed_before)]


async def frozen_source(rig, sizes, start_talking):
    world = rig.world
    relay = Relay(rig.companies[0].tenant["wms"]["url"])
    company = await world.company(wms={"type": "postgres", "url": relay.url}, branches=["SP01"])
    token = await company.integrator()
    async with relay.open(), _calling(world) as calls:
        before = await _call_cheaply(world.url, token)
        start_talking(sizes.flood_seconds)
        with relay.frozen():
            async with asyncio.TaskGroup() as group:
                flood = []
                began = time.monotonic()
                for count in range(sizes.flood_calls):
                    due = began + sizes.flood_seconds * count / sizes.flood_calls
                    await asyncio.sleep(due - time.monotonic())
                    flood.append(group.create_task(_call_cheaply(world.url, token)))
    statuses = [task.result() for task in flood]
    return [
        Check("its call before the freeze", before, is_met=before == 200),
        none_of("its calls not refused in time", sum(s not in (429, 503, 504) for s in statuses)),
        none_of("other tenants' calls that failed", sum(call.status != 200 for call in calls)),
    ]


async def _call_cheaply(url, token):
    """An HTTP client's pool would take a core for this many requests."""
    address = urlsplit(url)
    body = json.dumps(_CALL)
    head = f"POST /call HTTP/1.1\r\nHost: {address.netloc}\r\nx-mcp-token: {token}\r\n"
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    try:
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        line = await asyncio.wait_for(reader.readline(), _CALL_TIMEOUT_SECONDS)
        return int(line.split()[1])
    except (OSError, IndexError):
        return _NO_ANSWER
    finally:
        writer.close()


SLOW_FAULTS = {
    "PostgreSQL is read-only": read_only,
    "a backend freezes in an audit write": frozen_backend,
    "Meta's edge answers 503": partial(meta_outage, EdgeFault.UNAVAILABLE),
    "Meta's edge hangs": partial(meta_outage, EdgeFault.HANG),
    "a tenant's database freezes under load": frozen_source,
}
