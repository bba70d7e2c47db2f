"""From a sentence's tags to one dataset's call, a step at a time."""

from dataclasses import dataclass

from channel_bridge.assistant.rules.datasets.draft import Draft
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
from channel_bridge.assistant.rules.lexicon import Closeness, Lexicon, Role
from channel_bridge.assistant.rules.readings import Fit, Reading, dates
from channel_bridge.assistant.rules.tags import Members, Sentence, Tag
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.calendar_units import Period
from channel_bridge.language.cues import Cue, is_everyday
from shared.wire import ALL_BRANCHES, BY_BRANCH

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
    if start.query is None and not _asks_for_it(tags):
        return None
    telling = [tag for tag in tags if tag.meaning is not Cue.FILLER]
    draft = Draft(dataset, sentence, telling, start.query or Query(), start.period)
    take_names(draft, tags, lexicon)
    take_groups(draft, has_segment=take_segments(draft))
    take_measures(draft)
    if tool.hints.period_arguments:
        take_periods(draft)
        widen_for_series(draft)
    else:
        refuse_periods(draft)
    covers_all = _take_branches(draft, tool, start)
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
            weight=sum(map(_weight, telling)),
        ),
    )


def _asks_for_it(tags: list[Tag]) -> bool:
    """ "qual o valor?" does not, nor does a verb that only resembles a word, as in "já chegou?"."""
    is_question = any(tag.meaning is not Cue.FILLER and not _is_member(tag) for tag in tags)
    for tag in tags:
        if not isinstance(tag.meaning, Members):
            continue
        is_telling = not all(map(is_everyday, tag.words)) or bool(names_of(tag, Role.SUBJECT))
        if is_telling and (is_question or tag.meaning.closeness is not Closeness.SAME_ROOT):
            return True
    return False


def _is_member(tag: Tag) -> bool:
    return isinstance(tag.meaning, Members)


def _weight(tag: Tag) -> int:
    """A word counts for more if it names the whole dataset."""
    if not isinstance(tag.meaning, Members):
        return 0
    return len(tag.words) * min(tag.meaning.closeness, Closeness.SAME_WORD) + bool(
        names_of(tag, Role.SUBJECT)
    )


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


def _doubt_the_rest(draft: Draft) -> None:
    for tag in list(draft.unused()):
        following = draft.beside(tag, 1)
        if tag.meaning is Cue.PER and following is not None and following not in draft.used:
            draft.doubt(tag, following)
        elif tag not in draft.used and tag.meaning not in (*_NEUTRAL, Cue.PER):
            draft.doubt(tag)
