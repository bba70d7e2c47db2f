"""The period of a dataset's call, and the one that it is compared with."""

import re
from datetime import date
from itertools import dropwhile

from channel_bridge.assistant.rules.datasets.draft import Draft, is_days
from channel_bridge.assistant.rules.datasets.members import names_of
from channel_bridge.assistant.rules.datasets.query import Filter
from channel_bridge.assistant.rules.readings import Reason
from channel_bridge.assistant.rules.tags import Tag
from channel_bridge.assistant.rules.terms import Role
from channel_bridge.language.cues import Cue
from channel_bridge.language.periods.finding import FaultyPeriod, NamedPeriod
from channel_bridge.language.words import keys_of
from shared.calendar_units import (
    DAY,
    Period,
    Span,
    Unit,
    add,
    unit_around,
    unit_from,
)
from shared.wire import BY_BRANCH, GRAINS

_COMPARING = (Cue.COMPARE, Cue.ROSE, Cue.FELL)
_THAN = (" que", "acima", "abaixo", "contra", "x", "versus", "vs", "em relacao")
_OF = ("de", "do", "da", "dos", "das")
_LASTING = re.compile(r"\b(?:nao|sem)\b|(?:[ai]d|iv)[oa]s?$")
_NAMED_COMPARISONS = ("previous", "year")
# With no period said, a series covers this many of its buckets, the present one included.
_USUAL_LENGTH = {Unit.WEEK: 8, Unit.MONTH: 12, Unit.QUARTER: 4, Unit.YEAR: 2}


def take_periods(draft: Draft) -> None:
    said = _named_periods(draft)
    cues = draft.cues(*_COMPARING)
    if len(said) == 2 and not draft.query.by:
        # "vendeu mais ontem ou hoje?"
        choice = [tag for tag in draft.tags if tag.key == "ou"]
        cues = cues or (choice and [*choice, *draft.cues(Cue.MOST, Cue.LEAST)])
    compares_groups = not draft.sentence.has(Cue.ROSE, Cue.FELL) and _has_sides(draft)
    if cues and not (compares_groups and len(said) < 2):
        _doubt_other_yardsticks(draft, cues)
        _take_comparison(draft, said, cues[0])
    elif said:
        draft.period = said[0][1].period
        for tag, _ in said[1:]:
            draft.doubt(tag)
        if _asks_for_both(draft, said[0][0]):
            draft.doubt(said[0][0])
        if draft.query.compare not in _NAMED_COMPARISONS:
            draft.change(compare=None)
    draft.use(*cues)
    is_about_today = draft.period == unit_around(draft.sentence.today, Unit.DAY)
    if is_about_today and draft.query.segments and draft.dataset.default_period == "all":
        # "atrasados hoje" are those late now, whenever they were created.
        draft.period = None
    elif len(said) == 1 and _is_about_a_state(draft):
        _take_when_it_held(draft, *said[0], is_about_today=is_about_today)


def _asks_for_both(draft: Draft, period: Tag) -> bool:
    """A call has "quem comprou ontem e hoje" on either day, and cannot tell who did on both."""
    keys = period.key.split()
    if "e" not in keys or "entre" in (*keys, draft.sentence.word_before(period)):
        return False
    sentence = draft.sentence
    asks_which = sentence.describes_some or sentence.has(Cue.WHO, Cue.WHICH_ONES)
    return asks_which and bool(draft.query.by) and not (draft.lists_records or draft.ranking)


def _is_about_a_state(draft: Draft) -> bool:
    """As "em aberto", "atrasados agora" and "a faturar" are, which say how a row is now."""
    segments = [one for one in draft.dataset.segments if one.name in draft.query.segments]
    return any(
        one.name.startswith("a_") or not {"aberto", "agora"}.isdisjoint(keys_of(one.title))
        for one in segments
    )


def _take_when_it_held(draft: Draft, tag: Tag, found: NamedPeriod, *, is_about_today: bool) -> None:
    """A call has those "de ontem" that are still open, and not those that were open then."""
    before = draft.beside(tag, -1)
    is_of_the_state = before is None or before.meaning is Cue.AND or names_of(before, Role.SEGMENT)
    is_their_date = not {draft.sentence.word_before(tag), tag.words[0].key}.isdisjoint(_OF)
    # "a carteira de ontem" is how it stood, and "os atrasados de ontem" are yesterday's.
    is_a_whole = before is not None and before.key in ("carteira", "fila")
    if (is_their_date and not is_a_whole) or not is_of_the_state:
        return
    if is_about_today:
        draft.period = None
    elif found.period.whole.last < draft.sentence.today:
        draft.doubt(tag)


