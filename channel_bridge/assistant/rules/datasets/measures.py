"""What a dataset is asked to add up, and the bounds set on it."""

from collections.abc import Callable, Sequence
from itertools import product

from channel_bridge.assistant.rules.datasets.draft import (
    COUNTS,
    Draft,
    is_days,
    is_money,
    is_quantity,
)
from channel_bridge.assistant.rules.datasets.members import names_of
from channel_bridge.assistant.rules.datasets.query import Filter
from channel_bridge.assistant.rules.tags import Bound, Bucket, Tag
from channel_bridge.assistant.rules.terms import Role
from channel_bridge.language.cues import Cue
from channel_bridge.language.inflections import base_form, is_plural, root
from channel_bridge.language.words import keys_of
from shared.text.formats import is_percentage
from shared.wire import GRAINS, MeasureHints

_DAYS_IN = {"dia": 1, "semana": 7, "quinzena": 15, "mes": 30, "ano": 365}

Kind = Callable[[MeasureHints], bool]


def take_measures(draft: Draft) -> None:
    bounds = {tag: _take_unit(draft, tag) for tag in draft.tags if isinstance(tag.meaning, Bound)}
    wanted = _wanted(draft)
    measures = _take_rate(draft)
    measures += [_pick(draft.measures_in(tag), wanted) for tag in _measure_tags(draft)]
    if not measures:
        measures = draft.measures
    if not measures:
        measures = [one for one in bounds.values() if one][:1] or _by_default(draft, wanted)
    if wanted and not any(map(wanted, measures)):
        measures = _of_the_kind(draft, measures, wanted)
    if any(draft.follows(tag, Cue.HOW_MANY) and _is_an_amount(draft, tag) for tag in draft.tags):
        # "quantas vendas" is their number.
        counts = [one for one in draft.dataset.measures if one.aggregate in COUNTS]
        measures = [*counts[:1], *measures]
    measures = _with_bounds(draft, measures, bounds)
    measures = _with_cues(draft, measures)
    measures = _for_a_list(draft, measures) if draft.lists_records else _for_goods(draft, measures)
    draft.change(measures=tuple(dict.fromkeys(measure.name for measure in measures)))
    draft.query = draft.query.with_quantities(draft.dataset)
    if draft.query.direction and draft.query.measures and draft.is_by_time:
        draft.change(order_by=draft.query.order_by or draft.query.measures[0])
    draft.use(*(tag for tag in draft.tags if _names_the_subject(draft, tag)))
    for tag in draft.tags:
        if any(_is_no_time_gone(draft, tag, one) for one in draft.measures_in(tag)):
            draft.doubt(tag)


def _names_the_subject(draft: Draft, tag: Tag) -> bool:
    if draft.precedes(tag, Cue.AND) and draft.measures_in(draft.beside(tag, 2)):
        # In "pedidos e cancelamentos", it is a figure of its own.
        return False
    dimension = draft.dimension_in(tag)
    return bool(names_of(tag, Role.SUBJECT)) or (dimension is not None and dimension.records)


def _wanted(draft: Draft) -> Kind | None:
    """The kind of figure that "em reais" or "quantos sacos" asks for."""
    if draft.sentence.has(Cue.MONEY):
        return is_money
    units = [tag for tag in draft.unused() if tag.meaning is Cue.UNITS]
    if not all(_is_the_size_of_a_measure(draft, tag) for tag in units):
        return is_quantity
    # "quantos parafusos" are a quantity. "quantos boletos", where there is none, are the rows.
    counted = [draft.beside(tag, 1) for tag in draft.cues(Cue.HOW_MANY)]
    has_goods = any(map(_counts_goods, draft.dataset.measures))
    is_of_a_name = any(tag and tag.meaning is None for tag in counted)
    return is_quantity if has_goods and is_of_a_name else None


def _is_the_size_of_a_measure(draft: Draft, tag: Tag) -> bool:
    """ "volume de pedidos" is their number, and "unidades vendidas" are not their value."""
    named = draft.measures_in(draft.beside(tag, 1))
    return bool(named) and (tag.key == "volume" or not is_money(named[0]))


def _counts_goods(measure: MeasureHints) -> bool:
    return is_quantity(measure) and (bool(measure.same_unit_by) or measure.unit == "un")


def _pick(measures: Sequence[MeasureHints], wanted: Kind | None) -> MeasureHints:
    return next(filter(wanted, measures), measures[0]) if wanted else measures[0]


def _is_an_amount(draft: Draft, tag: Tag) -> bool:
    return any(map(is_money, draft.measures_in(tag)[:1])) and tag.key not in ("valor", "reais")


