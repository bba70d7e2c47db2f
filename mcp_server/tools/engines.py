"""What a tenant's engine has to say of its tools, and of the login with which they read."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import suppress

from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_dialect
from mcp_server.sources.databases import Sources
from mcp_server.tools.kind import Finding
from mcp_server.tools.tool import Tool
from shared.definitions.database import DatabaseDefinition, database_tools
from shared.definitions.library import LoadedTool
from shared.definitions.statements import Dialect
from shared.sql.direct import statement_for
from shared.sql.rights.review import review_login
from shared.tenants.tenant import Tenant
from shared.wire import CallError

_DatabaseTool = LoadedTool[DatabaseDefinition]


async def check_on_engines(
    tools: Iterable[Tool], tenant: Tenant, settings: ServerSettings, sources: Sources
) -> AsyncIterator[Finding]:
    by_source: dict[str, list[_DatabaseTool]] = {}
    for tool in tools:
        if tool.signature.source:
            by_source.setdefault(tool.signature.source.name, []).extend(database_tools([tool]))
    for name, its_tools in by_source.items():
        dialect = source_dialect(tenant, name, settings)
        if dialect is None or not its_tools:
            continue
        statements, faults = _in_force(its_tools, dialect, tenant.source(name).queries, settings)
        for fault in faults:
            yield Finding("fault", fault)
        # A source that is not set up is reported where its tools are tried.
        with suppress(CallError):
            for concern in await review_login(await sources.direct(tenant, name), statements):
                yield Finding("warning", f"source {name}: {concern}")


def _in_force(
    tools: Sequence[_DatabaseTool],
    dialect: Dialect,
    own: Mapping[str, str],
    settings: ServerSettings,
) -> tuple[list[str], list[str]]:
    """Their statements, and the faults of the files that load only for another engine's sake."""
    statements = []
    faults = []
    for tool in tools:
        try:
            statements.append(statement_for(tool, dialect, settings, own))
        except CallError:
            # An override's fault is reported where it is set.
            fault = tool.definition.fault_on(dialect)
            if fault:
                faults.append(f"{tool.path}: on {dialect}, {fault}")
    return statements, faults
