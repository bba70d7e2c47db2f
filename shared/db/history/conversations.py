"""One sender's conversations as a whole, to hand over or to erase."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, LiteralString
from uuid import UUID

from shared.db.database import Connection
from shared.db.history.contents import open_column, open_message
from shared.db.keyring import Keyring
from shared.db.store import Store
from shared.identities import WHATSAPP, match_key

Identities = Collection[tuple[str, str]]
"""Pairs of channel and user id."""

StoredRow = dict[str, Any]
"""By column, with the sealed ones opened."""


@dataclass(frozen=True)
class ConversationExport:
    """Its rows are left as stored, because a model would drop whatever it did not know of."""

    id: UUID
    channel: str
    user_id: str | None
    memory: dict[str, Any] | None
    messages: list[StoredRow]
    replies: list[StoredRow]
    trace: list[StoredRow]
    handoffs: list[StoredRow]
    notices: list[StoredRow]


async def find_conversations(store: Store, tenant_id: str, identities: Identities) -> list[UUID]:
    keyring = store.keyring
    wanted = {(channel, match_key(channel, user_id)) for channel, user_id in identities}
    keys = [
        keyring.fingerprint(key, tenant_id=tenant_id)
        for channel, key in wanted
        if channel == WHATSAPP
    ]
    # On other channels a key also covers the credential and the thread, so each id is opened.
    rows = await store.db.all(
        """
        WITH found AS (
            SELECT id, channel, user_id FROM conversations
            WHERE tenant_id = %(tenant)s AND (
                channel = ANY(%(others)s)
                OR channel = %(whatsapp)s
                   AND (user_key = ANY(%(keys)s) OR scoped_key = ANY(%(keys)s)))
        )
        TABLE found
        UNION SELECT id, channel, user_id FROM conversations WHERE same_as IN (SELECT id FROM found)
        """,
        {
            "tenant": tenant_id,
            "whatsapp": WHATSAPP,
            "keys": keys,
            "others": [channel for channel, _ in wanted if channel != WHATSAPP],
        },
    )
    return [
        row["id"]
        for row in rows
        if row["channel"] == WHATSAPP
        or (row["channel"], open_column(keyring, row["user_id"], tenant_id)) in wanted
    ]


async def whatsapp_ids_in(store: Store, tenant_id: str, ids: Collection[UUID]) -> set[str]:
    """Every phone and business-scoped id by which these conversations know their sender."""
    rows = await store.db.all(
        """
        SELECT user_id, state, content
        FROM conversations LEFT JOIN inbox ON conversation_id = conversations.id
        WHERE conversations.id = ANY(%(ids)s) AND channel = %(whatsapp)s
        """,
        {"ids": list(ids), "whatsapp": WHATSAPP},
    )
    found = set[str | None]()
    for row in rows:
        sender = open_message(store.keyring, row["content"], tenant_id, state=row["state"]).sender
        found.add(open_column(store.keyring, row["user_id"], tenant_id))
        found.update([sender.user_id, sender.scoped_id])
    return set(filter(None, found))


async def export_conversation(
    store: Store, tenant_id: str, conversation_id: UUID
) -> ConversationExport | None:
    """`None` if it has been deleted since it was found."""

    async def read(sql: LiteralString) -> list[StoredRow]:
        rows = await store.db.all(sql, {"id": conversation_id})
        return [_opened(row, store.keyring, tenant_id) for row in rows]

    found = await read("SELECT id, channel, user_id, memory FROM conversations WHERE id = %(id)s")
    if not found:
        return None
    return ConversationExport(
        **found[0],
        messages=await read(
            "SELECT trace_id, received_at, state, content FROM inbox"
            " WHERE conversation_id = %(id)s ORDER BY id"
        ),
        replies=await read(
            "SELECT trace_id, created_at, state, author, content FROM outbox"
            " WHERE conversation_id = %(id)s ORDER BY id"
        ),
        trace=await read(
            "SELECT trace_id, at, kind, duration_ms, detail FROM trace_events"
            " WHERE conversation_id = %(id)s ORDER BY id"
        ),
        handoffs=await read(
            "SELECT opened_at, attendant FROM handoffs WHERE conversation_id = %(id)s"
        ),
        notices=await read(
            "SELECT created_at, state, content FROM notices"
            " WHERE conversation_id = %(id)s ORDER BY created_at"
        ),
    )


async def erase_conversations(connection: Connection, tenant_id: str, ids: list[UUID]) -> int:
    """Call it in a transaction. Returns how many messages went, in both directions.

    A turn in hand loses its lease and stores nothing. Each deleted message leaves a keyed hash,
    by which a redelivery is known.
    """
    params = {"tenant": tenant_id, "ids": ids}
    await connection.execute(
        "SELECT pg_advisory_xact_lock(hashtext('guarita.inbox'), hashtext(%(tenant)s))", params
    )
    cursor = await connection.execute(
        """
        WITH statuses AS (
            DELETE FROM delivery_statuses WHERE tenant_id = %(tenant)s AND provider_key IN (
                SELECT provider_key FROM outbox WHERE conversation_id = ANY(%(ids)s))
        ), gone AS (
            DELETE FROM conversations WHERE tenant_id = %(tenant)s AND id = ANY(%(ids)s)
        )
        SELECT (SELECT count(*) FROM inbox WHERE conversation_id = ANY(%(ids)s))
             + (SELECT count(*) FROM outbox WHERE conversation_id = ANY(%(ids)s)) AS messages
        """,
        params,
    )
    [row] = await cursor.fetchall()
    return int(row["messages"])


def _opened(row: dict[str, Any], keyring: Keyring, tenant_id: str) -> StoredRow:
    return {
        name: open_column(keyring, value, tenant_id) if isinstance(value, bytes) else value
        for name, value in row.items()
    }
