"""Working out what a file would make of the stored records. Nothing here touches the database."""

from collections.abc import Mapping
from uuid import uuid4

from mcp_server.auth.people import Person
from mcp_server.auth.restrictions import lifted
from mcp_server.manage.apply.manifest import Manifest, PersonEntry
from mcp_server.manage.apply.records import Plan, Records
from mcp_server.manage.apply.sign_ins import plan_accounts, plan_clients, plan_credentials
from mcp_server.manage.matching import IdentityKey, Listed, could_be_same_name, match_people
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import clashing_tenants, query_faults
from mcp_server.tools.catalog import Catalog
from shared.identities import match_key, other_form


def make_plan(
    manifest: Manifest,
    stored: Records,
    hashes: Mapping[str, str],
    catalog: Catalog,
    settings: ServerSettings,
) -> Plan:
    """`hashes` holds those of the file's passwords, by user name."""
    plan = Plan(stored.copy())
    _plan_tenants(plan, manifest, catalog, settings)
    for index, tenant in enumerate(manifest.tenants):
        faults = query_faults(tenant, catalog.of(tenant.tenant_id).values(), settings)
        plan.faults += (f"tenants[{index}].{fault}" for fault in faults)
    _refuse_shared_edge_tokens(plan, manifest)
    _plan_people(plan, manifest, stored)
    owners = plan.after.owners()
    plan_credentials(plan, manifest, owners)
    plan_accounts(plan, manifest, owners, hashes)
    plan_clients(plan, manifest)
    return plan


def _plan_tenants(
    plan: Plan, manifest: Manifest, catalog: Catalog, settings: ServerSettings
) -> None:
    tenants = plan.after.tenants
    tenants.update({tenant.tenant_id: tenant for tenant in manifest.tenants})
    plan.refuse_repeats("tenants", "tenantId", [tenant.tenant_id for tenant in manifest.tenants])
    on_number: dict[str | None, list[str]] = {}
    for tenant in tenants.values():
        on_number.setdefault(tenant.phone_number_id, []).append(tenant.tenant_id)
    clashing = clashing_tenants(tenants.values(), catalog.packs_on_default_source(), settings)
    for index, tenant in enumerate(manifest.tenants):
        number = tenant.phone_number_id
        others = set(on_number.get(number, ())) - {tenant.tenant_id}
        if number and others:
            plan.faults.append(f"tenants[{index}].phoneNumberId: belongs to {min(others)!r} too")
        if tenant.tenant_id in clashing:
            plan.faults.append(
                f"tenants[{index}].wms: {', '.join(clashing)} would all read the global "
                "connection, which has no tenant column. Give each its own, or write "
                "`wms.shared: true` in all of them if they may see the same data"
            )


def _plan_people(plan: Plan, manifest: Manifest, stored: Records) -> None:
    owners = stored.owners()
    entries = manifest.user_access
    matches = match_people([_listed(entry) for entry in entries], stored.people.values())
    taken = {person.id for person in matches if person}

    claimed: dict[IdentityKey, int] = {}
    for index, (entry, old) in enumerate(zip(entries, matches, strict=True)):
        at = f"userAccess[{index}]"
        plan.require_tenant(f"{at}.tenantId", entry.tenant_id)
        if old and not could_be_same_name(old.name, entry.name):
            plan.warnings.append(
                f"{at}: renames {old.name!r}, whose messages and credentials stay with the "
                "profile. If this is someone else, first change the other's phone in the panel"
            )
        for restriction in lifted(old.only if old else {}, entry.only):
            plan.warnings.append(
                f"{at}: lifts the restriction {restriction!r}, since `only` does not name it"
            )
        person = _person(entry, old)
        plan.after.people[person.id] = person
        plan.names[person.id] = f"{entry.tenant_id}/{entry.channel}/{entry.user_id}"
        for channel, user_id in sorted(person.identities):
            key = (entry.tenant_id, channel, match_key(channel, user_id))
            name = f"{channel}/{user_id}"
            if claimed.setdefault(key, index) != index:
                plan.faults.append(f"{at}: {name} is in userAccess[{claimed[key]}] too")
            elif key in owners and owners[key] not in taken:
                plan.faults.append(f"{at}.identities: {name} belongs to another person")


def _listed(entry: PersonEntry) -> Listed:
    identities = [each.key for each in (entry, *entry.identities)]
    return Listed(entry.tenant_id, entry.name, identities)


def _identities(entry: PersonEntry, old: Person | None) -> frozenset[tuple[str, str]]:
    """A phone that is stored in its other form stays so, since a link is bound to that form."""
    listed = {(each.channel, each.user_id) for each in entry.all_identities}
    unlisted = old.identities - listed if old else frozenset()
    identities = set()
    for channel, user_id in listed:
        other = (channel, other_form(channel, user_id) or "")
        is_new = old is None or (channel, user_id) not in old.identities
        identities.add(other if is_new and other in unlisted else (channel, user_id))
    return frozenset(identities)


def _person(entry: PersonEntry, old: Person | None) -> Person:
    return Person(
        id=old.id if old else uuid4(),
        tenant_id=entry.tenant_id,
        name=entry.name,
        email=entry.email,
        scopes=frozenset(entry.scopes),
        max_info_level=entry.max_info_level,
        branches=entry.branch_ids,
        only=entry.only,
        active=entry.active,
        identities=_identities(entry, old),
    )


def _refuse_shared_edge_tokens(plan: Plan, manifest: Manifest) -> None:
    for index, tenant in enumerate(manifest.tenants):
        if tenant.edge_agent is None or not tenant.edge_agent.token:
            continue
        others = [
            other.tenant_id
            for other in plan.after.tenants.values()
            if other.tenant_id != tenant.tenant_id
            and other.edge_agent
            and other.edge_agent.tokens & tenant.edge_agent.tokens
        ]
        if others:
            plan.faults.append(f"tenants[{index}].edgeAgent.token: is {min(others)!r}'s too")
