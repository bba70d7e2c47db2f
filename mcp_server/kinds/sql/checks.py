"""Warnings that packs have about a tenant's SQL: `statement_warnings` in a pack's `checks.py`."""

import importlib
from collections.abc import Iterable, Iterator
from importlib.util import find_spec

from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.tools.catalog import Catalog, Tool
from shared.definitions.library import BUILT_IN_PACKAGE
from shared.sql.direct import statement_for
from shared.tenants.tenant import Tenant
from shared.wire import CallError


def pack_warnings(
    catalog: Catalog, tenants: Iterable[Tenant], settings: ServerSettings
) -> list[str]:
    modules = {pack: f"{BUILT_IN_PACKAGE}.{pack}.checks" for pack in sorted(catalog.packs)}
    packs = [pack for pack, module in modules.items() if find_spec(module)]
    lines = []
    for tenant in tenants:
        for pack in packs:
            check = importlib.import_module(modules[pack]).statement_warnings
            try:
                lines += [
                    f"tenant {tenant.tenant_id}, {name}: {warning}"
                    for name, dialect, statement in _statements(catalog, tenant, settings)
                    for warning in check(
                        statement,
                        dialect,
                        tenant_id=tenant.tenant_id,
                        data_dir=settings.guarita_data_dir,
                        wants_sample=source_type(tenant, pack, settings) == "mock",
                    )
                ]
            except CallError as error:
                lines.append(f"tenant {tenant.tenant_id}: {error.message}")
    return list(dict.fromkeys(lines))


def _statements(
    catalog: Catalog, tenant: Tenant, settings: ServerSettings
) -> Iterator[tuple[str, str, str]]:
    for name, tool in catalog.of(tenant.tenant_id).items():
        if tool.definition.sql and tool.pack in tenant.packs:
            for dialect, statement in _in_force(tool, tenant, settings).items():
                yield name, dialect, statement


def _in_force(tool: Tool, tenant: Tenant, settings: ServerSettings) -> dict[str, str]:
    """The one that the tenant's database runs; every variant if the dialect is not known here."""
    kind, own = source_type(tenant, tool.pack, settings), tenant.source(tool.pack).queries
    if kind == "postgres" or kind == "oracle":
        try:
            return {kind: statement_for(tool, kind, settings, own)}
        except CallError:
            return {}  # The override has a fault, which is reported as one.
    if override := own.get(tool.definition.operation):
        return {"default": override}
    return {str(dialect): statement for dialect, statement in tool.definition.sql.items()}