def _take_rate(draft: Draft) -> list[MeasureHints]:
    """ "custo por quilômetro" is a ratio, and neither of its parts."""
    for per in draft.cues(Cue.PER):
        total = draft.beside(per, -1)
        each = draft.beside(per, 1)
        if total is None or each is None or {total, each} & draft.used or draft.ranking:
            continue
        parts = set(product(names_of(total, Role.MEASURE), names_of(each, Role.MEASURE)))
        rates = [one for one in draft.dataset.measures if one.ratio in parts]
        if rates:
            draft.use(total, each)
            return rates[:1]
        if parts:
            draft.doubt(per, each)
    return []


def _measure_tags(draft: Draft) -> list[Tag]:
    """Without those that only say what the other is of, as "vendas" in "ticket das vendas"."""
    tags = [tag for tag in draft.unused() if draft.measures_in(tag)]
    draft.use(*tags)
    if len(tags) < 2:
        return tags
    between = draft.tags[draft.tags.index(tags[0]) : draft.tags.index(tags[-1])]
    if any(tag.meaning in (Cue.AND, Cue.COMPARE) for tag in between):
        return tags
    # In "quantas cargas chegaram", the verb alone would ask for a quantity.
    counted = [tag for tag in tags if draft.measures_in(tag)[0].aggregate in COUNTS]
    if counted == tags[:1] and draft.follows(tags[0], Cue.HOW_MANY):
        # "quantos clientes inativos" would count them all, for lack of a bound.
        extremes = [tag for tag in tags if draft.measures_in(tag)[0].aggregate in ("min", "max")]
        if extremes and not draft.query.by:
            draft.doubt(*extremes)
        return tags
    ranked = [tag for tag in counted if draft.sentence.word_before(tag) in ("mais", "menos")]
    if len(ranked) == 1 == len(counted):
        return ranked
    telling = [tag for tag in tags if not _is_general(draft, tag)] or tags[:1]
    if _is_an_amount(draft, tags[0]) and not any(map(is_money, draft.measures_in(telling[0]))):
        # In "saldo com atraso", the balance is asked for whatever else is.
        is_ranked = draft.follows(telling[0], Cue.MOST, Cue.LEAST, Cue.PER, Cue.HOW_MANY)
        if not is_ranked:
            return [telling[0], tags[0]]
    first = set(names_of(telling[0], Role.MEASURE))
    for tag in telling[1:]:
        # Each is there, and their product is not: "valor dos cancelados".
        if first.isdisjoint(names_of(tag, Role.MEASURE)) and tag.key not in ("valor", "reais"):
            draft.doubt(tag)
    return telling[:1]


def _is_general(draft: Draft, tag: Tag) -> bool:
    measures = draft.measures_in(tag)
    if draft.follows(tag, Cue.HOW_MANY, Cue.PER) and draft.dataset.measures[0] not in measures:
        return False
    is_noun = draft.dimension_in(tag) is not None
    is_to_whom = draft.sentence.word_before(tag) in ("pra", "para", "pros")
    if is_noun and draft.follows(tag, Cue.MOST, Cue.LEAST) and not is_to_whom:
        return False
    return is_noun or draft.dataset.measures[0] in measures or bool(names_of(tag, Role.SUBJECT))


def _by_default(draft: Draft, wanted: Kind | None) -> list[MeasureHints]:
    """The first, except that "the biggest" and a list of records go by their value."""
    first = draft.dataset.measures[0]
    if wanted:
        return [first]
    amount = [one for one in draft.dataset.measures if is_money(one) and one.aggregate == "sum"][:1]
    count = [one for one in draft.dataset.measures if one.aggregate in COUNTS][:1]
    by_size = bool(draft.ranking) and all(tag.key not in ("mais", "menos") for tag in draft.ranking)
    if by_size or draft.lists_records:
        draft.is_measure_guessed = not amount
        if amount and (draft.lists_records or not first.balance):
            return amount
    is_a_rate = first.aggregate in ("mean", "ratio")
    if is_a_rate and draft.query.segments and not (draft.query.by or count):
        # "quanto temos de mercadoria parada" does not ask for how long it will last.
        for tag in draft.cues(Cue.HOW_MUCH):
            draft.doubt(tag)
    if draft.sentence.has(Cue.HOW_MANY) and not draft.query.by:
        return count or [first]
    if not draft.query.segments or first not in (*amount, *count) or first.balance:
        return [first]
    # "avarias por motorista" may be after either. "quem mais atrasou" asks how often.
    if draft.sentence.has(Cue.HOW_MUCH):
        return [*amount, *count]
    is_how_often = draft.ranking and draft.is_dated
    return [*count, *amount] if is_how_often else [first, *amount, *count]


