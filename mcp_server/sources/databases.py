"""Running a query on a tenant's database, whether directly or through its edge agent."""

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
from shared.db.store import Store
from shared.definitions.database import DatabaseDefinition
from shared.definitions.library import LoadedTool
from shared.process.tracing import span
from shared.sql.datasets.composing import limits_for
from shared.sql.direct import Address, SourceOpener, run_query
from shared.sql.edge_wire import Outcome
from shared.sql.queries import Query
from shared.sql.samples import load_samples
from shared.sql.source import SqlSource
from shared.sql.tables import Table, within_limits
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
        settings: ServerSettings,
        *,
        edge: EdgeCalls | None = None,
        clashing: Callable[[], Awaitable[set[str]]] | None = None,
    ) -> None:
        """A pack that is served alone has no edge agents, and no other tenant to clash with."""
        self._settings = settings
        self._edge = edge
        self._clashing = clashing
        self._legacy = LegacyAgents(settings)
        self._opener = SourceOpener(settings)
        self._samples = load_samples()
        self._open: dict[tuple[str, str], _Opened] = {}

    async def run(
        self, tenant: Tenant, name: str, tool: LoadedTool[DatabaseDefinition], query: Query
    ) -> Table:
        """`name` is that of one of the tenant's sources."""
        type_ = source_type(tenant, name, self._settings)
        with span("sql", source=type_ or "none", operation=query.operation):
            if type_ == "edge-agent" and self._edge:
                outcome = await self._ask_agent(self._edge, tenant, query)
                table = outcome.to_table(tool, query)
                return within_limits(table, limits_for(query.dataset, self._settings))
            source = await self.direct(tenant, name)
            own_statements = tenant.source(name).queries
            return await run_query(source, tool, query, self._settings, own_statements)

    async def direct(self, tenant: Tenant, pack: str) -> SqlSource:
        """The database itself. Raises `CallError` unless this server has its address."""
        key = (tenant.tenant_id, pack)
        opened = self._open.get(key)
        # Any change to any tenant makes every record anew.
        if opened and opened.tenant is tenant:
            return opened.source
        address = await self._address(tenant, pack)
        # Another call may have opened it meanwhile.
        opened = self._open.get(key)
        if opened and opened.address == address and opened.tenant.timezone == tenant.timezone:
            opened.tenant = tenant
            return opened.source
        source = self._opener.open(address, tenant_id=tenant.tenant_id, timezone=tenant.timezone)
        self._open[key] = _Opened(tenant, address, source)
        if opened:
            await opened.source.close()
        return source

    async def aclose(self) -> None:
        await self._legacy.aclose()
        for opened in self._open.values():
            await opened.source.close()

    async def _ask_agent(self, edge: EdgeCalls, tenant: Tenant, query: Query) -> Outcome:
        agent = tenant.edge_agent
        if agent and agent.mode == "legacy-server":
            return await self._legacy.run(tenant.tenant_id, agent, query)
        return await edge.run(tenant.tenant_id, query)

    async def _address(self, tenant: Tenant, pack: str) -> Address:
        type_ = source_type(tenant, pack, self._settings)
        address: Address | None
        if type_ == "mock":
            address = self._samples.get(pack)
        # `apply` checks this too, but DATA_BACKEND may have changed since.
        elif uses_global_connection(tenant, pack, self._settings) and await self._clashes(tenant):
            address = None
        else:
            address = database_address(tenant, pack, self._settings)
        if address is None:
            reason = f"has no {type_} connection of its own" if type_ else "has no type"
            message = f"This tenant's {pack!r} source {reason}. Ask the operator to configure it."
            raise CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message)
        return address

    async def _clashes(self, tenant: Tenant) -> bool:
        return self._clashing is not None and tenant.tenant_id in await self._clashing()


async def clashing_ids(
    store: Store, packs: Callable[[], set[str]], settings: ServerSettings
) -> set[str]:
    readers = packs()

    async def load() -> set[str]:
        return set(clashing_tenants(await store.tenants.all(), readers, settings))

    return await store.cache.get(f"clashing tenants of {sorted(readers)}", load)
