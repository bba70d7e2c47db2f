"""Finding people by part of a name, a phone or any other id."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from mcp_server.auth.people import Person
from mcp_server.manage.roster.phones import read_phone
from mcp_server.manage.roster.remarks import CellError
from mcp_server.services import Services
from shared.identities import WHATSAPP, match_key
from shared.text.words import fold

_PHONE_LIKE = re.compile(r"[^A-Za-z]*[0-9][^A-Za-z]*")
_MOST_WORDS = 8

MATCHES = """(
    search_text LIKE ALL(%(words)s) OR id = %(uuid)s OR id IN (
        SELECT person_id FROM user_identities
        WHERE tenant_id = ANY(%(tenants)s) AND (
            match_key = ANY(%(keys)s) OR user_id LIKE %(digits)s
            OR channel <> 'whatsapp' AND user_id ILIKE %(text)s))
)"""
"""A condition on `user_access`. Takes `tenants`, and what `search_params` gives."""


@dataclass(frozen=True)
class Found:
    people: list[Person]
    total: int


def search_params(text: str) -> dict[str, Any]:
    digits = re.sub("[^0-9]", "", text) if _PHONE_LIKE.fullmatch(text) else None
    return {
        "words": [_containing(word) for word in fold(text).split()[:_MOST_WORDS]],
        "digits": digits and _containing(digits),
        "text": _containing(text),
        "keys": spellings(text),
        "uuid": as_uuid(text),
    }


def as_uuid(text: str | None) -> UUID | None:
    """Links name a person by this id, which keeps phones out of addresses."""
    with suppress(ValueError):
        return UUID(text or "")
    return None


def spellings(text: str) -> list[str]:
    """The match keys that a whole id may have, typed as people type it."""
    keys = [text, match_key(WHATSAPP, text)]
    with suppress(CellError):
        keys.append(match_key(WHATSAPP, read_phone(text)))
    return list(dict.fromkeys(keys))


async def search_people(
    services: Services, tenant_id: str, text: str, *, active: bool | None, limit: int, offset: int
) -> Found:
    """In the order of their names."""
    [row] = await services.store.db.all(
        f"""
        WITH found AS {"MATERIALIZED" if text else "NOT MATERIALIZED"} (
            SELECT id, name, search_text FROM user_access
            WHERE tenant_id = %(tenant)s AND active = coalesce(%(active)s, active)
              AND {MATCHES if text else "true"}
        )
        SELECT (SELECT count(*) FROM found) AS total,
               ARRAY(SELECT id FROM found ORDER BY name IS NULL, search_text COLLATE "C", id
                     LIMIT %(limit)s OFFSET %(offset)s) AS ids
        """,  # noqa: S608 - constants only
        {"tenant": tenant_id, "tenants": [tenant_id], "active": active}
        | {"limit": limit, "offset": offset, **search_params(text)},
    )
    people = [await services.people.get(id_) for id_ in row["ids"]]
    return Found([person for person in people if person], row["total"])


async def person_by_id(services: Services, tenant_id: str, person_id: UUID) -> Person | None:
    person = await services.people.get(person_id)
    return person if person and person.tenant_id == tenant_id else None


async def person_named(services: Services, tenant_id: str, text: str) -> Person | str:
    """The one person whom `text` names, or a sentence on why there is none."""
    channel, slash, user_id = text.partition("/")
    channels = [channel] if slash else await services.people.channels(tenant_id)
    people = await services.people.find(tenant_id, channels, spellings(user_id or text))
    if text and not people:
        found = await search_people(services, tenant_id, text, active=None, limit=2, offset=0)
        people = found.people
    if len(people) > 1:
        return "Mais de uma pessoa atende a isto. Use o telefone, ou canal/identificador."
    return (
        people[0] if people else "Ninguém desta empresa tem este nome, telefone ou identificador."
    )


def handle_of(person: Person) -> str:
    """What `person_named` finds them by: a phone before any other id."""
    pairs = sorted(person.identities, key=lambda pair: (pair[0] != WHATSAPP, pair))
    return "/".join(pairs[0]) if pairs else ""


def _containing(text: str) -> str:
    return "%" + re.sub(r"[\\%_]", r"\\\g<0>", text) + "%"
