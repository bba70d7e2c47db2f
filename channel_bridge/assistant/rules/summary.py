""" "Resumo do dia": the totals of each of the sender's reports, in one message."""

from collections.abc import Iterator

from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.replies.text import render_summary
from channel_bridge.assistant.rules.readings import dates
from channel_bridge.assistant.rules.tags import Sentence
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.results import Result
from channel_bridge.language import phrases
from channel_bridge.language.cues import Cue
from channel_bridge.language.periods.finding import NamedPeriod
from channel_bridge.messages import Reply
from shared.calendar_units import Span
from shared.wire import ALL_BRANCHES, CallError, ErrorCode

_MOST_TOOLS = 8
_ASKS = frozenset("resumo resumao resume panorama balanco boletim apanhado".split())
_BESIDE = frozenset("operacao operacoes dia".split())
_NEUTRAL = (Cue.FILLER, Cue.AND, Cue.WHICH, Cue.BRANCH, Cue.ALL_BRANCHES)


def asks_for_summary(sentence: Sentence) -> bool:
    """Also "como foi o dia?" and "como tá a operação?". With a subject, it is about that alone."""
    keys = {word.key for word in sentence.words}
    periods = [tag for tag in sentence.tags if isinstance(tag.meaning, NamedPeriod)]
    others = [tag for tag in sentence.tags if tag not in periods and tag.meaning not in _NEUTRAL]
    is_personal = not keys.isdisjoint(("seu", "teu", "voce", "sua"))
    is_asked = bool(keys & _ASKS) or ("como" in keys and bool(keys & _BESIDE) and not is_personal)
    is_asked |= {"atualiza", "tudo"} <= keys or ({"como", "estamos"} <= keys and bool(periods))
    has_one_scope = len(periods) <= 1 and len(sentence.branches) <= 1
    return is_asked and has_one_scope and all(tag.key in _ASKS | _BESIDE for tag in others)


def reports(dialog: Dialog) -> list[RemoteTool]:
    """Those that need no argument. Datasets stand in for a sender who has none."""
    usable = [
        tool
        for tool in dialog.tools.values()
        if tool.is_plain_query
        and tool.is_report
        and not (tool.hints.chat.arguments or tool.input_schema.get("required"))
    ]
    fixed = [tool for tool in usable if not tool.hints.dataset]
    return (fixed or usable)[:_MOST_TOOLS]


async def summarise(dialog: Dialog, sentence: Sentence) -> Reply:
    """A report that fails is named with its reason, and the others are still shown."""
    today = Span(sentence.today, sentence.today)
    period = next(_periods(sentence), today)
    parts: list[tuple[RemoteTool, Result | str]] = []
    for tool in reports(dialog):
        # What has no past belongs only to a summary of today.
        if not tool.hints.period_arguments and period != today:
            continue
        arguments = dates(period) if tool.hints.period_arguments else {}
        if tool.hints.branch_argument and sentence.has(Cue.ALL_BRANCHES):
            arguments[tool.hints.branch_argument] = ALL_BRANCHES
        try:
            parts.append((tool, (await dialog.call(tool, arguments)).result))
        except CallError as error:
            if error.code in (ErrorCode.UNAUTHENTICATED, ErrorCode.NO_BRANCHES):
                raise
            parts.append((tool, phrases.for_error(error.code)))
    dialog.memory.last_call = None
    dialog.memory.pending = None
    if not parts:
        return Reply(text=phrases.ONLY_NOW.format(title="Resumo"))
    return Reply(text=render_summary(parts, period, dialog.identity))


def _periods(sentence: Sentence) -> Iterator[Span]:
    for tag in sentence.tags:
        if isinstance(tag.meaning, NamedPeriod):
            yield tag.meaning.period.until(sentence.today)
