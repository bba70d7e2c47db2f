"""Finding turns, and the calls of MCP clients, by who and when."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from mcp_server.auth.identity_changes import read_held_ids
from mcp_server.auth.owners import is_conversation
from mcp_server.manage.people import matching_person_ids, spellings
from shared.db.history.owners import find_conversations
from shared.db.history.search import TENANTS, Filter, TurnSummary, list_turns, within_period
from shared.db.store import Store
from shared.identities import WHATSAPP, match_keys

_MOST_PEOPLE = 1000

_CALLS = f"""
    SELECT call.tenant_id, trace_id, at, credential_id, tool, result, duration_ms,
           (SELECT name FROM user_access WHERE id = person_id) AS person_name
    FROM {TENANTS}, LATERAL (
        SELECT id, tenant_id, trace_id, at, credential_id, person_id, tool, result, duration_ms
        FROM audit_log
        WHERE tenant_id = tenant.tenant_id AND {within_period("at")}
          AND (tool IS DISTINCT FROM 'whoami' OR result <> 'ok')
          AND (%(text)s = '' OR person_id = ANY(%(people)s::uuid[])
               OR %(text)s IN (credential_id, trace_label, correlation_id, tool))
          AND (NOT %(only_failed)s OR result = upper(result))
        ORDER BY at DESC, id DESC LIMIT %(limit)s::int + %(offset)s
    ) AS call
    ORDER BY at DESC, id DESC LIMIT %(limit)s OFFSET %(offset)s
"""  # noqa: S608 - constants only


class TooManyPeopleError(Exception):
    """The text matches so many people that more of it is needed."""


@dataclass(frozen=True)
class FoundTurn:
    turn: TurnSummary
    person_name: str | None
    was_refused: bool


@dataclass(frozen=True)
class FoundCall:
    tenant_id: str
    trace_id: str
    at: datetime
    credential_id: str | None
    tool: str | None
    result: str
    duration_ms: float
    person_name: str | None

    @property
    def is_from_conversation(self) -> bool:
        return is_conversation(self.credential_id or "")


async def find_turns(store: Store, wanted: Filter, text: str) -> list[FoundTurn]:
    """`text` is part of a person's name or id, or the whole id of a sender with no profile."""
    conversation_ids = await _conversation_ids(store, wanted, text) if text else None
    turns = await list_turns(store, wanted, conversation_ids)
    rows = await store.db.all(
        """
        SELECT (SELECT name FROM audit_log JOIN user_access ON user_access.id = person_id
                WHERE trace_id = turn.trace_id LIMIT 1) AS person_name,
               EXISTS (SELECT FROM audit_log
                       WHERE trace_id = turn.trace_id AND result = 'ACCESS_DENIED') AS was_refused
        FROM unnest(%(traces)s::text[]) WITH ORDINALITY AS turn(trace_id, place) ORDER BY place
        """,
        {"traces": [turn.trace_id for turn in turns]},
    )
    return [FoundTurn(turn, **row) for turn, row in zip(turns, rows, strict=True)]


async def find_calls(store: Store, wanted: Filter, text: str) -> list[FoundCall]:
    """`text` is part of a person's name or id, or a whole credential, label, journey or tool."""
    person_ids = await _person_ids(store, wanted, text) if text else []
    rows = await store.db.all(_CALLS, wanted.params | {"text": text, "people": person_ids})
    return [FoundCall(**row) for row in rows]


async def _person_ids(store: Store, wanted: Filter, text: str) -> list[UUID]:
    tenant_ids = [tenant.tenant_id for tenant in wanted.tenants]
    person_ids = await matching_person_ids(store.db, tenant_ids, text, limit=_MOST_PEOPLE + 1)
    if len(person_ids) > _MOST_PEOPLE:
        raise TooManyPeopleError
    return person_ids


async def _conversation_ids(store: Store, wanted: Filter, text: str) -> list[UUID]:
    person_ids = await _person_ids(store, wanted, text)
    async with store.db.connection() as connection:
        held = await read_held_ids(connection, person_ids)
    typed = [(WHATSAPP, key) for each in spellings(text) for key in match_keys(WHATSAPP, each)]
    found = []
    for tenant in wanted.tenants:
        known = [each.identity for each in held if each.tenant_id == tenant.tenant_id]
        found += await find_conversations(store, tenant.tenant_id, known + typed, person_ids)
    return found
