"""Whose a conversation is.

It belongs to whoever has its sender's id, even if their profile came later. When the id leaves a
person, the conversation is closed and left with them, so the id's next holder starts afresh.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from uuid import UUID

from shared.db.database import Connection
from shared.db.history.contents import open_column, open_message
from shared.db.keyring import Keyring
from shared.db.store import Store
from shared.identities import WHATSAPP, match_key

Identity = tuple[str, str]
"""A channel and a user id."""

# Meta sends the business-scoped id with nearly every message.
_MESSAGES_READ_FOR_IDS = 50


@dataclass(frozen=True)
class Unattributed:
    """A conversation of release 0.1.0, in which several holders of one id may have written."""

    id: UUID
    tenant_id: str
    left_with: UUID | None
    trace_ids: list[str]
    """Of its messages, oldest first."""


async def find_conversations(
    store: Store, tenant_id: str, identities: Collection[Identity], person_ids: Collection[UUID]
) -> list[UUID]:
    """Those under these ids, and those that were left with these people."""
    async with store.db.connection() as connection:
        current = await conversations_under(connection, store.keyring, tenant_id, identities)
    closed = await store.db.all(
        "SELECT id FROM conversations WHERE tenant_id = %(tenant)s AND left_with = ANY(%(people)s)",
        {"tenant": tenant_id, "people": list(person_ids)},
    )
    return list(dict.fromkeys([*(row["id"] for row in closed), *current]))


async def closed_conversations(store: Store, tenant_id: str) -> list[UUID]:
    rows = await store.db.all(
        "SELECT id FROM conversations WHERE tenant_id = %(tenant)s AND left_with IS NOT NULL",
        {"tenant": tenant_id},
    )
    return [row["id"] for row in rows]


async def conversations_under(
    connection: Connection, keyring: Keyring, tenant_id: str, identities: Collection[Identity]
) -> dict[UUID, Identity]:
    """Those that are not closed, each with the channel and match key that lead to it."""
    wanted = {(channel, match_key(channel, user_id)) for channel, user_id in identities}
    by_fingerprint = {
        keyring.fingerprint(key, tenant_id=tenant_id): (channel, key)
        for channel, key in wanted
        if channel == WHATSAPP
    }
    cursor = await connection.execute(
        """
        WITH found AS (
            SELECT id, CASE WHEN user_key = ANY(%(keys)s) THEN user_key ELSE scoped_key END AS key
            FROM conversations
            WHERE tenant_id = %(tenant)s AND channel = %(whatsapp)s
              AND (user_key = ANY(%(keys)s) OR scoped_key = ANY(%(keys)s))
        )
        TABLE found
        UNION ALL
        SELECT joined.id, key FROM found JOIN conversations AS joined ON same_as = found.id
        """,
        {"tenant": tenant_id, "whatsapp": WHATSAPP, "keys": list(by_fingerprint)},
    )
    found = {row["id"]: by_fingerprint[row["key"]] async for row in cursor}

    # On other channels a key also covers the credential and the thread, so each id is opened.
    cursor = await connection.execute(
        """
        SELECT id, channel, user_id FROM conversations
        WHERE tenant_id = %(tenant)s AND channel = ANY(%(others)s) AND left_with IS NULL
        """,
        {"tenant": tenant_id, "others": list({channel for channel, _ in wanted} - {WHATSAPP})},
    )
    async for row in cursor:
        identity = (row["channel"], open_column(keyring, row["user_id"], tenant_id))
        if identity in wanted:
            found[row["id"]] = identity
    return found


async def sender_ids(store: Store, tenant_id: str, ids: Collection[UUID]) -> set[Identity]:
    """The ids that lead to these conversations today, such as a phone and its scoped id."""
    keyring = store.keyring
    rows = await store.db.all(
        """
        SELECT channel, user_id, scoped_key, ARRAY(
            SELECT content FROM inbox
            WHERE conversation_id = conversations.id AND scoped_key IS NOT NULL
            ORDER BY received_at DESC LIMIT %(most)s
        ) AS messages
        FROM conversations WHERE left_with IS NULL AND id IN (
            SELECT coalesce(same_as, id) FROM conversations WHERE id = ANY(%(ids)s))
        """,
        {"ids": list(ids), "most": _MESSAGES_READ_FOR_IDS},
    )
    found = set()
    for row in rows:
        user_id = open_column(keyring, row["user_id"], tenant_id)
        if user_id:
            found.add((row["channel"], user_id))
        for sealed in row["messages"]:
            scoped_id = open_message(keyring, sealed, tenant_id, state="done").sender.scoped_id
            if keyring.fingerprint(scoped_id or "", tenant_id=tenant_id) == row["scoped_key"]:
                found.add((row["channel"], str(scoped_id)))
                break
    return found


async def lock_inbox(connection: Connection, tenant_id: str) -> None:
    """No message of the tenant is filed until the transaction ends."""
    await connection.execute(
        "SELECT pg_advisory_xact_lock(hashtext('guarita.inbox'), hashtext(%s))", [tenant_id]
    )


async def close_conversations(connection: Connection, owners: Mapping[UUID, UUID]) -> None:
    """Leave each conversation with its person. Call it after `lock_inbox`.

    Nothing more is answered or sent in it, since that would reach the id's next holder.
    """
    params = {"ids": list(owners), "people": list(owners.values())}
    # The new fence stops a turn in hand from storing its reply.
    await connection.execute(
        """
        UPDATE conversations
        SET left_with = person_id, user_key = NULL, scoped_key = NULL, same_as = NULL,
            fence = fence + 1
        FROM unnest(%(ids)s::uuid[], %(people)s::uuid[]) AS closed(id, person_id)
        WHERE conversations.id = closed.id
        """,
        params,
    )
    await connection.execute(
        """
        WITH messages AS (
            UPDATE inbox SET state = 'failed', error = 'id_moved'
            WHERE conversation_id = ANY(%(ids)s) AND state = 'open'
        )
        UPDATE outbox SET state = 'failed', error = 'id_moved', as_voice = false, as_file = false
        WHERE conversation_id = ANY(%(ids)s) AND state IN ('pending', 'sending')
        """,
        params,
    )


async def claim_unattributed(connection: Connection, id_: UUID) -> Unattributed | None:
    """Call it in a transaction, which marks it as attributed. `None` if another came first."""
    cursor = await connection.execute(
        """
        UPDATE conversations SET is_attributed = true WHERE id = %(id)s AND NOT is_attributed
        RETURNING id, tenant_id, left_with, ARRAY(
            SELECT trace_id FROM inbox WHERE conversation_id = %(id)s ORDER BY id) AS trace_ids
        """,
        {"id": id_},
    )
    row = await cursor.fetchone()
    return Unattributed(**row) if row else None


async def list_unattributed(store: Store, tenant_id: str) -> list[UUID]:
    rows = await store.db.all(
        "SELECT id FROM conversations WHERE tenant_id = %(tenant)s AND NOT is_attributed",
        {"tenant": tenant_id},
    )
    return [row["id"] for row in rows]


async def split_conversation(connection: Connection, id_: UUID, *, before_trace: str) -> UUID:
    """Move all that came before one message to a new conversation, which no id leads to.

    The memory and its bookmarks are dropped, since they mix both senders.
    """
    cursor = await connection.execute(
        """
        WITH cut AS (
            SELECT id, received_at FROM inbox WHERE trace_id = %(trace)s
        ), earlier AS (
            INSERT INTO conversations (tenant_id, channel, user_id)
            SELECT tenant_id, channel, user_id FROM conversations WHERE id = %(id)s RETURNING id
        ), forgotten AS (
            UPDATE conversations SET memory = NULL, fence = fence + 1 WHERE id = %(id)s
        ), unmarked AS (
            DELETE FROM bookmarks USING inbox WHERE inbox.id = inbox_id AND conversation_id = %(id)s
        ), messages AS (
            UPDATE inbox SET conversation_id = earlier.id FROM earlier, cut
            WHERE conversation_id = %(id)s AND inbox.id < cut.id RETURNING trace_id
        ), replies AS (
            UPDATE outbox SET conversation_id = earlier.id FROM earlier, cut
            WHERE conversation_id = %(id)s
              AND coalesce(inbox_id < cut.id, created_at < cut.received_at)
        ), steps AS (
            UPDATE trace_events SET conversation_id = earlier.id FROM earlier
            WHERE conversation_id = %(id)s AND trace_id IN (TABLE messages)
        ), handoff AS (
            UPDATE handoffs SET conversation_id = earlier.id FROM earlier, cut
            WHERE conversation_id = %(id)s AND opened_at < cut.received_at
        ), told AS (
            UPDATE notices SET conversation_id = earlier.id FROM earlier, cut
            WHERE conversation_id = %(id)s AND created_at < cut.received_at
        )
        TABLE earlier
        """,
        {"id": id_, "trace": before_trace},
    )
    [row] = await cursor.fetchall()
    earlier_id: UUID = row["id"]
    return earlier_id
