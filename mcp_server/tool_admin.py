"""What `guarita tools` does with the catalog and the database."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from mcp_server.catalog import Catalog, Tool
from mcp_server.pack_checks import pack_warnings
from mcp_server.services import open_services
from mcp_server.settings import ServerSettings
from mcp_server.source_rules import query_faults
from mcp_server.switches import set_switch, switches, sync_tools
from shared.db.store import open_store
from shared.definitions.library import built_in_folder
from shared.errors import SetupError
from shared.tenants.tenant import Tenant
from shared.text.words import did_you_mean


async def list_tools(settings: ServerSettings, tenant_id: str | None) -> list[str]:
    catalog = Catalog(settings)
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
    rows = [("NAME", "STATE", "PACK", "SCOPE", "FILE")] + [
        (t.definition.name, state(t), t.pack, t.definition.scope, _origin(t)) for t in tools
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


@dataclass(frozen=True)
class Findings:
    tool_count: int
    faults: list[str]
    warnings: list[str]


async def check_tools(settings: ServerSettings, tenant_id: str | None = None) -> Findings:
    """With no database, a tenant is known only by its folder or by `tenant_id`."""
    catalog = Catalog(settings)
    faults = list(catalog.faults.values())
    if settings.database_url:
        async with open_store(settings) as store:
            known = await store.tenants.all()
            tenants = [await store.tenants.require(tenant_id)] if tenant_id else known
        faults += _stray_folders(catalog, [tenant.tenant_id for tenant in known])
    else:
        ids, packs = [tenant_id] if tenant_id else catalog.tenant_ids, tuple(catalog.packs)
        tenants = [Tenant.model_construct(tenant_id=id_, name=id_, packs=packs) for id_ in ids]
    for tenant in tenants:
        found = query_faults(tenant, catalog.of(tenant.tenant_id).values(), settings)
        faults += (f"tenant {tenant.tenant_id}: {fault}" for fault in found)
    return Findings(len(catalog.every_tool()), faults, pack_warnings(catalog, tenants, settings))


def _stray_folders(catalog: Catalog, tenant_ids: Sequence[str]) -> Iterator[str]:
    for name in (id_ for id_ in catalog.tenant_ids if id_ not in tenant_ids):
        hint = did_you_mean(name, [*tenant_ids, *catalog.packs])
        yield f"The folder {name!r} is neither a tenant nor a pack. {hint}"


async def switch_tool(
    settings: ServerSettings, name: str, tenant_id: str | None, *, on: bool
) -> str:
    catalog = Catalog(settings)
    tools = catalog.of(tenant_id).values() if tenant_id else catalog.every_tool()
    found = [tool for tool in tools if tool.definition.name == name]
    if not found:
        raise SetupError(
            f"Unknown tool {name!r}. {did_you_mean(name, (t.definition.name for t in tools))}"
        )
    async with open_store(settings) as store:
        if tenant_id:
            await store.tenants.require(tenant_id)
        await sync_tools(store, catalog)
        await set_switch(store, name, tenant_id, on=on)
        allowed = (await switches(store)).allow(tenant_id, name)
    if on and not found[0].definition.active:
        return f"{name} stays off: {found[0].path} says `active: false`."
    if on and not allowed:
        return f"{name} stays off: it is disabled for every tenant."
    return f"{name} is {'on' if on else 'off'} for {tenant_id or 'every tenant'}."


async def try_tool(
    settings: ServerSettings, name: str, tenant_id: str, user: str, pairs: Sequence[str]
) -> dict[str, Any]:
    """Through the same gate as any call, audit included. Raises `CallError`."""
    catalog = Catalog(settings)
    async with open_services(settings, catalog) as services:
        tenant = await services.store.tenants.require(tenant_id)
        caller = await services.callers.impersonate(tenant, user)
        tool = catalog.of(tenant_id).get(name)
        return await services.gate.call(
            caller, name, _arguments(pairs, tool.definition.arguments if tool else {})
        )


def _arguments(pairs: Sequence[str], schemas: Mapping[str, Any]) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise SetupError(f"Write each argument as name=value, not {pair!r}.")
        arguments[name] = text
        if schemas.get(name, {}).get("type", "string") != "string":
            # What is not JSON stays text, and the gate names the argument.
            with suppress(ValueError):
                arguments[name] = from_json(text)
    return arguments


def _origin(tool: Tool) -> str:
    return "built in" if tool.path.is_relative_to(built_in_folder()) else str(tool.path)
