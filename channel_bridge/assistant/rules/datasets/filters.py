"""The names and segments that narrow a dataset's rows."""

from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from channel_bridge.assistant.rules.datasets.draft import COUNTS, Draft
from channel_bridge.assistant.rules.datasets.members import names_of
from channel_bridge.assistant.rules.datasets.query import Query
from channel_bridge.assistant.rules.lexicon import Closeness, Lexicon
from channel_bridge.assistant.rules.names import as_stored, find_names
from channel_bridge.assistant.rules.readings import Doubt, Reason
from channel_bridge.assistant.rules.tags import Members, Tag
from channel_bridge.assistant.rules.terms import Role
from channel_bridge.language.cues import Cue
from channel_bridge.language.inflections import is_a_verb, is_plural
from channel_bridge.language.words import keys_of

_ENDS_A_LIST = frozenset("de do da dos das com pra para pro so".split())


def take_names(draft: Draft, all_tags: Sequence[Tag], lexicon: Lexicon) -> None:
    """In "cliente Silva" the dimension is said. Any other name is left to be looked up."""

    def is_of_another_tool(tag: Tag) -> bool:
        return tag.meaning is not None or lexicon.knows(tag.words[0], Closeness.SAME_WORD)

    def is_free(tag: Tag) -> bool:
        # "rodamos", where there are "quilômetros rodados", is no part of the name beside it.
        matches = lexicon.matches(tag.words[0]).values()
        has_a_known_root = max(matches, default=None) is Closeness.SAME_ROOT
        return tag.meaning is None and not (has_a_known_root and is_a_verb(tag.key))

    before = {tag: previous for previous, tag in pairwise(all_tags)}
    said: dict[str, list[str]] = {}
    # After "tira a Juliana", "e a Renata também" is left out too.
    is_excluded = any(word.key == "tambem" for word in draft.sentence.words) and any(
        one.op == "not_in" for one in draft.query.filters
    )
    for name in find_names(all_tags, is_free):
        if all(map(is_of_another_tool, name)):
            continue
        # After "mais" comes a product, or else an adjective that a name may happen to have.
        has_goods = any(one.same_unit_by for one in draft.dataset.measures)
        if draft.sentence.word_before(name[0]) in ("mais", "menos") and not has_goods:
            draft.doubt(*name)
            continue
        draft.use(*name)
        noun = before.get(name[0])
        field = _field_said(draft, noun, name) if noun else None
        opening = noun if noun and field else name[0]
        previous = draft.beside(opening, -1)
        if previous and previous.meaning is Cue.EXCEPT:
            is_excluded = True
            draft.use(previous)
        elif previous and not _goes_on_a_list(draft, previous, opening):
            is_excluded = False
        if field is None:
            draft.doubts.append(Doubt(Reason.UNKNOWN, tuple(name), is_excluded))
            continue
        draft.use(opening)
        said.setdefault(field, []).append(as_stored(name))
        draft.query = draft.query.filtered(field, said[field], "not_in" if is_excluded else "in")


def _goes_on_a_list(draft: Draft, previous: Tag, opening: Tag) -> bool:
    """As each name does in "sem cimento, areia e brita", and none in "sem cimento e com areia"."""
    words = dropwhile(lambda word: word is not previous.words[-1], draft.sentence.words)
    between = takewhile(lambda word: word is not opening.words[0], words)
    if any(word.key in _ENDS_A_LIST for word in between):
        return False
    return previous.meaning is Cue.AND or (previous in draft.used and previous.words[-1].has_pause)


def take_segments(draft: Draft) -> bool:
    """Whether the sentence names any. They replace the earlier ones, unless it says "só"."""
    named = []
    for tag in list(draft.unused()):
        segments = names_of(tag, Role.SEGMENT)
        before = draft.beside(tag, -1)
        if segments and before and before.key in ("sem", "nao") and before not in draft.used:
            # A call cannot turn a segment around, and what it keeps is the opposite.
            draft.doubt(before, tag)
        elif segments and not _is_rather_a_measure(draft, tag):
            named.append(segments[0])
            draft.use(tag)
    if len(set(named)) > 1 and draft.cues(Cue.AND, Cue.COMPARE):
        # Segments are intersected, and "abertos e cancelados" asks for each.
        draft.doubt(*(tag for tag in draft.tags if names_of(tag, Role.SEGMENT)))
    if named:
        narrows = any(word.key in ("so", "somente", "apenas") for word in draft.sentence.words)
        earlier = draft.query.segments if narrows else ()
        draft.change(segments=tuple(dict.fromkeys([*earlier, *named])))
    return bool(named)


def drop_what_is_now_grouped(draft: Draft, earlier: Query) -> None:
    """After one seller, "por vendedor" asks for all of them."""
    for one in earlier.filters:
        is_new = one.field in draft.query.by and one.field not in earlier.by
        if is_new and one.op == "in" and one in draft.query.filters:
            draft.query = draft.query.without_filter(one.field)


def take_who_they_are(draft: Draft, earlier: Query) -> None:
    """After one company's total, "eles" is that company. After a count, it is those counted."""
    is_counted = any(
        one.name in earlier.measures and one.aggregate in COUNTS for one in draft.dataset.measures
    )
    is_of_a_name = [one.op for one in earlier.filters] == ["in"] and not earlier.by
    if is_of_a_name and not is_counted and earlier.filters[0] in draft.query.filters:
        draft.use(*(tag for tag in draft.cues(Cue.PRONOUN) if is_plural(tag.key)))


def take_what_is_open(draft: Draft) -> None:
    """With no period, "separação por cliente" is about the queue, and not about all its history."""
    dataset = draft.dataset
    is_of_all_time = dataset.default_period == "all" and not (draft.period or draft.query.segments)
    if is_of_all_time and draft.query.by and draft.measures == list(dataset.measures[:1]):
        still_open = [one.name for one in dataset.segments if "aberto" in keys_of(one.title)]
        draft.change(segments=tuple(still_open[:1]))


def _is_rather_a_measure(draft: Draft, tag: Tag) -> bool:
    """As in "criados e cancelados"."""
    return bool(draft.measures_in(tag)) and (
        draft.precedes(tag, Cue.AND) or (draft.follows(tag, Cue.AND) and draft.tags.index(tag) > 1)
    )


def _field_said(draft: Draft, noun: Tag, name: Sequence[Tag]) -> str | None:
    dimension = draft.dimension_in(noun)
    if dimension is None or not isinstance(noun.meaning, Members):
        return None
    if is_plural(noun.words[0].key) or draft.follows(noun, Cue.WHICH, Cue.PER, Cue.MOST):
        return None
    is_code = name[0].words[0].has_digit
    return dimension.name if is_code or not (dimension.records or dimension.ordered) else None
