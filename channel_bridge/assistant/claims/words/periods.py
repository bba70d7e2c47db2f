"""The periods that a reply names, and whether a figure's period is one of them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from channel_bridge.assistant.claims.words.terms import THINGS, term
from channel_bridge.assistant.claims.words.tokens import Token
from channel_bridge.language.periods import finding
from channel_bridge.language.periods.names import Context, find_moments
from channel_bridge.language.words import Word, key_at
from shared.calendar_units import DAY, Period, Span, Unit, add

_EARLIER = re.compile(
    r"(?<!\S)(?:(?:(?:periodo|dia|semana|quinzena|mes|\w+mestre|ano) )?anterior|antes(?! d[eoa])"
    r"|(?:\d+ )?(?:(?:dias|semanas|meses) )?anteriores|anteriormente|vespera)(?!\S)"
)
_LATEST = re.compile(r"(?<!ate |mes |ano |ana |tre )(?<!\S)(?:agora|atual|atualmente)(?!\S)")
_COUNTS_FROM_TODAY = re.compile(
    r"hoje|ontem|amanha|passad|retrasad|ultim|proxim|atual|corrente|\b[dn]?es[st][ea]\b|\bha\b|atras"
)
_NOT_A_DATE = re.compile(r"(?:de |entre )?[\d.,-]+(?: (?:de|do|a|e|ate) [\d.,-]+)?|[dn]o dia")
_YEAR = re.compile(r"20\d\d")
_BEFORE_A_YEAR = {"em", "de", "com", "desde", "que", "a", "e", "para", "sobre", "vs", "contra"}
_AFTER_A_FIGURE = re.compile(r"%|reais|mil|\w+[ai]d[oa]s")
_OF_A_MONTH = re.compile(r"(?:[dn]o|[dn]?es[st]e) mes")
_BEFORE_A_RANK = re.compile(r"mais|colocada|posicao|filial")
_SHORTEST_LOOSE = DAY * 5
_MASK = "?"


@dataclass(frozen=True)
class When:
    """A day or a stretch, such as "ontem", "novembro" or "de 1 a 15/12"."""

    spans: tuple[Span, ...]
    """What it may mean. "Este mês" is the whole month, or as much of it as has passed."""
    is_exact: bool = True
    """Whether it gives its days."""
    is_partial: bool = False
    """As in "o mesmo período de outubro"."""

    def fits(self, span: Span, *, is_compared: bool = False) -> bool:
        """A period for comparison may stop early, to be as long as the one that is running."""
        if span in self.spans:
            return True
        if self.is_exact:
            return False
        for named in self.spans:
            if _holds(named, span) and (is_compared or self.is_partial):
                return True
            # "Os últimos 7 dias" may or may not count today.
            is_near = abs(named.first - span.first) <= DAY and abs(named.last - span.last) <= DAY
            if is_near and named.last - named.first >= _SHORTEST_LOOSE:
                return True
        return False

    def holds(self, span: Span) -> bool:
        return any(_holds(named, span) for named in self.spans)

    def touches(self, span: Span) -> bool:
        return any(_overlap(named, span) for named in self.spans)

    def among(self, others: Sequence["When"]) -> "When":
        """Under "Agosto", "2025" is August 2025. Under "2025", "agosto" may be."""
        for other in others:
            if self._year and not other._year and not other.is_exact:
                return replace(other, spans=other._in_year(self._year))
            if other._year and not self._year:
                return replace(self, spans=self.spans + self._in_year(other._year))
        return self

    @property
    def _year(self) -> int | None:
        first, last = self.spans[0]
        is_a_year = (first.month, first.day) == (1, 1) and (last.month, last.day) == (12, 31)
        return first.year if is_a_year else None

    def _in_year(self, year: int) -> tuple[Span, ...]:
        def moved(day: date) -> date:
            return add(day, year - day.year, Unit.YEAR)

        return tuple(Span(moved(first), moved(last)) for first, last in self.spans)


@dataclass(frozen=True)
class Relative:
    """ "O período anterior" or "o atual", among those that were asked for."""

    is_earlier: bool

    def fits(self, span: Span | None, asked: Collection[Span], *, is_compared: bool) -> bool:
        has_a_later = span is not None and any(span.last < other.first for other in asked)
        return self.is_earlier == (is_compared or has_a_later)


def find_periods(
    tokens: Sequence[Token], today: date, asked: Collection[Span]
) -> dict[int, tuple[When | Relative | Token, int]]:
    """By its first token, each period and the index after it. `asked` are the results' periods.

    Words that speak of time and name no period, such as "até ontem", come as one token.
    """
    found: dict[int, tuple[When | Relative | Token, int]] = {}
    keys = [_MASK if _is_no_date(tokens, index) else t.key for index, t in enumerate(tokens)]
    text = " ".join(key.replace(" ", "") or _MASK for key in keys)
    for match in [*_EARLIER.finditer(text), *_LATEST.finditer(text)]:
        start = text.count(" ", 0, match.start())
        end = text.count(" ", 0, match.end()) + 1
        found[start] = Relative(is_earlier=match.re is _EARLIER), end
        keys[start:end] = [_MASK] * (end - start)
    words = [Word(token.typed, key) for token, key in zip(tokens, keys, strict=True)]
    for period in finding.find_periods(words, today):
        said = words[period.start : period.end]
        if _is_spelled_right(said, today) and _is_a_date(tokens, period.start, period.end):
            before = [token.key for token in tokens[max(period.start - 3, 0) : period.start]]
            when = _when(period, said, today, asked, is_partial="mesmo" in before)
            is_an_end = before[-1:] == ["ate"]
            meant = when if when and not is_an_end else Token("", "")
            found[period.start] = meant, period.end
    return found


def _when(
    found: finding.NamedPeriod | finding.FaultyPeriod,
    said: Sequence[Word],
    today: date,
    asked: Collection[Span],
    *,
    is_partial: bool,
) -> When | None:
    if isinstance(found, finding.NamedPeriod):
        meant = [found.period]
    elif found.fault in (finding.Fault.FUTURE, finding.Fault.WRONG_WEEKDAY):
        meant = list(found.candidates[:1])
    else:
        return None
    text = " ".join(word.key for word in said)
    is_asked = any(_overlap(period.whole, span) for period in meant for span in asked)
    if not (is_asked or _COUNTS_FROM_TODAY.search(text)):
        meant += _as_of_the_results(said, asked)
    spans = [span for period in meant for span in (period.whole, period.until(today))]
    is_exact = bool(re.search(r"\b\d\d?(?:/\d| de | a )", text))
    return When(tuple(dict.fromkeys(spans)), is_exact=is_exact, is_partial=is_partial)


def _as_of_the_results(said: Sequence[Word], asked: Collection[Span]) -> Iterator[Period]:
    """Of last week's figures, "sexta" is that week's; of last March's, "no mês" is March."""
    if not asked:
        return
    for last in {min(asked).last, max(span.last for span in asked)}:
        for found in finding.find_periods(said, last):
            if isinstance(found, finding.NamedPeriod):
                yield found.period


