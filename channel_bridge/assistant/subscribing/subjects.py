"""The call that a report or an alert repeats, read by the rules from what is left of a message."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from channel_bridge.assistant.conversation.calls import make_call
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.memory import Call
from channel_bridge.assistant.replies.text import nothing_found
from channel_bridge.assistant.rules.datasets.lookups import Ambiguous, Lookups
from channel_bridge.assistant.rules.engine import reader_of
from channel_bridge.assistant.rules.reader import Reader, Understanding
from channel_bridge.assistant.rules.readings import CERTAIN, Reading, Reason
from channel_bridge.assistant.rules.several import split_questions
from channel_bridge.assistant.rules.summary import asks_for_summary
from channel_bridge.assistant.subscribing import wording
from channel_bridge.assistant.subscribing.periods import Arguments, PeriodFinder, UnrepeatableError
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.results import Result
from channel_bridge.language import phrases
from channel_bridge.language.forms import find_form, names_a_top
from channel_bridge.language.markup import literal
from channel_bridge.language.periods.finding import FaultyPeriod
from channel_bridge.language.subscriptions.remainder import Remainder, telling
from channel_bridge.language.words import Word, split_words
from shared.subscriptions.calendars import Calendar
from shared.subscriptions.wire import RelativePeriod, SavedCall
from shared.text.words import listed
from shared.wire import Form

_THE_LAST_ANSWER = (
    r"(?:[ed]ess[ae]s?|est[ae]s?|[oa] mesm[oa]) (?:mesm[oa] )?"
    r"(?:consulta|resposta|lista|tabela|relatorio|resultado|numeros?|valor|dados|informacao)"
    r"|d?isso|isto|d?el[ea]|[oa] mesm[oa](?! (?:periodo|dia|mes|semana)\b)|ess[ae]s?$|igual"
)
# The rules know no holidays, so they read it as "ontem".
_LAST_WORKING_DAY = re.compile(
    r"\b(?:[uú]ltimo dia [uú]til|dia [uú]til (?:anterior|passado))\b(?! d[eo]\b)", re.IGNORECASE
)
_MOST_QUOTED = 60


class UnreadError(Exception):
    """The rules could not tell which call is meant. `reason` says so to the sender."""

    def __init__(self, reason: str, words: Sequence[Word] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.words = words


class NotFoundError(UnreadError):
    """Every word was read, and the tool has nothing by that name or code."""

    def __init__(self, tool: RemoteTool) -> None:
        super().__init__(nothing_found(tool))
        self.tool = tool


class RefusedError(Exception):
    """The request was understood, and cannot be met. Its text is for the sender."""


@dataclass(frozen=True, kw_only=True)
class Subject:
    reading: Reading
    """With no doubts."""
    words: list[Word]
    form: Form
    last: Call | None
    """What the words continue."""
    has_own_period: bool = False
    counts_working_days: bool = False

    @property
    def tool(self) -> RemoteTool:
        return self.reading.tool

    @property
    def naming_words(self) -> list[Word]:
        """With those of the question that it continues."""
        return [*split_words(self.last.subject if self.last else ""), *self.words]

    @property
    def names_something(self) -> bool:
        """As "pedido 123" does, which may not exist."""
        return any(name in self.reading.arguments for name in self.tool.hints.chat.arguments)

    @property
    def missing_argument(self) -> str | None:
        hints = self.tool.hints.chat.arguments
        lacking = (name for name, hint in hints.items() if hint.prompt)
        return next((name for name in lacking if name not in self.reading.arguments), None)


class Subjects:
    def __init__(self, dialog: Dialog, last: Call | None, *, prefers_balance: bool = False) -> None:
        """With `prefers_balance`, words that name no measure are about something held in stock."""
        self._prefers_balance = prefers_balance
        self._dialog = dialog
        self._last = last if last and last.tool in dialog.tools else None
        self._reader = reader_of(dialog)
        self._lookups = Lookups(dialog)
        self._tried: dict[str, Result] = {}

    async def read(self, text: str) -> Subject | None:
        """`None` if it names nothing, and follows no answer. Raises `UnreadError`."""
        as_yesterday = _LAST_WORKING_DAY.sub("ontem", text)
        if as_yesterday != text:
            subject = await self.read(as_yesterday)
            return replace(subject, counts_working_days=True) if subject else None
        found = find_form(text, self._reader.lexicon.knows)
        if found and found.form == "pdf":
            raise RefusedError(wording.NO_PDF)
        message = Remainder(self._reader.words(found.rest if found else text))
        points_back = bool(message.take_all(_THE_LAST_ANSWER))
        words = message.rest
        is_summary = asks_for_summary(self._reader.read(words, None).sentence)
        if is_summary and not points_back:
            raise RefusedError(wording.NO_SUMMARY)
        last = self._last
        form: Form = found.form if found and found.form != "pdf" else "text"
        if not telling(words):
            if last is None:
                return None
            return await self._as_before(last, form if found else last.form or "text")
        try:
            return await self._read(words, last if points_back else None, form)
        except UnreadError:
            if points_back or last is None:
                raise
            return await self._read(words, last, form)

    def saved_call(self, subject: Subject, runs_on: Callable[[date], bool]) -> SavedCall:
        dialog = self._dialog
        finder = PeriodFinder(Calendar.of(dialog.turn.tenant), dialog.now.date())
        arguments = self.arguments_of(subject)
        try:
            if subject.last and not subject.has_own_period:
                undated = finder.of_dates(arguments)
            else:
                undated = finder.of_words(arguments, lambda day: self._on(day, subject), runs_on)
        except UnrepeatableError:
            raise RefusedError(wording.PERIOD_DOES_NOT_MOVE) from None
        period = undated.period
        if subject.counts_working_days:
            if period != RelativePeriod(unit="dia", offset=-1):
                raise RefusedError(wording.PERIOD_DOES_NOT_MOVE)
            period = RelativePeriod(unit="dia_util", offset=-1)
        return SavedCall(
            tool=subject.tool.name,
            arguments=undated.arguments,
            period=period,
            form=subject.form,
        )

    def arguments_of(self, subject: Subject) -> dict[str, Any]:
        """In the branch that was named, or else the selected one."""
        reading = subject.reading
        arguments = {name: value for name, value in reading.arguments.items() if name != "offset"}
        if subject.form == "spreadsheet" and not names_a_top(subject.words):
            arguments.pop("limit", None)
        branch = reading.branches[0] if len(reading.branches) == 1 else self._dialog.branch
        name = subject.tool.hints.branch_argument
        return {name: branch.value, **arguments} if name and branch else arguments

    async def try_out(self, subject: Subject) -> Result:
        """It shows the sender nothing, and is not remembered."""
        arguments = self.arguments_of(subject)
        key = repr((subject.tool.name, arguments))
        if key not in self._tried:
            self._tried[key] = await make_call(self._dialog.turn, subject.tool, arguments, None)
        return self._tried[key]

    async def _as_before(self, last: Call, form: Form) -> Subject:
        tool = self._dialog.tools[last.tool]
        words = self._reader.words(last.subject)
        reading = Reading(tool=tool, arguments=last.arguments, fit=CERTAIN)
        if form != "text" and tool.hints.only_totals:
            # A file needs rows, which a dataset that the same words ask for may have.
            with suppress(UnreadError):
                other = (await self._read(words, None, form)).reading
                if set(last.arguments) <= set(other.tool.input_schema.get("properties", {})):
                    reading = replace(other, arguments={**other.arguments, **last.arguments})
        return Subject(reading=reading, words=words, form=form, last=last)

    async def _read(self, words: list[Word], last: Call | None, form: Form) -> Subject:
        understood = self._reader.read(words, last, is_question=True)
        readings = [] if understood.tied else list(understood.readings)
        if form != "text":
            readings.sort(key=lambda one: bool(one.tool.hints.only_totals))
        if self._prefers_balance:
            readings = _balances_first(readings)
        for candidate in readings:
            reading = await self._lookups.resolve(candidate)
            if isinstance(reading, Ambiguous):
                kinds = listed([title.lower() for title in reading.readings], joint="ou")
                words_said = literal(reading.text)
                raise RefusedError(wording.SAY_WHICH_KIND.format(words=words_said, kinds=kinds))
            if reading.doubts or reading.first_row != 0:
                continue
            if not reading.tool.is_plain_query:
                raise UnreadError(wording.NOT_A_QUERY.format(title=reading.tool.title))
            subject = Subject(
                reading=reading,
                words=words,
                form=form,
                last=last,
                has_own_period=understood.sentence.has_period,
            )
            if not subject.names_something or await self._finds_something(subject):
                return subject
            if not reading.is_guess:
                raise NotFoundError(reading.tool)
        if split_questions(self._reader, words, None):
            raise RefusedError(wording.ONE_QUERY)
        raise _why_unread(understood)

    async def _finds_something(self, subject: Subject) -> bool:
        """A search's `message` says that it found only names like the one asked for."""
        envelope = (await self.try_out(subject)).envelope
        return envelope.outcome != "not_found" and not envelope.message

    def _on(self, day: date, subject: Subject) -> Arguments | None:
        dialog = self._dialog
        reader = Reader(dialog.tools, dialog.branches, dialog.vocabulary, day)
        readings = reader.read(subject.words, subject.last, is_question=True).readings
        return next((one.arguments for one in readings if one.tool is subject.tool), None)


