"""The people whom the simulator offers to play."""

from channel_bridge.simulator.page import Contact
from mcp_server.people import Person, read_people
from shared.identities import WHATSAPP
from shared.store import Store

_MAX_CONTACTS = 50
_STRANGER = "5511999990099"


async def list_contacts(store: Store) -> list[Contact]:
    numbers = {
        tenant.tenant_id: (tenant.phone_number_id, tenant.name)
        for tenant in await store.tenants.all()
        if tenant.phone_number_id
    }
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
    strangers = [
        Contact(*n, _STRANGER, "Número desconhecido", "Sem cadastro") for n in numbers.values()
    ]
    return contacts[:_MAX_CONTACTS] + strangers[:1]


def _about(person: Person) -> str:
    if not person.active:
        return "inativo"
    branches = ", ".join(branch.code for branch in person.branches) or "sem filial"
    return f"{branches} · nível {person.max_info_level}"
