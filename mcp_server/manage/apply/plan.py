"""Working out what a file would make of the stored records. Nothing here touches the database."""

from collections.abc import Mapping
from uuid import UUID, uuid4

from mcp_server.auth.people import Person
from mcp_server.manage.apply.manifest import Manifest, PersonEntry
from mcp_server.manage.apply.records import IdentityKey, Plan, Records
from mcp_server.manage.apply.sign_ins import plan_accounts, plan_clients, plan_credentials
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import clashing_tenants, query_faults
from mcp_server.tools.catalog import Catalog


def make_plan(
    manifest: Manifest,
    stored: Records,
    hashes: Mapping[str, str],
    catalog: Catalog,
    settings: ServerSettings,
) -> Plan:
    """`hashes` holds those of the file's passwords, by user name."""
    plan = Plan(stored.copy())
    _plan_tenants(plan, manifest, settings)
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


def _plan_tenants(plan: Plan, manifest: Manifest, settings: ServerSettings) -> None:
    tenants = plan.after.tenants
    tenants.update({tenant.tenant_id: tenant for tenant in manifest.tenants})
    plan.refuse_repeats("tenants", "tenantId", [tenant.tenant_id for tenant in manifest.tenants])
    on_number: dict[str | None, list[str]] = {}
    for tenant in tenants.values():
        on_number.setdefault(tenant.phone_number_id, []).append(tenant.tenant_id)
    clashing = clashing_tenants(tenants.values(), settings)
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
    entries = list(enumerate(manifest.user_access))
    # An entry is the person who has its first identity. Failing that, it is whoever has another
    # of its identities and no entry of their own: that is how a phone number is changed.
    ids = [owners.get((entry.tenant_id, *entry.key)) for _, entry in entries]
    taken = set(ids)
    for index, entry in entries:
        if ids[index] is None:
            known = (owners.get((entry.tenant_id, *other.key)) for other in entry.identities)
            ids[index] = next((id_ for id_ in known if id_ and id_ not in taken), None)
            taken.add(ids[index])

    claimed: dict[IdentityKey, int] = {}
    for index, entry in entries:
        at = f"userAccess[{index}]"
        plan.require_tenant(f"{at}.tenantId", entry.tenant_id)
        # Two entries for what was one person split them: the first keeps the record.
        id_ = ids[index]
        person = _person(entry, id_ if id_ and id_ not in plan.names else uuid4())
        plan.after.people[person.id] = person
        plan.names[person.id] = f"{entry.tenant_id}/{entry.channel}/{entry.user_id}"
        for identity in entry.all_identities:
            key = (entry.tenant_id, *identity.key)
            name = f"{identity.channel}/{identity.user_id}"
            if claimed.setdefault(key, index) != index:
                plan.faults.append(f"{at}: {name} is in userAccess[{claimed[key]}] too")
            elif key in owners and owners[key] not in taken:
                plan.faults.append(f"{at}.identities: {name} belongs to another person")


def _person(entry: PersonEntry, person_id: UUID) -> Person:
    return Person(
        id=person_id,
        tenant_id=entry.tenant_id,
        name=entry.name,
        email=entry.email,
        scopes=frozenset(entry.scopes),
        max_info_level=entry.max_info_level,
        branches=entry.branch_ids,
        active=entry.active,
        identities=frozenset((other.channel, other.user_id) for other in entry.all_identities),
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
            and other.edge_agent.token == tenant.edge_agent.token
        ]
        if others:
            plan.faults.append(f"tenants[{index}].edgeAgent.token: is {min(others)!r}'s too")
