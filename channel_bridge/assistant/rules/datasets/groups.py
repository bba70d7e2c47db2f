"""What a dataset's rows are grouped by."""

from channel_bridge.assistant.rules.datasets.draft import Draft
from channel_bridge.assistant.rules.datasets.implied import implied_grouping
from channel_bridge.assistant.rules.datasets.members import names_of
from channel_bridge.assistant.rules.datasets.query import MOST_GROUPINGS
from channel_bridge.assistant.rules.datasets.rankings import take_ranking
from channel_bridge.assistant.rules.tags import Bound, Bucket, Members, Tag, Top
from channel_bridge.assistant.rules.terms import Role
from channel_bridge.language.cues import BEFORE_A_GROUPING, Cue
from channel_bridge.language.inflections import is_plural
from shared.wire import BY_BRANCH, GRAINS

_DEFINITE = frozenset(
    "o a do da no na pro esse essa desse dessa este esta deste desta nesse nessa daquele".split()
)


def take_groups(draft: Draft, *, has_segment: bool) -> None:
    """A follow-up that names none keeps those that it had."""
    groups = _named(draft)
    for tag in list(draft.unused()):
        if draft.dimension_in(tag) and _is_a_certain_one(draft, tag) and not draft.is_record(tag):
            draft.doubt(tag)
    # "o maior cliente de SP e RJ" is the largest of the two together.
    is_together = draft.sentence.has(Cue.ALL_BRANCHES) or bool(groups and draft.ranking)
    if len(draft.sentence.branches) > 1 and not is_together:
        groups.setdefault(BY_BRANCH, None)
    _add_implied(draft, groups, has_segment)
    for extra in list(groups.values())[MOST_GROUPINGS:]:
        draft.doubt(*filter(None, [extra]))
    if groups:
        _regroup(draft, tuple(groups)[:MOST_GROUPINGS])
    if draft.query.by:
        draft.use(*draft.cues(Cue.LIST, Cue.WHICH_ONES, Cue.TREND))
        take_ranking(draft, next(iter(groups.values()), None))
        _doubt_a_ranking_in_each(draft)
        _doubt_a_count_in_each(draft)
    is_about_another = any(_is_the_object(draft, tag) for tag in groups.values() if tag)
    if any(_is_someone(draft, field) for field in draft.query.by) and not is_about_another:
        draft.use(*draft.cues(Cue.WHO))


def _is_the_object(draft: Draft, noun: Tag) -> bool:
    """ "quem atende o maior cliente" does not ask who that customer is."""
    if not draft.dimension_in(noun) or draft.is_record(noun):
        return False
    before = draft.beside(noun, -1)
    opening = before if before and _is_superlative(before) else noun
    earlier = draft.tags[: draft.tags.index(opening)]
    has_a_verb = any(
        draft.follows(tag, Cue.WHO) and (tag.meaning is None or isinstance(tag.meaning, Members))
        for tag in earlier
    )
    return has_a_verb and (opening is before or draft.sentence.word_before(noun) in _DEFINITE)


def _add_implied(draft: Draft, groups: dict[str, Tag | None], has_segment: bool) -> None:
    # After the sellers, "quem cresceu?" is one of them.
    is_among_them = draft.sentence.has(Cue.ROSE, Cue.FELL) and not draft.is_by_time
    asks_who = draft.sentence.has(Cue.WHO) and not is_among_them
    asks_for_a_list = asks_who or draft.sentence.has(Cue.LIST, Cue.WHICH_ONES)
    # In "quem vendeu mais por mês", the months are not who.
    asks_who_in_each = draft.sentence.has(Cue.WHO) and draft.sentence.has(Cue.PER)
    lacks_its_who = asks_who_in_each and set(groups) <= {*GRAINS, BY_BRANCH}
    if lacks_its_who or (not groups and (asks_for_a_list or not draft.query.by)):
        implied = implied_grouping(draft, has_segment)
        if implied:
            groups[implied] = None
        elif lacks_its_who:
            draft.doubt(*draft.cues(Cue.WHO, Cue.PER))


def _doubt_a_ranking_in_each(draft: Draft) -> None:
    """A call ranks pairs. It cannot give "o melhor vendedor de cada filial"."""
    nouns = [tag for tag in draft.tags if _field(draft, tag) in draft.query.by]
    is_joined = any(draft.follows(tag, Cue.AND) for tag in nouns[1:])
    is_of_a_few = draft.query.limit is not None or draft.sentence.has(Cue.WHO)
    if draft.ranking and len(draft.query.by) > 1 and is_of_a_few and not is_joined:
        draft.doubt(*draft.ranking)
        draft.change(limit=None)


