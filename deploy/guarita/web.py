"""The stack's web process: server and ingress on one port, and in the demo the simulator."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from channel_bridge.ingress import open_ingress
from channel_bridge.simulator.page import open_simulator
from guarita.demo.contacts import list_contacts
from guarita.demo.sandboxes import sandbox_routes
from guarita.demo.seed import issued_tokens
from guarita.settings import StackSettings
from mcp_server.app import open_server
from mcp_server.kinds.registry import load_catalog
from shared.db.store import open_store
from shared.web.clients import http_client
from shared.web.requests import Routes


@asynccontextmanager
async def open_web(settings: StackSettings, *, url: str, simulator: bool) -> AsyncIterator[Routes]:
    async with AsyncExitStack() as resources:
        enter = resources.enter_async_context
        catalog = load_catalog(settings)
        routes = [
            *await enter(open_server(settings, catalog)),
            *await enter(open_ingress(settings)),
        ]
        if simulator:
            store = await enter(open_store(settings))
            contacts = partial(list_contacts, store)
            routes += await enter(
                open_simulator(
                    settings, store.tenants, contacts, url=url, issued_tokens=issued_tokens()
                )
            )
            routes += sandbox_routes(catalog, await enter(http_client(timeout_seconds=5)), url)
        yield routes
