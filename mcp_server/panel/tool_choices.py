"""The tools and scopes that a page offers: one tenant's, or everyone's."""

from collections.abc import Iterable

from mcp_server.auth.credentials import EVERY
from mcp_server.panel.forms import Field, options_of
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.tool import Tool
from shared.pages.visits import PageError
from shared.tenants.tenant import Tenant


def tools_of(catalog: Catalog, tenant: Tenant | None) -> list[Tool]:
    if tenant:
        tools = [
            tool for tool in catalog.of(tenant.tenant_id).values() if tool.pack in tenant.packs
        ]
    else:
        first_by_name: dict[str, Tool] = {}
        for tool in catalog.every_tool():
            first_by_name.setdefault(tool.definition.name, tool)
        tools = list(first_by_name.values())
    return sorted(tools, key=lambda tool: (tool.pack, tool.definition.title))


def tool_named(catalog: Catalog, tenant: Tenant | None, name: str) -> Tool:
    for tool in tools_of(catalog, tenant):
        if tool.definition.name == name:
            return tool
    raise PageError


def scope_field(
    catalog: Catalog, tenant: Tenant | None, held: Iterable[str], hint: str = ""
) -> Field:
    """Scopes that are `held` are offered too, so that saving the form drops none."""
    titles: dict[str, list[str]] = {scope: [] for scope in held if scope != EVERY}
    for tool in tools_of(catalog, tenant):
        titles.setdefault(tool.definition.scope, []).append(tool.definition.title)
        for scope in catalog.manifests[tool.pack].scopes:
            titles.setdefault(scope, [])
    notes = {scope: ", ".join(each) for scope, each in titles.items()}
    notes[EVERY] = "Até os que surgirem depois"
    options = [*options_of(titles), (EVERY, "Todos")]
    return Field("scopes", "Escopos", "choices", hint=hint, options=options, notes=notes)
