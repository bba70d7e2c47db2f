"""One sender's conversations as a whole, to hand over or to erase."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, LiteralString
from uuid import UUID

from shared.db.database import Connection, Database
from shared.db.history.contents import open_column, open_file
from shared.db.history.owners import lock_inbox
from shared.db.keyring import Keyring
from shared.db.store import Store

StoredRow = dict[str, Any]
"""By column, with the sealed ones opened."""


@dataclass(frozen=True)
class ConversationExport:
    """Its rows are left as stored, because a model would drop whatever it did not know of."""

    id: UUID
    channel: str
    user_id: str | None
    memory: dict[str, Any] | None
    bookmarks: list[StoredRow]
    messages: list[StoredRow]
    replies: list[StoredRow]
    trace: list[StoredRow]
    handoffs: list[StoredRow]
    notices: list[StoredRow]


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
        bookmarks=await read(
            "SELECT trace_id, created_at, bookmarks.content FROM bookmarks"
            " JOIN inbox ON id = inbox_id WHERE conversation_id = %(id)s ORDER BY id"
        ),
        messages=await read(
            "SELECT trace_id, received_at, state, content FROM inbox"
            " WHERE conversation_id = %(id)s ORDER BY id"
        ),
        replies=await read(
            "SELECT trace_id, created_at, state, author, content, file FROM outbox"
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
    await lock_inbox(connection, tenant_id)
    # In a worker's order, the conversation before its messages, so that the two cannot deadlock.
    await connection.execute("SELECT FROM conversations WHERE id = ANY(%(ids)s) FOR UPDATE", params)
    # Messages go first: each is counted for the overview while its replies are still there.
    cursor = await connection.execute(
        """
        WITH statuses AS (
            DELETE FROM delivery_statuses WHERE tenant_id = %(tenant)s AND provider_key IN (
                SELECT provider_key FROM outbox WHERE conversation_id = ANY(%(ids)s))
        ), gone AS (
            DELETE FROM inbox WHERE tenant_id = %(tenant)s AND conversation_id = ANY(%(ids)s)
        )
        SELECT (SELECT count(*) FROM inbox WHERE conversation_id = ANY(%(ids)s))
             + (SELECT count(*) FROM outbox WHERE conversation_id = ANY(%(ids)s)) AS messages
        """,
        params,
    )
    [row] = await cursor.fetchall()
    await connection.execute(
        "DELETE FROM conversations WHERE tenant_id = %(tenant)s AND id = ANY(%(ids)s)", params
    )
    return int(row["messages"])


def _opened(row: dict[str, Any], keyring: Keyring, tenant_id: str) -> StoredRow:
    file = open_file(keyring, row.pop("file", None), tenant_id)
    opened = {
        name: open_column(keyring, value, tenant_id) if isinstance(value, bytes) else value
        for name, value in row.items()
    }
    return {**opened, "file_base64": b64encode(file).decode()} if file else opened


async def existing_conversations(db: Database, ids: Iterable[UUID]) -> set[UUID]:
    rows = await db.all("SELECT id FROM conversations WHERE id = ANY(%(ids)s)", {"ids": list(ids)})
    return {row["id"] for row in rows}