def _is_no_date(tokens: Sequence[Token], index: int) -> bool:
    """What the reader of messages would take for part of a period, and in a reply is none."""
    key = tokens[index].key
    before = key_at(tokens, index - 1)
    after = key_at(tokens, index + 1)
    if key == "e":
        # "100 ontem e hoje 200"
        is_between = any(token.key == "entre" for token in tokens[max(index - 6, 0) : index])
        return not (is_between or (before.isdigit() and after[:1].isdigit()))
    if key in ("segunda", "quarta", "quinta"):
        return bool(_BEFORE_A_RANK.fullmatch(after))
    if key in ("bimestre", "trimestre", "semestre"):
        # Alone, it is whichever months the reply has added up.
        return before in ("no", "do") and after not in ("passado", "anterior", "atual", "de")
    if key in ("mesmo", "mesma"):
        return True
    if not key[:1].isdigit() or "/" in key:
        return False
    # "12 neste mês"
    is_of_a_month = (
        _OF_A_MONTH.fullmatch(f"{after} {key_at(tokens, index + 2)}") and before != "dia"
    )
    counts = term(after) in THINGS or _AFTER_A_FIGURE.fullmatch(after)
    return before == "r$" or bool(counts or is_of_a_month)


def _is_spelled_right(said: Sequence[Word], today: date) -> bool:
    """People make slips, which the reader of messages mends. A model's "seguida" is no Monday."""
    return any(find_moments(" ".join(word.key for word in said), Context(today)))


def _is_a_date(tokens: Sequence[Token], start: int, end: int) -> bool:
    said = " ".join(token.key for token in tokens[start:end])
    if _YEAR.fullmatch(said):
        is_a_heading = start == 0 or key_at(tokens, end) == ":"
        return is_a_heading or key_at(tokens, start - 1) in _BEFORE_A_YEAR
    is_whole = bool(re.search(r"\d[.-]\d+[.-]\d|20\d\d (?:a|e|ate) 20\d\d", said))
    return is_whole or not _NOT_A_DATE.fullmatch(said)


def days_in(span: Span) -> int:
    return (span.last - span.first).days + 1


def _holds(outer: Span, inner: Span) -> bool:
    return outer.first <= inner.first and inner.last <= outer.last


def _overlap(one: Span, other: Span) -> bool:
    return one.first <= other.last and other.first <= one.last
