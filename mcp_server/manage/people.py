"""Finding and counting people, by part of a name, a phone or any other id."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from mcp_server.auth.people import People, Person
from mcp_server.manage.roster.phones import read_phone
from mcp_server.manage.roster.remarks import CellError
from shared.db.database import Connection, Database
from shared.db.store import Store
from shared.identities import WHATSAPP, match_key, match_keys
from shared.text.words import fold

_PHONE_LIKE = re.compile(r"[^A-Za-z]*[0-9][^A-Za-z]*")
_MOST_WORDS = 8

_MATCHES = """(
    search_text LIKE ALL(%(words)s) OR id = %(uuid)s OR id IN (
        SELECT person_id FROM user_identities
        WHERE tenant_id = ANY(%(tenants)s) AND (
            match_key = ANY(%(keys)s) OR user_id LIKE %(digits)s
            OR channel <> 'whatsapp' AND user_id ILIKE %(text)s))
)"""
"""A condition on `user_access`. Takes `tenants`, and what `_search_params` gives."""


@dataclass(frozen=True)
class Found:
    people: list[Person]
    total: int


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
    store: Store, tenant_id: str, text: str, *, active: bool | None, limit: int, offset: int
) -> Found:
    """In the order of their names."""
    [row] = await store.db.all(
        f"""
        WITH found AS {"MATERIALIZED" if text else "NOT MATERIALIZED"} (
            SELECT id, name, search_text FROM user_access
            WHERE tenant_id = %(tenant)s AND active = coalesce(%(active)s, active)
              AND {_MATCHES if text else "true"}
        )
        SELECT (SELECT count(*) FROM found) AS total,
               ARRAY(SELECT id FROM found ORDER BY name IS NULL, search_text COLLATE "C", id
                     LIMIT %(limit)s OFFSET %(offset)s) AS ids
        """,  # noqa: S608 - constants only
        {
            "tenant": tenant_id,
            "tenants": [tenant_id],
            "active": active,
            "limit": limit,
            "offset": offset,
            **_search_params(text),
        },
    )
    people = [await People(store).get(id_) for id_ in row["ids"]]
    return Found([person for person in people if person], row["total"])


async def matching_person_ids(
    db: Database, tenant_ids: list[str], text: str, *, limit: int
) -> list[UUID]:
    rows = await db.all(
        f"""
        SELECT id FROM user_access
        WHERE tenant_id = ANY(%(tenants)s) AND {_MATCHES} LIMIT %(limit)s
        """,  # noqa: S608 - constants only
        {"tenants": tenant_ids, "limit": limit, **_search_params(text)},
    )
    return [row["id"] for row in rows]


async def count_active_people(db: Database) -> dict[str, int]:
    """By tenant."""
    rows = await db.all(
        "SELECT tenant_id, count(*) FROM user_access WHERE active GROUP BY tenant_id"
    )
    return {row["tenant_id"]: row["count"] for row in rows}


async def has_person_with_access(db: Database, tenant_id: str, *, needs_branch: bool) -> bool:
    row = await db.one(
        """
        SELECT 1 FROM user_access
        WHERE tenant_id = %(tenant)s AND active AND scopes <> '{}'
          AND (branches <> '[]' OR NOT %(needs_branch)s)
        LIMIT 1
        """,
        {"tenant": tenant_id, "needs_branch": needs_branch},
    )
    return row is not None


async def names_by_id(db: Database, ids: Iterable[str | None]) -> dict[str, str | None]:
    """Whatever is not a person's id is left out."""
    rows = await db.all(
        "SELECT id::text, name FROM user_access WHERE id = ANY(%(ids)s::uuid[])",
        {"ids": [as_uuid(id_) for id_ in ids]},
    )
    return {row["id"]: row["name"] for row in rows}


async def taken_identities(connection: Connection, person: Person) -> set[tuple[str, str]]:
    """Those of `person` that someone else has in either form, as pairs of channel and match key."""
    wanted = [(channel, match_keys(channel, user_id)) for channel, user_id in person.identities]
    cursor = await connection.execute(
        """
        SELECT channel, match_key, person_id FROM user_identities
        WHERE tenant_id = %(tenant)s AND match_key = ANY(%(keys)s)
        """,
        {"tenant": person.tenant_id, "keys": [key for _, keys in wanted for key in keys]},
    )
    holders = {(row["channel"], row["match_key"]): row["person_id"] async for row in cursor}
    taken = set()
    for channel, keys in wanted:
        found = [holders[channel, key] for key in keys if (channel, key) in holders]
        if found and found[0] != person.id:
            taken.add((channel, keys[0]))
    return taken


def _search_params(text: str) -> dict[str, object]:
    digits = re.sub("[^0-9]", "", text) if _PHONE_LIKE.fullmatch(text) else None
    return {
        "words": [_containing(word) for word in fold(text).split()[:_MOST_WORDS]],
        "digits": _containing(digits) if digits else None,
        "text": _containing(text),
        "keys": [key for each in spellings(text) for key in match_keys(WHATSAPP, each)],
        "uuid": as_uuid(text),
    }


def _containing(text: str) -> str:
    return "%" + re.sub(r"[\\%_]", r"\\\g<0>", text) + "%"
