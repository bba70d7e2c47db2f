"""Opening the server's resources."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from functools import partial

import structlog

from mcp_server.audit import Audit
from mcp_server.callers import Callers
from mcp_server.catalog import Catalog
from mcp_server.edge.calls import EdgeCalls
from mcp_server.edge.polls import EdgePolls
from mcp_server.edge.routes import EdgeRoutes
from mcp_server.edge.signals import Signals
from mcp_server.fixture import load_fixture
from mcp_server.gate import Gate
from mcp_server.people import People
from mcp_server.rate_limits import open_rate_limits
from mcp_server.routes import open_routes
from mcp_server.settings import ServerSettings
from mcp_server.sources import Sources
from mcp_server.switches import sync_tools
from shared.store import open_store
from shared.web import Routes

log = structlog.get_logger()


@asynccontextmanager
async def open_gate(
    settings: ServerSettings, catalog: Catalog
) -> AsyncIterator[tuple[Gate, Signals]]:
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        store = await enter(open_store(settings))
        limits = await enter(open_rate_limits(settings.require("redis_url")))
        signals = await enter(aclosing(Signals(settings.require("database_url"))))
        edge = EdgeCalls(store, signals, timeout_seconds=settings.edge_agent_timeout_ms / 1000)
        sources = await enter(aclosing(Sources(store, catalog, settings, edge)))
        people = People(store)
        callers = Callers(store, people, settings)
        yield (
            Gate(settings, store, catalog, callers, people, sources, limits, Audit(store.db)),
            signals,
        )


@asynccontextmanager
async def open_server(
    settings: ServerSettings, catalog: Catalog | None = None
) -> AsyncIterator[Routes]:
    catalog = catalog or Catalog(settings)
    async with open_gate(settings, catalog) as (gate, signals):
        store = gate.store
        await sync_tools(store, catalog)
        if settings.test_data_bootstrap_enabled:
            report = await load_fixture(store, catalog, settings)
            log.info("fixture_loaded", changes=len(report.changes))
        polls = EdgePolls(store, signals, wait_seconds=settings.edge_poll_wait_ms / 1000)
        watching = asyncio.create_task(catalog.watch(partial(sync_tools, store, catalog)))
        try:
            async with open_routes(gate) as routes:
                yield [*routes, *EdgeRoutes(settings, store, polls).routes]
        finally:
            watching.cancel()