def _of_the_kind(draft: Draft, measures: list[MeasureHints], wanted: Kind) -> list[MeasureHints]:
    """Only the dataset's main figures stand for each other, as "pedidos em reais" does."""
    every = draft.dataset.measures
    main = [every[0], *[one for one in every if one.aggregate in COUNTS][:1]]
    if is_money(every[0]):
        main += [one for one in every if _counts_goods(one)][:1]
    others = [one for one in every if wanted(one) and one.aggregate == "sum"]
    if others and all(one in main for one in measures):
        return others[:1]
    cues = (Cue.MONEY,) if wanted is is_money else (Cue.UNITS, Cue.HOW_MANY)
    draft.doubt(*(tag for tag in draft.sentence.tags if tag.meaning in cues))
    return measures


def _take_unit(draft: Draft, tag: Tag) -> MeasureHints | None:
    """The measure that the word after a bound names: "10 pedidos", "30 dias", "100 unidades"."""
    after = draft.beside(tag, 1)
    if after is None or after in draft.used:
        return None
    named = draft.measures_in(after)
    if named and named[0].aggregate == "count" and draft.lists_records:
        # Each counts 1, and "abaixo de 500 cancelados" bounds their value.
        return None
    is_counted = is_plural(after.key) and draft.sentence.word_before(after).isdecimal()
    if is_counted and _is_an_amount(draft, after):
        # "100 vendas" are not R$ 100.
        draft.doubt(tag)
    said = [one for other in draft.tags for one in draft.measures_in(other)]
    kind: Kind | None = None
    if after.meaning is Cue.MONEY:
        kind = is_money
    elif after.meaning is Cue.UNITS:
        # A measure's own unit is among its words, and "5 toneladas" is not 5 kg.
        kind = _counts_goods
    elif _days_in(after):
        kind = is_days
    found = list(filter(kind, [*said, *draft.dataset.measures])) if kind else named
    if found:
        draft.use(after)
    elif kind:
        draft.doubt(tag, after)
    return found[0] if found else None


def _with_bounds(
    draft: Draft, measures: list[MeasureHints], bounds: dict[Tag, MeasureHints | None]
) -> list[MeasureHints]:
    added = []
    for tag, said in bounds.items():
        if tag in draft.used or not isinstance(tag.meaning, Bound):
            continue
        measure = said or _bounded(draft, measures, tag, tag.meaning)
        if measure is None or not _can_bound(draft, tag, tag.meaning, measure):
            draft.doubt(tag)
            continue
        draft.use(tag)
        value = tag.meaning.value * (_days_in(draft.beside(tag, 1)) or 1)
        added.append(Filter(field=measure.name, op=tag.meaning.op, values=(value,)))
        measures = [*measures, measure]
    replaced = {one.field for one in added}
    kept = [one for one in draft.query.filters if one.field not in replaced]
    draft.change(filters=(*kept, *added))
    return measures


def _days_in(tag: Tag | None) -> int | None:
    is_a_unit = tag is not None and isinstance(tag.meaning, Bucket) and not tag.meaning.is_series
    return _DAYS_IN.get(base_form(tag.key)) if tag and is_a_unit else None


def _can_bound(draft: Draft, tag: Tag, bound: Bound, measure: MeasureHints) -> bool:
    """A call bounds each group's own figure, and neither its change, its share nor its rows."""
    if not draft.query.by or draft.sentence.has(Cue.ROSE, Cue.FELL):
        return False
    if bound.is_percentage and not is_percentage(measure.unit):
        return False
    # "quantas vendas acima de mil por vendedor" bounds what is counted.
    is_counted_in_each = draft.sentence.has(Cue.HOW_MANY) and draft.sentence.has(Cue.PER)
    if is_counted_in_each or _is_no_time_gone(draft, tag, measure):
        return False
    noun = draft.beside(tag, -1)
    if noun is None or draft.follows(noun, Cue.PER):
        return True
    if draft.is_record(noun):
        # "pedidos acima de 10 mil por dia" bounds the orders, and not the days.
        return draft.lists_records or not is_money(measure)
    # "o faturamento passou de 100 mil?" is about the total.
    is_a_total = _is_an_amount(draft, noun) and not is_plural(noun.key)
    has_a_noun = any(map(draft.is_record, draft.tags))
    return not (draft.lists_records and is_a_total and not has_a_noun)


def _is_no_time_gone(draft: Draft, tag: Tag, measure: MeasureHints) -> bool:
    """ "há quanto tempo" does not ask for a rate, such as the days that the stock will last."""
    is_a_rate = is_days(measure) and measure.aggregate == "ratio"
    return is_a_rate and draft.sentence.word_before(tag) in ("ha", "faz")


