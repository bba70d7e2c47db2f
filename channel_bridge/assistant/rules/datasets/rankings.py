"""The order in which a dataset's groups come, and how many of them."""

from channel_bridge.assistant.rules.datasets.draft import BY_AGE, Draft, is_days
from channel_bridge.assistant.rules.tags import Tag, Top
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
    counts = [tag.meaning.count for tag in ranking if isinstance(tag.meaning, Top)]
    limit = next(iter(counts), None)
    if not counts and _asks_for_one(draft, noun):
        limit = 1
    elif not counts and noun is None:
        limit = draft.query.limit
    is_ascending = Cue.LEAST in directions or (Cue.OLDEST in directions and draft.lists_records)
    if draft.sentence.has(Cue.ROSE, Cue.FELL):
        draft.change(order_by=BY_CHANGE)
        is_ascending ^= draft.sentence.has(Cue.FELL)
    draft.change(direction="asc" if is_ascending else "desc", limit=limit)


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
