"""Whose each phone of a sheet is, once the people who change phones in it have done so."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from mcp_server.auth.people import Person
from mcp_server.manage.matching import Listed, match_people
from mcp_server.manage.roster.phones import read_phone, whatsapp_id
from mcp_server.manage.roster.remarks import CellError
from mcp_server.sheets import Row
from shared.identities import WHATSAPP, match_key, match_keys, tidy_user_id
from shared.text.spreadsheets import undefuse


class Holders:
    def __init__(self, tenant_id: str, people: Sequence[Person], rows: Sequence[Row]) -> None:
        self._stored = {key: person for person in people for key in _keys(person)}
        self._by_key = dict(self._stored)
        self._moved: dict[UUID, Person] = {}
        self._phones: dict[str, str] = {}
        entries = self._entries(tenant_id, rows)
        phones = [entry.identities[0][1] for entry in entries]
        listed_keys = {match_key(WHATSAPP, phone) for phone in phones}
        for phone, person in zip(phones, match_people(entries, people), strict=True):
            if person is None:
                continue
            if _keys(person).isdisjoint(match_keys(WHATSAPP, phone)):
                self._move(person, phone, listed_keys)
            self._by_key[match_key(WHATSAPP, phone)] = person

    def read_phone(self, text: str) -> str:
        if text not in self._phones:
            # `apply` takes ids that are no valid phone, and those must still be found.
            tidy = tidy_user_id(WHATSAPP, text)
            is_stored = text.startswith(("+", "55")) and tidy in self._stored
            self._phones[text] = tidy if is_stored else read_phone(text)
        return self._phones[text]

    def holder(self, phone: str) -> Person | None:
        """As stored. Refuses a phone that goes to one person while another still has it."""
        key = match_key(WHATSAPP, phone)
        person = self._by_key.get(key)
        before = self._stored.get(key)
        if person and before and before.id != person.id and key in _keys(self.after(before)):
            raise CellError("phone_taken", phone)
        return person

    def after(self, person: Person) -> Person:
        """With their new phone, if they have one."""
        return self._moved.get(person.id, person)

    def _entries(self, tenant_id: str, rows: Sequence[Row]) -> list[Listed]:
        entries = []
        for row in rows:
            try:
                phone = self.read_phone(undefuse(row.cells["telefone"]))
            except CellError:
                continue
            name = undefuse(row.cells.get("nome", ""))
            entries.append(Listed(tenant_id, name or None, [(WHATSAPP, phone)]))
        return entries

    def _move(self, person: Person, phone: str, listed_keys: set[str]) -> None:
        """They give up what other rows list, or else the phone that a sheet shows for them."""
        given_up = _keys(person) & listed_keys or {match_key(WHATSAPP, whatsapp_id(person) or "")}
        kept = {
            (channel, user_id)
            for channel, user_id in person.identities
            if channel != WHATSAPP or match_key(channel, user_id) not in given_up
        }
        self._moved[person.id] = replace(person, identities=frozenset({*kept, (WHATSAPP, phone)}))
        for key in given_up:
            if self._by_key.get(key) is person:
                del self._by_key[key]


def _keys(person: Person) -> set[str]:
    return {match_key(channel, id_) for channel, id_ in person.identities if channel == WHATSAPP}
