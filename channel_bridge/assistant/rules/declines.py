"""Saying why a message gets no figures, and offering the nearest thing that can be answered."""

from collections.abc import Iterator, Sequence

from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.questions import ChoiceQuestion, Offer, shortcut
from channel_bridge.assistant.rules.datasets.lookups import Lookups
from channel_bridge.assistant.rules.datasets.query import Query
from channel_bridge.assistant.rules.readings import Doubt, Reading, Reason, period_in
from channel_bridge.assistant.rules.tags import Sentence
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language import phrases
from channel_bridge.language.cues import Cue
from channel_bridge.language.markup import literal
from channel_bridge.language.periods.finding import FaultyPeriod
from channel_bridge.messages import Reply
from shared.text.formats import format_date
from shared.text.words import listed
from shared.wire import ALL_BRANCHES, BRANCH_ARGUMENT, Choice, DatasetHints

_MOST_QUOTED = 60
_MOST_NAMED = 4
_MOST_DIMENSIONS = 8
_BEFORE_A_NAME = ("o", "a", "de", "do", "da", "pra", "para", "pro")
_NOT_BUILT = {Cue.ALERT: phrases.NOT_AN_ALERT}
_TIME_NAMES = {"mes": "mês"}


def note_not_understood(dialog: Dialog, words: Sequence[str]) -> None:
    """For the panel's list of words to teach."""
    dialog.turn.trace.note("not_understood", words=list(words))


def unbuilt_output(sentence: Sentence) -> str | None:
    return next((text for cue, text in _NOT_BUILT.items() if sentence.has(cue)), None)


def decline(dialog: Dialog, sentence: Sentence, nearest: Reading, lookups: Lookups) -> Reply:
    """`nearest` has doubts. What it would show without them is offered, and is not shown."""
    tool = nearest.tool
    dialog.memory.pending = None
    if len(nearest.branches) == 1:
        dialog.select_branch(nearest.branches[0].value)
    if all(doubt.reason is Reason.ONE_BRANCH for doubt in nearest.doubts):
        return _ask_which_branch(dialog, nearest)
    note_not_understood(dialog, [word.typed for one in nearest.doubts for word in one.words])

    for doubt in nearest.doubts_for(Reason.UNKNOWN):
        if tool.hints.branch_argument and sentence.is_surely_a_place(doubt.tags[0]):
            return Reply(text=phrases.unknown_branch(_quoted([doubt]), dialog.branches))
    reasons = " ".join(dict.fromkeys(_reasons(dialog, sentence, nearest, lookups)))
    if tool.is_plain_query:
        # A correction arrives as a follow-up to this call.
        dialog.memory.last_call = nearest.call
    if nearest.doubts_for(Reason.BAD_PERIOD) and tool.hints.period_arguments:
        options = tuple(map(shortcut, phrases.USUAL_PERIODS))
        return Reply(text=f"{reasons} {phrases.WHICH_PERIOD}", options=options)
    offered = phrases.NEAREST.format(reading=describe(dialog, nearest))
    offer = Offer(
        prompt="\n\n".join([reasons, *_abilities(tool), offered]),
        tool=tool.name,
        choices=(Choice(value="sim", label=phrases.SEE_NEAREST),),
        arguments=(dict(nearest.arguments),),
    )
    return dialog.ask(offer)


def _ask_which_branch(dialog: Dialog, reading: Reading) -> Reply:
    question = ChoiceQuestion(
        prompt=phrases.ONE_BRANCH,
        tool=reading.tool.name,
        argument=reading.tool.hints.branch_argument or BRANCH_ARGUMENT,
        arguments=dict(reading.arguments),
        choices=reading.branches or tuple(dialog.branches),
        is_branch=True,
    )
    return dialog.ask(question)


