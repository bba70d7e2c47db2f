"""The warnings of `guarita tools check` about statements: our own, and those of packs."""

from collections.abc import Iterable, Iterator

from mcp_server.settings import ServerSettings
from mcp_server.tools.pack_checks import Statement, pack_warnings, statements_in_force
from shared.definitions.library import LoadedTool
from shared.definitions.sql import SqlDefinition
from shared.tenants.tenant import Tenant


def definition_warnings(definition: SqlDefinition) -> Iterator[str]:
    for dialect, statement in definition.sql.items():
        yield from _total_warnings(definition, statement, dialect)


def tenant_warnings(
    tools: Iterable[LoadedTool[SqlDefinition]], tenant: Tenant, settings: ServerSettings
) -> Iterator[str]:
    statements = []
    for tool in tools:
        in_force = statements_in_force(tool, tool.definition.sql, tenant, settings)
        statements += in_force
        yield from _override_warnings(tool.definition, in_force, tenant)
    yield from pack_warnings(statements, tenant, settings)


def _override_warnings(
    definition: SqlDefinition, in_force: Iterable[Statement], tenant: Tenant
) -> Iterator[str]:
    for statement in in_force:
        if statement.text not in definition.sql.values():
            warnings = [
                *_total_warnings(definition, statement.text, statement.dialect),
                *_restriction_warnings(definition, statement.text),
            ]
            for warning in warnings:
                yield f"tenant {tenant.tenant_id}, {statement.tool}: {warning}"


def _restriction_warnings(definition: SqlDefinition, statement: str) -> Iterator[str]:
    for name in definition.restrictions_dropped_by(statement):
        yield f"the statement set for it lacks :only_{name}, so it fails for anyone so restricted"


def _total_warnings(definition: SqlDefinition, statement: str, dialect: str) -> Iterator[str]:
    # The parser takes memory that a running server has no use for.
    from mcp_server.kinds.sql.totals import total_warnings

    return total_warnings(definition, statement, dialect)
