"""From a sentence's tags to one dataset's call, a step at a time."""

import re
from dataclasses import dataclass
from itertools import pairwise

from channel_bridge.assistant.rules.datasets.draft import Draft, is_days, is_money
from channel_bridge.assistant.rules.datasets.filters import (
    drop_what_is_now_grouped,
    take_names,
    take_segments,
    take_what_is_open,
    take_who_they_are,
)
from channel_bridge.assistant.rules.datasets.groups import take_groups
from channel_bridge.assistant.rules.datasets.measures import take_measures
from channel_bridge.assistant.rules.datasets.members import names_of, with_members
from channel_bridge.assistant.rules.datasets.query import Query
from channel_bridge.assistant.rules.datasets.rankings import doubt_a_ranking_by_something_else
from channel_bridge.assistant.rules.datasets.subjects import lacks_only_a_subject, names_the_dataset
from channel_bridge.assistant.rules.datasets.times import (
    refuse_periods,
    take_periods,
    widen_for_a_record,
    widen_for_series,
)
from channel_bridge.assistant.rules.lexicon import Closeness, Lexicon
from channel_bridge.assistant.rules.readings import Doubt, Fit, Reading, Reason, dates
from channel_bridge.assistant.rules.tags import Members, Sentence, Tag
from channel_bridge.assistant.rules.terms import DEED, SUBJECT, Role, Sense
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.cues import Cue, is_everyday
from shared.calendar_units import Period
from shared.wire import ALL_BRANCHES, BY_BRANCH, DatasetHints

_PAGE = 10
_OURS = re.compile(r" (?:fizemos|realizamos|entregamos|gente (?:fez|entregou)|nossas entregas) ")
_MADE = re.compile(r" (?:feitas?|realizadas?) ")
_KINDS_OF_FIGURE = (Cue.HOW_MANY, Cue.MONEY)
_NEUTRAL = (
    *(Cue.AND, Cue.WHICH, Cue.HOW_MUCH, Cue.HOW_MANY),
    *(Cue.MONEY, Cue.UNITS, Cue.BRANCH, Cue.ALL_BRANCHES),
)


@dataclass(frozen=True)
class Start:
    """What a follow-up keeps unless it says otherwise."""

    query: Query | None = None
    """Set if the sentence needs no subject of its own."""
    period: Period | None = None
    has_all_branches: bool = False


def read_dataset(
    tool: RemoteTool, sentence: Sentence, lexicon: Lexicon, start: Start
) -> Reading | None:
    """`None` if nothing in the sentence asks for the dataset."""
    dataset = tool.hints.dataset
    if dataset is None or not dataset.measures:
        return None
    phrases = lexicon.datasets[tool]
    tags = with_members(sentence.tags, phrases, lexicon)
    if "maior" in phrases and _asks_for_the_biggest_record(dataset, tags):
        others = {key: found for key, found in phrases.items() if key != "maior"}
        tags = with_members(sentence.tags, others, lexicon)
    is_main = is_money(dataset.measures[0]) and not dataset.measures[0].balance
    is_the_only_one = len(lexicon.datasets) == 1 and not lexicon.fixed
    is_implied = (is_main or is_the_only_one) and lacks_only_a_subject(tags, is_the_only_one)
    if start.query is None and not (names_the_dataset(tags) or is_implied):
        return None
    # "a separação tá em dia?" only asks how it is, and "clientes em dia" are some of them.
    telling = [tag for tag in tags if tag.meaning is not Cue.FILLER or tag.key == "em dia"]
    is_dated = bool(tool.hints.period_arguments)
    draft = Draft(dataset, sentence, telling, start.query or Query(), start.period, is_dated)
    take_names(draft, tags, lexicon)
    take_groups(draft, has_segment=take_segments(draft))
    if start.query:
        drop_what_is_now_grouped(draft, start.query)
        take_who_they_are(draft, start.query)
    take_measures(draft)
    doubt_a_ranking_by_something_else(draft)
    if is_dated:
        take_periods(draft)
        widen_for_a_record(draft)
        widen_for_series(draft)
        take_what_is_open(draft)
    else:
        refuse_periods(draft)
    covers_all = _take_branches(draft, tool, start)
    _take_what_is_said_again(draft, tool, lexicon)
    _doubt_our_deliveries(draft)
    _doubt_the_rest(draft)
    is_in_order = draft.is_by_time and draft.query.direction is None
    if draft.query.by and not (draft.query.limit or is_in_order):
        draft.change(limit=_PAGE)

    arguments = draft.query.arguments()
    if draft.period:
        period = draft.period
        arguments |= dates(period.whole if draft.query.compare else period.until(sentence.today))
    if covers_all and tool.hints.branch_argument:
        arguments[tool.hints.branch_argument] = ALL_BRANCHES
    return Reading(
        tool=tool,
        arguments=arguments,
        doubts=tuple(draft.doubts),
        branches=sentence.branches,
        is_named=is_main or any(_is_its_own_word(draft, tag) for tag in telling),
        compares_names=_compares_names(draft),
        first_row=draft.query.offset,
        fit=Fit(
            has_its_arguments=True,
            is_fixed=False,
            is_sure=not draft.is_measure_guessed,
            has_its_value=False,
            weight=sum(_weight(draft, tag) for tag in telling),
            is_main=is_main,
        ),
    )