def widen_for_series(draft: Draft) -> None:
    """A series needs more than one bucket, which the default or the last period may lack."""
    units = [Unit(field) for field in draft.query.by if field in GRAINS]
    if not units or draft.sentence.has_period:
        return
    unit = units[0]
    today = draft.sentence.today
    if (
        draft.period
        and draft.period.whole.last > unit_around(draft.period.whole.first, unit).whole.last
    ):
        return
    if unit is Unit.DAY:
        draft.period = unit_around(draft.period.whole.first if draft.period else today, Unit.MONTH)
    else:
        draft.period = Period(
            Span(unit_from(today, unit, 1 - _USUAL_LENGTH[unit]).whole.first, today)
        )


def widen_for_a_record(draft: Draft) -> None:
    """One order, the latest or "o recorde" is sought further back than the usual period."""
    records = draft.records
    is_named = records is not None and any(one.field == records.name for one in draft.query.filters)
    is_latest = draft.lists_records and bool(draft.cues(Cue.NEWEST))
    is_unbeaten = any(tag.key == "recorde" for tag in draft.ranking)
    is_open = draft.period is None and not draft.query.segments
    if is_open and (is_named or is_latest or is_unbeaten) and draft.dataset.default_period != "all":
        today = draft.sentence.today
        draft.period = Period(Span(add(today, -1, Unit.YEAR) + DAY, today))


def refuse_periods(draft: Draft) -> None:
    """For a dataset with no time. There, "sem comprar há 30 dias" bounds a measure of days."""
    today = draft.sentence.today
    named = [one for tag in draft.tags for one in draft.measures_in(tag) if is_days(one)]
    # "sumiram esse ano" tells when they stopped, and "não compraram esse ano" for how long.
    is_lasting = any(_LASTING.search(tag.key) for tag in draft.tags if draft.measures_in(tag))
    for tag, found in _named_periods(draft):
        first, last = found.period.whole
        is_ago = first == last and not {"ha", "faz"}.isdisjoint(tag.key.split())
        is_a_length = is_ago or (last >= today and (is_lasting or "desde" in tag.key))
        if named and draft.query.by and is_a_length:
            days = (today - first).days + (0 if is_ago else 1)
            bound = Filter(field=named[0].name, op="gte", values=(days,))
            draft.change(filters=(*draft.query.without_filter(bound.field).filters, bound))
        elif (first, last) != (today, today):
            draft.doubt(tag, reason=Reason.NO_PAST)
    if _has_sides(draft):
        draft.use(*draft.cues(Cue.COMPARE))
    if not set(GRAINS).isdisjoint(draft.query.by):
        draft.doubt(reason=Reason.NO_PAST)
    draft.period = None


def _named_periods(draft: Draft) -> list[tuple[Tag, NamedPeriod]]:
    named = []
    for tag in list(draft.unused()):
        if isinstance(tag.meaning, FaultyPeriod):
            draft.doubt(tag, reason=Reason.BAD_PERIOD)
        elif _is_a_weekday(draft, tag):
            draft.doubt(*filter(None, [draft.beside(tag, -1)]), tag)
        elif isinstance(tag.meaning, NamedPeriod):
            draft.use(tag)
            named.append((tag, tag.meaning))
    return named


def _is_a_weekday(draft: Draft, tag: Tag) -> bool:
    """Where no dimension takes it, "dia da semana" is still no day of this week."""
    before = draft.beside(tag, -1)
    is_the_week = tag.is_period and tag.key in ("semana", "da semana")
    is_of = "da" in (tag.words[0].key, draft.sentence.word_before(tag))
    return is_the_week and is_of and before is not None and before.key == "dia"


def _has_sides(draft: Draft) -> bool:
    """Whether "compara" is about the groups, as in "compara SP e RJ", and not about time."""
    if draft.sentence.has(Cue.BRANCHES) or len(draft.sentence.branches) > 1:
        return BY_BRANCH in draft.query.by
    periods = [tag for tag in draft.tags if tag.is_period]
    if any(draft.sentence.word_before(tag) == "com" for tag in periods):
        return False
    # "Juliana com a Renata" is one run of words, and two names.
    joints = [tag for doubt in draft.doubts for tag in doubt.tags if tag.key in ("com", "x")]
    names = len(draft.doubts) + len(joints) + sum(len(one.values) for one in draft.query.filters)
    return names > 1 or (len(draft.query.measures) > 1 and not draft.sentence.has_period)


