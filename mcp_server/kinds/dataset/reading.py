"""The reading: one Portuguese sentence that says exactly what was computed."""

from collections.abc import Iterator, Sequence

from mcp_server.kinds.dataset.answers import Answer
from mcp_server.kinds.dataset.figures import Position
from mcp_server.kinds.dataset.filters import Filter, Narrowing
from mcp_server.kinds.dataset.question import Question
from mcp_server.tools.periods import Period
from mcp_server.tools.permissions import View
from shared.definitions.dataset import Dataset
from shared.sql.datasets.requests import Threshold
from shared.text.formats import format_date, format_limit
from shared.text.words import in_a_sentence, listed
from shared.wire import BY_BRANCH, Branch, Restrictions

BUILT_IN_TITLES = {
    BY_BRANCH: "Filial",
    "dia": "Dia",
    "semana": "Semana",
    "mes": "Mês",
    "trimestre": "Trimestre",
    "ano": "Ano",
}
_OPERATORS = {"gt": "acima de", "gte": "a partir de", "lt": "abaixo de", "lte": "até"}
_MOST_NAMES = 8


def reading_of(
    question: Question, narrowing: Narrowing, answer: Answer, view: View, *, only: Restrictions
) -> str:
    """`only` holds the restrictions that were applied."""
    parts = [
        subject_of(question),
        *_page(question, answer),
        *conditions_of(question, narrowing, only),
    ]
    parts += branches_reading(narrowing.branches, view.branches)
    parts += _when(question, answer, branch_count=len(narrowing.branches))
    notes = list(_notes(question, narrowing, answer))
    sentence = ", ".join(parts)
    return f"{sentence} ({'; '.join(notes)})" if notes else sentence


def conditions_of(question: Question, narrowing: Narrowing, only: Restrictions) -> list[str]:
    dataset = question.dataset
    parts = [_filter(each, dataset) for each in narrowing.filters]
    parts += [f"só {in_a_sentence(dataset.segments[name].title)}" for name in question.segments]
    parts += [_threshold(each, dataset) for each in question.thresholds]
    parts += [f"dentro do seu acesso por {name}" for name in only]
    return parts


def branches_reading(covered: Sequence[Branch], own: Sequence[Branch]) -> list[str]:
    if len(covered) == 1:
        [branch] = covered
        return [f"na filial {branch.label}"]
    if len(covered) == len(own) > 1:
        return ["em todas as suas filiais"]
    return [f"nas filiais {listed([branch.code for branch in covered])}"] if covered else []


def title_of(name: str, dataset: Dataset) -> str:
    member = dataset.measures.get(name) or dataset.dimensions.get(name) or dataset.columns.get(name)
    return member.title if member else BUILT_IN_TITLES[name]


def _named(name: str, dataset: Dataset) -> str:
    return in_a_sentence(title_of(name, dataset))


def subject_of(question: Question) -> str:
    dataset = question.dataset
    first, *others = question.measures
    subject = listed([title_of(first, dataset), *(_named(name, dataset) for name in others)])
    groupings = [f"por {_named(name, dataset)}" for name in question.by]
    return f"{subject} {listed(groupings)}" if groupings else subject


def _page(question: Question, answer: Answer) -> Iterator[str]:
    """Which of the groups are shown, unless all are."""
    count = len(answer.page)
    if count == answer.group_count:
        return
    if not count:
        yield f"sem nenhum depois do {answer.group_count}º"
        return
    yield ranking_of(question, count)


def ranking_of(question: Question, count: int) -> str:
    order = question.order[0]
    field = _named(order.field, question.dataset)
    if order.field in question.dataset.measures:
        one, several = ("maior", "maiores") if order.descending else ("menor", "menores")
        criterion = "" if order.field == question.measures[0] else f" em {field}"
        if order.of_change:
            criterion = f" em variação de {field}"
    else:
        one, several = ("último", "últimos") if order.descending else ("primeiro", "primeiros")
        criterion = f" na ordem de {field}"
    if question.offset and count == 1:
        place = f"o {question.offset + 1}º"
        if order.field in question.dataset.measures:
            return f"{place} {one}{criterion}"
        return f"{place}{criterion}{', a contar do último' if order.descending else ''}"
    if question.offset:
        return f"do {question.offset + 1}º ao {question.offset + count}º dos {several}{criterion}"
    return f"o {one}{criterion}" if count == 1 else f"os {count} {several}{criterion}"


