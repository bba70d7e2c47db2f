"""Listing tools, and switching them on and off."""

from collections.abc import Sequence

from mcp_server.kinds.registry import load_catalog
from mcp_server.settings import ServerSettings
from mcp_server.tools.switches import Switches, set_switch, switches, sync_tools
from mcp_server.tools.tool import Tool
from shared.db.store import open_store
from shared.errors import SetupError
from shared.text.words import did_you_mean


async def list_tools(settings: ServerSettings, tenant_id: str | None) -> Sequence[Sequence[str]]:
    """A table, under its headings."""
    catalog = load_catalog(settings)
    async with open_store(settings) as store:
        tenant = await store.tenants.require(tenant_id) if tenant_id else None
        off = await switches(store)

    def state(tool: Tool) -> str:
        if tenant and tool.pack not in tenant.packs:
            return "off (pack)"
        if not tool.definition.active:
            return "off (file)"
        return "on" if off.allow(tenant_id or tool.tenant_id, tool.definition.name) else "off"

    tools = catalog.of(tenant_id).values() if tenant_id else catalog.every_tool()
    rows = [("NAME", "STATE", "PACK", "SCOPE", "FILE")]
    for tool in tools:
        definition = tool.definition
        rows.append((definition.name, state(tool), tool.pack, definition.scope, _origin(tool)))
    return rows


async def switch_tool(
    settings: ServerSettings, name: str, tenant_id: str | None, *, on: bool
) -> str:
    """A pack's name stands for its built-in tools, and leaves the company's own as they are."""
    catalog = load_catalog(settings)
    tools = catalog.of(tenant_id).values() if tenant_id else catalog.every_tool()
    named = [tool for tool in tools if tool.definition.name == name]
    found = named[:1] or [tool for tool in tools if tool.is_built_in and tool.pack == name]
    if not found:
        raise SetupError(
            f"Unknown tool {name!r}. {did_you_mean(name, (t.definition.name for t in tools))}"
        )
    async with open_store(settings) as store:
        if tenant_id:
            await store.tenants.require(tenant_id)
        await sync_tools(store, catalog)
        for tool in found:
            await set_switch(store, tool.definition.name, tenant_id, on=on)
        off = await switches(store)
    return "\n".join(_after_switching(tool, tenant_id, off, on=on) for tool in found)


def _after_switching(tool: Tool, tenant_id: str | None, off: Switches, *, on: bool) -> str:
    name = tool.definition.name
    if on and not tool.definition.active:
        return f"{name} stays off: {tool.path} says `active: false`."
    if on and not off.allow(tenant_id, name):
        return f"{name} stays off: it is disabled for every tenant."
    return f"{name} is {'on' if on else 'off'} for {tenant_id or 'every tenant'}."


def _origin(tool: Tool) -> str:
    return "built in" if tool.is_built_in else str(tool.path)
