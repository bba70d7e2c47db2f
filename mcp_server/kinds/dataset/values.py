"""A dimension's values, within the caller's branches and restrictions, by key or by name."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from mcp_server.kinds.dataset.source import DatasetSource, Record
from mcp_server.tools.values import to_text
from shared.sql.datasets import aliases
from shared.sql.datasets.requests import MOST_WORDS, Lookup
from shared.text.names import Match, likeness, match_of, words_of
from shared.wire import Branch, CallError, ErrorCode

_CANDIDATES = 200
_MOST_SUGGESTIONS = 5
_LEAST_LIKENESS = 50


@dataclass(frozen=True, slots=True)
class Value:
    key: str
    name: str
    spellings: tuple[str, ...] = ()
    """The key as the database holds it, trailing spaces and all."""

    @classmethod
    def of_branch(cls, branch: Branch) -> "Value":
        return cls(branch.code, branch.description or branch.code)


@dataclass(frozen=True, slots=True)
class Search:
    text: str
    matches: Sequence[tuple[Value, Match]]
    """Best first."""
    nearest: Sequence[Value] = ()
    """What to suggest when nothing matches."""
    is_cut: bool = False
    """More values match than were read."""

    @property
    def best(self) -> list[Value]:
        return [value for value, match in self.matches if match == self.matches[0][1]]

    @property
    def certain(self) -> Value | None:
        """The one value that the text names."""
        if len(self.best) != 1:
            return None
        value, match = self.matches[0]
        return None if self.is_cut and match > Match.NAME else value


def search_among(text: str, values: Sequence[Value]) -> Search:
    """`values` may have one key under several names, as when a customer has been renamed."""
    found = [(value, match_of(text, key=value.key, name=value.name)) for value in values]
    ranked = sorted(((value, match) for value, match in found if match), key=lambda pair: pair[1])
    matches: dict[str, tuple[Value, Match]] = {}
    for value, match in ranked:
        spellings = (each for other in values if other.key == value.key for each in other.spellings)
        merged = replace(value, spellings=tuple(dict.fromkeys(spellings)))
        matches.setdefault(value.key, (merged, match))
    if matches:
        return Search(text, list(matches.values()))
    alike = sorted(values, key=lambda value: -likeness(text, value.name))[:_MOST_SUGGESTIONS]
    nearest = [value for value in alike if likeness(text, value.name) >= _LEAST_LIKENESS]
    return Search(text, (), _one_a_key(nearest or alike))


@dataclass(frozen=True, slots=True)
class Values:
    source: DatasetSource
    lookup: Lookup
    """Which dimension, in which branches."""

    async def page(self, *, limit: int, offset: int) -> list[Value]:
        return _one_a_key(await self._read(limit=limit, offset=offset))

    async def search(self, text: str) -> Search:
        words = tuple(word[:100] for word in words_of(text)[:MOST_WORDS])
        candidates = await self._read(name=text, words=words, limit=_CANDIDATES)
        found = search_among(text, candidates)
        # The likeliest come first, so the last one tells whether those left out could match.
        is_full = len(candidates) == _CANDIDATES
        return replace(found, is_cut=is_full and bool(search_among(text, candidates[-1:]).matches))

    async def search_each(self, texts: Sequence[str], *, deadline: float) -> list[Search]:
        """Stops at the first that is in doubt. Keys are tried first, being quicker to find."""
        known = await self._read(keys=tuple(texts), limit=max(_CANDIDATES, 2 * len(texts)))
        searches = []
        for text in texts:
            found = search_among(text, [each for each in known if _is_same_key(each.key, text)])
            if not found.matches and not self._is_only_a_number(text):
                if time.monotonic() > deadline:
                    message = "Finding these names took too long. Give fewer, or give their keys."
                    raise CallError(ErrorCode.SOURCE_TIMEOUT, message)
                found = await self.search(text)
            searches.append(found)
            if found.certain is None:
                break
        return searches

    def _is_only_a_number(self, text: str) -> bool:
        """An order that does not exist is like no other order."""
        dimension = self.source.call.definition.dataset.dimensions[self.lookup.dimension]
        return text.isdecimal() and bool(dimension.show) and not dimension.label

    async def _read(self, **changes: object) -> list[Value]:
        records = (await self.source.read(self.lookup.model_copy(update=changes))).records
        records.sort(key=lambda record: record.count(aliases.PLACE))
        return [value for value in map(_value, records) if value.key]


def _value(record: Record) -> Value:
    spelling = str(record[aliases.SPELLING]).removesuffix(aliases.KEY_END)
    key = spelling.strip()
    return Value(key, to_text(record[aliases.LABEL]) or key, (spelling,))


def _is_same_key(key: str, text: str) -> bool:
    return key.lstrip("0") == text.lstrip("0")


def _one_a_key(values: Iterable[Value]) -> list[Value]:
    first: dict[str, Value] = {}
    for value in values:
        first.setdefault(value.key, value)
    return list(first.values())
