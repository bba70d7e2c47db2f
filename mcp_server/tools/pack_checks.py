"""Showing a tenant's statements to the packs that have a `checks.py`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_dialect, source_type
from mcp_server.tools.packs import pack_module
from shared.definitions.database import DatabaseDefinition, SqlByDialect
from shared.definitions.library import LoadedTool, built_in_folder
from shared.sql.direct import statement_for
from shared.tenants.tenant import Tenant
from shared.wire import CallError


class Statement(NamedTuple):
    tool: str
    dialect: str
    text: str


def statements_in_force(
    tool: LoadedTool[DatabaseDefinition],
    variants: SqlByDialect,
    tenant: Tenant,
    settings: ServerSettings,
) -> list[Statement]:
    """The one that the tenant's database runs; every variant if the dialect is not known here."""
    definition = tool.definition
    engine = source_dialect(tenant, tool.source, settings)
    own = tenant.source(tool.source).queries
    if engine:
        try:
            return [Statement(definition.name, engine, statement_for(tool, engine, settings, own))]
        except CallError:
            return []  # The override has a fault, which is reported as one.
    if own.get(definition.operation):
        return [Statement(definition.name, "default", own[definition.operation])]
    return [Statement(definition.name, *variant) for variant in variants.items()]


def pack_warnings(
    statements: Iterable[Statement], tenant: Tenant, settings: ServerSettings
) -> Iterator[str]:
    statements = list(statements)
    for path in sorted(built_in_folder().glob("*/checks.py")):
        try:
            yield from _warnings_of(path.parent.name, statements, tenant, settings)
        except CallError as error:
            yield f"tenant {tenant.tenant_id}: {error.message}"


def _warnings_of(
    pack: str, statements: Iterable[Statement], tenant: Tenant, settings: ServerSettings
) -> Iterator[str]:
    checks = pack_module(pack, None, "checks")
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
