"""The order in which a dataset's groups come, and how many of them."""

from channel_bridge.assistant.rules.datasets.draft import BY_AGE, Draft, is_days, is_money
from channel_bridge.assistant.rules.datasets.members import names_of
from channel_bridge.assistant.rules.tags import Tag, Top
from channel_bridge.assistant.rules.terms import Role
from channel_bridge.language.cues import Cue
from channel_bridge.language.inflections import is_plural
from shared.wire import BY_CHANGE

_WORSE = ("menos", "menor", "pior", "abaixo")
_BETTER = ("mais", "maior", "melhor", "acima")
_OF_ONE = ("maior", "menor", "melhor", "pior", "ultimo", "ultima", "mais antigo", "mais antiga")


def take_ranking(draft: Draft, noun: Tag | None) -> None:
    ranking = draft.ranking
    if not ranking:
        _take_change(draft)
        return
    directions = {tag.meaning for tag in ranking if isinstance(tag.meaning, Cue)}
    if len(directions) > 1:
        draft.doubt(*ranking)
        return
    named = [one for tag in draft.tags for one in draft.measures_in(tag)]
    # "quem não compra há mais tempo" goes by its measure.
    if directions & set(BY_AGE) and (draft.lists_records or not any(map(is_days, named))):
        records = draft.records if draft.lists_records else None
        if records is None or records.dated_by is None:
            draft.doubt(*ranking)
            return
        draft.change(order_by=records.dated_by)
    draft.use(*ranking, *draft.cues(Cue.WHERE))
    tops = [tag.meaning for tag in ranking if isinstance(tag.meaning, Top)]
    skipped = tops[0].skipped if tops else 0
    if len(set(tops)) > 1 or (skipped and not (directions or draft.query.direction)):
        draft.doubt(*ranking)
        return
    limit = tops[0].count if tops else None
    if not tops and _asks_for_one(draft, noun):
        limit = 1
    elif not tops and noun is None:
        limit = draft.query.limit
    draft.change(limit=limit, offset=skipped)
    if draft.query.direction and not (directions or noun or draft.sentence.has(Cue.ROSE, Cue.FELL)):
        # After the worst, "mostra 20" is about the worst too.
        return
    is_ascending = Cue.LEAST in directions or (Cue.OLDEST in directions and draft.lists_records)
    if draft.sentence.has(Cue.ROSE, Cue.FELL):
        draft.change(order_by=BY_CHANGE)
        is_ascending ^= draft.sentence.has(Cue.FELL)
    draft.change(direction="asc" if is_ascending else "desc")


def doubt_a_ranking_by_something_else(draft: Draft) -> None:
    """A call ranks by the figure that it shows, and "o ticket do melhor vendedor" has two."""
    if not (draft.measures and draft.query.direction) or draft.lists_records:
        return
    if any(_has_two_figures(draft, tag) or _is_one_record(draft, tag) for tag in draft.tags):
        draft.doubt(*draft.ranking)


def _is_one_record(draft: Draft, noun: Tag) -> bool:
    """ "o produto do maior pedido" is not the one with most orders."""
    before = draft.beside(noun, -1)
    if before is None or before.key not in ("maior", "menor") or draft.is_by_time:
        return False
    is_definite = draft.sentence.word_before(before) in ("o", "a", "do", "da")
    return draft.is_record(noun) or (is_definite and noun.key == "venda")


def _has_two_figures(draft: Draft, noun: Tag) -> bool:
    dimension = draft.dimension_in(noun)
    if dimension is None or dimension.name not in draft.query.by or draft.follows(noun, Cue.PER):
        return False
    position = draft.tags.index(noun)
    earlier = draft.tags[:position]
    later = draft.tags[position + 1 :]
    first = draft.measures[0]
    asked = {name for tag in earlier for name in names_of(tag, Role.MEASURE)}
    if draft.follows(noun, Cue.MOST, Cue.LEAST) and not draft.is_by_time:
        # The best, or the largest, is that by value: "os maiores clientes que sumiram".
        is_by_value = is_money(first) and first.aggregate == "sum"
        is_narrowed = any(names_of(tag, Role.SEGMENT) for tag in earlier)
        return is_narrowed or first.aggregate == "min" or (bool(asked) and not is_by_value)
    # As in "o custo do motorista que mais rodou".
    deeds = [tag for tag in later if draft.measures_in(tag) or names_of(tag, Role.SUBJECT)]
    ranked_by = {name for tag in deeds for name in names_of(tag, Role.MEASURE)}
    is_ranked_later = any(tag in later for tag in draft.ranking)
    return bool(asked and deeds) and is_ranked_later and asked.isdisjoint(ranked_by)


def _take_change(draft: Draft) -> None:
    """ "quais clientes caíram?" starts with those that fell most."""
    if draft.is_by_time or not draft.sentence.has(Cue.WHICH, Cue.WHICH_ONES, Cue.WHO):
        return
    said = [tag.key for tag in draft.cues(Cue.COMPARE) if " ou " not in tag.key]
    fell = draft.sentence.has(Cue.FELL) or any(key.startswith(_WORSE) for key in said)
    rose = draft.sentence.has(Cue.ROSE) or any(key.startswith(_BETTER) for key in said)
    if fell != rose and draft.is_dated:
        draft.change(order_by=BY_CHANGE, direction="asc" if fell else "desc")


def _asks_for_one(draft: Draft, noun: Tag | None) -> bool:
    if any(tag.key.startswith(("rank", "do ")) for tag in draft.ranking):
        return False
    if noun is None:
        return any(tag.key in _OF_ONE for tag in draft.ranking)
    # Seeing the other branches costs two lines.
    if noun.meaning in (Cue.BRANCH, Cue.BRANCHES) or draft.follows(noun, Cue.PER):
        return False
    return not is_plural(noun.words[0].key) and not noun.words[0].is_filler
