"""People: their profiles in `user_access` and the identities that lead to them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from uuid import UUID, uuid4

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from mcp_server.auth.identity_changes import keeping_conversations
from shared.db.database import Connection
from shared.db.history.owners import Identity
from shared.db.keyring import Keyring
from shared.db.store import Store
from shared.identities import WHATSAPP, match_key, match_keys, other_form
from shared.tenants.tenant import Tenant
from shared.wire import Branch, Restrictions

_SELECT = """
    SELECT id, tenant_id, name, email, scopes, max_info_level, branches, restrictions, active,
           ARRAY(SELECT ARRAY[channel, user_id] FROM user_identities WHERE person_id = p.id)
               AS identities
    FROM user_access p
"""


@dataclass(frozen=True, slots=True)
class Person:
    id: UUID
    tenant_id: str
    name: str | None
    email: str | None
    scopes: frozenset[str]
    max_info_level: int
    branches: tuple[Branch, ...]
    only: Restrictions = field(hash=False)
    active: bool
    identities: frozenset[tuple[str, str]]
    """Pairs of channel and user id."""


def blank_person(tenant_id: str) -> Person:
    """Someone not stored yet, with the least access."""
    return Person(
        id=uuid4(),
        tenant_id=tenant_id,
        name=None,
        email=None,
        scopes=frozenset(),
        max_info_level=1,
        branches=(),
        only={},
        active=True,
        identities=frozenset(),
    )


class People:
    """Cached reads, of inactive people too."""

    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._cache = store.cache

    async def get(self, person_id: UUID) -> Person | None:
        async def load() -> Person | None:
            row = await self._db.one(f"{_SELECT} WHERE id = %(id)s", {"id": person_id})
            return _from_row(row) if row else None

        return await self._cache.get(person_id, load)

    async def find(
        self, tenant_id: str, channels: Sequence[str], user_ids: Sequence[str]
    ) -> list[Person]:
        """Everyone who has one of `user_ids` on one of `channels`."""
        return await self.holding(
            tenant_id, [(channel, user_id) for channel in channels for user_id in user_ids]
        )

    async def holding(self, tenant_id: str, identities: Collection[Identity]) -> list[Person]:
        """A phone that nobody has as written is looked for in its other form."""
        pairs = [(channel, match_key(channel, user_id)) for channel, user_id in identities]

        async def load() -> list[Person] | None:
            rows = await self._db.all(
                f"""{_SELECT} WHERE id IN (
                    SELECT person_id
                    FROM unnest(%(channels)s::text[], %(keys)s::text[], %(others)s::text[])
                        AS wanted(channel, key, other), LATERAL (
                        SELECT person_id FROM user_identities
                        WHERE tenant_id = %(tenant)s AND match_key = ANY(ARRAY[key, other])
                          AND channel = wanted.channel
                        ORDER BY match_key <> key LIMIT 1
                    ) AS best
                    UNION SELECT person_id FROM current_links
                    WHERE tenant_id = %(tenant)s AND scoped_id = ANY(%(scoped)s)
                )""",  # noqa: S608 - constants only
                {
                    "tenant": tenant_id,
                    "channels": [channel for channel, _ in pairs],
                    "keys": [key for _, key in pairs],
                    "others": [other_form(channel, key) for channel, key in pairs],
                    "scoped": [key for channel, key in pairs if channel == WHATSAPP],
                },
            )
            return [_from_row(row) for row in rows] or None

        return await self._cache.get(("people", tenant_id, *pairs), load) or []

    async def channels(self, tenant_id: str) -> list[str]:
        async def load() -> list[str]:
            rows = await self._db.all(
                "SELECT DISTINCT channel FROM user_identities WHERE tenant_id = %(tenant)s",
                {"tenant": tenant_id},
            )
            return [row["channel"] for row in rows]

        return await self._cache.get(("channels", tenant_id), load)

    async def tenant_branches(self, tenant: Tenant) -> tuple[Branch, ...]:
        """The branches that the tenant lists, else all that its people have."""
        if tenant.branches is not None:
            return tenant.branches

        async def load() -> tuple[Branch, ...]:
            rows = await self._db.all(
                """
                SELECT branch->>'code' AS code, min(branch->>'description') AS description
                FROM user_access, jsonb_array_elements(branches) AS branch
                WHERE tenant_id = %(tenant)s GROUP BY 1 ORDER BY 1
                """,
                {"tenant": tenant.tenant_id},
            )
            return tuple(map(Branch.model_validate, rows))

        return await self._cache.get(("branches", tenant.tenant_id), load)


async def read_people(connection: Connection, tenant_ids: Sequence[str]) -> list[Person]:
    cursor = await connection.execute(
        f"{_SELECT} WHERE tenant_id = ANY(%(tenants)s) ORDER BY tenant_id, name",
        {"tenants": list(tenant_ids)},
    )
    return [_from_row(row) async for row in cursor]


async def read_person_now(connection: Connection, person_id: UUID) -> Person | None:
    """Past the cache, for a writer."""
    cursor = await connection.execute(f"{_SELECT} WHERE id = %(id)s", {"id": person_id})
    row = await cursor.fetchone()
    return _from_row(row) if row else None


async def save_people(connection: Connection, keyring: Keyring, people: Sequence[Person]) -> None:
    """Create or replace each profile, with exactly its identities."""
    affected = [person.id for person in people] + await _holders_of_other_forms(connection, people)
    async with keeping_conversations(connection, keyring, affected):
        await _write_people(connection, people)


async def _holders_of_other_forms(connection: Connection, people: Sequence[Person]) -> list[UUID]:
    """They stop being found by a phone once someone has exactly that form of it."""
    others = [key for person in people for id_ in person.identities for key in match_keys(*id_)[1:]]
    cursor = await connection.execute(
        "SELECT person_id FROM user_identities WHERE tenant_id = ANY(%s) AND match_key = ANY(%s)",
        [list({person.tenant_id for person in people}), others],
    )
    return [row["person_id"] async for row in cursor]


async def _write_people(connection: Connection, people: Sequence[Person]) -> None:
    await connection.execute(
        """
        INSERT INTO user_access
            (id, tenant_id, name, email, scopes, max_info_level, branches, restrictions, active)
        SELECT id, tenant_id, name, email, scopes, max_info_level, branches, restrictions, active
        FROM jsonb_populate_recordset(NULL::user_access, %s)
        ON CONFLICT (id) DO UPDATE SET
            name = excluded.name, email = excluded.email, scopes = excluded.scopes,
            max_info_level = excluded.max_info_level, branches = excluded.branches,
            restrictions = excluded.restrictions, active = excluded.active
        """,
        [Jsonb([_to_row(person) for person in people])],
    )
    await connection.execute(
        "DELETE FROM user_identities WHERE person_id = ANY(%s)", [[p.id for p in people]]
    )
    columns = "tenant_id, channel, user_id, match_key, person_id"
    async with connection.cursor().copy(f"COPY user_identities ({columns}) FROM STDIN") as copy:
        for person in people:
            for channel, user_id in person.identities:
                key = match_key(channel, user_id)
                await copy.write_row((person.tenant_id, channel, user_id, key, person.id))


def _to_row(person: Person) -> dict[str, object]:
    return {
        "id": str(person.id),
        "tenant_id": person.tenant_id,
        "name": person.name,
        "email": person.email,
        "scopes": sorted(person.scopes),
        "max_info_level": person.max_info_level,
        "branches": [branch.to_wire() for branch in person.branches],
        "restrictions": dict(person.only),
        "active": person.active,
    }


@lru_cache(maxsize=4096)
def branch_of(code: str, description: str | None = None) -> Branch:
    """Thousands of people share a few branches, and validating one is not cheap."""
    return Branch(code=code, description=description)


def _from_row(row: DictRow) -> Person:
    return Person(
        id=row["id"],
        tenant_id=row["tenant_id"],
        name=row["name"],
        email=row["email"],
        scopes=frozenset(row["scopes"]),
        max_info_level=row["max_info_level"],
        branches=tuple(branch_of(**branch) for branch in row["branches"]),
        only={name: tuple(keys) for name, keys in row["restrictions"].items()},
        active=row["active"],
        identities=frozenset((channel, user_id) for channel, user_id in row["identities"]),
    )
