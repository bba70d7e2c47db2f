"""The one person whom an address or a form's field names."""

from uuid import UUID

from mcp_server.auth.people import Person
from mcp_server.manage.people import search_people, spellings
from mcp_server.panel.forms import Form
from mcp_server.services import Services
from shared.identities import WHATSAPP

_NOBODY = "Ninguém desta empresa tem este nome, telefone ou identificador."
_SEVERAL = "Mais de uma pessoa atende a isto. Use o telefone, ou canal/identificador."


async def person_by_id(services: Services, tenant_id: str, person_id: UUID) -> Person | None:
    person = await services.people.get(person_id)
    return person if person and person.tenant_id == tenant_id else None


async def person_in_field(
    services: Services, tenant_id: str, form: Form, name: str
) -> Person | None:
    """Refuses the field unless it names exactly one person."""
    text = form[name]
    channel, slash, user_id = text.partition("/")
    channels = [channel] if slash else await services.people.channels(tenant_id)
    people = await services.people.find(tenant_id, channels, spellings(user_id or text))
    if text and not people:
        found = await search_people(services.store, tenant_id, text, active=None, limit=2, offset=0)
        people = found.people
    if len(people) == 1:
        return people[0]
    form.refuse(name, _SEVERAL if people else _NOBODY)
    return None


def handle_of(person: Person) -> str:
    """What `person_in_field` finds them by: a phone before any other id."""
    on_whatsapp = [identity for identity in person.identities if identity[0] == WHATSAPP]
    identities = on_whatsapp or person.identities
    return "/".join(min(identities)) if identities else ""
