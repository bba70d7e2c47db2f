"""Turns of several tenants, newest first, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import LiteralString
from uuid import UUID

from psycopg.rows import DictRow

from shared.db.history.contents import MessageContent, open_column, open_message, open_object
from shared.db.keyring import Keyring
from shared.db.store import Store
from shared.tenants.tenant import Tenant

TENANTS = "unnest(%(tenants)s::text[], %(zones)s::text[]) AS tenant(tenant_id, zone)"
"""A table to join, which takes what `tenant_params` gives."""


def tenant_params(tenants: Sequence[Tenant]) -> dict[str, object]:
    return {
        "tenants": [tenant.tenant_id for tenant in tenants],
        "zones": [tenant.timezone for tenant in tenants],
    }


@dataclass(frozen=True, kw_only=True)
class Filter:
    tenants: Sequence[Tenant]
    since: datetime | None
    until: datetime | None
    """On each tenant's own clock, with its whole minute."""
    only_failed: bool
    limit: int
    offset: int

    @property
    def params(self) -> dict[str, object]:
        return {
            **tenant_params(self.tenants),
            "since": self.since,
            "until": self.until,
            "only_failed": self.only_failed,
            "limit": self.limit,
            "offset": self.offset,
        }


def within_period(column: LiteralString) -> LiteralString:
    """A condition for a statement that joins `TENANTS` and takes a `Filter`'s parameters."""
    return f"""
        {column} >= coalesce(%(since)s::timestamp AT TIME ZONE zone, '-infinity')
        AND {column} < coalesce(
            %(until)s::timestamp AT TIME ZONE zone + interval '1 minute', 'infinity')
    """


@dataclass(frozen=True)
class TurnSummary:
    tenant_id: str
    trace_id: str
    at: datetime
    sender: str | None
    content: MessageContent
    transcript: str | None
    state: str
    """The message's until it is answered, and then its reply's."""
    duration_ms: float | None
    """From the message to its stored reply."""


# Each tenant's newest rows come from its own index, and only the page is joined to the rest.
_TURNS = f"""
    WITH page AS (
        SELECT turn.* FROM {TENANTS}, LATERAL (
            SELECT id, tenant_id, conversation_id, trace_id, received_at AS at, state, content
            FROM inbox
            WHERE tenant_id = tenant.tenant_id AND {within_period("received_at")}
              AND (%(conversations)s::uuid[] IS NULL OR conversation_id = ANY(%(conversations)s))
              AND (NOT %(only_failed)s OR state = 'failed'
                   OR id IN (SELECT inbox_id FROM outbox WHERE state = 'failed'))
            ORDER BY received_at DESC, id DESC LIMIT %(limit)s::int + %(offset)s
        ) AS turn
        ORDER BY at DESC, id DESC LIMIT %(limit)s OFFSET %(offset)s
    )
    SELECT page.*, user_id, reply.state AS delivery,
           date_part('epoch', reply.created_at - at) * 1000 AS duration_ms,
           (SELECT detail FROM trace_events
            WHERE trace_id = page.trace_id AND kind = 'transcription' LIMIT 1) AS transcription
    FROM page JOIN conversations ON conversations.id = conversation_id
    LEFT JOIN LATERAL (
        SELECT state, created_at FROM outbox WHERE inbox_id = page.id
        ORDER BY state <> 'failed', id LIMIT 1
    ) AS reply ON true
    ORDER BY at DESC, page.id DESC
"""  # noqa: S608 - constants only


async def list_turns(
    store: Store, wanted: Filter, conversation_ids: list[UUID] | None
) -> list[TurnSummary]:
    """Of these conversations, or with `None` of all."""
    rows = await store.db.all(_TURNS, wanted.params | {"conversations": conversation_ids})
    return [_summary(row, store.keyring) for row in rows]


def _summary(row: DictRow, keyring: Keyring) -> TurnSummary:
    tenant_id = row["tenant_id"]
    content = open_message(keyring, row["content"], tenant_id, state=row["state"])
    is_answered = row["state"] == "done" and row["delivery"] is not None
    return TurnSummary(
        tenant_id=tenant_id,
        trace_id=row["trace_id"],
        at=row["at"],
        sender=open_column(keyring, row["user_id"], tenant_id) or content.sender.scoped_id,
        content=content,
        transcript=open_object(keyring, row["transcription"], tenant_id).get("text"),
        state=row["delivery"] if is_answered else row["state"],
        duration_ms=row["duration_ms"],
    )