def _is_its_own_word(draft: Draft, tag: Tag) -> bool:
    if tag.key == "quando":
        return any(map(is_days, draft.measures))
    senses = tag.meaning.senses if isinstance(tag.meaning, Members) else ()
    is_own = SUBJECT in senses or not (draft.dimension_in(tag) or set(senses) <= {DEED})
    return is_own and not all(map(is_everyday, tag.words))


def _compares_names(draft: Draft) -> bool:
    is_compared = any(tag.meaning is Cue.COMPARE or tag.key == "ou" for tag in draft.tags)
    return is_compared and not draft.query.compare and BY_BRANCH not in draft.query.by


def _asks_for_the_biggest_record(dataset: DatasetHints, tags: list[Tag]) -> bool:
    """ "o maior pedido" asks which it is. Only "por cliente" is that the name of a measure."""
    maxima = {one.name for one in dataset.measures if one.aggregate == "max" and is_money(one)}
    is_grouped = any(
        names_of(tag, Role.DIMENSION) or tag.meaning in (Cue.PER, Cue.WHO) for tag in tags
    )
    is_grouped |= any(
        (before.meaning, tag.meaning) == (Cue.WHICH, Cue.BRANCH) for before, tag in pairwise(tags)
    )
    is_said = any(maxima.intersection(names_of(tag, Role.MEASURE)) for tag in tags)
    return is_said and not is_grouped and any(one.records for one in dataset.dimensions)


def _weight(draft: Draft, tag: Tag) -> int:
    """A word counts for more if it names the whole dataset."""
    if not isinstance(tag.meaning, Members):
        return 0
    dimension = draft.dimension_in(tag)
    is_subject = SUBJECT in tag.meaning.senses and (dimension is None or dimension.records)
    size = sum(not is_everyday(word) for word in tag.words) or 1
    return 3 * size * min(tag.meaning.closeness, Closeness.SAME_WORD) + 2 * is_subject


def _take_branches(draft: Draft, tool: RemoteTool, start: Start) -> bool:
    """Whether the call is for all of the sender's branches."""
    named = draft.sentence.branches
    says_all = draft.sentence.has(Cue.ALL_BRANCHES)
    if tool.hints.branch_argument is None:
        if BY_BRANCH in draft.query.by:
            draft.change(by=tuple(field for field in draft.query.by if field != BY_BRANCH))
            draft.doubt(*draft.cues(Cue.BRANCH, Cue.BRANCHES))
        return False
    is_a_share = (
        any(tag.meaning is Cue.SHARE for tag in draft.unused()) and not draft.query.segments
    )
    if len(named) == 1 and is_a_share and not (draft.query.by or draft.query.compare):
        # One branch's share is shown beside those of the others.
        draft.use(*draft.cues(Cue.SHARE))
        draft.change(by=(BY_BRANCH,))
        return True
    if named or says_all:
        draft.query = draft.query.without_filter(BY_BRANCH)
    asks_for_each = draft.sentence.has(Cue.BRANCH, Cue.BRANCHES) and not named
    if (len(named) == 1 or says_all) and not asks_for_each:
        draft.change(by=tuple(field for field in draft.query.by if field != BY_BRANCH))
    if len(named) > 1:
        draft.query = draft.query.filtered(BY_BRANCH, [branch.value for branch in named])
    if len(named) == 1:
        return False
    return bool(named) or says_all or BY_BRANCH in draft.query.by or start.has_all_branches


