"""A tenant's edge agents: what each says of itself, and how its files stand to the server's."""

from collections.abc import Iterator, Mapping
from contextlib import aclosing
from dataclasses import dataclass

from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.sources.edge.legacy import LegacyAgents
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.switches import switches
from shared.db.store import Store
from shared.definitions.database import DatabaseDefinition, database_tools
from shared.definitions.library import DEFAULT_PACK, LoadedTool
from shared.sql.edge_wire import Comparison, ProposedFile, Report
from shared.sql.fingerprints import Standing, standing_of
from shared.tenants.tenant import Tenant
from shared.text.encodings import decode_text
from shared.wire import CallError

DatabaseTool = LoadedTool[DatabaseDefinition]


@dataclass(frozen=True)
class Agent:
    report: Report | None
    """`None` from an agent of 0.1.0."""
    standings: Mapping[str, Standing]
    """By operation, for the tools that are on."""
    has_previous_token: bool


@dataclass(frozen=True)
class Fleet:
    store: Store
    catalog: Catalog
    settings: ServerSettings

    def serves(self, tenant: Tenant) -> bool:
        tools = self.catalog.of(tenant.tenant_id).values()
        return any(
            self._is_behind_an_agent(tenant, tool) for tool in tools if tool.pack in tenant.packs
        )

    async def agents_of(self, tenant: Tenant) -> list[Agent]:
        """Those that are connected, or the one that answers when called."""
        agents = []
        for report, has_previous_token in await self._reports(tenant):
            standings = (await self.compare(tenant, report)).standings if report else {}
            agents.append(Agent(report, standings, has_previous_token))
        return agents

    async def compare(self, tenant: Tenant, report: Report) -> Comparison:
        on = {tool.definition.operation: tool for tool in await self._tools_on(tenant)}
        standings = {
            operation: standing_of(report.operations.get(operation), tool)
            for operation, tool in on.items()
        }
        known = {tool.definition.operation for tool in self.catalog.of(tenant.tenant_id).values()}
        off = [name for name in report.operations if name in known and name not in on]
        return Comparison(standings=standings, off=tuple(off))

    async def proposed_files(self, tenant: Tenant) -> list[ProposedFile]:
        return list(_read_files(await self._tools_on(tenant)))

    async def _tools_on(self, tenant: Tenant) -> list[DatabaseTool]:
        """An agent is set up before its tenant is moved to it, so `wms` counts in any case."""
        off = await switches(self.store)
        return [
            tool
            for tool in database_tools(self.catalog.of(tenant.tenant_id).values())
            if tool.pack in tenant.packs
            and tool.definition.active
            and off.allow(tenant.tenant_id, tool.definition.name)
            and (tool.source == DEFAULT_PACK or self._is_behind_an_agent(tenant, tool))
        ]

    def _is_behind_an_agent(self, tenant: Tenant, tool: LoadedTool) -> bool:
        return source_type(tenant, tool.source, self.settings) == "edge-agent"

    async def _reports(self, tenant: Tenant) -> list[tuple[Report | None, bool]]:
        agent = tenant.edge_agent
        if agent and agent.mode == "legacy-server":
            try:
                async with aclosing(LegacyAgents(self.settings)) as legacy:
                    return [await legacy.report(agent)]
            except CallError:
                return []
        rows = await self.store.db.all(
            """
            SELECT report, has_previous_token FROM edge_agents
            WHERE tenant_id = %(tenant)s AND alive_until > now() ORDER BY agent_id
            """,
            {"tenant": tenant.tenant_id},
        )
        return [
            (row["report"] and Report.model_validate_json(row["report"]), row["has_previous_token"])
            for row in rows
        ]


def _read_files(tools: list[DatabaseTool]) -> Iterator[ProposedFile]:
    for tool in tools:
        try:
            raw = tool.path.read_bytes()
        except FileNotFoundError:
            continue  # Deleted in the last second.
        yield ProposedFile(
            name=tool.definition.name,
            operation=tool.definition.operation,
            text=raw.decode() if tool.is_built_in else decode_text(raw),
            is_built_in=tool.is_built_in,
        )
