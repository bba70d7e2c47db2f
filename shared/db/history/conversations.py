"""One sender's conversations as a whole, to hand over or to erase."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from shared.db.database import Connection
from shared.db.keyring import Keyring
from shared.db.store import Store
from shared.identities import WHATSAPP, match_key

Identities = Collection[tuple[str, str]]
"""Pairs of channel and user id."""


async def find_conversations(store: Store, tenant_id: str, identities: Identities) -> list[UUID]:
    keyring, wanted = store.keyring, {(c, match_key(c, id_)) for c, id_ in identities}
    keys = [keyring.fingerprint(key, tenant_id=tenant_id) for c, key in wanted if c == WHATSAPP]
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
        or (row["channel"], keyring.unseal(row["user_id"], tenant_id=tenant_id)) in wanted
    ]


async def whatsapp_ids_in(store: Store, tenant_id: str, ids: Collection[UUID]) -> set[str]:
    """Every phone and business-scoped id by which these conversations know their sender."""
    rows = await store.db.all(
        """
        SELECT user_id, content
        FROM conversations LEFT JOIN inbox ON conversation_id = conversations.id
        WHERE conversations.id = ANY(%(ids)s) AND channel = %(whatsapp)s
        """,
        {"ids": list(ids), "whatsapp": WHATSAPP},
    )
    found = set[str | None]()
    for row in (_opened(row, store.keyring, tenant_id) for row in rows):
        found |= {row["user_id"], *(row["content"] or {}).get("sender", {}).values()}
    return set(filter(None, found))


async def export_conversation(store: Store, tenant_id: str, id_: UUID) -> dict[str, Any]:
    async def read(select: str) -> list[dict[str, Any]]:
        rows = await store.db.all(select, {"id": id_})
        return [_opened(row, store.keyring, tenant_id) for row in rows]

    own = "WHERE conversation_id = %(id)s"
    about = await read("SELECT id, channel, user_id, memory FROM conversations WHERE id = %(id)s")
    lists = {
        "messages": f"trace_id, received_at, state, content FROM inbox {own} ORDER BY id",
        "replies": f"trace_id, created_at, state, author, content FROM outbox {own} ORDER BY id",
        "trace": f"trace_id, at, kind, duration_ms, detail FROM trace_events {own} ORDER BY id",
        "handoffs": f"opened_at, attendant FROM handoffs {own}",
        "notices": f"created_at, state, content FROM notices {own} ORDER BY created_at",
    }
    return next(iter(about), {}) | {name: await read(f"SELECT {q}") for name, q in lists.items()}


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


def _opened(row: dict[str, Any], keyring: Keyring, tenant_id: str) -> dict[str, Any]:
    return {
        name: keyring.unseal(value, tenant_id=tenant_id) if isinstance(value, bytes) else value
        for name, value in row.items()
    }
