"""All that a tenant holds about one sender: finding it, handing it over and erasing it."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any
from uuid import UUID

from pydantic_core import to_jsonable_python

from mcp_server.auth.link_codes import linked_id
from mcp_server.auth.people import People, Person
from mcp_server.manage.changes import writing
from mcp_server.manage.roster.phones import read_phone
from mcp_server.manage.roster.remarks import CellError
from shared.db.history.conversations import (
    erase_conversations,
    export_conversation,
    find_conversations,
    whatsapp_ids_in,
)
from shared.db.store import Store
from shared.identities import WHATSAPP, tidy_user_id

# These ids are chosen by hand, and often spell their holder's name.
_CREDENTIALS = "SELECT id FROM mcp_clients WHERE person_id = %(person)s"
_USERNAMES = "SELECT username FROM oauth_users WHERE person_id = %(person)s"
_THEIR_CALLS = f"""
    tenant_id = %(tenant)s AND (person_id = %(person)s OR credential_id = ANY(%(owners)s)
                                OR credential_id IN ({_CREDENTIALS}))
"""
_RECORDS = {
    "credentials": "SELECT id, name, active FROM mcp_clients WHERE person_id = %(person)s",
    "accounts": "SELECT username, name, role, active FROM oauth_users WHERE person_id = %(person)s",
    "connected_clients": f"""
        SELECT client_id, renewed_at, expires_at FROM oauth_grants WHERE username IN ({_USERNAMES})
    """,  # noqa: S608 - constants only
    "calls": f"""
        SELECT at, trace_id, trace_label, credential_id, tool, branch_id, result
        FROM audit_log WHERE {_THEIR_CALLS} ORDER BY id
    """,  # noqa: S608 - constants only
}
_STATE = """
    SELECT kind, content FROM call_state WHERE tenant_id = %(tenant)s AND owner = ANY(%(owners)s)
"""
# What does not go by cascade from the profile or the conversations. An operator's account is only
# detached: a tenant admin must not be able to remove it, or to unsign what it changed.
_FORGET = f"""
    WITH calls AS (
        UPDATE audit_log SET person_id = NULL, credential_id = NULL, trace_label = NULL,
                             correlation_id = NULL, subject = NULL
        WHERE {_THEIR_CALLS}
    ), state AS (
        DELETE FROM call_state WHERE tenant_id = %(tenant)s AND owner = ANY(%(owners)s)
    ), grants AS (
        DELETE FROM oauth_grants WHERE username IN ({_USERNAMES})
    ), operators AS (
        UPDATE oauth_users SET person_id = NULL WHERE person_id = %(person)s AND role IS NOT NULL
    )
    UPDATE change_log SET target = NULL
    WHERE 'person:' || target = ANY(%(owners)s) OR 'conversation:' || target = ANY(%(owners)s)
       OR target IN ({_CREDENTIALS} UNION {_USERNAMES} AND role IS NULL)
"""  # noqa: S608 - constants only


@dataclass(frozen=True)
class Subject:
    tenant_id: str
    person: Person | None
    """`None` for a guest or a stranger."""
    identities: frozenset[tuple[str, str]]
    conversation_ids: list[UUID]

    @property
    def person_id(self) -> UUID | None:
        return self.person.id if self.person else None

    @property
    def params(self) -> dict[str, object]:
        owners = [f"conversation:{id_}" for id_ in self.conversation_ids]
        if self.person_id:
            owners.append(f"person:{self.person_id}")
        return {"tenant": self.tenant_id, "person": self.person_id, "owners": owners}


async def find_subject(store: Store, tenant_id: str, who: str | UUID) -> Subject | None:
    """`who` is a person's id, a phone as typed, a business-scoped id or `channel/userId`."""
    people = People(store)
    if isinstance(who, UUID):
        person = await people.get(who)
        if person is None or person.tenant_id != tenant_id:
            return None
        identities = set(person.identities)
    else:
        identities = await _with_aliases(store, tenant_id, _read_identities(who))
        person = await _first_person(people, tenant_id, identities)
    if person:
        identities |= person.identities
        linked = await linked_id(store, person)
        if linked:
            identities.add((WHATSAPP, linked))
    identities = await _with_aliases(store, tenant_id, identities)
    conversation_ids = await find_conversations(store, tenant_id, identities)
    if not (person or conversation_ids):
        return None
    return Subject(tenant_id, person, frozenset(identities), conversation_ids)


async def export_data(store: Store, subject: Subject) -> dict[str, Any]:
    """Ready for JSON. Hashes of tokens and passwords are left out."""
    tenant_id = subject.tenant_id
    params = subject.params
    conversations = [
        await export_conversation(store, tenant_id, id_) for id_ in subject.conversation_ids
    ]
    document = {
        "tenant_id": tenant_id,
        "profile": asdict(subject.person) if subject.person else None,
        "conversations": [conversation for conversation in conversations if conversation],
        "journeys": [
            {"kind": row["kind"], **store.keyring.unseal(row["content"], tenant_id=tenant_id)}
            for row in await store.db.all(_STATE, params)
        ],
        **{name: await store.db.all(sql, params) for name, sql in _RECORDS.items()},
    }
    return dict(to_jsonable_python(document))


async def erase(store: Store, subject: Subject) -> dict[str, int]:
    """In one transaction. The audit keeps what was called and when, and no longer by whom."""
    params = subject.params
    async with writing(store) as connection:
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


def _read_identities(who: str) -> set[tuple[str, str]]:
    channel, _, user_id = who.strip().partition("/")
    if not (user_id and channel[:1].isalpha()):
        channel = WHATSAPP
        user_id = who.strip()
    if channel.lower() == WHATSAPP:
        with suppress(CellError):
            user_id = read_phone(user_id)
    return {(channel.lower(), tidy_user_id(channel.lower(), user_id))}


async def _first_person(
    people: People, tenant_id: str, identities: set[tuple[str, str]]
) -> Person | None:
    for channel, user_id in sorted(identities):
        found = await people.find(tenant_id, [channel], [user_id])
        if found:
            return found[0]
    return None


async def _with_aliases(
    store: Store, tenant_id: str, identities: set[tuple[str, str]]
) -> set[tuple[str, str]]:
    """A conversation knows the phone behind a business-scoped id, and the other way round."""
    conversation_ids = await find_conversations(store, tenant_id, identities)
    aliases = await whatsapp_ids_in(store, tenant_id, conversation_ids)
    return identities | {(WHATSAPP, alias) for alias in aliases}
