"""Working out what a file would make of the stored records. Nothing here touches the database."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import UUID, uuid4

from mcp_server.apply.manifest import CredentialEntry, Manifest, PersonEntry
from mcp_server.catalog import Catalog
from mcp_server.credentials import EVERY, Credential, hash_token
from mcp_server.people import Person
from mcp_server.settings import ServerSettings
from mcp_server.source_rules import clashing_tenants, query_faults
from shared.identities import match_key
from shared.tenants import Tenant
from shared.text import did_you_mean

IdentityKey = tuple[str, str, str]


@dataclass
class Records:
    tenants: dict[str, Tenant]
    people: dict[UUID, Person]
    credentials: dict[str, Credential]


@dataclass
class Plan:
    """The records as they would stand. Usable only if there are no `faults`."""

    after: Records
    faults: list[str] = field(default_factory=list)
    names: dict[UUID, str] = field(default_factory=dict)
    """How the file names each of its people."""


def make_plan(
    manifest: Manifest, stored: Records, catalog: Catalog, settings: ServerSettings
) -> Plan:
    plan = Plan(Records(dict(stored.tenants), dict(stored.people), dict(stored.credentials)))
    _plan_tenants(plan, manifest, settings)
    for index, tenant in enumerate(manifest.tenants):
        faults = query_faults(tenant, catalog.of(tenant.tenant_id).values(), settings)
        plan.faults += (f"tenants[{index}].{fault}" for fault in faults)
    _refuse_shared_edge_tokens(plan, manifest)
    _plan_people(plan, manifest, stored)
    owners = _owners(plan.after.people.values())
    for index, entry in enumerate(manifest.mcp_clients):
        _plan_credential(plan, f"mcpClients[{index}]", entry, owners)
    _refuse_repeats(plan, "mcpClients", "id", [entry.id for entry in manifest.mcp_clients])
    _refuse_shared_tokens(plan, manifest)
    return plan


def _plan_tenants(plan: Plan, manifest: Manifest, settings: ServerSettings) -> None:
    tenants = plan.after.tenants
    tenants.update({tenant.tenant_id: tenant for tenant in manifest.tenants})
    _refuse_repeats(plan, "tenants", "tenantId", [tenant.tenant_id for tenant in manifest.tenants])
    on_number: dict[str | None, list[str]] = {}
    for tenant in tenants.values():
        on_number.setdefault(tenant.phone_number_id, []).append(tenant.tenant_id)
    clashing = clashing_tenants(tenants.values(), settings)
    for index, tenant in enumerate(manifest.tenants):
        number = tenant.phone_number_id
        if number and (others := set(on_number.get(number, ())) - {tenant.tenant_id}):
            plan.faults.append(f"tenants[{index}].phoneNumberId: belongs to {min(others)!r} too")
        if tenant.tenant_id in clashing:
            plan.faults.append(
                f"tenants[{index}].wms: {', '.join(clashing)} would all read the global warehouse "
                "connection, which has no tenant column. Give each its own, or write "
                "`wms.shared: true` in all of them if they may see the same data"
            )


def _plan_people(plan: Plan, manifest: Manifest, stored: Records) -> None:
    owners = _owners(stored.people.values())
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
        _require_tenant(plan, f"{at}.tenantId", entry.tenant_id)
        # Two entries for what was one person split them: the first keeps the record.
        id_ = ids[index]
        person = _person(entry, id_ if id_ and id_ not in plan.names else uuid4())
        plan.after.people[person.id] = person
        plan.names[person.id] = f"{entry.tenant_id}/{entry.channel}/{entry.user_id}"
        for identity in entry.all_identities:
            key, name = (entry.tenant_id, *identity.key), f"{identity.channel}/{identity.user_id}"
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


def _plan_credential(
    plan: Plan, at: str, entry: CredentialEntry, owners: dict[IdentityKey, UUID]
) -> None:
    for tenant_id in set(entry.allowed_tenant_ids) - {EVERY}:
        _require_tenant(plan, f"{at}.allowedTenantIds", tenant_id)
    person_id = None
    if who := entry.acts_as:
        person_id = owners.get((who.tenant_id, *who.key))
        if person_id is None:
            plan.faults.append(
                f"{at}.actsAs: no person of {who.tenant_id!r} is {who.channel}/{who.user_id}"
            )
    if entry.token:
        token_hash = hash_token(entry.token.get_secret_value())
    elif existing := plan.after.credentials.get(entry.id):
        token_hash = existing.token_hash
    else:
        plan.faults.append(f"{at}.token: a new credential needs one")
        return
    plan.after.credentials[entry.id] = Credential(
        id=entry.id,
        name=entry.name,
        token_hash=token_hash,
        person_id=person_id,
        allowed_tenant_ids=None if who else sorted(set(entry.allowed_tenant_ids)),
        scopes=None if entry.scopes is None else sorted(set(entry.scopes)),
        active=entry.active,
    )


def _refuse_shared_edge_tokens(plan: Plan, manifest: Manifest) -> None:
    holders: dict[object, set[str]] = {}
    for tenant in plan.after.tenants.values():
        holders.setdefault(tenant.edge_agent and tenant.edge_agent.token, set()).add(
            tenant.tenant_id
        )
    for index, tenant in enumerate(manifest.tenants):
        token = tenant.edge_agent and tenant.edge_agent.token
        if token and (others := holders.get(token, set()) - {tenant.tenant_id}):
            plan.faults.append(f"tenants[{index}].edgeAgent.token: is {min(others)!r}'s too")


def _refuse_shared_tokens(plan: Plan, manifest: Manifest) -> None:
    holders: dict[bytes, set[str]] = {}
    for credential in plan.after.credentials.values():
        holders.setdefault(credential.token_hash, set()).add(credential.id)
    for index, entry in enumerate(manifest.mcp_clients):
        planned = plan.after.credentials.get(entry.id)
        if planned and (others := holders[planned.token_hash] - {entry.id}):
            plan.faults.append(f"mcpClients[{index}].token: is the token of {min(others)!r} too")


def _refuse_repeats(plan: Plan, section: str, key: str, values: list[str]) -> None:
    first: dict[str, int] = {}
    for index, value in enumerate(values):
        if first.setdefault(value, index) != index:
            plan.faults.append(f"{section}[{index}].{key}: is in {section}[{first[value]}] too")


def _require_tenant(plan: Plan, at: str, tenant_id: str) -> None:
    if tenant_id not in plan.after.tenants:
        known = list(plan.after.tenants)
        hint = did_you_mean(tenant_id, known) if known else "Add it under `tenants`."
        plan.faults.append(f"{at}: unknown tenant {tenant_id!r}. {hint}")


def _owners(people: Iterable[Person]) -> dict[IdentityKey, UUID]:
    return {
        (person.tenant_id, channel, match_key(channel, user_id)): person.id
        for person in people
        for channel, user_id in person.identities
    }
