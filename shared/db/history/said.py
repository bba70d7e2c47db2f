"""What senders said, whether they typed it or spoke it."""

from collections.abc import Collection
from datetime import timedelta

from psycopg.rows import DictRow

from shared.db.history.contents import open_message, open_object
from shared.db.store import Store

_COLUMNS = """
    inbox.trace_id, inbox.tenant_id, inbox.state, inbox.content,
    (SELECT detail FROM trace_events
     WHERE trace_id = inbox.trace_id AND kind = 'transcription' LIMIT 1) AS transcription
"""


async def said_in(store: Store, tenant_id: str, trace_ids: Collection[str]) -> dict[str, str]:
    """By trace id."""
    rows = await store.db.all(
        f"SELECT {_COLUMNS} FROM inbox "  # noqa: S608 - a constant
        "WHERE tenant_id = %(tenant)s AND trace_id = ANY(%(traces)s)",
        {"tenant": tenant_id, "traces": list(trace_ids)},
    )
    return {row["trace_id"]: _text(store, row) for row in rows}


async def said_before(store: Store, trace_id: str, *, within: timedelta, limit: int) -> list[str]:
    """The last messages before this turn's in its conversation, oldest first."""
    rows = await store.db.all(
        f"""
        SELECT {_COLUMNS} FROM inbox JOIN inbox AS turn USING (conversation_id)
        WHERE turn.trace_id = %(trace)s AND inbox.id < turn.id
          AND inbox.received_at > turn.received_at - %(within)s
        ORDER BY inbox.id DESC LIMIT %(limit)s
        """,  # noqa: S608 - a constant
        {"trace": trace_id, "within": within, "limit": limit},
    )
    texts = [_text(store, row) for row in reversed(rows)]
    return [text for text in texts if text]


def _text(store: Store, row: DictRow) -> str:
    tenant_id = row["tenant_id"]
    transcript = open_object(store.keyring, row["transcription"], tenant_id).get("text")
    message = open_message(store.keyring, row["content"], tenant_id, state=row["state"])
    return str(transcript or message.text)