def _reasons(
    dialog: Dialog, sentence: Sentence, nearest: Reading, lookups: Lookups
) -> Iterator[str]:
    title = nearest.tool.title
    unbuilt = unbuilt_output(sentence)
    if unbuilt:
        yield unbuilt
        return
    if sentence.has(Cue.ACT) and nearest.tool.is_plain_query:
        yield phrases.ONLY_READS
        return
    for doubt in nearest.doubts_for(Reason.BAD_PERIOD):
        yield from (
            tag.meaning.reason for tag in doubt.tags if isinstance(tag.meaning, FaultyPeriod)
        )
    unknown = nearest.doubts_for(Reason.UNKNOWN)
    if unknown:
        yield phrases.UNKNOWN_WORDS.format(words=_quoted(unknown))
    sought = lookups.sought_in(unknown[0]) if len(unknown) == 1 else []
    if sought and sentence.word_before(unknown[0].tags[0]) in _BEFORE_A_NAME:
        yield phrases.NO_SUCH_NAME.format(fields=_either([title.lower() for title in sought]))
    places = [doubt for doubt in unknown if sentence.is_place(doubt.tags[0])]
    if places and nearest.tool.hints.branch_argument and dialog.branches:
        yield phrases.if_a_place(dialog.branches)
    unsupported = [doubt for doubt in nearest.doubts_for(Reason.UNSUPPORTED) if doubt.tags]
    if unsupported:
        yield phrases.UNSUPPORTED_WORDS.format(words=_quoted(unsupported), title=title)
    if nearest.doubts_for(Reason.NO_PAST):
        yield phrases.ONLY_NOW.format(title=title)
    if nearest.doubts_for(Reason.ONE_BRANCH):
        yield phrases.ONE_BRANCH_ONLY.format(title=title)


def _abilities(tool: RemoteTool) -> Iterator[str]:
    dataset = tool.hints.dataset
    if dataset is None:
        return
    what = listed([one.title.lower() for one in dataset.measures[:_MOST_NAMED]])
    if dataset.dimensions:
        what += f", por {_either([one.title.lower() for one in dataset.dimensions])}"
    yield phrases.IT_SHOWS.format(title=tool.title, what=what)


def _either(titles: Sequence[str]) -> str:
    named = list(dict.fromkeys(titles))
    if len(named) > _MOST_DIMENSIONS:
        named = [*named[:_MOST_DIMENSIONS], "outros"]
    return listed(named, joint="ou")


def _quoted(doubts: Sequence[Doubt]) -> str:
    return literal("”, “".join(doubt.typed for doubt in doubts)[:_MOST_QUOTED])


def describe(dialog: Dialog, reading: Reading) -> str:
    """What a call would show, before it is made."""
    hints = reading.tool.hints
    arguments = reading.arguments
    if hints.dataset:
        parts = list(_of_dataset(hints.dataset, Query.model_validate(arguments)))
    else:
        values = [
            literal(str(arguments[name])) for name in hints.chat.arguments if name in arguments
        ]
        summary = [f"({hints.chat.summary})"] if hints.chat.summary else []
        parts = [" ".join([f"*{reading.tool.title}*", *values, *summary])]
    if arguments.get(BRANCH_ARGUMENT) == ALL_BRANCHES and len(reading.branches) < 2:
        parts.append("em todas as suas filiais")
    period = period_in(arguments, dialog.now.date())
    if period:
        first, last = map(format_date, period.until(dialog.now.date()))
        parts.append(f"em {first}" if first == last else f"de {first} a {last}")
    return ", ".join(parts)


def _of_dataset(dataset: DatasetHints, query: Query) -> Iterator[str]:
    members = (*dataset.segments, *dataset.dimensions, *dataset.measures)
    titles = _TIME_NAMES | {member.name: member.title for member in members}
    yield f"*{' e '.join(titles[name] for name in query.measures)}*"
    yield from (titles[name].lower() for name in query.segments)
    if query.by:
        yield "por " + " e ".join(titles.get(name, name).lower() for name in query.by)
    for one in query.filters:
        values = literal(" e ".join(map(str, one.values)))
        yield f"{titles.get(one.field, one.field).lower()} {phrases.OPERATORS[one.op]} {values}"
    if query.compare:
        yield "com a comparação"
