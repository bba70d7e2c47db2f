"""Conversations as an attendant reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from psycopg.rows import DictRow

from channel_bridge.messages import Inbound, Outbound
from channel_bridge.store.windows import IS_WINDOW_OPEN, Windows, window_params
from shared.db.database import Database
from shared.db.store import Store
from shared.identities import match_key, other_form
from shared.text.cpfs import as_shown

_THREADS = f"""
    SELECT conversations.id, conversations.tenant_id, channel, user_id, content, state, error,
           received_at, {IS_WINDOW_OPEN} AS is_window_open, left_with,
           opened_at AS handed_over_at, attendant, expires_at
    FROM inbox JOIN conversations ON conversations.id = conversation_id
    LEFT JOIN handoffs USING (conversation_id)
    WHERE inbox.tenant_id = ANY(%(tenants)s) AND channel = ANY(%(channels)s) AND NOT EXISTS (
        SELECT FROM inbox AS later WHERE later.conversation_id = inbox.conversation_id
           AND later.received_at >= inbox.received_at AND later.id > inbox.id)
"""  # noqa: S608 - constants only


@dataclass(frozen=True)
class Thread:
    id: UUID
    tenant_id: str
    channel: str
    user_id: str
    name: str | None
    last_message: Inbound
    error: str | None
    """Why the last message was not answered."""
    received_at: datetime
    is_window_open: bool
    left_with: UUID | None
    """The person whose conversation it is, if its id is no longer theirs."""
    handed_over_at: datetime | None
    attendant: str | None
    expires_at: datetime | None


@dataclass(frozen=True)
class Line:
    """A message in either direction: exactly one of `message` and `sent` is set."""

    at: datetime
    trace_id: str
    state: str
    error: str | None
    author: str | None
    is_turn: bool
    message: Inbound | None
    transcript: str | None
    sent: Outbound | None
    as_file: bool


class Threads:
    def __init__(self, store: Store, *, channels: Sequence[str], windows: Windows) -> None:
        self._channels = list(channels)
        self._windows = windows
        self._db = store.db
        self._keyring = store.keyring

    async def recent(self, tenant_ids: Sequence[str], *, limit: int, offset: int) -> list[Thread]:
        more = "AND opened_at IS NULL ORDER BY inbox.id DESC LIMIT %(limit)s OFFSET %(offset)s"
        return await self._read(more, tenant_ids, limit=limit, offset=offset)

    async def handed_over(self, tenant_ids: Sequence[str]) -> list[Thread]:
        """Those who have waited longest come first."""
        more = "AND opened_at IS NOT NULL ORDER BY attendant IS NOT NULL, opened_at"
        return await self._read(more, tenant_ids)

    async def get(self, tenant_ids: Sequence[str], id_: UUID) -> Thread | None:
        found = await self._read("AND conversations.id = %(id)s", tenant_ids, id=id_)
        return next(iter(found), None)

    async def lines(self, thread: Thread, *, limit: int, offset: int) -> list[Line]:
        """Newest first."""
        rows = await self._db.all(
            """
            SELECT received_at AS at, id, trace_id, state, error, NULL AS author, true AS is_turn,
                   content AS message, NULL AS sent, false AS as_file,
                   (SELECT detail FROM trace_events WHERE trace_id = inbox.trace_id
                    AND kind = 'transcription' ORDER BY id DESC LIMIT 1) AS heard
            FROM inbox WHERE conversation_id = %(id)s
            UNION ALL
            SELECT created_at, id, trace_id, state, error, author, inbox_id IS NOT NULL,
                   NULL, content, as_file, NULL
            FROM outbox WHERE conversation_id = %(id)s
            ORDER BY at DESC, id DESC LIMIT %(limit)s OFFSET %(offset)s
            """,
            {"id": thread.id, "limit": limit, "offset": offset},
        )
        return [self._line(row, thread.tenant_id) for row in rows]

    async def _read(self, more: str, tenant_ids: Sequence[str], **params: object) -> list[Thread]:
        params |= {"tenants": list(tenant_ids), "channels": self._channels}
        params |= window_params(self._windows)
        rows = await self._db.all(f"{_THREADS} {more}", params)
        for row in rows:
            content = self._open(row.pop("content"), row["tenant_id"])
            message = Inbound.model_validate(as_shown(content, row.pop("state")))
            phone = message.sender.user_id or self._open(row["user_id"], row["tenant_id"])
            row.update(last_message=message, user_id=phone or message.sender.scoped_id)
        names = await sender_names(self._db, rows)
        return [Thread(name=names.get(place), **row) for place, row in enumerate(rows, 1)]

    def _line(self, row: DictRow, tenant_id: str) -> Line:
        message = self._open(row["message"], tenant_id)
        sent = self._open(row["sent"], tenant_id)
        heard = self._open(row["heard"], tenant_id)
        return Line(
            at=row["at"],
            trace_id=row["trace_id"],
            state=row["state"],
            error=row["error"],
            author=row["author"],
            is_turn=row["is_turn"],
            message=Inbound.model_validate(as_shown(message, row["state"])) if message else None,
            transcript=heard.get("text") if heard else None,
            sent=Outbound.model_validate(sent) if sent else None,
            as_file=row["as_file"],
        )

    def _open(self, sealed: bytes | None, tenant_id: str) -> Any:
        return self._keyring.unseal(sealed, tenant_id=tenant_id) if sealed else None


async def sender_names(db: Database, rows: Sequence[DictRow]) -> dict[int, str]:
    """By place in `rows`, from 1. These are only to show: no right is read here."""
    channels = [row["channel"] for row in rows]
    keys = [match_key(row["channel"], row["user_id"]) for row in rows]
    found = await db.all(
        """
        SELECT place, name
        FROM unnest(%(tenants)s::text[], %(channels)s::text[], %(keys)s::text[],
                    %(others)s::text[], %(left_with)s::uuid[])
            WITH ORDINALITY AS sender(tenant, channel, key, other, left_with, place)
        JOIN user_access ON id = coalesce(
            left_with,
            (SELECT person_id FROM user_identities
             WHERE tenant_id = tenant AND match_key = ANY(ARRAY[key, other])
               AND user_identities.channel = sender.channel
             ORDER BY match_key <> key LIMIT 1),
            (SELECT person_id FROM current_links WHERE tenant_id = tenant AND scoped_id = key)
        )
        """,
        {
            "tenants": [row["tenant_id"] for row in rows],
            "channels": channels,
            "keys": keys,
            "others": list(map(other_form, channels, keys)),
            "left_with": [row["left_with"] for row in rows],
        },
    )
    return {row["place"]: row["name"] for row in found}
