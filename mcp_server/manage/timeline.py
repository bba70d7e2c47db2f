"""Everything under one trace id, gathered from the bridge's rows and the audit."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from mcp_server.auth.people import People, Person
from shared.db.store import Store
from shared.tenants.tenant import Tenant
from shared.text.cpfs import as_shown
from shared.wire import WHOAMI

Row = dict[str, Any]

_MESSAGE = """
    SELECT conversation_id, tenant_id, received_at AS at, state, attempts, error, content
    FROM inbox WHERE trace_id = %(trace)s
"""
_EVENTS = """
    SELECT tenant_id, kind, duration_ms, detail FROM trace_events
    WHERE trace_id = %(trace)s ORDER BY id
"""
_REPLIES = """
    SELECT conversation_id, tenant_id, created_at AS at, state, attempts, error, content, as_voice,
           author, cost, ARRAY(
               SELECT jsonb_build_array(status, received_at) FROM delivery_statuses
               WHERE tenant_id = outbox.tenant_id AND provider_key = outbox.provider_key
               ORDER BY received_at
           ) AS statuses
    FROM outbox WHERE trace_id = %(trace)s ORDER BY id
"""
_CALLS = """
    SELECT tenant_id, at, credential_id, person_id, tool, branch_id, result, duration_ms,
           trace_label, correlation_id, subject, consent
    FROM audit_log WHERE trace_id = %(trace)s ORDER BY id
"""
_CONVERSATION = "SELECT id, tenant_id, channel, user_id FROM conversations WHERE id = %(id)s"


@dataclass(frozen=True)
class Timeline:
    """A turn has all of this. An MCP client's call has only `calls`."""

    trace_id: str
    at: datetime
    tenant: Tenant | None
    conversation: Row | None
    person: Person | None
    """Whom the gate recognised then, with their profile as it is now."""
    message: Row | None
    events: list[Row]
    replies: list[Row]
    calls: list[Row]

    @property
    def tenant_id(self) -> str | None:
        return self.tenant.tenant_id if self.tenant else None

    @property
    def sender(self) -> str | None:
        ids = self.message["content"]["sender"] if self.message else {}
        known = self.conversation and self.conversation["user_id"]
        return ids.get("userId") or known or ids.get("scopedId")

    @property
    def admission(self) -> Row | None:
        """The gate's first word on who this was."""
        return next((call for call in self.calls if call["tool"] in (WHOAMI, None)), None)

    @property
    def duration_ms(self) -> float | None:
        if self.message:
            return (
                (self.replies[0]["at"] - self.at).total_seconds() * 1000 if self.replies else None
            )
        return sum(call["duration_ms"] for call in self.calls) if self.calls else None

    @property
    def cost(self) -> float | None:
        priced = [*(event["detail"] for event in self.events), *self.replies]
        costs = [float(each["cost"]) for each in priced if each.get("cost") is not None]
        return sum(costs) if costs else None


async def read_timeline(store: Store, trace_id: str) -> Timeline | None:
    messages, events, replies, calls = [
        await read_opened(store, sql, {"trace": trace_id})
        for sql in (_MESSAGE, _EVENTS, _REPLIES, _CALLS)
    ]
    if (first := next(iter([*messages, *replies, *calls]), None)) is None:
        return None
    # Calls that share a trace id may be for several tenants, and a timeline is of one.
    calls = [call for call in calls if call["tenant_id"] == first["tenant_id"]]
    for reply in replies:
        reply["statuses"] = [(name, datetime.fromisoformat(at)) for name, at in reply["statuses"]]
    conversations = await read_opened(store, _CONVERSATION, {"id": first.get("conversation_id")})
    person_id: UUID | None = next((call["person_id"] for call in calls if call["person_id"]), None)
    return Timeline(
        trace_id=trace_id,
        at=first["at"],
        tenant=await store.tenants.get(first["tenant_id"]) if first["tenant_id"] else None,
        conversation=next(iter(conversations), None),
        person=await People(store).get(person_id) if person_id else None,
        message=next(iter(messages), None),
        events=events,
        replies=replies,
        calls=calls,
    )


async def read_opened(store: Store, sql: str, params: dict[str, Any]) -> list[Row]:
    """Rows that have a `tenant_id`, with their sealed columns opened."""
    rows = await store.db.all(sql, params)
    for row in rows:
        for name, value in row.items():
            if isinstance(value, bytes):
                row[name] = store.keyring.unseal(value, tenant_id=row["tenant_id"])
        if "content" in row:
            row["content"] = as_shown(row["content"], row["state"])
    return rows
