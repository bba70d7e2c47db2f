"""Recognising the header of a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from mcp_server.sheets.records import Record
from mcp_server.sheets.remarks import SheetError
from shared.text.words import fold

_MAX_TITLE = 100
_LONG_NUMBER = re.compile(r"[0-9]{4}")


@dataclass(frozen=True)
class Column:
    """Headers match `name` or an alias, whatever their case, accents, spaces and punctuation."""

    name: str
    aliases: tuple[str, ...] = ()
    required: bool = True


@dataclass(frozen=True)
class Header:
    record: Record
    places: dict[str, int]
    """By column name."""
    key_place: int
    """That of a column which every row should fill."""

    def name_over(self, place: int) -> str | None:
        """The column whose merged title reaches over this place."""
        for merge in self.record.merges:
            if merge.first_place < place <= merge.last_place:
                names = (name for name, first in self.places.items() if first == merge.first_place)
                return next(names, None)
        return None


class Headers:
    """Finds the rows that name every required column."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._names = {_key(title): c.name for c in columns for title in (c.name, *c.aliases)}
        self.required = [column.name for column in columns if column.required]
        self._fewest_missing = len(self.required)
        self.complaint = SheetError("no_header", ", ".join(self.required))
        """Blames the row that came nearest to being a header."""

    def first(self, record: Record, tab: str | None) -> Header | None:
        found = self._names_in(record)
        missing = [name for name in self.required if name not in found]
        if any(found) and not missing:
            return self._header(record, found, tab)
        if len(missing) < self._fewest_missing:
            self._fewest_missing = len(missing)
            self.complaint = SheetError("missing", record.number, ", ".join(missing), tab=tab)
        return None

    def further(
        self, record: Record, above: Header, tab: str | None, *, follows_gap: bool
    ) -> Header | None:
        """Stricter, because a row of data may hold a word that is also a title."""
        key_cell = record.at(above.key_place)
        if key_cell and not follows_gap and self._name_of(key_cell) is None:
            return None
        if record.values == above.record.values:
            return above
        found = self._names_in(record)
        names = set(filter(None, found))
        has_titles = len(names) >= min(2, len(above.places)) and names.issuperset(self.required)
        if has_titles and not any(map(_LONG_NUMBER.search, record.values)):
            return self._header(record, found, tab)
        is_repeat = all(self._name_of(record.at(at)) == name for name, at in above.places.items())
        return self._header(record, found, tab) if is_repeat else None

    def _names_in(self, record: Record) -> list[str | None]:
        return [self._name_of(value) if value else None for value in record.values]

    def _name_of(self, title: str) -> str | None:
        return self._names.get(_key(title[:_MAX_TITLE]))

    def _header(self, record: Record, found: list[str | None], tab: str | None) -> Header:
        places: dict[str, int] = {}
        for place, name in enumerate(found):
            if name in places:
                raise SheetError("twice", record.number, name, tab=tab)
            if name:
                places[name] = place
        key_name = next(iter(self.required or places))
        return Header(record, places, places[key_name])


@lru_cache(maxsize=1024)
def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", fold(title))
