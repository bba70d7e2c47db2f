"""What is waiting or has failed, and trying it again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from psycopg.rows import DictRow
from pydantic import BaseModel

from channel_bridge.messages import Address, Reply
from channel_bridge.store.reasons import SILENCES
from channel_bridge.store.sealed import read_sealed
from channel_bridge.store.threads import sender_names
from channel_bridge.store.windows import IS_WINDOW_OPEN, Windows, window_params
from shared.db.store import Store
from shared.text.cpfs import as_shown

Kind = Literal["message", "reply", "notice"]

_REACHABLE = f"EXISTS (SELECT FROM conversations WHERE id = conversation_id AND {IS_WINDOW_OPEN})"
_RETRIES: dict[str, str] = {
    "message": f"""
        UPDATE inbox SET state = 'open', attempts = 0, not_before = 'epoch', is_retried = true
        WHERE id = %(id)s AND tenant_id = %(tenant)s AND state <> 'done'
          AND {_REACHABLE}
    """,  # noqa: S608 - constants only
    # A new reference keeps the old attempt's statuses from being taken for this one's.
    "reply": f"""
        UPDATE outbox SET state = 'pending', attempts = 0, unconfirmed = 0, not_before = 'epoch',
            reference = CASE WHEN state = 'failed' THEN gen_random_uuid() ELSE reference END,
            provider_key = NULL, window_error = NULL, as_headline = false, is_followed_up = false
        WHERE id = %(id)s AND tenant_id = %(tenant)s AND state IN ('pending', 'failed')
          AND {_REACHABLE}
    """,  # noqa: S608 - constants only
    "notice": """
        UPDATE notices SET state = 'pending', attempts = 0, not_before = 'epoch'
        WHERE id = %(id)s AND tenant_id = %(tenant)s AND state <> 'sent'
          AND (conversation_id IS NOT NULL OR %(is_platform)s)
    """,
}


@dataclass(frozen=True)
class Item:
    kind: Kind
    id: str
    tenant_id: str
    conversation_id: UUID | None
    channel: str | None
    user_id: str | None
    name: str | None
    """Of the person whose conversation it is in."""
    trace_id: str | None
    at: datetime
    state: str
    attempts: int
    error: str | None
    text: str
    is_reachable: bool


class _Said(BaseModel):
    """The text in a message, a reply or a notice."""

    text: str = ""
    reply: Reply | None = None
    sender: Address | None = None
    to: Address | None = None


async def list_backlog(
    store: Store,
    windows: Windows,
    tenant_ids: Sequence[str],
    *,
    is_platform: bool,
    limit: int,
    offset: int,
) -> list[Item]:
    """What waits, what failed, and what was silenced, each newest first.

    The operator's notices are theirs alone.
    """
    rows = await store.db.all(
        f"""
        SELECT item.*, channel, user_id, left_with,
               kind = 'notice' OR {IS_WINDOW_OPEN} AS is_reachable FROM (
            SELECT 'message' AS kind, id::text, tenant_id, conversation_id, trace_id,
                   received_at AS at, replace(state, 'throttled', 'failed') AS state,
                   attempts, error, content
            FROM inbox WHERE state <> 'done'
            UNION ALL
            SELECT 'reply', id::text, tenant_id, conversation_id, trace_id,
                   created_at, state, attempts, error, content
            FROM outbox WHERE state IN ('pending', 'sending', 'failed')
            UNION ALL
            SELECT 'notice', id::text, tenant_id, conversation_id, NULL,
                   created_at, state, attempts, error, content
            FROM notices WHERE state <> 'sent' AND (conversation_id IS NOT NULL OR %(is_platform)s)
        ) AS item LEFT JOIN conversations ON conversations.id = conversation_id
        WHERE item.tenant_id = ANY(%(tenants)s)
        ORDER BY state = 'failed', (state = 'failed' AND error = ANY(%(silences)s)) IS TRUE, at DESC
        LIMIT %(limit)s OFFSET %(offset)s
        """,  # noqa: S608 - constants only
        {
            "tenants": list(tenant_ids),
            "is_platform": is_platform,
            **window_params(windows),
            "silences": list(SILENCES),
            "limit": limit,
            "offset": offset,
        },
    )
    for row in rows:
        said = read_sealed(_Said, row.pop("content"), store.keyring, row["tenant_id"]) or _Said()
        text = said.reply.text if said.reply else said.text
        row["text"] = as_shown({"text": text}, row["state"])["text"]
        row["user_id"] = _user_id(store, row, said.sender or said.to)
    of_people = [row for row in rows if row["user_id"]]
    names = await sender_names(store.db, of_people)
    for place, row in enumerate(of_people, 1):
        row["name"] = names.get(place)
    for row in rows:
        del row["left_with"]
        row.setdefault("name", None)
    return [Item(**row) for row in rows]


def _user_id(store: Store, row: DictRow, address: Address | None) -> str | None:
    """The item's own, or else its conversation's, as for a notice."""
    if address and address.user_id:
        return address.user_id
    if row["user_id"]:
        return str(store.keyring.unseal(row["user_id"], tenant_id=row["tenant_id"]))
    return address.scoped_id if address else None


async def retry(
    store: Store, windows: Windows, tenant_id: str, kind: str, id_: str, *, is_platform: bool
) -> bool:
    """False if there is no such item, it has gone out since, or its window has closed."""
    try:
        key = UUID(id_) if kind == "notice" else int(id_)
        sql = _RETRIES[kind]
    except (ValueError, KeyError):
        return False
    params = {"id": key, "tenant": tenant_id, "is_platform": is_platform, **window_params(windows)}
    return await store.db.execute(sql, params) > 0