def _doubt_a_count_in_each(draft: Draft) -> None:
    """With no measure that counts them, "quantos itens por pedido" would list the pairs."""
    if len(draft.query.by) < 2:
        return
    for tag in draft.tags:
        is_counted = draft.follows(tag, Cue.HOW_MANY) and not draft.measures_in(tag)
        if is_counted and _field(draft, tag) in draft.query.by:
            draft.doubt(tag)


def _named(draft: Draft) -> dict[str, Tag | None]:
    groups: dict[str, Tag | None] = {}
    # In "recorde de pedidos", they are counted.
    peaks = [draft.beside(tag, 1) for tag in draft.ranking if tag.key in ("recorde", "pico")]
    counted = [tag for tag in peaks if draft.measures_in(tag)]
    for is_group in (_is_asked_for, _stands_as_a_noun):
        for tag in [tag for tag in draft.unused() if tag not in counted]:
            field = _field(draft, tag)
            if field and field not in groups and is_group(draft, tag, groups):
                groups[field] = tag
                draft.use(tag)
    return groups


def _regroup(draft: Draft, by: tuple[str, ...]) -> None:
    """After "os 5 maiores clientes", "e os produtos?" is five too, and "por dia" is every day."""
    keeps_ranking = not draft.cues(Cue.PER, Cue.LIST) and not set(by) & {*GRAINS, BY_BRANCH}
    draft.change(by=by, offset=0)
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
    if tag.meaning is Cue.BRANCHES or draft.follows(tag, *BEFORE_A_GROUPING):
        return tag.meaning is not Cue.BRANCH or len(draft.sentence.branches) != 1
    earlier = draft.beside(tag, -2)
    if draft.follows(tag, Cue.AND) and earlier and earlier in groups.values():
        return True
    before = draft.beside(tag, -1)
    if before and isinstance(before.meaning, Bound):
        return False
    if before and (isinstance(before.meaning, Top) or _is_superlative(before)):
        # In "o cliente do maior pedido", it is not the orders that are listed.
        return not (groups and draft.is_record(tag))
    is_only_a_noun = isinstance(tag.meaning, Bucket) or tag.meaning is Cue.BRANCH
    if is_only_a_noun:
        after = draft.beside(tag, 1)
        is_ranked = bool(draft.ranking) or bool(after and isinstance(after.meaning, Bound))
        return is_ranked and not (tag.meaning is Cue.BRANCH and draft.sentence.branches)
    if _is_a_certain_one(draft, tag):
        return False
    return not (draft.measures_in(tag) or names_of(tag, Role.SUBJECT) or draft.is_record(tag))


def _is_a_certain_one(draft: Draft, tag: Tag) -> bool:
    """ "desse cliente" asks for no list of them. "o cliente que mais comprou" does."""
    is_definite = draft.sentence.word_before(tag) in _DEFINITE
    is_followed_by_a_name = any(draft.beside(tag, 1) in doubt.tags for doubt in draft.doubts)
    is_one = is_definite and not is_plural(tag.words[0].key)
    return is_one and not (draft.ranking or is_followed_by_a_name or draft.is_bounded)


def _stands_as_a_noun(draft: Draft, tag: Tag, groups: dict[str, Tag | None]) -> bool:
    """ "clientes" is a list, unless it is counted: "quantos clientes", "clientes por dia"."""
    if not draft.dimension_in(tag):
        return False
    is_bounded = draft.is_bounded
    before = draft.beside(tag, -1)
    if groups or _is_a_certain_one(draft, tag) or (before and isinstance(before.meaning, Bound)):
        return False
    if draft.follows(tag, Cue.HOW_MANY):
        return is_bounded or not (draft.measures_in(tag) or draft.is_record(tag))
    if draft.is_record(tag):
        is_listed = is_bounded or bool(draft.ranking) or draft.sentence.has(Cue.LIST)
        return is_listed and not (draft.query.by or draft.sentence.has(Cue.WHO, Cue.WHERE))
    return True


def _is_superlative(tag: Tag) -> bool:
    """ "mais" and "menos" come before what is measured, and "maiores" before what is listed."""
    is_ranking = tag.meaning in (Cue.MOST, Cue.LEAST, Cue.NEWEST)
    return is_ranking and tag.words[0].key not in ("mais", "menos")


def _is_someone(draft: Draft, field: str) -> bool:
    is_dimension = any(one.name == field and not one.ordered for one in draft.dataset.dimensions)
    return is_dimension or field == BY_BRANCH
