"""What the server remembers of one customer between calls, whoever made those calls.

Records are encrypted and keyed by their caller, so each is opened to see whom it is about.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from mcp_server.auth.owners import conversation_owner, is_conversation
from mcp_server.call_state.records import Key, stored_key
from shared.db.history.contents import open_object
from shared.db.history.owners import closed_conversations
from shared.db.store import Store
from shared.definitions.http import CUSTOMER, PHONE
from shared.wire import CORRELATION_ID

_UPSTREAM_KEY = "upstreamKey"


class JourneyId(NamedTuple):
    owner: str
    correlation_id: str


@dataclass(frozen=True)
class CallRecord:
    key: bytes
    kind: str
    owner: str | None
    content: dict[str, Any]
    values: dict[str, set[str]]
    """Every text and number in `content`, at any depth, by the name of its field."""

    @property
    def owners(self) -> set[str]:
        """A customer's history has no owner, and names that of each write."""
        return {self.owner} if self.owner else self.values["owner"]

    @property
    def journeys(self) -> set[JourneyId]:
        if self.owner is None:
            return set()
        return {JourneyId(self.owner, id_) for id_ in self.values[CORRELATION_ID]}

    @property
    def upstream_keys(self) -> set[str]:
        begun = self.content.get("writes", {}) if self.kind == "journey" else {}
        return {*begun.values(), *self.values[_UPSTREAM_KEY]}


@dataclass(frozen=True, kw_only=True)
class Customer:
    owners: Collection[str]
    """Their conversations and their profile, as `call_state` names them."""
    phones: Collection[str]
    """In the canonical spelling."""
    reference: str | None
    """What an operator typed, in case it is the company's own id for a customer."""


async def find_call_records(store: Store, tenant_id: str, customer: Customer) -> list[CallRecord]:
    closed = {conversation_owner(id_) for id_ in await closed_conversations(store, tenant_id)}
    # What an earlier holder of the phone did in their own conversation stays theirs.
    others = closed.difference(customer.owners)
    records = [
        record
        for record in await _read(store, tenant_id)
        if not (record.owners and record.owners <= others)
    ]
    about = _with_related([record for record in records if _is_about(record, customer)], records)
    keys = {record.key for record in about}
    nonces = [record.content.get("nonce") for record in about if record.kind == "journey"]
    for guesser in filter(None, [*customer.phones, *customer.owners, *nonces]):
        keys.add(stored_key(store.keyring, Key(tenant_id, "wrong_cpfs", None, guesser)))
    return [record for record in records if record.key in keys or record.owner in customer.owners]


def _is_about(record: CallRecord, customer: Customer) -> bool:
    """What a person does with their own credential may be about other customers."""
    conversations = {owner for owner in record.owners if is_conversation(owner)}
    return (
        not conversations.isdisjoint(customer.owners)
        or not record.values[PHONE].isdisjoint(customer.phones)
        or customer.reference in record.values[CUSTOMER]
    )


def _with_related(found: list[CallRecord], records: list[CallRecord]) -> list[CallRecord]:
    """The same customer's other journeys, and then the writes and confirmations of them all."""
    references = {reference for record in found for reference in record.values[CUSTOMER]}
    found = found + [record for record in records if references & record.values[CUSTOMER]]
    journeys = {journey for record in found for journey in record.journeys}
    upstream_keys = {key for record in found for key in record.upstream_keys}
    return found + [
        record
        for record in records
        if journeys & record.journeys or upstream_keys & record.upstream_keys
    ]


async def _read(store: Store, tenant_id: str) -> list[CallRecord]:
    rows = await store.db.all(
        """
        SELECT key, kind, owner, content FROM call_state
        WHERE tenant_id = %(tenant)s AND kind <> 'signing_key' ORDER BY expires_at
        """,
        {"tenant": tenant_id},
    )
    records = []
    for row in rows:
        content = open_object(store.keyring, row["content"], tenant_id)
        values = defaultdict(set)
        for name, value in _fields("", content):
            values[name].add(value)
        records.append(CallRecord(row["key"], row["kind"], row["owner"], content, values))
    return records


def _fields(name: str, value: object) -> Iterator[tuple[str, str]]:
    match value:
        case dict():
            for inner_name, inner in value.items():
                yield from _fields(inner_name, inner)
        case list():
            for item in value:
                yield from _fields(name, item)
        case str() | int() if value:
            yield name, str(value)
