"""From a sentence's tags to one dataset's call, a step at a time."""

from dataclasses import dataclass

from channel_bridge.assistant.rules.datasets.draft import Draft, is_days, is_money
from channel_bridge.assistant.rules.datasets.filters import take_names, take_segments
from channel_bridge.assistant.rules.datasets.groups import take_groups
from channel_bridge.assistant.rules.datasets.measures import take_measures
from channel_bridge.assistant.rules.datasets.members import names_of, with_members
from channel_bridge.assistant.rules.datasets.query import Query
from channel_bridge.assistant.rules.datasets.times import (
    refuse_periods,
    take_periods,
    widen_for_series,
)
from channel_bridge.assistant.rules.lexicon import Closeness, Lexicon
from channel_bridge.assistant.rules.readings import Fit, Reading, dates
from channel_bridge.assistant.rules.tags import Bucket, Members, Sentence, Tag
from channel_bridge.assistant.rules.terms import SUBJECT, Role, Sense
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.calendar_units import Period
from channel_bridge.language.cues import Cue, is_everyday
from shared.wire import ALL_BRANCHES, BY_BRANCH, DatasetHints

_PAGE = 10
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
    tags = with_members(sentence.tags, lexicon.datasets[tool], lexicon)
    if _asks_for_the_biggest_record(dataset, tags):
        others = {key: found for key, found in lexicon.datasets[tool].items() if key != "maior"}
        tags = with_members(sentence.tags, others, lexicon)
    is_main = is_money(dataset.measures[0]) and not dataset.measures[0].balance
    if start.query is None and not (_asks_for_it(tags) or (is_main and _only_compares(tags))):
        return None
    telling = [tag for tag in tags if tag.meaning is not Cue.FILLER]
    is_dated = bool(tool.hints.period_arguments)
    draft = Draft(dataset, sentence, telling, start.query or Query(), start.period, is_dated)
    take_names(draft, tags, lexicon)
    take_groups(draft, has_segment=take_segments(draft))
    take_measures(draft)
    if is_dated:
        take_periods(draft)
        widen_for_series(draft)
    else:
        refuse_periods(draft)
    covers_all = _take_branches(draft, tool, start)
    _take_what_is_said_again(draft, tool, lexicon)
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
        fit=Fit(
            has_its_arguments=True,
            is_fixed=False,
            is_sure=not draft.is_measure_guessed,
            has_its_value=False,
            weight=sum(_weight(draft, tag) for tag in telling),
            is_main=is_main,
        ),
    )


def _asks_for_the_biggest_record(dataset: DatasetHints, tags: list[Tag]) -> bool:
    """ "o maior pedido" asks which it is. Only "por cliente" is that the name of a measure."""
    maxima = {one.name for one in dataset.measures if one.aggregate == "max" and is_money(one)}
    is_grouped = any(
        names_of(tag, Role.DIMENSION) or tag.meaning in (Cue.PER, Cue.WHO) for tag in tags
    )
    is_said = any(maxima.intersection(names_of(tag, Role.MEASURE)) for tag in tags)
    return is_said and not is_grouped and any(one.records for one in dataset.dimensions)


def _asks_for_it(tags: list[Tag]) -> bool:
    """ "qual o valor?" does not, nor does a verb that only resembles a word, as in "já chegou?"."""
    is_question = any(tag.meaning is not Cue.FILLER and not _is_member(tag) for tag in tags)
    is_an_amount = any(tag.meaning is Cue.HOW_MUCH for tag in tags)
    for tag in tags:
        if not isinstance(tag.meaning, Members):
            continue
        # "quanto tem de mercadoria?" does not say of what, and many datasets have products.
        if is_an_amount and all(sense.role is Role.DIMENSION for sense in tag.meaning.senses):
            continue
        is_telling = not all(map(is_everyday, tag.words)) or bool(names_of(tag, Role.SUBJECT))
        if is_telling and (is_question or tag.meaning.closeness is not Closeness.SAME_ROOT):
            return True
    return False


def _only_compares(tags: list[Tag]) -> bool:
    """ "como estamos em relação ao ano passado?" and "a melhor filial" are about money."""
    telling = [tag for tag in tags if tag.meaning not in (Cue.FILLER, *_NEUTRAL)]
    comparing = [tag for tag in telling if tag.meaning in (Cue.COMPARE, Cue.ROSE, Cue.FELL)]
    ranking = [tag for tag in telling if tag.meaning in (Cue.MOST, Cue.LEAST)]
    periods = [tag for tag in telling if tag.is_period]
    units = [tag for tag in telling if isinstance(tag.meaning, Bucket)]
    branches = [tag for tag in tags if tag.meaning in (Cue.BRANCH, Cue.BRANCHES)]
    if not set(telling) <= {*comparing, *ranking, *periods, *units, *branches}:
        return False
    if branches:
        return bool(comparing or ranking)
    return bool(periods and (comparing or (ranking and units)))


def _is_member(tag: Tag) -> bool:
    return isinstance(tag.meaning, Members)


def _weight(draft: Draft, tag: Tag) -> int:
    """A word counts for more if it names the whole dataset."""
    if not isinstance(tag.meaning, Members):
        return 0
    dimension = draft.dimension_in(tag)
    is_subject = names_of(tag, Role.SUBJECT) and (dimension is None or dimension.records)
    return len(tag.words) * min(tag.meaning.closeness, Closeness.SAME_WORD) + bool(is_subject)


def _take_branches(draft: Draft, tool: RemoteTool, start: Start) -> bool:
    """Whether the call is for all of the sender's branches."""
    named = draft.sentence.branches
    says_all = draft.sentence.has(Cue.ALL_BRANCHES)
    if tool.hints.branch_argument is None:
        if BY_BRANCH in draft.query.by:
            draft.change(by=tuple(field for field in draft.query.by if field != BY_BRANCH))
            draft.doubt(*draft.cues(Cue.BRANCH, Cue.BRANCHES))
        return False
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
        SUBJECT,
        *(Sense(Role.MEASURE, name) for name in query.measures),
        *(Sense(Role.DIMENSION, name) for name in query.by),
        *(Sense(Role.SEGMENT, name) for name in query.segments),
    ]
    for tag in list(draft.unused()):
        is_plain = tag.meaning is None or tag.key == "aberto"
        if is_plain and lexicon.describes(tool, senses, tag.words[0]):
            draft.use(tag)


def _doubt_the_rest(draft: Draft) -> None:
    for tag in list(draft.unused()):
        following = draft.beside(tag, 1)
        if tag.meaning is Cue.PER and following is not None and following not in draft.used:
            draft.doubt(tag, following)
        elif tag not in draft.used and not _is_answered(draft, tag):
            draft.doubt(tag)


def _is_answered(draft: Draft, tag: Tag) -> bool:
    query = draft.query
    if tag.key == "ou":
        return query.compare is not None or (BY_BRANCH in query.by and bool(draft.ranking))
    if tag.key == "quando":
        days = {one.name for one in draft.dataset.measures if is_days(one)}
        return not days.isdisjoint(query.measures) or bool(
            draft.lists_records and draft.records and draft.records.dated_by
        )
    return tag.meaning in (*_NEUTRAL, Cue.PER)
