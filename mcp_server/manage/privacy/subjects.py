"""Who a request about personal data is about, from what an operator typed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from mcp_server.auth.identity_changes import read_held_ids
from mcp_server.auth.owners import conversation_owner, person_owner
from mcp_server.auth.people import People, Person
from mcp_server.manage.people import as_uuid, search_people
from mcp_server.manage.privacy.attribution import attribute_conversations
from mcp_server.manage.privacy.call_records import CallRecord, Customer, find_call_records
from mcp_server.manage.roster.phones import read_phone
from mcp_server.manage.roster.remarks import CellError
from shared.db.history.owners import Identity, find_conversations, sender_ids
from shared.db.store import Store
from shared.identities import (
    BUSINESS_SCOPED_ID,
    PHONE,
    WHATSAPP,
    match_key,
    match_keys,
    tidy_user_id,
)
from shared.text.words import fold

_MOST_CANDIDATES = 20


class UnclearSubjectError(Exception):
    """The text fits several people, or only part of a name, so the operator has to choose."""

    def __init__(self, candidates: Sequence[Person], total: int) -> None:
        super().__init__(f"{total} people match.")
        self.candidates = candidates
        self.total = total


@dataclass(frozen=True)
class Subject:
    tenant_id: str
    person: Person | None
    """`None` for a guest, a stranger, or a customer whom only an integrator spoke for."""
    identities: frozenset[Identity]
    conversation_ids: list[UUID]
    records: list[CallRecord]

    @property
    def person_id(self) -> UUID | None:
        return self.person.id if self.person else None

    @property
    def owners(self) -> list[str]:
        return _owners(self.person, self.conversation_ids)


async def find_subject(store: Store, tenant_id: str, who: str | UUID) -> Subject | None:
    """`who` is a name, a phone as typed, `channel/userId`, or a person's or a customer's id.

    Raises `UnclearSubjectError` rather than guess.
    """
    await attribute_conversations(store, tenant_id)
    text = str(who).strip()
    person_id = as_uuid(text)
    person = await People(store).get(person_id) if person_id else None
    if person and person.tenant_id == tenant_id:
        return await _of_person(store, person)
    found = await _by_id(store, tenant_id, text)
    if found or not could_be_name(text):
        return found
    person = await _by_name(store, tenant_id, text)
    return await _of_person(store, person) if person else None


async def _by_id(store: Store, tenant_id: str, text: str) -> Subject | None:
    people = People(store)
    channel, user_id = _read_identity(text)
    holders = await people.holding(tenant_id, [(channel, user_id)])
    forms = {(channel, key) for key in match_keys(channel, user_id)}
    if not holders:
        holders = await people.holding(tenant_id, await _aliases(store, tenant_id, forms))
    if len(holders) > 1:
        raise UnclearSubjectError(holders, len(holders))
    if holders:
        return await _of_person(store, holders[0])
    subject = await _gather(store, tenant_id, None, forms, reference=text)
    return subject if subject.conversation_ids or subject.records else None


async def _by_name(store: Store, tenant_id: str, text: str) -> Person | None:
    found = await search_people(
        store, tenant_id, text, active=None, limit=_MOST_CANDIDATES, offset=0
    )
    if not found.people:
        return None
    person = found.people[0]
    # "Ana" is also part of "Mariana".
    words = fold(f"{person.name or ''} {person.email or ''}").split()
    if found.total == 1 and set(fold(text).split()) <= set(words):
        return person
    raise UnclearSubjectError(found.people, found.total)


async def _of_person(store: Store, person: Person) -> Subject:
    async with store.db.connection() as connection:
        held = await read_held_ids(connection, [person.id])
    identities = {each.identity for each in held}
    return await _gather(store, person.tenant_id, person, identities, reference=None)


async def _gather(
    store: Store,
    tenant_id: str,
    person: Person | None,
    identities: set[Identity],
    *,
    reference: str | None,
) -> Subject:
    for alias in await _aliases(store, tenant_id, identities):
        if not await People(store).holding(tenant_id, [alias]):
            identities = identities | {(alias[0], match_key(*alias))}
    person_ids = [person.id] if person else []
    conversation_ids = await find_conversations(store, tenant_id, identities, person_ids)
    customer = Customer(
        owners=_owners(person, conversation_ids),
        phones={f"+{key}" for channel, key in identities if _is_phone(channel, key)},
        reference=reference,
    )
    records = await find_call_records(store, tenant_id, customer)
    return Subject(tenant_id, person, frozenset(identities), conversation_ids, records)


async def _aliases(store: Store, tenant_id: str, identities: set[Identity]) -> set[Identity]:
    """A conversation knows the phone behind a business-scoped id, and the other way round."""
    conversation_ids = await find_conversations(store, tenant_id, identities, ())
    return await sender_ids(store, tenant_id, conversation_ids)


def _owners(person: Person | None, conversation_ids: list[UUID]) -> list[str]:
    owners = [conversation_owner(id_) for id_ in conversation_ids]
    if person:
        owners.append(person_owner(person.id))
    return owners


def _read_identity(text: str) -> Identity:
    channel, _, user_id = text.partition("/")
    if not (user_id and channel[:1].isalpha()):
        channel = WHATSAPP
        user_id = text
    channel = channel.lower()
    if channel == WHATSAPP:
        with suppress(CellError):
            user_id = read_phone(user_id)
    return channel, tidy_user_id(channel, user_id)


def _is_phone(channel: str, user_id: str) -> bool:
    return channel == WHATSAPP and bool(PHONE.fullmatch(user_id))


def could_be_name(text: str) -> bool:
    is_id = "/" in text or BUSINESS_SCOPED_ID.fullmatch(text) or as_uuid(text)
    return any(map(str.isalpha, text)) and not is_id
