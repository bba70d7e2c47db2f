"""Listing, checking, drafting and switching tools, and copying their definitions to a folder."""

import json
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from mcp_server.kinds.registry import KINDS, load_catalog
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.sources.databases import Sources, clashing_ids
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.kind import Finding
from mcp_server.tools.switches import Switches, set_switch, switches, sync_tools
from mcp_server.tools.tool import Tool
from shared.db.store import Store, open_store
from shared.definitions.library import DEFAULT_PACK, built_in_files
from shared.definitions.parsing import editor_schema
from shared.errors import SetupError
from shared.sql.datasets.drafts.draft import draft_dataset
from shared.tenants.tenant import Tenant
from shared.text.words import did_you_mean
from shared.wire import CallError

SCHEMA_FILE = "tool.schema.json"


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


@dataclass(frozen=True)
class Findings:
    tool_count: int
    faults: list[str]
    warnings: list[str]


async def check_tools(settings: ServerSettings, tenant_id: str | None = None) -> Findings:
    """With no database, a tenant is known only by its folder or by `tenant_id`."""
    catalog = load_catalog(settings)
    faults = list(catalog.faults.values())
    warnings = list(catalog.warnings())
    if settings.database_url:
        async with open_store(settings) as store:
            known = await store.tenants.all()
            tenants = [await store.tenants.require(tenant_id)] if tenant_id else known
            off = await switches(store)
            sources = _open_sources(store, catalog, settings)
            found = await _check_tenants(catalog, tenants, sources, off)
        faults += _stray_folders(catalog, [tenant.tenant_id for tenant in known])
    else:
        ids = [tenant_id] if tenant_id else catalog.tenant_ids
        packs = tuple(catalog.packs)
        tenants = [Tenant.model_construct(tenant_id=id_, name=id_, packs=packs) for id_ in ids]
        found = await _check_tenants(catalog, tenants, Sources(settings), Switches(frozenset()))
    if not tenants:
        warnings += _unread_datasets(catalog)
    faults += [finding.text for finding in found if finding.severity == "fault"]
    warnings += [finding.text for finding in found if finding.severity == "warning"]
    return Findings(len(catalog.every_tool()), faults, list(dict.fromkeys(warnings)))


def _open_sources(store: Store, catalog: Catalog, settings: ServerSettings) -> Sources:
    clashing = partial(clashing_ids, store, catalog.packs_on_default_source, settings)
    return Sources(settings, clashing=clashing)


async def _check_tenants(
    catalog: Catalog, tenants: Sequence[Tenant], sources: Sources, off: Switches
) -> list[Finding]:
    found = []
    async with aclosing(sources):
        for tenant in tenants:
            is_switched_on = partial(off.allow, tenant.tenant_id)
            found += [each async for each in catalog.check(tenant, sources, is_switched_on)]
    return found


def _unread_datasets(catalog: Catalog) -> Iterator[str]:
    for tool in catalog.every_tool():
        if tool.signature.dataset and not tool.is_built_in:
            yield f"{tool.path}: not checked: its columns, types and rows. There is no tenant"


async def draft_tool(
    settings: ServerSettings, tenant_id: str, table_or_query: str, *, name: str | None
) -> str:
    """The text of a dataset's file, from the database that the tenant's own files read."""
    async with open_store(settings) as store:
        tenant = await store.tenants.require(tenant_id)
        if source_type(tenant, DEFAULT_PACK, settings) == "edge-agent":
            raise SetupError(
                f"{tenant_id}'s database is behind an edge agent. Run `guarita-edge draft` there."
            )
        sources = _open_sources(store, load_catalog(settings), settings)
        async with aclosing(sources):
            try:
                database = await sources.direct(tenant, DEFAULT_PACK)
            except CallError as error:
                raise SetupError(error.message) from error
            now = datetime.now(tenant.zone).replace(tzinfo=None, microsecond=0)
            return await draft_dataset(database, table_or_query, name=name, local_now=now)


def _stray_folders(catalog: Catalog, tenant_ids: Sequence[str]) -> Iterator[str]:
    for name in (id_ for id_ in catalog.tenant_ids if id_ not in tenant_ids):
        hint = did_you_mean(name, [*tenant_ids, *catalog.packs])
        yield f"The folder {name!r} is neither a tenant nor a pack. {hint}"
    for name, folder in catalog.own_packs.items():
        if name in tenant_ids:
            yield f"{folder} has a pack.yaml, so it is a pack, and no longer the tenant's folder."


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


def definition_schema() -> dict[str, Any]:
    """A JSON Schema of definition files, for editors."""
    return editor_schema([kind.definition for kind in KINDS])


def bootstrap(folder: Path) -> Iterator[str]:
    """Yields a line for each file. One that exists is never overwritten, except the schema."""
    try:
        for source in built_in_files():
            target = folder / source.parent.name / source.name
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():
                yield f"kept {target}"
                continue
            header = f"# yaml-language-server: $schema=../{SCHEMA_FILE}\n"
            target.write_text(header + source.read_text("utf-8"), "utf-8")
            yield f"created {target}"
        (folder / SCHEMA_FILE).write_text(json.dumps(definition_schema(), indent=2) + "\n")
    except OSError as error:
        raise SetupError(f"Cannot write to {folder}: {error.strerror}.") from error
