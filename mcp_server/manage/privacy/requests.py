"""All that a tenant holds about one sender: handing it over and erasing it."""

from dataclasses import asdict
from typing import Any

from pydantic_core import to_jsonable_python

from mcp_server.manage.changes import writing
from mcp_server.manage.privacy.subjects import Subject
from mcp_server.subscriptions.records import Records
from shared.db.history.conversations import erase_conversations, export_conversation
from shared.db.store import Store

# These ids are chosen by hand, and often spell their holder's name.
_CREDENTIALS = "SELECT id FROM mcp_clients WHERE person_id = %(person)s"
_USERNAMES = "SELECT username FROM oauth_users WHERE person_id = %(person)s"
_THEIR_CALLS = f"""
    tenant_id = %(tenant)s AND (person_id = %(person)s OR credential_id = ANY(%(owners)s)
                                OR credential_id IN ({_CREDENTIALS}))
"""
# Another caller made these for them, in one of their journeys.
_CALLS_ABOUT_THEM = """
    tenant_id = %(tenant)s AND EXISTS (
        SELECT FROM unnest(%(callers)s::text[], %(journeys)s::text[]) AS journey(caller, id)
        WHERE correlation_id = journey.id AND caller IN (credential_id, 'person:' || person_id))
"""
_UNLABEL = f"""
    UPDATE audit_log SET trace_label = NULL, correlation_id = NULL, subject = NULL
    WHERE {_CALLS_ABOUT_THEM}
"""  # noqa: S608 - constants only
_RECORDS = {
    "credentials": "SELECT id, name, active FROM mcp_clients WHERE person_id = %(person)s",
    "accounts": "SELECT username, name, role, active FROM oauth_users WHERE person_id = %(person)s",
    "connected_clients": f"""
        SELECT client_id, renewed_at, expires_at FROM oauth_grants WHERE username IN ({_USERNAMES})
    """,  # noqa: S608 - constants only
    "calls": f"""
        SELECT at, trace_id, trace_label, credential_id, tool, branch_id, result, correlation_id,
               subject
        FROM audit_log WHERE id IN (
            SELECT id FROM audit_log WHERE {_THEIR_CALLS}
            UNION SELECT id FROM audit_log WHERE {_CALLS_ABOUT_THEM})
        ORDER BY id
    """,  # noqa: S608 - constants only
}
# What does not go by cascade from the profile or the conversations. An operator's account is only
# detached: a tenant admin must not be able to remove it, or to unsign what it changed.
_FORGET = f"""
    WITH calls AS (
        UPDATE audit_log SET person_id = NULL, credential_id = NULL, trace_label = NULL,
                             correlation_id = NULL, subject = NULL
        WHERE {_THEIR_CALLS}
    ), state AS (
        DELETE FROM call_state
        WHERE tenant_id = %(tenant)s AND (owner = ANY(%(owners)s) OR key = ANY(%(records)s))
    ), grants AS (
        DELETE FROM oauth_grants WHERE username IN ({_USERNAMES})
    ), operators AS (
        UPDATE oauth_users SET person_id = NULL WHERE person_id = %(person)s AND role IS NOT NULL
    )
    UPDATE change_log SET target = NULL
    WHERE 'person:' || target = ANY(%(owners)s) OR 'conversation:' || target = ANY(%(owners)s)
       OR target IN ({_CREDENTIALS} UNION {_USERNAMES} AND role IS NULL)
"""  # noqa: S608 - constants only


async def export_data(store: Store, subject: Subject) -> dict[str, Any]:
    """Ready for JSON. Hashes of tokens and passwords are left out."""
    tenant_id = subject.tenant_id
    params = _params(subject)
    conversations = [
        await export_conversation(store, tenant_id, id_) for id_ in subject.conversation_ids
    ]
    document = {
        "tenant_id": tenant_id,
        "profile": asdict(subject.person) if subject.person else None,
        "conversations": [conversation for conversation in conversations if conversation],
        "journeys": [{"kind": record.kind, **record.content} for record in subject.records],
        "subscriptions": await _export_subscriptions(store, subject),
        **{name: await store.db.all(sql, params) for name, sql in _RECORDS.items()},
    }
    return dict(to_jsonable_python(document))


async def _export_subscriptions(store: Store, subject: Subject) -> list[dict[str, Any]]:
    if subject.person_id is None:
        return []
    return await Records(store).export(subject.tenant_id, subject.person_id)


async def erase(store: Store, subject: Subject) -> dict[str, int]:
    """In one transaction. The audit keeps what was called and when, and no longer by whom."""
    params = _params(subject)
    async with writing(store) as connection:
        await connection.execute(_UNLABEL, params)
        await connection.execute(_FORGET, params)
        messages = await erase_conversations(
            connection, subject.tenant_id, subject.conversation_ids
        )
        credentials = await connection.execute(_CREDENTIALS, params)
        profiles = await connection.execute("DELETE FROM user_access WHERE id = %(person)s", params)
    return {
        "profiles": profiles.rowcount,
        "credentials": credentials.rowcount,
        "conversations": len(subject.conversation_ids),
        "messages": messages,
    }


def _params(subject: Subject) -> dict[str, object]:
    journeys = sorted({journey for record in subject.records for journey in record.journeys})
    return {
        "tenant": subject.tenant_id,
        "person": subject.person_id,
        "owners": subject.owners,
        "records": [record.key for record in subject.records],
        "callers": [journey.owner for journey in journeys],
        "journeys": [journey.correlation_id for journey in journeys],
    }