def _filter(each: Filter, dataset: Dataset) -> str:
    names = [value.name for value in each.values]
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"mais {len(names) - _MOST_NAMES + 1}"]
    return f"{'exceto' if each.exclude else 'só'} {_named(each.dimension, dataset)} {listed(names)}"


def _threshold(each: Threshold, dataset: Dataset) -> str:
    unit = dataset.measures[each.measure].unit
    value = format_limit(each.value, unit)
    return f"só os de {_named(each.measure, dataset)} {_OPERATORS[each.op]} {value}"


def _when(question: Question, answer: Answer, *, branch_count: int) -> Iterator[str]:
    current, other = question.periods
    if question.dataset.time is None:
        yield "na situação atual"
        return
    if question.has_flows or question.grain:
        yield _period(current)
        if question.has_balances:
            each = f"de cada {BUILT_IN_TITLES[question.grain].lower()}" if question.grain else ""
            yield f"com saldos na última posição {each or 'do período'}"
        if other:
            yield f"em comparação com {_compared(other)}"
        return
    last = min(current.last, question.today) if current else question.today
    position = answer.total.current.position
    if position is None:
        yield f"na última posição {_period(current)}" if current else "na última posição"
    else:
        yield f"na {_position(position, Period(last, last), branch_count)}"
    if other:
        before = answer.total.other.position
        held = f"a {_position(before, other, branch_count)}" if before else _compared(other)
        yield f"em comparação com {held}"


def _position(position: Position, period: Period, branch_count: int) -> str:
    day = format_date(position.oldest_day)
    if branch_count <= 1 or position.oldest_day == period.last:
        return f"posição de {day}"
    return f"última posição de cada filial, sendo a mais antiga de {day}"


def _period(period: Period | None) -> str:
    if period is None:
        return "de qualquer data"
    if period.days == 1:
        return f"em {format_date(period.first)}"
    return f"de {format_date(period.first)} a {format_date(period.last)}"


def _compared(period: Period) -> str:
    return format_date(period.first) if period.days == 1 else f"o período {_period(period)}"


def _notes(question: Question, narrowing: Narrowing, answer: Answer) -> Iterator[str]:
    """What would make the figure mislead, were it not said."""
    if question.has_flows and any(each and question.today in each for each in question.periods):
        yield "hoje ainda não terminou"
    sides = [("", answer.total.current), (" na comparação", answer.total.other)]
    for side, tallies in sides:
        held = tallies.position.branch_count if tallies.position else None
        if held and held < len(narrowing.branches):
            yield f"só {held} das {len(narrowing.branches)} filiais com posição{side}"
    if _may_miss_the_idle(question):
        yield "quem não teve movimento no período não entra"
    single = {each.dimension for each in narrowing.filters if _keeps_one(each)}
    measures = [question.dataset.measures[name] for name in question.measures]
    for name in dict.fromkeys(each.same_unit_by for each in measures):
        if name and name in question.dataset.dimensions and name not in single:
            subject = "o total soma" if name in question.by else "soma"
            yield f"{subject} quantidades cuja unidade varia por {_named(name, question.dataset)}"


def _may_miss_the_idle(question: Question) -> bool:
    """Whoever bought nothing bought least, and yet has no row to be found by."""
    if question.is_series or not (question.periods.current and question.has_flows):
        return False
    if not question.by or question.columns:
        return False
    order = question.order[0]
    from_the_least = order.field in question.dataset.measures and not order.descending
    below = any(each.op in ("lt", "lte") for each in question.thresholds)
    return not question.periods.other and (below or from_the_least)


def _keeps_one(each: Filter) -> bool:
    return len(each.values) == 1 and not each.exclude
