"""The people whom the simulator offers to play."""

from typing import NamedTuple

from channel_bridge.simulator.page import Contact
from mcp_server.auth.people import Person
from mcp_server.manage.people import search_people
from shared.db.store import Store
from shared.identities import WHATSAPP
from shared.tenants.tenant import Tenant
from shared.text.words import fold

_MAX_CONTACTS = 50


class _Stranger(NamedTuple):
    user_id: str
    name: str
    about: str
    hidden_phone: str | None = None


# The loan sandbox knows all but the last of these phones.
_STRANGERS = [
    _Stranger("5511999999999", "Cliente do consignado", "Sem cadastro · CPF 111.222.333-44"),
    _Stranger(
        "BR.1349120865", "Cliente com número oculto", "Sem cadastro · consignado", "5511988887777"
    ),
    _Stranger("5511977776666", "Cliente sem crédito", "Sem cadastro · consignado"),
    _Stranger("5511999990099", "Número desconhecido", "Sem cadastro"),
]


async def list_contacts(store: Store, text: str) -> list[Contact]:
    """The first few whose name or phone has `text`."""
    tenants = {
        tenant.tenant_id: tenant for tenant in await store.tenants.all() if tenant.phone_number_id
    }
    if not tenants:
        return []
    people = []
    for tenant_id in sorted(tenants):
        found = await search_people(
            store, tenant_id, text, active=None, limit=_MAX_CONTACTS, offset=0
        )
        people += found.people

    contacts = []
    for person in people:
        tenant = tenants[person.tenant_id]
        about = f"{tenant.name} · {_about(person)}"
        for channel, user_id in sorted(person.identities):
            if channel == WHATSAPP:
                contacts.append(_contact(tenant, user_id, person.name or user_id, about))

    # The strangers write to a tenant that takes guests, if there is one.
    taking_guests = [tenant for tenant in tenants.values() if tenant.guests.scopes]
    host = next(iter(taking_guests or tenants.values()))
    strangers = [each for each in _STRANGERS if fold(text) in fold(f"{each.name} {each.user_id}")]
    return contacts[:_MAX_CONTACTS] + [_contact(host, *stranger) for stranger in strangers]


def _contact(
    tenant: Tenant, user_id: str, name: str, about: str, hidden_phone: str | None = None
) -> Contact:
    return Contact(str(tenant.phone_number_id), tenant.name, user_id, name, about, hidden_phone)


def _about(person: Person) -> str:
    if not person.active:
        return "inativo"
    branches = ", ".join(branch.code for branch in person.branches) or "sem filial"
    limits = [f"só {name} {', '.join(keys)}" for name, keys in person.only.items()]
    return " · ".join([branches, f"nível {person.max_info_level}", *limits])
