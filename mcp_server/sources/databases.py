"""Running a query on a tenant's source, whichever kind it is."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import (
    clashing_tenants,
    database_address,
    source_type,
    uses_global_connection,
)
from mcp_server.sources.edge.calls import EdgeCalls
from mcp_server.sources.edge.legacy import LegacyAgents
from mcp_server.tools.catalog import Catalog, Tool
from shared.db.store import Store
from shared.process.tracing import span
from shared.sql.direct import Address, open_source, run_query
from shared.sql.queries import Query
from shared.sql.source import SqlSource, Table
from shared.tenants.tenant import Tenant
from shared.wire import CallError, ErrorCode


@dataclass
class _Opened:
    tenant: Tenant
    """The record that `address` was last worked out from."""
    address: Address
    source: SqlSource


class Sources:
    """Each tenant has its own connections, so that a slow database delays only its owner."""

    def __init__(
        self,
        catalog: Catalog,
        settings: ServerSettings,
        edge: EdgeCalls | None = None,
        clashing: Callable[[], Awaitable[set[str]]] | None = None,
    ) -> None:
        """A pack that is served alone has no edge agents, and no other tenant to clash with."""
        self._catalog, self._settings, self._clashing = catalog, settings, clashing
        self._edge, self._legacy = edge, LegacyAgents(settings)
        self._open: dict[tuple[str, str], _Opened] = {}

    async def run(self, tenant: Tenant, tool: Tool, query: Query) -> Table:
        kind = source_type(tenant, tool.pack, self._settings) or "none"
        with span("sql", source=kind, operation=query.operation):
            return await self._run(kind, tenant, tool, query)

    async def _run(self, kind: str, tenant: Tenant, tool: Tool, query: Query) -> Table:
        if kind != "edge-agent" or not self._edge:
            source, own = await self._source(tenant, tool.pack), tenant.source(tool.pack).queries
            return await run_query(source, tool, query, self._settings, own)
        if (agent := tenant.edge_agent) and agent.mode == "legacy-server":
            return await self._legacy.run(tenant.tenant_id, agent, query)
        return await self._edge.run(tenant.tenant_id, query)

    async def aclose(self) -> None:
        await self._legacy.aclose()
        for opened in self._open.values():
            await opened.source.close()

    async def _source(self, tenant: Tenant, pack: str) -> SqlSource:
        key = tenant.tenant_id, pack
        # Any change to any tenant makes every record anew.
        if (opened := self._open.get(key)) and opened.tenant is tenant:
            return opened.source
        address, opened = await self._address(tenant, pack), self._open.get(key)
        if opened and (opened.address, opened.tenant.timezone) == (address, tenant.timezone):
            opened.tenant = tenant
            return opened.source
        source = open_source(address, self._settings, tenant_id=key[0], timezone=tenant.timezone)
        self._open[key] = _Opened(tenant, address, source)
        if opened:
            await opened.source.close()
        return source

    async def _address(self, tenant: Tenant, pack: str) -> Address:
        kind = source_type(tenant, pack, self._settings)
        address: Address | None = database_address(tenant, pack, self._settings)
        if kind == "mock":
            address = self._catalog.samples.get(pack)
        # `apply` checks this too, but DATA_BACKEND may have changed since.
        if uses_global_connection(tenant, pack, self._settings) and await self._clashes(tenant):
            address = None
        if address is None:
            reason = f"has no {kind} connection of its own" if kind else "has no type"
            message = f"This tenant's {pack!r} source {reason}. Ask the operator to configure it."
            raise CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message)
        return address

    async def _clashes(self, tenant: Tenant) -> bool:
        return self._clashing is not None and tenant.tenant_id in await self._clashing()


async def clashing_ids(store: Store, settings: ServerSettings) -> set[str]:
    async def load() -> set[str]:
        return set(clashing_tenants(await store.tenants.all(), settings))

    return await store.cache.get("clashing tenants", load)
