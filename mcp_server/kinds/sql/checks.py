"""The warnings of `guarita tools check` about statements: our own, and those of packs."""

import importlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_dialect, source_type
from mcp_server.tools.packs import source_of
from shared.definitions.library import BUILT_IN_PACKAGE, LoadedTool, built_in_folder
from shared.definitions.sql import SqlDefinition
from shared.sql.direct import statement_for
from shared.tenants.tenant import Tenant
from shared.wire import CallError


class _Statement(NamedTuple):
    tool: str
    dialect: str
    text: str


def definition_warnings(definition: SqlDefinition) -> Iterator[str]:
    for dialect, statement in definition.sql.items():
        yield from _total_warnings(definition, statement, dialect)


def tenant_warnings(
    tools: Iterable[LoadedTool[SqlDefinition]], tenant: Tenant, settings: ServerSettings
) -> Iterator[str]:
    statements = []
    for tool in tools:
        in_force = _in_force(tool, tenant, settings)
        statements += in_force
        yield from _override_warnings(tool.definition, in_force, tenant)
    for path in sorted(built_in_folder().glob("*/checks.py")):
        try:
            yield from _warnings_of(path.parent.name, statements, tenant, settings)
        except CallError as error:
            yield f"tenant {tenant.tenant_id}: {error.message}"


def _override_warnings(
    definition: SqlDefinition, in_force: Iterable[_Statement], tenant: Tenant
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


def _warnings_of(
    pack: str, statements: Iterable[_Statement], tenant: Tenant, settings: ServerSettings
) -> Iterator[str]:
    """Through `statement_warnings` in the pack's `checks.py`."""
    checks = importlib.import_module(f"{BUILT_IN_PACKAGE}.{pack}.checks")
    for statement in statements:
        warnings = checks.statement_warnings(
            statement.text,
            statement.dialect,
            tenant_id=tenant.tenant_id,
            data_dir=settings.guarita_data_dir,
            wants_sample=source_type(tenant, pack, settings) == "mock",
        )
        for warning in warnings:
            yield f"tenant {tenant.tenant_id}, {statement.tool}: {warning}"


def _in_force(
    tool: LoadedTool[SqlDefinition], tenant: Tenant, settings: ServerSettings
) -> list[_Statement]:
    """The one that the tenant's database runs; every variant if the dialect is not known here."""
    definition = tool.definition
    engine = source_dialect(tenant, source_of(tool.pack), settings)
    own = tenant.source(source_of(tool.pack)).queries
    if engine:
        try:
            return [_Statement(definition.name, engine, statement_for(tool, engine, settings, own))]
        except CallError:
            return []  # The override has a fault, which is reported as one.
    if own.get(definition.operation):
        return [_Statement(definition.name, "default", own[definition.operation])]
    return [_Statement(definition.name, *variant) for variant in definition.sql.items()]
