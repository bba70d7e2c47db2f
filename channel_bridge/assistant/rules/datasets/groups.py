"""What a dataset's rows are grouped by, and in which order they come."""

from channel_bridge.assistant.rules.datasets.draft import BY_AGE, COUNTS, Draft
from channel_bridge.assistant.rules.datasets.members import names_of
from channel_bridge.assistant.rules.datasets.query import MOST_GROUPINGS
from channel_bridge.assistant.rules.tags import Bound, Bucket, Tag, Top
from channel_bridge.assistant.rules.terms import Role
from channel_bridge.language.cues import Cue
from channel_bridge.language.inflections import is_plural, root, root_of_agent
from channel_bridge.language.periods import NamedPeriod
from shared.text.words import fold
from shared.wire import BY_BRANCH, BY_CHANGE, GRAINS, MeasureHints

_ASKS_FOR_GROUPS = (Cue.PER, Cue.WHICH, Cue.WHICH_ONES, Cue.LIST)
_SHORT_DAYS = 62
_PEOPLE = frozenset(
    "cliente fornecedor motorista medico professor funcionario atendente tecnico operador".split()
)
_DEFINITE = frozenset(
    "o a do da no na pro esse essa desse dessa este esta deste desta nesse nessa daquele".split()
)
_DEEDS_OF_THE_STAFF = frozenset("separou separa conferiu expediu atendeu lancou emitiu".split())
_OF_ONE = ("maior", "menor", "melhor", "pior", "ultimo", "ultima", "mais antigo", "mais antiga")
_OF_SIZE = ("maior", "maiores", "menor", "menores")


def take_groups(draft: Draft, *, has_segment: bool) -> None:
    """A follow-up that names none keeps those that it had."""
    groups = _named(draft)
    for tag in list(draft.unused()):
        if draft.dimension_in(tag) and _is_a_certain_one(draft, tag) and not _is_record(draft, tag):
            draft.doubt(tag)
    if len(draft.sentence.branches) > 1 and not draft.sentence.has(Cue.ALL_BRANCHES):
        groups.setdefault(BY_BRANCH, None)
    asks_for_a_list = draft.sentence.has(Cue.LIST, Cue.WHICH_ONES, Cue.WHO)
    if not groups and (asks_for_a_list or not draft.query.by):
        implied = _implied(draft, has_segment)
        if implied:
            groups[implied] = None
    for extra in list(groups.values())[MOST_GROUPINGS:]:
        draft.doubt(*filter(None, [extra]))
    if groups:
        _regroup(draft, tuple(groups)[:MOST_GROUPINGS])
    if draft.query.by:
        draft.use(*draft.cues(Cue.LIST, Cue.WHICH_ONES, Cue.TREND))
        _take_ranking(draft, next(iter(groups.values()), None))
    if any(_is_someone(draft, field) for field in draft.query.by):
        draft.use(*draft.cues(Cue.WHO))


def _named(draft: Draft) -> dict[str, Tag | None]:
    groups: dict[str, Tag | None] = {}
    for is_group in (_is_asked_for, _stands_as_a_noun):
        for tag in list(draft.unused()):
            field = _field(draft, tag)
            if field and field not in groups and is_group(draft, tag, groups):
                groups[field] = tag
                draft.use(tag)
    return groups


def _regroup(draft: Draft, by: tuple[str, ...]) -> None:
    """After "os 5 maiores clientes", "e os produtos?" is five too, and "por dia" is every day."""
    keeps_ranking = not draft.cues(Cue.PER, Cue.LIST) and not set(by) & {*GRAINS, BY_BRANCH}
    draft.change(by=by)
    if not keeps_ranking:
        draft.change(order_by=None, direction=None, limit=None)


def _field(draft: Draft, tag: Tag) -> str | None:
    if isinstance(tag.meaning, Bucket):
        return tag.meaning.unit.value if tag.meaning.unit in GRAINS else None
    if tag.meaning in (Cue.BRANCH, Cue.BRANCHES):
        return BY_BRANCH
    dimension = draft.dimension_in(tag)
    return dimension.name if dimension else None