def _take_what_is_said_again(draft: Draft, tool: RemoteTool, lexicon: Lexicon) -> None:
    """ "rodamos" adds nothing to "Quilômetros rodados", nor "em aberto" to "Saldo em aberto"."""
    query = draft.query
    senses = [
        *(Sense(Role.MEASURE, name) for name in query.measures),
        *(Sense(Role.DIMENSION, name) for name in query.by),
        *(Sense(Role.SEGMENT, name) for name in query.segments),
    ]
    for tag in list(draft.unused()):
        is_plain = tag.meaning is None or tag.key == "aberto"
        # What is true of every order is not true of its customer: "clientes novos".
        noun = draft.beside(tag, -1)
        is_of_another = noun and draft.dimension_in(noun) and not draft.is_record(noun)
        is_of_the_rows = not (noun and is_of_another) or draft.follows(noun, Cue.PER)
        of = [SUBJECT, *senses] if is_of_the_rows else senses
        if is_plain and lexicon.describes(tool, of, tag.words[0]):
            draft.use(tag)


def _doubt_our_deliveries(draft: Draft) -> None:
    """Where suppliers deliver, "as entregas que fizemos" are other ones."""
    said = f" {' '.join(word.key for word in draft.sentence.words)} "
    names_no_one = not (draft.doubts or draft.query.filters or " fornecedor" in said)
    is_ours = _OURS.search(said) or (names_no_one and _MADE.search(said))
    if is_ours and any(one.name == "fornecedor" for one in draft.dataset.dimensions):
        draft.doubts += [
            Doubt(Reason.UNSUPPORTED, (tag,)) for tag in draft.tags if tag.key.startswith("entreg")
        ]


def _doubt_the_rest(draft: Draft) -> None:
    for tag in list(draft.unused()):
        following = draft.beside(tag, 1)
        is_answered = following in draft.used or draft.precedes(tag, *_KINDS_OF_FIGURE)
        if tag.meaning is Cue.PER and following and not is_answered:
            draft.doubt(tag, following)
        elif tag not in draft.used and not _is_answered(draft, tag):
            draft.doubt(tag)


def _chooses_a_name(draft: Draft) -> bool:
    """As "vendeu mais tinta ou cimento?" does, which the two side by side answer."""
    names = {tag for doubt in draft.doubts for tag in doubt.tags if tag.meaning is None}
    choices = [tag for tag in draft.tags if tag.key == "ou"]
    return any({draft.beside(tag, -1), draft.beside(tag, 1)} <= names for tag in choices)


def _is_answered(draft: Draft, tag: Tag) -> bool:
    query = draft.query
    if tag.key == "ou":
        has_sides = _chooses_a_name(draft) or (BY_BRANCH in query.by and bool(draft.ranking))
        return query.compare is not None or has_sides
    if tag.key in ("mais", "menos"):
        return _chooses_a_name(draft)
    if tag.meaning in (Cue.MOST, Cue.LEAST):
        extreme = "max" if tag.meaning is Cue.MOST else "min"
        return any(one.aggregate == extreme for one in draft.measures)
    if tag.key == "dias" and draft.follows(tag, Cue.HOW_MANY):
        return any(map(is_days, draft.measures))
    if tag.key == "o que":
        # "o que o maior cliente comprou" does not ask who that is.
        ranked = [draft.beside(one, 1) for one in draft.ranking if one.key not in ("mais", "menos")]
        return bool(query.by) and not any(map(draft.dimension_in, ranked))
    if tag.key == "entre":
        is_a_time = any(one.unit in ("h", "min", "dias") for one in draft.measures)
        return is_a_time or BY_BRANCH in query.by or len(draft.doubts) > 1
    if tag.meaning is Cue.SHARE:
        return query.compare is not None
    if tag.key == "quando":
        return any(map(is_days, draft.measures)) or bool(
            draft.lists_records and draft.records and draft.records.dated_by
        )
    return tag.meaning in (*_NEUTRAL, Cue.PER)
