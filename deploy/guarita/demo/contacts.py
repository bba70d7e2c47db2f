"""The people whom the simulator offers to play."""

from channel_bridge.simulator.page import Contact
from mcp_server.auth.people import Person, read_people
from shared.db.store import Store
from shared.identities import WHATSAPP

_MAX_CONTACTS = 50
# The loan sandbox knows all but the last of these phones.
_GUESTS = [
    ("5511999999999", "Cliente do consignado", "Sem cadastro · CPF 111.222.333-44", None),
    ("BR.1349120865", "Cliente com número oculto", "Sem cadastro · consignado", "5511988887777"),
    ("5511977776666", "Cliente sem crédito", "Sem cadastro · consignado", None),
    ("5511999990099", "Número desconhecido", "Sem cadastro", None),
]


async def list_contacts(store: Store) -> list[Contact]:
    # The strangers write to the first tenant, so one that takes guests goes first.
    tenants = sorted(await store.tenants.all(), key=lambda tenant: not tenant.guests.scopes)
    numbers = {t.tenant_id: (t.phone_number_id, t.name) for t in tenants if t.phone_number_id}
    async with store.db.connection() as connection:
        people = await read_people(connection, list(numbers))
    contacts = [
        Contact(
            *numbers[person.tenant_id],
            user_id,
            person.name or user_id,
            f"{numbers[person.tenant_id][1]} · {_about(person)}",
        )
        for person in people
        for channel, user_id in sorted(person.identities)
        if channel == WHATSAPP
    ]
    for number in list(numbers.values())[:1]:
        contacts[_MAX_CONTACTS:] = [
            Contact(*number, user_id, name, about, phone) for user_id, name, about, phone in _GUESTS
        ]
    return contacts


def _about(person: Person) -> str:
    if not person.active:
        return "inativo"
    branches = ", ".join(branch.code for branch in person.branches) or "sem filial"
    return f"{branches} · nível {person.max_info_level}"
