"""The server as a set of routes."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import structlog

from mcp_server.kinds.registry import load_catalog
from mcp_server.manage.apply.fixture import load_fixture
from mcp_server.manage.privacy.attribution import attribution_job
from mcp_server.metrics import server_probes
from mcp_server.oauth.routes import open_oauth
from mcp_server.panel.routes import open_panel
from mcp_server.services import open_services
from mcp_server.settings import ServerSettings
from mcp_server.sources.edge.polls import EdgePolls
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.switches import sync_tools
from mcp_server.transports.edge import EdgeRoutes
from mcp_server.transports.link import link_routes
from mcp_server.transports.mcp_http import open_mcp
from mcp_server.transports.rest import about_routes, call_routes
from shared.db.store import StoreOpener, open_store
from shared.process.periodic import running_periodically
from shared.web.requests import Routes

log = structlog.get_logger()


@asynccontextmanager
async def open_server(
    settings: ServerSettings,
    catalog: Catalog | None = None,
    *,
    open_store: StoreOpener = open_store,
) -> AsyncIterator[Routes]:
    catalog = catalog or load_catalog(settings)
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        services = await enter(open_services(settings, catalog, open_store=open_store))
        store = services.store
        await sync_tools(store, catalog)
        if settings.test_data_bootstrap_enabled:
            report = await load_fixture(store, catalog, settings)
            log.info("fixture_loaded", changes=len(report.changes))
        polls = EdgePolls(store, services.signals, wait_seconds=settings.edge_poll_wait_ms / 1000)
        await enter(catalog.watching(partial(sync_tools, store, catalog)))
        await enter(running_periodically(attribution_job(store)))
        yield [
            *await enter(open_mcp(services)),
            *call_routes(services),
            *about_routes(services),
            *server_probes(settings, store),
            *link_routes(services),
            *EdgeRoutes(settings, store, polls, services.fleet).routes,
            *await enter(open_oauth(services)),
            *await enter(open_panel(services)),
        ]