def _yardstick(draft: Draft, cue: Tag) -> list[Tag]:
    """What follows "mais que" or "comparado com". Empty if the cue names nothing to compare to."""
    tags = draft.sentence.tags
    after = list(tags[tags.index(cue) + 1 :])
    if cue.meaning is not Cue.COMPARE:
        return []
    if cue.key.endswith(_THAN):
        return after
    return list(dropwhile(lambda tag: tag.words[0].key != "com", after))


def _doubt_other_yardsticks(draft: Draft, cues: list[Tag]) -> None:
    """ "menos que a Helena" and "comparado com o Rio" are no comparisons with another period."""
    names = [tag for doubt in draft.doubts for tag in doubt.tags]
    for cue in cues:
        yardstick = _yardstick(draft, cue)
        first = next((tag for tag in yardstick if tag.meaning is not Cue.FILLER), None)
        has_period = any(tag.is_period for tag in yardstick)
        # "e abaixo?" and "e a diferença?" do not say from what.
        is_unfinished = cue.key.endswith((*_THAN, "diferenca")) and not draft.sentence.has_period
        is_no_period = first in names or not has_period or _is_another_figure(draft, cue, first)
        # An order is in one period only, and so has no "maior queda".
        if draft.lists_records or is_unfinished or (yardstick and is_no_period):
            draft.doubt(cue)


def _is_another_figure(draft: Draft, cue: Tag, first: Tag | None) -> bool:
    """As in "pedidos x cancelamentos ontem", and not in "vendas de hoje x vendas de ontem"."""
    tags = draft.sentence.tags
    earlier = tags[: tags.index(cue)]
    if first is None or first.meaning is not None or any(tag.is_period for tag in earlier):
        return False
    return any(tag.meaning is None for tag in earlier)


def _take_comparison(draft: Draft, said: list[tuple[Tag, NamedPeriod]], cue: Tag) -> None:
    today = draft.sentence.today
    periods = [found.period for _, found in said]
    if len(said) == 1 and said[0][1].ends and _is_two_periods(*said[0][1].ends):
        periods = list(said[0][1].ends)
    for tag, _ in said[2:]:
        draft.doubt(tag)
    other = None
    if len(periods) > 1:
        other, draft.period = sorted(periods[:2], key=lambda period: period.whole)
    elif periods and _is_the_other(draft, said[0][0], periods[0], cue):
        other = periods[0]
        draft.period = draft.period or _counterpart(other, today)
    elif periods:
        draft.period = periods[0]
    draft.period = draft.period or unit_around(today, Unit.MONTH)
    draft.change(compare=_as_argument(draft.period, other) if other else "previous")


def _is_two_periods(first: Period, second: Period) -> bool:
    """ "entre outubro e novembro" and "ontem e hoje" are two; "de 1 a 15" is one."""
    return first.unit is not Unit.DAY or first.whole.last + DAY == second.whole.first


def _is_the_other(draft: Draft, tag: Tag, period: Period, cue: Tag) -> bool:
    """In "comparado com novembro", and not in "quanto cresceu em novembro"."""
    tags = draft.sentence.tags
    if period.whole.last >= draft.sentence.today or period == draft.period:
        return False
    cues = [one for one in draft.cues(Cue.COMPARE) if one in tags[: tags.index(tag)]]
    before = tags[tags.index(tag) - 1].key
    is_linked = bool(cues) and (
        draft.beside(tag, -1) is cues[-1]
        or before in ("ao", "a", "o")
        or tag in _yardstick(draft, cues[-1])
    )
    return is_linked and cue.key not in ("variacao", "variou")


def _counterpart(other: Period, today: date) -> Period:
    """The present period of the same size."""
    year_later = add(other.whole.first, 1, Unit.YEAR)
    if other.unit is None and year_later != today.replace(day=1):
        return Period(Span(today - (other.whole.last - other.whole.first), today))
    return unit_around(today, other.unit or Unit.MONTH)


def _as_argument(period: Period, other: Period) -> str:
    first = period.whole.first
    is_last_year = other.unit is Unit.YEAR and other.whole.first.year == first.year - 1
    if is_last_year or add(other.whole.first, 1, Unit.YEAR) == first:
        return "year"
    if period.unit and other == unit_from(first, period.unit, -1):
        return "previous"
    if period.unit is Unit.DAY and other.unit is Unit.WEEK:
        other = unit_around(other.whole.first + DAY * first.weekday(), Unit.DAY)
    return f"{other.whole.first}/{other.whole.last}"
