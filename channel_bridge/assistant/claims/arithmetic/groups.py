"""Which of a turn's values belong together, and which of them a reply names."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property

from channel_bridge.assistant.claims.evidence.facts import Fact, Scope
from channel_bridge.assistant.claims.reply.clauses import Mention
from channel_bridge.assistant.claims.scopes import Scopes

MOST_MEASURES = 8


class Groups:
    def __init__(self, facts: Sequence[Fact], mentions: Sequence[Mention], scopes: Scopes) -> None:
        """`mentions` are those of the whole reply."""
        self._facts = facts
        self._mentions = list(dict.fromkeys(mentions))
        self._scopes = scopes

    @cached_property
    def series(self) -> list[list[Fact]]:
        """The values of one measure that differ only in their row, branch or period."""
        facts = [fact for fact in self._facts if not fact.scope.is_rest]
        across_rows = _grouped(facts, lambda f: (_level(f), f.scope.branches, _time(f)))
        across_branches = _grouped(facts, lambda f: (_level(f), f.scope.names, _time(f)))
        across_periods = _grouped(facts, lambda f: (_level(f), f.scope.names, f.scope.branches))
        distinct = dict.fromkeys(map(tuple, [*across_rows, *across_branches, *across_periods]))
        return [list(group) for group in distinct]

    @cached_property
    def columns(self) -> list[list[Fact]]:
        """One measure's values in all the rows of a result."""
        rows = [fact for fact in self._facts if fact.scope.is_row and not fact.scope.is_compared]
        return _grouped(rows, lambda fact: (fact.kind, fact.sources))

    @cached_property
    def siblings(self) -> list[list[Fact]]:
        """The measures of one row, or of the whole."""
        return [group[:MOST_MEASURES] for group in self.by_place_and_time(self._facts)]

    def by_place_and_time(self, facts: Iterable[Fact]) -> list[list[Fact]]:
        """Of those that are in view."""
        return _grouped(filter(self.is_in_view, facts), _place_and_time)

    def named(self, series: Sequence[Fact], mentions: Sequence[Mention]) -> list[Fact]:
        """Those that a mention tells from the others."""
        named = set()
        for mention in mentions:
            fitting = [fact for fact in series if self._scopes.picks(mention, fact.scope)]
            if len(fitting) < len(series):
                named.update(fitting)
        return [fact for fact in series if fact in named]

    def named_in_the_reply(self, series: Sequence[Fact]) -> list[Fact]:
        return self.named(series, self._mentions)

    def is_in_view(self, fact: Fact) -> bool:
        return not fact.scope.is_one_of_several or fact.scope in self._scopes_in_view

    @cached_property
    def _scopes_in_view(self) -> set[Scope]:
        """The rows that the reply names, and those that "o maior" and "o menor" would be."""
        scopes = set()
        for series in self.series:
            ends = [extreme(series, key=lambda fact: fact.value) for extreme in (min, max)]
            scopes |= {fact.scope for fact in [*self.named_in_the_reply(series), *ends]}
        return scopes


def _grouped(facts: Iterable[Fact], key: Callable[[Fact], Hashable]) -> list[list[Fact]]:
    groups: dict[Hashable, list[Fact]] = {}
    for fact in facts:
        groups.setdefault(key(fact), []).append(fact)
    return [group for group in groups.values() if len(group) > 1]


def _level(fact: Fact) -> Hashable:
    return fact.kind, fact.scope.is_row


def _time(fact: Fact) -> Hashable:
    return fact.scope.period, fact.scope.is_compared


def _place_and_time(fact: Fact) -> Hashable:
    scope = fact.scope
    row = scope.names if scope.is_row else None
    return row, scope.branches, scope.period, scope.is_rest