def _balances_first(readings: list[Reading]) -> list[Reading]:
    """Among the datasets that fit as well as the best: "algum produto zerar" is about stock."""

    def is_preferred(reading: Reading) -> bool:
        dataset = reading.tool.hints.dataset
        has_balance = dataset is not None and any(each.balance for each in dataset.measures)
        return has_balance and reading.fit.weight >= readings[0].fit.weight

    if not (readings and readings[0].tool.hints.dataset):
        return readings
    return sorted(readings, key=is_preferred, reverse=True)


def _why_unread(understood: Understanding) -> UnreadError:
    best = understood.best
    if best is None or understood.tied:
        return UnreadError(wording.NO_SUCH_QUERY)
    if not best.doubts:
        return NotFoundError(best.tool)
    for doubt in best.doubts:
        for tag in doubt.tags:
            if isinstance(tag.meaning, FaultyPeriod):
                return UnreadError(tag.meaning.reason)
    if best.doubts_for(Reason.NO_PAST):
        return UnreadError(phrases.ONLY_NOW.format(title=best.tool.title))
    if best.doubts_for(Reason.ONE_BRANCH):
        return UnreadError(phrases.ONE_BRANCH_ONLY.format(title=best.tool.title))
    typed = "”, “".join(doubt.typed for doubt in best.doubts if doubt.tags)[:_MOST_QUOTED]
    if not typed:
        return UnreadError(wording.NO_SUCH_QUERY)
    words = [word for doubt in best.doubts for word in doubt.words]
    return UnreadError(phrases.UNKNOWN_WORDS.format(words=literal(typed)), words)


def as_text(words: Sequence[Word]) -> str:
    return " ".join(word.typed for word in words)
