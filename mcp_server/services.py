"""The server's resources, opened in one place and passed down."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from mcp_server.audit import StoredAudit
from mcp_server.auth.authenticate import Authenticator, Callers
from mcp_server.auth.people import People
from mcp_server.gate import Gate
from mcp_server.manage.fleet import Fleet
from mcp_server.metrics import CountedAudit
from mcp_server.rate_limits import RateLimits, open_rate_limits
from mcp_server.settings import ServerSettings
from mcp_server.sources.databases import Sources, clashing_ids
from mcp_server.sources.edge.calls import EdgeCalls
from mcp_server.sources.edge.signals import Signals, open_signals
from mcp_server.subscriptions.tools import SubscriptionTools
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.kind import Resources
from mcp_server.tools.switches import switches
from mcp_server.tools.taught_words import taught_words
from shared.db.store import Store, StoreOpener, open_store


@dataclass(frozen=True, kw_only=True)
class Services:
    settings: ServerSettings
    store: Store
    catalog: Catalog
    people: People
    callers: Callers
    rate_limits: RateLimits
    signals: Signals
    authenticator: Authenticator
    sources: Sources
    gate: Gate
    fleet: Fleet


@asynccontextmanager
async def open_services(
    settings: ServerSettings, catalog: Catalog, *, open_store: StoreOpener = open_store
) -> AsyncIterator[Services]:
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        store = await enter(open_store(settings))
        rate_limits = await enter(open_rate_limits(settings.require("redis_url")))
        signals = await enter(open_signals(settings.require("database_url")))
        edge = EdgeCalls(store, signals, timeout_seconds=settings.edge_agent_timeout_ms / 1000)
        clashing = partial(clashing_ids, store, catalog.packs_on_default_source, settings)
        sources = Sources(settings, edge=edge, clashing=clashing)
        await enter(aclosing(sources))
        resources = Resources(
            settings=settings,
            tools=catalog,
            packs=catalog.manifests,
            sources=sources,
            rate_limits=rate_limits,
            keyring=store.keyring,
            store=store,
        )
        people = People(store)
        audit = CountedAudit(StoredAudit(store.db), catalog)
        callers = await enter(aclosing(Callers(store, people, settings)))
        gate = Gate(
            settings=settings,
            catalog=catalog,
            switches=partial(switches, store),
            taught_words=partial(taught_words, store),
            people=people,
            rate_limits=rate_limits,
            audit=audit,
            run=await enter(catalog.open_kinds(resources)),
            subscriptions=SubscriptionTools(store, settings),
        )
        yield Services(
            settings=settings,
            store=store,
            catalog=catalog,
            people=people,
            callers=callers,
            rate_limits=rate_limits,
            signals=signals,
            sources=sources,
            authenticator=Authenticator(settings, callers, rate_limits, audit),
            gate=gate,
            fleet=Fleet(store, catalog, settings),
        )
