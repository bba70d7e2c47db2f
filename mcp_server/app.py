"""Opening the server's resources."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import structlog

from mcp_server.audit import Audit
from mcp_server.callers import Callers
from mcp_server.catalog import Catalog, load_catalog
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
async def open_server(
    settings: ServerSettings, catalog: Catalog | None = None
) -> AsyncIterator[Routes]:
    catalog = catalog or load_catalog()
    async with AsyncExitStack() as stack:
        store = await stack.enter_async_context(open_store(settings))
        await sync_tools(store, catalog)
        if settings.test_data_bootstrap_enabled:
            report = await load_fixture(store, catalog, settings)
            log.info("fixture_loaded", changes=len(report.changes))
        limits = await stack.enter_async_context(open_rate_limits(settings.require("redis_url")))
        sources = Sources(store, catalog, settings)
        stack.push_async_callback(sources.close)
        people = People(store)
        callers = Callers(store, people, settings)
        gate = Gate(settings, store, catalog, callers, people, sources, limits, Audit(store.db))
        yield await stack.enter_async_context(open_routes(gate))