def _is_asked_for(draft: Draft, tag: Tag, groups: dict[str, Tag | None]) -> bool:
    if isinstance(tag.meaning, Bucket) and tag.meaning.is_series:
        return True
    if tag.meaning is Cue.BRANCHES or draft.follows(tag, *_ASKS_FOR_GROUPS):
        return tag.meaning is not Cue.BRANCH or len(draft.sentence.branches) != 1
    earlier = draft.beside(tag, -2)
    if draft.follows(tag, Cue.AND) and earlier and earlier in groups.values():
        return True
    before = draft.beside(tag, -1)
    if before and (isinstance(before.meaning, Top) or _is_superlative(before)):
        # In "horário de pico dos pedidos", the hours are ranked.
        return not (groups and _is_record(draft, tag))
    is_only_a_noun = isinstance(tag.meaning, Bucket) or tag.meaning is Cue.BRANCH
    if is_only_a_noun:
        after = draft.beside(tag, 1)
        is_ranked = bool(draft.ranking) or bool(after and isinstance(after.meaning, Bound))
        return is_ranked and not (tag.meaning is Cue.BRANCH and draft.sentence.branches)
    if _is_a_certain_one(draft, tag):
        return False
    return not (draft.measures_in(tag) or names_of(tag, Role.SUBJECT) or _is_record(draft, tag))


def _is_a_certain_one(draft: Draft, tag: Tag) -> bool:
    """ "desse cliente" asks for no list of them. "o cliente que mais comprou" does."""
    is_definite = draft.sentence.word_before(tag) in _DEFINITE
    is_followed_by_a_name = any(draft.beside(tag, 1) in doubt.tags for doubt in draft.doubts)
    is_one = is_definite and not is_plural(tag.words[0].key)
    return is_one and not (draft.ranking or is_followed_by_a_name or _is_bounded(draft))


def _stands_as_a_noun(draft: Draft, tag: Tag, groups: dict[str, Tag | None]) -> bool:
    """ "clientes" is a list, unless it is counted: "quantos clientes", "clientes por dia"."""
    if not draft.dimension_in(tag):
        return False
    is_bounded = _is_bounded(draft)
    if groups or _is_a_certain_one(draft, tag):
        return False
    if draft.follows(tag, Cue.HOW_MANY):
        return is_bounded or not (draft.measures_in(tag) or _is_record(draft, tag))
    if _is_record(draft, tag):
        is_listed = is_bounded or bool(draft.ranking) or draft.sentence.has(Cue.LIST)
        return is_listed and not (draft.query.by or draft.sentence.has(Cue.WHO, Cue.WHERE))
    return True


def _is_record(draft: Draft, tag: Tag) -> bool:
    dimension = draft.dimension_in(tag)
    return dimension is not None and dimension.records


def _is_superlative(tag: Tag) -> bool:
    """ "mais" and "menos" come before what is measured, and "maiores" before what is listed."""
    is_ranking = tag.meaning in (Cue.MOST, Cue.LEAST, Cue.NEWEST)
    return is_ranking and tag.words[0].key not in ("mais", "menos")


def _implied(draft: Draft, has_segment: bool) -> str | None:
    """The grouping that a question needs and does not name."""
    sentence = draft.sentence
    if sentence.has(Cue.WHO):
        return _who(draft)
    goods = next(filter(None, (one.same_unit_by for one in draft.dataset.measures)), None)
    if any(tag.key == "o que" for tag in draft.unused()) and goods:
        return goods
    if sentence.has(Cue.TREND):
        return "dia" if _is_short(draft) else "mes"
    if draft.ranking:
        if sentence.has(Cue.WHERE):
            return BY_BRANCH
        if any(tag.key in _OF_SIZE or tag.meaning in BY_AGE for tag in draft.ranking):
            return _listed(draft)
        is_plain = all(tag.key in ("mais", "menos") for tag in draft.ranking)
        return None if is_plain else _first_plain(draft)
    if sentence.has(Cue.LIST, Cue.WHICH_ONES) or _is_bounded(draft):
        return _listed(draft)
    if sentence.has(Cue.MEAN):
        return _mean_over(draft)
    is_counted = sentence.has(Cue.HOW_MANY, Cue.HOW_MUCH, Cue.MONEY, Cue.SHARE, Cue.COMPARE)
    names_a_sum = any(one.aggregate not in COUNTS for one in _measures_named(draft))
    return _listed(draft) if has_segment and not (is_counted or names_a_sum) else None


