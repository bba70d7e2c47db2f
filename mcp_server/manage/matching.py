"""Which stored person each entry of a file or a sheet is. Nothing here touches the database.

Entries carry no profile id, and a number can change hands, so the name counts too.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from mcp_server.auth.people import Person
from shared.identities import match_key, other_form
from shared.text.words import fold

IdentityKey = tuple[str, str, str]
"""Tenant, channel and match key."""

_MAIN_ID = slice(1)
_OTHER_IDS = slice(1, None)


@dataclass(frozen=True)
class Listed:
    tenant_id: str
    name: str | None
    identities: Sequence[tuple[str, str]]
    """Pairs of channel and user id, the main one first."""


def match_people(entries: Sequence[Listed], people: Iterable[Person]) -> list[Person | None]:
    """In the order of `entries`, with `None` for someone new. Nobody is matched twice."""
    return _Matcher(entries, list(people)).match()


def could_be_same_name(one: str | None, other: str | None) -> bool:
    """As after a surname was added or corrected."""
    return not (one and other) or _words(one)[:1] == _words(other)[:1]


class _Matcher:
    def __init__(self, entries: Sequence[Listed], people: list[Person]) -> None:
        self._entries = entries
        self._people = people
        self._by_key = {key: person for person in people for key in identity_keys(person)}
        self._listed_keys = {key for entry in entries for key in identity_keys(entry)}
        self._holders = [self._holders_of(entry) for entry in entries]
        self._matched: dict[int, Person] = {}
        self._taken: set[UUID] = set()

    def match(self) -> list[Person | None]:
        self._match_by_id(needs_same_name=True)
        self._match_those_who_moved()
        self._match_by_id(needs_same_name=False)
        return [self._matched.get(index) for index in range(len(self._entries))]

    def _match_by_id(self, *, needs_same_name: bool) -> None:
        """By the main id, and then by any other: that is how one person's phone is changed."""
        for looked_at in (_MAIN_ID, _OTHER_IDS):
            for index, entry in enumerate(self._entries):
                for person in filter(None, self._holders[index][looked_at]):
                    if not needs_same_name or _has_same_name(entry, person):
                        self._take(index, person)

    def _match_those_who_moved(self) -> None:
        """By name alone, but only where an id changes hands: any other may be a namesake."""
        namesakes = self._only_namesakes()
        lose_an_id = {
            person.id
            for entry, holders in zip(self._entries, self._holders, strict=True)
            for person in holders
            if person and entry.name and not _has_same_name(entry, person)
        }
        for index, person in namesakes.items():
            if person.id in lose_an_id:
                self._take(index, person)
        # The last of a chain takes the id of someone who moved, and leaves their own to nobody.
        for index, person in namesakes.items():
            if any(holder and holder.id in self._taken for holder in self._holders[index]):
                self._take(index, person)

    def _only_namesakes(self) -> dict[int, Person]:
        """For each unmatched entry, the unmatched person, if only these two have the name."""
        indexes = defaultdict(list)
        for index, entry in enumerate(self._entries):
            if entry.name and index not in self._matched:
                indexes[entry.tenant_id, _words(entry.name)].append(index)
        people = defaultdict(list)
        for person in self._people:
            if person.name and person.id not in self._taken:
                people[person.tenant_id, _words(person.name)].append(person)
        return {
            found[0]: people[name][0]
            for name, found in indexes.items()
            if len(found) == 1 and len(people[name]) == 1
        }

    def _take(self, index: int, person: Person) -> None:
        if index not in self._matched and person.id not in self._taken:
            self._matched[index] = person
            self._taken.add(person.id)

    def _holders_of(self, entry: Listed) -> list[Person | None]:
        return [
            self._by_key.get(key) or self._by_other_form(entry, key) for key in identity_keys(entry)
        ]

    def _by_other_form(self, entry: Listed, key: IdentityKey) -> Person | None:
        tenant_id, channel, user_id = key
        other = (tenant_id, channel, other_form(channel, user_id) or "")
        person = None if other in self._listed_keys else self._by_key.get(other)
        return person if person and could_be_same_name(entry.name, person.name) else None


def identity_keys(who: Listed | Person) -> list[IdentityKey]:
    return [(who.tenant_id, channel, match_key(channel, id_)) for channel, id_ in who.identities]


def _has_same_name(entry: Listed, person: Person) -> bool:
    return bool(entry.name and person.name and _words(entry.name) == _words(person.name))


def _words(name: str) -> tuple[str, ...]:
    return tuple(fold(name).split())
