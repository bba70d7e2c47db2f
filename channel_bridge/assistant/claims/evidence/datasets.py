"""What a dataset's call and result say of its figures: their words, names and periods."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property

from channel_bridge.assistant.claims.words.terms import THINGS, Terms, terms, terms_of
from channel_bridge.assistant.replies.analysis import analysis_of
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.assistant.rules.datasets.query import Query
from shared.calendar_units import Span, Unit, unit_around
from shared.text.formats import MONEY
from shared.wire import BY_BRANCH, GRAINS, DatasetHints, MemberHints

_NO_MEMBERS = DatasetHints(measures=())
_BUCKET = re.compile(r"(\d{4})(?:-T([1-4])|-(\d\d)(?:-(\d\d))?)?")
_OF_THE_BUYER = ("gastou", "gastaram")
# "Maior pedido" is a measure, and "o maior cliente" has nothing to do with it.
_RANKING = terms("maior menor melhor pior primeiro último")
_AFTER_A_FILTER = r"(?:, (?:só|sem|exceto|com|n[ao]s?|em|de|[oa]s?) | \(|$)"


class DatasetCall:
    """Of any other tool it says nothing, so that one reader serves them all."""

    def __init__(self, fetched: Fetched) -> None:
        self.analysis = analysis_of(fetched.result)
        self.exists = bool(self.analysis.reading)
        self._hints = fetched.tool.hints.dataset or _NO_MEMBERS
        self._query = Query.model_validate(fetched.arguments) if self.exists else Query()
        self._rows = fetched.result.rows if self.exists else []
        self._words = {each.name: _words_of(each) for each in self._hints.measures}
        self._filters = [
            each for each in self._query.filters if each.op == "in" and each.field != BY_BRANCH
        ]
        self.segments = self._words_of_segments()

    @property
    def measures(self) -> list[str]:
        return list(self.analysis.metrics) if self.exists else []

    @property
    def is_filtered(self) -> bool:
        """Whether it keeps only some values of a dimension."""
        return bool(self._filters)

    @cached_property
    def previous(self) -> Span | None:
        """The period that it is compared with."""
        earlier = self.analysis.previous
        if earlier is None or earlier.period is None:
            return None
        return Span(earlier.period.first, earlier.period.last)

    @cached_property
    def grain(self) -> str | None:
        """The stretch of time that each row is."""
        columns = self._rows[0] if self._rows else {}
        return next((grain for grain in GRAINS if grain in columns), None)

    def bucket(self, name: object, period: Span) -> Span:
        """The part of `period` that a row named "2026-11" or "2026-T4" is about."""
        parts = _BUCKET.fullmatch(str(name))
        if not (parts and self.grain):
            return period
        year, quarter, month, day = (int(part or 0) for part in parts.groups())
        if quarter:
            month = quarter * 3 - 2
        whole = unit_around(date(year, month or 1, day or 1), Unit(self.grain)).whole
        return Span(max(whole.first, period.first), min(whole.last, period.last))

    def words_of(self, measure: str) -> Terms:
        return self._words.get(measure, frozenset()) | self.segments

    def words_of_measures_like(self, unit: str | None) -> Terms:
        """An amount of money cannot be mistaken for "clientes que compraram"."""
        is_money = unit == MONEY
        alike = [each.name for each in self._hints.measures if (each.unit == MONEY) == is_money]
        return frozenset[str]().union(*(self._words[name] for name in alike)) - _RANKING

    def filtered_by(self) -> Iterator[str]:
        """The names that the whole result is about."""
        for each in self._filters:
            if len(each.values) == 1 or not self._rows:
                yield from map(str, each.values)
                yield from self._named_in_the_reading(each.field)

    def _named_in_the_reading(self, field: str) -> Iterator[str]:
        """A filter may give a key, or part of a name, and the reading gives the whole."""
        for dimension in self._hints.dimensions:
            pattern = rf", só {re.escape(dimension.title)} (.+?){_AFTER_A_FILTER}"
            found = re.search(pattern, self.analysis.reading, re.IGNORECASE)
            if dimension.name == field and found:
                yield found[1]

    def _words_of_segments(self) -> Terms:
        known = {each.name: each for each in self._hints.segments}
        words: Terms = frozenset()
        for name in self._query.segments:
            words |= _words_of(known[name]) if name in known else terms_of(name)
        return words - THINGS


def _words_of(member: MemberHints) -> Terms:
    """A phrase such as "valor por pedido" would lend its words to the wrong figures.

    So would a verb of the customer's: that they "gastou" makes no sale a cost.
    """
    single = [word for word in member.words if " " not in word and word not in _OF_THE_BUYER]
    return terms_of(". ".join([member.title, *single]))
