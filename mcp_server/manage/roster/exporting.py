"""Writing the sheet of the people who have a WhatsApp identity."""

from mcp_server.auth.people import Person, read_people
from mcp_server.manage.roster.phones import spell_phone, whatsapp_id
from mcp_server.manage.roster.restrictions import spell_restrictions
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
        "restricoes": spell_restrictions(person.only),
    }


async def export_people(store: Store, tenant_id: str, *, for_excel: bool) -> bytes:
    async with store.db.connection() as connection:
        people = await read_people(connection, [tenant_id])
    listed = [cells_of(person) for person in people if whatsapp_id(person)]
    # A tenant with no restrictions keeps the columns of 0.1.0.
    header = (*HEADER, "restricoes") if any(cells["restricoes"] for cells in listed) else HEADER
    rows = [[cells[column] for column in header] for cells in listed]
    return write_csv([header, *rows], for_excel=for_excel)
