"""Finding turns, and the calls of MCP clients, by who and when."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from mcp_server.manage.timeline import Row, read_opened
from mcp_server.panel.activity.counts import TENANTS, tenant_params
from mcp_server.panel.people.search import MATCHES, search_params, spellings
from shared.db.history.conversations import find_conversations
from shared.db.store import Store
from shared.identities import WHATSAPP
from shared.tenants.tenant import Tenant

MOST_PEOPLE = 1000

_WITHIN = """
    {0} >= coalesce(%(since)s::timestamp AT TIME ZONE zone, '-infinity')
    AND {0} < coalesce(%(until)s::timestamp AT TIME ZONE zone + interval '1 minute', 'infinity')
"""
_TURNS = f"""
    WITH page AS (
        SELECT turn.* FROM {TENANTS}, LATERAL (
            SELECT id, tenant_id, conversation_id, trace_id, received_at AS at, state, content
            FROM inbox
            WHERE tenant_id = tenant.tenant_id AND {_WITHIN.format("received_at")}
              AND (%(conversations)s::uuid[] IS NULL OR conversation_id = ANY(%(conversations)s))
              AND (NOT %(only_failed)s OR state = 'failed'
                   OR id IN (SELECT inbox_id FROM outbox WHERE state = 'failed'))
            ORDER BY received_at DESC, id DESC LIMIT %(limit)s::int + %(offset)s
        ) AS turn
        ORDER BY at DESC, id DESC LIMIT %(limit)s OFFSET %(offset)s
    )
    SELECT page.*, channel, user_id, reply.state AS delivery,
           date_part('epoch', reply.created_at - at) * 1000 AS duration_ms,
           (SELECT detail FROM trace_events
            WHERE trace_id = page.trace_id AND kind = 'transcription' LIMIT 1) AS heard,
           (SELECT name FROM audit_log JOIN user_access ON user_access.id = person_id
            WHERE trace_id = page.trace_id LIMIT 1),
           EXISTS (SELECT FROM audit_log
                   WHERE trace_id = page.trace_id AND result = 'ACCESS_DENIED') AS was_refused
    FROM page JOIN conversations ON conversations.id = conversation_id
    LEFT JOIN LATERAL (
        SELECT state, created_at FROM outbox WHERE inbox_id = page.id
        ORDER BY state <> 'failed', id LIMIT 1
    ) AS reply ON true
    ORDER BY at DESC, page.id DESC
"""  # noqa: S608 - constants only
_CALLS = f"""
    SELECT call.*, (SELECT name FROM user_access WHERE id = person_id) FROM {TENANTS}, LATERAL (
        SELECT id, tenant_id, trace_id, at, credential_id, person_id, tool, result, duration_ms
        FROM audit_log
        WHERE tenant_id = tenant.tenant_id AND {_WITHIN.format("at")}
          AND (tool IS DISTINCT FROM 'whoami' OR result <> 'ok')
          AND (%(text)s = '' OR person_id = ANY(%(people)s::uuid[])
               OR %(text)s IN (credential_id, trace_label, correlation_id, tool))
          AND (NOT %(only_failed)s OR result = upper(result))
        ORDER BY at DESC, id DESC LIMIT %(limit)s::int + %(offset)s
    ) AS call
    ORDER BY at DESC, id DESC LIMIT %(limit)s OFFSET %(offset)s
"""  # noqa: S608 - constants only


@dataclass(frozen=True)
class Search:
    tenants: Sequence[Tenant]
    text: str
    since: datetime | None
    until: datetime | None
    """On each tenant's own clock, with its whole minute."""
    only_failed: bool
    people: list[UUID]
    """Those whom `text` matches."""

    def params(self, window: dict[str, int]) -> dict[str, Any]:
        return vars(self) | tenant_params(self.tenants) | window


async def matching_people(store: Store, tenants: Sequence[Tenant], text: str) -> list[UUID]:
    """One more than `MOST_PEOPLE` at most."""
    params = tenant_params(tenants) | search_params(text)
    sql = f"SELECT id FROM user_access WHERE tenant_id = ANY(%(tenants)s) AND {MATCHES} LIMIT %(n)s"  # noqa: S608
    rows = await store.db.all(sql, params | {"n": MOST_PEOPLE + 1}) if text else []
    return [row["id"] for row in rows]


async def find_turns(store: Store, search: Search, window: dict[str, int]) -> list[Row]:
    conversations = await _conversations(store, search) if search.text else None
    return await read_opened(
        store, _TURNS, search.params(window) | {"conversations": conversations}
    )


async def find_calls(store: Store, search: Search, window: dict[str, int]) -> list[Row]:
    return await store.db.all(_CALLS, search.params(window))


async def _conversations(store: Store, search: Search) -> list[UUID]:
    """Those of the people found, and of a sender with no profile whose whole id was typed."""
    known = await store.db.all(
        """
        SELECT tenant_id, channel, user_id FROM user_identities WHERE person_id = ANY(%(people)s)
        UNION ALL SELECT tenant_id, %(whatsapp)s, scoped_id FROM current_links
        WHERE person_id = ANY(%(people)s) AND scoped_id IS NOT NULL
        """,
        {"people": search.people, "whatsapp": WHATSAPP},
    )
    typed, found = [(WHATSAPP, key) for key in spellings(search.text)], []
    for tenant_id in (tenant.tenant_id for tenant in search.tenants):
        own = [(row["channel"], row["user_id"]) for row in known if row["tenant_id"] == tenant_id]
        found += await find_conversations(store, tenant_id, [*own, *typed])
    return found
