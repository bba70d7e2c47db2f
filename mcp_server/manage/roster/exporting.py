"""Writing the sheet of the people who have a WhatsApp identity."""

from mcp_server.auth.people import Person, read_people
from mcp_server.manage.roster.phones import spell_phone, whatsapp_id
from shared.db.store import Store
from shared.text.spreadsheets import write_csv

HEADER = ("nome", "telefone", "filiais", "escopos", "nivel", "ativo")


def cells_of(person: Person) -> dict[str, str]:
    return {
        "nome": person.name or "",
        "telefone": spell_phone(whatsapp_id(person) or ""),
        # With the space, no spreadsheet reads two codes as one decimal number.
        "filiais": ", ".join(branch.code for branch in person.branches),
        "escopos": ", ".join(sorted(person.scopes)),
        "nivel": str(person.max_info_level),
        "ativo": "sim" if person.active else "não",
    }


async def export_people(store: Store, tenant_id: str, *, for_excel: bool) -> bytes:
    async with store.db.connection() as connection:
        people = await read_people(connection, [tenant_id])
    rows = [list(cells_of(person).values()) for person in people if whatsapp_id(person)]
    return write_csv([HEADER, *rows], for_excel=for_excel)
