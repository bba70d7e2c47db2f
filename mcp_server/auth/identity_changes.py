"""The ids that lead to a person, and what becomes of their conversations when one leaves them."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import NamedTuple
from uuid import UUID

from shared.db.database import Connection
from shared.db.history.owners import Identity, close_conversations, conversations_under, lock_inbox
from shared.db.keyring import Keyring
from shared.identities import WHATSAPP, other_form


class HeldId(NamedTuple):
    tenant_id: str
    channel: str
    key: str
    person_id: UUID

    @property
    def identity(self) -> Identity:
        return self.channel, self.key


async def read_held_ids(connection: Connection, person_ids: Collection[UUID]) -> set[HeldId]:
    """Their identities, their links, and each phone's other form unless someone has that."""
    cursor = await connection.execute(
        """
        SELECT tenant_id, channel, match_key AS key, person_id FROM user_identities
        WHERE person_id = ANY(%(people)s)
        UNION ALL SELECT tenant_id, %(whatsapp)s, scoped_id, person_id FROM current_links
        WHERE person_id = ANY(%(people)s) AND scoped_id IS NOT NULL
        """,
        {"people": list(person_ids), "whatsapp": WHATSAPP},
    )
    held = {HeldId(**row) for row in await cursor.fetchall()}
    others = []
    for each in held:
        other = other_form(each.channel, each.key)
        if other:
            others.append(each._replace(key=other))
    cursor = await connection.execute(
        """
        SELECT tenant_id, match_key FROM user_identities
        WHERE tenant_id = ANY(%s) AND match_key = ANY(%s) AND channel = %s
        """,
        [list({each.tenant_id for each in others}), [each.key for each in others], WHATSAPP],
    )
    taken = {(row["tenant_id"], row["match_key"]) async for row in cursor}
    return held | {each for each in others if (each.tenant_id, each.key) not in taken}


@asynccontextmanager
async def keeping_conversations(
    connection: Connection, keyring: Keyring, person_ids: Collection[UUID]
) -> AsyncIterator[None]:
    """These people keep the conversations of any id that they lose in the block.

    Use it inside the transaction that changes their identities or links.
    """
    before = await read_held_ids(connection, person_ids)
    yield
    lost: dict[str, dict[Identity, UUID]] = defaultdict(dict)
    for held in before - await read_held_ids(connection, person_ids):
        lost[held.tenant_id][held.identity] = held.person_id
    # Arrivals take the tenants' locks in this order too.
    for tenant_id, holders in sorted(lost.items()):
        await lock_inbox(connection, tenant_id)
        found = await conversations_under(connection, keyring, tenant_id, holders)
        owners = {id_: holders[identity] for id_, identity in found.items()}
        await close_conversations(connection, owners)