def _measures_named(draft: Draft) -> list[MeasureHints]:
    return [one for tag in draft.unused() for one in draft.measures_in(tag)[:1]]


def _is_bounded(draft: Draft) -> bool:
    return any(isinstance(tag.meaning, Bound) for tag in draft.tags)


def _is_short(draft: Draft) -> bool:
    said = [tag.meaning.period for tag in draft.tags if isinstance(tag.meaning, NamedPeriod)]
    period = next(iter(said), draft.period)
    return period is not None and (period.whole.last - period.whole.first).days < _SHORT_DAYS


def _first_plain(draft: Draft) -> str | None:
    plain = (one.name for one in draft.dataset.dimensions if not (one.records or one.ordered))
    return next(plain, None)


def _listed(draft: Draft) -> str | None:
    """With no records to list, "os pedidos" and "a maior venda" must not become customers."""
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
    someones = []
    for dimension in draft.dataset.dimensions:
        names = [fold(name) for name in (dimension.name, dimension.title, *dimension.words)]
        if any(root_of_agent(name) in deeds for name in names):
            return dimension.name
        if not _PEOPLE.isdisjoint(names):
            someones.append(dimension.name)
    is_of_the_staff = any(word.key in _DEEDS_OF_THE_STAFF for word in draft.sentence.words)
    if someones == ["cliente"] and ("vend" in deeds or is_of_the_staff):
        return None
    return someones[0] if len(someones) == 1 else None


def _is_someone(draft: Draft, field: str) -> bool:
    is_dimension = any(one.name == field and not one.ordered for one in draft.dataset.dimensions)
    return is_dimension or field == BY_BRANCH


def _take_ranking(draft: Draft, noun: Tag | None) -> None:
    ranking = draft.ranking
    if not ranking:
        return
    directions = {tag.meaning for tag in ranking if isinstance(tag.meaning, Cue)}
    if len(directions) > 1:
        draft.doubt(*ranking)
        return
    if directions & set(BY_AGE):
        records = draft.records if draft.lists_records else None
        if records is None or records.dated_by is None:
            draft.doubt(*ranking)
            return
        draft.change(order_by=records.dated_by)
    draft.use(*ranking, *draft.cues(Cue.WHERE))
    counts = [tag.meaning.count for tag in ranking if isinstance(tag.meaning, Top)]
    limit = next(iter(counts), None)
    if not counts and _asks_for_one(draft, noun):
        limit = 1
    elif not counts and noun is None:
        limit = draft.query.limit
    is_ascending = Cue.LEAST in directions or Cue.OLDEST in directions
    if draft.sentence.has(Cue.ROSE, Cue.FELL):
        draft.change(order_by=BY_CHANGE)
        is_ascending ^= draft.sentence.has(Cue.FELL)
    draft.change(direction="asc" if is_ascending else "desc", limit=limit)


def _asks_for_one(draft: Draft, noun: Tag | None) -> bool:
    if any(tag.key.startswith(("rank", "do maior")) for tag in draft.ranking):
        return False
    if noun is None:
        return any(tag.key in _OF_ONE for tag in draft.ranking)
    # Seeing the other branches costs two lines.
    if noun.meaning in (Cue.BRANCH, Cue.BRANCHES) or draft.follows(noun, Cue.PER):
        return False
    return not is_plural(noun.words[0].key) and not noun.words[0].is_filler
