"""The one person whom an address names, or whom an operator picks in a form."""

from uuid import UUID

from mcp_server.auth.people import Person
from mcp_server.manage.people import Found, as_uuid, search_people
from mcp_server.panel.forms import Form
from mcp_server.services import Services
from shared.identities import WHATSAPP
from shared.pages.visits import Visit

_MOST_LISTED = 9
_NOBODY = "Ninguém desta empresa tem este nome, telefone ou identificador."
_PICK = "Marque a pessoa na lista."


async def person_by_id(services: Services, tenant_id: str, person_id: UUID) -> Person | None:
    person = await services.people.get(person_id)
    return person if person and person.tenant_id == tenant_id else None


async def pick_person(
    services: Services, visit: Visit, form: Form, name: str, tenant_id: str
) -> Person | None:
    """Lists people in the field, and returns the one who is marked.

    What is typed only narrows the list, since "Ana" may find nobody but Mariana.
    """
    text = visit.field(f"{name}-search")
    found = await search_people(
        services.store, tenant_id, text, active=None, limit=_MOST_LISTED, offset=0
    )
    marked_id = as_uuid(form[name])
    marked = await person_by_id(services, tenant_id, marked_id) if marked_id else None
    is_listed = marked in found.people
    if marked and not is_listed:
        found = Found([marked, *found.people], found.total)
    form.people[name] = found
    if form.is_sent and ((text and not is_listed) or (form[name] and not marked)):
        form.refuse(name, _PICK if found.total else _NOBODY)
        return None
    return marked


def handle_of(person: Person) -> str:
    """One of their identities, as `channel/userId`: a phone before any other."""
    on_whatsapp = [identity for identity in person.identities if identity[0] == WHATSAPP]
    identities = on_whatsapp or person.identities
    return "/".join(min(identities)) if identities else ""