def _bounded(
    draft: Draft, measures: list[MeasureHints], tag: Tag, bound: Bound
) -> MeasureHints | None:
    # In "turmas com mais alunos e nota acima de 7", it is the one beside it.
    beside = draft.measures_in(draft.beside(tag, -1))[:1]
    if beside and beside[0] in measures[1:] and beside[0].aggregate not in COUNTS:
        return beside[0]
    is_each_one = draft.lists_records and measures[0].aggregate in COUNTS
    is_of_money = bound.is_money and measures[0].aggregate in COUNTS
    if is_each_one or is_of_money:
        return next(filter(is_money, draft.dataset.measures), None)
    # Of a product, "mais de 5000" is a quantity.
    goods = [one for one in draft.dataset.measures if one.same_unit_by in draft.query.by]
    is_open = measures[0] == draft.dataset.measures[0] and not draft.sentence.has(Cue.MONEY)
    if is_open and is_money(measures[0]) and not bound.is_money:
        return next(filter(is_quantity, goods), measures[0])
    return measures[0]


def _with_cues(draft: Draft, measures: list[MeasureHints]) -> list[MeasureHints]:
    """A mean comes with each series, and a share with each group."""
    if not measures:
        return measures
    if draft.cues(Cue.SHARE) and not draft.sentence.has(Cue.COMPARE, Cue.ROSE, Cue.FELL):
        shares = {
            one.ratio[0]: one
            for one in draft.dataset.measures
            if one.ratio and is_percentage(one.unit)
        }
        measures = [shares.get(one.name, one) for one in measures]
    first = measures[0]
    adds_up = first.aggregate in ("sum", *COUNTS)
    if first.aggregate in ("mean", "ratio") or not set(GRAINS).isdisjoint(draft.query.by):
        draft.use(*draft.cues(Cue.MEAN))
    if is_percentage(first.unit) or (adds_up and draft.query.by and not draft.query.filters):
        draft.use(*(() if draft.query.segments and adds_up else draft.cues(Cue.SHARE)))
    return measures


def _for_a_list(draft: Draft, measures: list[MeasureHints]) -> list[MeasureHints]:
    """Each record counts 1, which can rank none: "o mais atrasado" goes by how late it is."""
    ranking = draft.cues(Cue.MOST, Cue.LEAST)
    sizes = [one for one in draft.dataset.measures if one.aggregate in ("sum", "max", "mean")]
    degrees = [draft.beside(tag, 1) for tag in ranking if tag.key in ("mais", "menos")]
    for degree in filter(None, degrees):
        if names_of(degree, Role.SEGMENT):
            named = [one for one in sizes if one.aggregate == "max" and _mentions(one, degree)]
            if not named:
                draft.doubt(*ranking, degree)
            return [*named[:1], *measures]
    if measures[0].aggregate not in COUNTS:
        counts = [one for one in draft.dataset.measures if one.aggregate in COUNTS][:1]
        return [*measures, *counts] if draft.sentence.has(Cue.HOW_MANY) else measures
    counts = [one for one in draft.dataset.measures if one.aggregate in COUNTS]
    if measures[0].aggregate == "count" and measures[0] != counts[0]:
        # It counts only some of the records, and the others are not asked for.
        state = base_form(keys_of(measures[0].title)[-1])
        same = [one.name for one in draft.dataset.segments if base_form(one.name) == state]
        if same:
            draft.change(segments=tuple(dict.fromkeys([*draft.query.segments, *same])))
            measures = [counts[0], *measures[1:]]
        else:
            draft.query = draft.query.filtered(measures[0].name, [0], "gt")
    amounts = [one for one in sizes if is_money(one)][:1]
    if ranking and not amounts:
        draft.doubt(*ranking)
    return [*amounts, *measures]


def _for_goods(draft: Draft, measures: list[MeasureHints]) -> list[MeasureHints]:
    """ "o produto mais vendido" goes by its "Quantidade vendida", and not by its value."""
    is_open = measures == list(draft.dataset.measures[:1]) and not draft.sentence.has(Cue.MONEY)
    if not (is_open and draft.cues(Cue.MOST, Cue.LEAST)):
        return measures
    said = [tag for tag in draft.tags if names_of(tag, Role.SUBJECT) or draft.measures_in(tag)]
    for one in filter(is_quantity, draft.dataset.measures):
        is_named = any(_mentions(one, tag) and not draft.dimension_in(tag) for tag in said)
        if one.same_unit_by in draft.query.by and is_named:
            return [one, *measures]
    return measures


def _mentions(measure: MeasureHints, tag: Tag) -> bool:
    roots = {root(key) for text in (measure.title, *measure.words) for key in keys_of(text)}
    return root(tag.words[-1].key) in roots
