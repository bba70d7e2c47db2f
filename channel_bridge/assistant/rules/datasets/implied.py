"""The grouping that a question needs and does not name: "quem vendeu?", "quais são?"."""

from channel_bridge.assistant.rules.datasets.draft import BY_AGE, COUNTS, Draft
from channel_bridge.language.cues import Cue
from channel_bridge.language.inflections import base_form, root, root_of_agent
from channel_bridge.language.periods.finding import NamedPeriod
from shared.text.words import fold
from shared.wire import BY_BRANCH, MeasureHints

_SHORT_DAYS = 62
_PEOPLE = frozenset(
    "cliente fornecedor motorista medico professor funcionario atendente tecnico operador".split()
)
_DEEDS_OF_THE_STAFF = frozenset(
    "separou separa conferiu expediu atendeu recebeu lancou emitiu".split()
)
_OF_SIZE = ("maior", "maiores", "menor", "menores")


def implied_grouping(draft: Draft, has_segment: bool) -> str | None:
    sentence = draft.sentence
    if draft.cues(Cue.WHO):
        return _who(draft)
    goods = next(filter(None, (one.same_unit_by for one in draft.dataset.measures)), None)
    if any(tag.key == "o que" for tag in draft.unused()) and goods:
        return goods
    if sentence.has(Cue.TREND):
        return "dia" if _is_short(draft) else "mes"
    if draft.ranking:
        return _ranked(draft)
    if draft.is_bounded and sentence.has(Cue.HOW_MUCH) and not draft.records:
        # "quanto venceu há mais de 30 dias" adds up rows, and a call bounds only groups.
        return None
    if sentence.has(Cue.LIST, Cue.WHICH_ONES) or draft.is_bounded:
        return _listed(draft)
    if sentence.has(Cue.MEAN):
        return _mean_over(draft)
    is_counted = sentence.has(Cue.HOW_MANY, Cue.HOW_MUCH, Cue.MONEY, Cue.SHARE, Cue.COMPARE)
    names_a_sum = any(one.aggregate not in COUNTS for one in _measures_named(draft))
    # "pedidos da Padaria Central" asks which they are, as "pedidos atrasados" does.
    if sentence.describes_some and draft.records:
        return draft.records.name
    names_records = any(draft.is_record(tag) for tag in draft.unused())
    is_narrowed = has_segment or (names_records and len([*draft.doubts, *draft.query.filters]) == 1)
    # After a total, "e à tarde?" is a total too.
    is_a_total = is_counted or names_a_sum or (bool(draft.query.measures) and not names_records)
    has_no_count = all(one.aggregate not in COUNTS for one in draft.dataset.measures)
    if has_segment and has_no_count and sentence.has(Cue.HOW_MANY) and not names_a_sum:
        # "quantos produtos parados": a list tells how many they are.
        return _listed(draft)
    return _listed(draft) if is_narrowed and not is_a_total else None


def _ranked(draft: Draft) -> str | None:
    sentence = draft.sentence
    if sentence.has(Cue.WHERE):
        return BY_BRANCH
    if any(tag.key in ("recorde", "pico") for tag in draft.ranking):
        return "dia" if draft.is_dated else None
    if any(sentence.word_before(tag) == "foi" for tag in draft.ranking):
        # "qual foi maior?" chooses between earlier answers.
        return None
    if any(tag.key in _OF_SIZE or tag.meaning in BY_AGE for tag in draft.ranking):
        return _listed(draft)
    is_plain = all(tag.key in ("mais", "menos") for tag in draft.ranking)
    # Where students are only counted, "o melhor aluno" must not become a course.
    best = [draft.beside(tag, 1) for tag in draft.ranking if tag.key.startswith(("melhor", "pior"))]
    is_counted = any(one.aggregate in COUNTS for tag in best for one in draft.measures_in(tag))
    return None if is_plain or is_counted else _first_plain(draft)


def _measures_named(draft: Draft) -> list[MeasureHints]:
    return [one for tag in draft.unused() for one in draft.measures_in(tag)[:1]]


def _is_short(draft: Draft) -> bool:
    said = [tag.meaning.period for tag in draft.tags if isinstance(tag.meaning, NamedPeriod)]
    period = next(iter(said), draft.period)
    return period is not None and (period.whole.last - period.whole.first).days < _SHORT_DAYS


def _first_plain(draft: Draft) -> str | None:
    plain = (one.name for one in draft.dataset.dimensions if not (one.records or one.ordered))
    return next(plain, None)


def _listed(draft: Draft) -> str | None:
    """With no records to list, "os pedidos" and "a maior venda" must not become customers."""
    # After "quantos clientes?", "quais?" asks for them.
    counted = set(map(base_form, draft.query.measures[:1]))
    for dimension in draft.dataset.dimensions:
        if dimension.name in counted:
            return dimension.name
    if draft.records:
        return draft.records.name
    return _first_plain(draft) if all(one.balance for one in _measures_named(draft)) else None


def _mean_over(draft: Draft) -> str | None:
    """ "faturamento médio da semana" is by day. "valor médio dos pedidos" is not."""
    named = _measures_named(draft)
    is_one_total = len(named) == 1 and named[0].aggregate in ("sum", *COUNTS)
    has_days = any(
        isinstance(tag.meaning, NamedPeriod) and tag.meaning.period.unit != "dia"
        for tag in draft.tags
    )
    if not (is_one_total and has_days) or draft.sentence.has(Cue.MONEY):
        return None
    return "dia" if _is_short(draft) else "mes"


def _who(draft: Draft) -> str | None:
    """Whoever "vendeu" is a "vendedor", and never the customer."""
    deeds = {root(word.key) for word in draft.sentence.words}
    if draft.sentence.word_before(draft.cues(Cue.WHO)[0]) in ("pra", "para"):
        deeds = {"compr"}
    someones = []
    for dimension in draft.dataset.dimensions:
        names = [fold(name) for name in (dimension.name, dimension.title, *dimension.words)]
        if any(root_of_agent(name) in deeds for name in names):
            return dimension.name
        if not _PEOPLE.isdisjoint(names):
            someones.append(dimension.name)
    is_of_the_staff = any(word.key in _DEEDS_OF_THE_STAFF for word in draft.sentence.words)
    if someones in (["cliente"], ["fornecedor"]) and ("vend" in deeds or is_of_the_staff):
        return None
    return someones[0] if len(someones) == 1 else None
