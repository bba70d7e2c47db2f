"""Checking definition files, alone and against each tenant's database."""

from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial

from mcp_server.kinds.registry import load_catalog
from mcp_server.settings import ServerSettings
from mcp_server.sources.databases import Sources, clashing_ids
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.kind import Finding
from mcp_server.tools.switches import Switches, switches
from shared.db.store import Store, open_store
from shared.tenants.tenant import Tenant
from shared.text.words import did_you_mean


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
            sources = open_sources(store, catalog, settings)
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


def open_sources(store: Store, catalog: Catalog, settings: ServerSettings) -> Sources:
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


def _stray_folders(catalog: Catalog, tenant_ids: Sequence[str]) -> Iterator[str]:
    for name in (id_ for id_ in catalog.tenant_ids if id_ not in tenant_ids):
        hint = did_you_mean(name, [*tenant_ids, *catalog.packs])
        yield f"The folder {name!r} is neither a tenant nor a pack. {hint}"
    for name, folder in catalog.own_packs.items():
        if name in tenant_ids:
            yield f"{folder} has a pack.yaml, so it is a pack, and no longer the tenant's folder."
