"""From a request for an alert to its terms, asking for what it left out."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.memory import AlertDraft
from channel_bridge.assistant.conversation.questions import BranchQuestion, Offer
from channel_bridge.assistant.next_step import take_step
from channel_bridge.assistant.replies.text import nothing_found
from channel_bridge.assistant.rules.engine import reader_of
from channel_bridge.assistant.rules.lexicon import Closeness
from channel_bridge.assistant.rules.patterns import take_argument
from channel_bridge.assistant.subscribing import wording
from channel_bridge.assistant.subscribing.events import Event, find_event
from channel_bridge.assistant.subscribing.figures import (
    Figure,
    figures_in,
    in_unit,
    measures_of,
    named_by,
)
from channel_bridge.assistant.subscribing.subjects import (
    NotFoundError,
    RefusedError,
    Subject,
    Subjects,
    UnreadError,
    as_text,
)
from channel_bridge.language import phrases
from channel_bridge.language.amounts import read_amount
from channel_bridge.language.forms import names_a_top
from channel_bridge.language.subscriptions.conditions import (
    AnyChange,
    Limit,
    NoNumber,
    take_auxiliaries,
    take_limit,
    take_wordy_trigger,
)
from channel_bridge.language.subscriptions.remainder import AFTER_TAKEN, TAKEN, Remainder, telling
from channel_bridge.language.subscriptions.requests import AlertRequest
from channel_bridge.language.words import Word
from channel_bridge.messages import Reply
from shared.subscriptions.wire import CREATE_ALERT, Comparison, Condition, NewAlert
from shared.text.words import listed
from shared.wire import BY_BRANCH, Choice

_ABSENCE = r"nao(?! (?:tiver|houver) mais)|nem|ninguem|nenhuma?|deixar de|parar de"
_ALSO = rf"(?:ou|e)(?= {TAKEN})|{AFTER_TAKEN}(?:ou|e)"
_ANY_ONE = re.compile(r"\b(?:d[eoa] )?(?:algum|alguma|qualquer|um|uma|cada) (?=\w)", re.IGNORECASE)
_VERB = re.compile(r"(\w{3,})([aei])r(?:em|mos)?")
_SIDES = {"lt": "abaixo", "gt": "acima"}
_MOST_WORDS_WITH_A_NUMBER = 3

WholeTrigger = Limit | AnyChange | Event
Trigger = WholeTrigger | NoNumber


class AlertOffer:
    def __init__(self, dialog: Dialog, request: AlertRequest) -> None:
        self._dialog = dialog
        self._request = request
        self._subjects = Subjects(dialog, dialog.memory.last_call, prefers_balance=True)

    async def make(self) -> Reply:
        """The terms, or a question. Raises `UnreadError` or `RefusedError`."""
        dialog = self._dialog
        trigger, subject = await self.read()
        dialog.memory.pending = None
        if isinstance(trigger, NoNumber):
            opening = f"{as_text(subject.words)} ficar {_SIDES[trigger.op]} de"
            dialog.memory.subscribing = AlertDraft(text=self._as_request(opening))
            return Reply(text=wording.WHICH_LIMIT[trigger.op])
        text = self._as_request(as_text(self._request.rest))
        argument = subject.missing_argument
        if argument:
            tool = subject.tool
            dialog.memory.subscribing = AlertDraft(text=text, tool=tool.name, argument=argument)
            return Reply(text=tool.hints.chat.arguments[argument].prompt or "")
        figures = await self._figures(subject, trigger)
        if figures is None:
            choices = tuple(dialog.branches)
            return dialog.ask(
                BranchQuestion(prompt=phrases.OF_WHICH_BRANCH, choices=choices, asked=text)
            )
        calls = tuple(self._arguments(subject, trigger, figure) for figure in figures)
        if len(calls) == 1:
            return await take_step(dialog, dialog.tools[CREATE_ALERT], calls[0])
        labels = tuple(Choice(value=figure.name, label=figure.label) for figure in figures)
        return dialog.ask(
            Offer(prompt=wording.WHICH_FIGURE, tool=CREATE_ALERT, choices=labels, arguments=calls)
        )

    async def read(self) -> tuple[Trigger, Subject]:
        if self._request.has_schedule:
            raise RefusedError(wording.NOT_BOTH)
        message = Remainder(self._request.rest)
        if message.find(_ABSENCE):
            raise RefusedError(wording.NO_ABSENCE)
        trigger: Trigger | None = take_limit(message)
        if trigger and message.find(_ALSO) and take_limit(Remainder(message.rest)):
            raise RefusedError(wording.ONE_LIMIT)
        if trigger is None:
            found = await self._read_event(message.rest)
            if found:
                return found
            trigger = take_wordy_trigger(message)
        if trigger is None:
            raise UnreadError(self._without_condition())
        take_auxiliaries(message)
        return trigger, await self._read_subject(message.rest)

    async def _read_event(self, words: list[Word]) -> tuple[Event, Subject] | None:
        """Of one thing. "quando algum pedido for cancelado" is about a count."""
        if Remainder(words).find("alguma?|qualquer"):
            return None
        for tool in self._dialog.tools.values():
            event = find_event(tool, words) if tool.hints.chat.arguments else None
            if event is None:
                continue
            try:
                subject = await self._subjects.read(as_text(event.rest))
            except UnreadError as error:
                if isinstance(error, NotFoundError) and error.tool is tool:
                    raise
                continue
            if subject and subject.tool is tool:
                return event, subject
        return None

    async def _read_subject(self, words: Sequence[Word]) -> Subject:
        keys_before = ["", *(word.key for word in words)]
        text = " ".join(map(self._as_participle, words, keys_before))
        # "algum produto" asks for each product to be watched by itself.
        for_each = _ANY_ONE.sub("por ", text, count=1)
        if for_each != text:
            with suppress(UnreadError):
                subject = await self._subjects.read(for_each)
                if subject and subject.reading.arguments.get("by"):
                    return subject
        subject = await self._subjects.read(text)
        if subject is None:
            raise UnreadError(wording.NO_SUCH_QUERY)
        return subject

    def _as_participle(self, word: Word, before: str) -> str:
        """ "quando eu vender" is about what was sold. "a receber" is about what is to come."""
        verb = _VERB.fullmatch(word.key)
        if verb is None or before in ("a", "pra", "para", "falta"):
            return word.typed
        participle = verb[1] + ("ado" if verb[2] == "a" else "ido")
        lexicon = reader_of(self._dialog).lexicon
        is_known = lexicon.knows(Word(participle, participle), Closeness.SAME_ROOT)
        return participle if is_known else word.typed

    def _without_condition(self) -> str:
        understood = reader_of(self._dialog).read(self._request.rest, None)
        for reading in understood.readings:
            states = list(reading.tool.hints.chat.words.values())
            if states and reading.fit.has_its_value:
                return wording.KNOWN_STATES.format(states=listed(states, joint="ou"))
        return wording.NO_CONDITION

    async def _figures(self, subject: Subject, trigger: WholeTrigger) -> list[Figure] | None:
        """Those that it may be about. `None` if the branch has to be asked for first."""
        tool = subject.tool
        if isinstance(trigger, Limit) and trigger.is_of_change:
            if "compare" not in subject.reading.arguments:
                raise UnreadError(wording.COMPARED_WITH_WHAT)
            trigger = replace(trigger, unit=None)
        if tool.hints.dataset:
            figures = measures_of(tool.hints.dataset, subject.reading)
        else:
            result = await self._subjects.try_out(subject)
            if result.envelope.outcome == "not_found":
                raise RefusedError(nothing_found(tool))
            if result.envelope.next:
                return None
            figures = figures_in(tool, result)
        likely = _likely(figures, subject, trigger)
        if not likely:
            raise UnreadError(wording.NO_SUCH_FIGURE.format(title=tool.title))
        return likely

    def _arguments(self, subject: Subject, trigger: WholeTrigger, figure: Figure) -> dict[str, Any]:
        call = self._subjects.saved_call(subject, runs_on=lambda _: True)
        arguments = dict(call.arguments)
        if subject.tool.hints.dataset:
            arguments["measures"] = [figure.name]
            if arguments.get("by") == [BY_BRANCH] and _is_of_all_together(subject.words):
                del arguments["by"]
            if not names_a_top(subject.words):
                # They shaped a message. The server puts first the rows that could pass.
                for name in ("limit", "orderBy", "direction"):
                    arguments.pop(name, None)
        request = NewAlert(
            **dict(call, arguments=arguments),
            condition=_condition(subject, trigger, figure),
            once=isinstance(trigger, Event) and not self._request.is_for_each_time,
        )
        return request.model_dump(mode="json", exclude_defaults=True)

    def _as_request(self, rest: str) -> str:
        return f"me avisa {'sempre que' if self._request.is_for_each_time else 'quando'} {rest}"


def completed(dialog: Dialog, draft: AlertDraft, text: str) -> str | None:
    """The whole request, if `text` is what the draft lacks."""
    words = dialog.words(text)
    tool = dialog.tools.get(draft.tool or "")
    if reader_of(dialog).tool_asked_for(text) not in (None, tool):
        return None
    if tool and draft.argument:
        value = take_argument(tool, draft.argument, words, dialog.vocabulary)
        return None if value is None else f"{draft.text} {value}"
    if read_amount(words) is None or len(telling(words)) > _MOST_WORDS_WITH_A_NUMBER:
        return None
    number = re.sub(r"(?i)^\s*(?:(?:abaixo|acima|menos|mais) )?de ", "", text)
    return f"{draft.text} {number}"


def _is_of_all_together(words: Sequence[Word]) -> bool:
    """An answer about "todas as filiais" also lists each, but a limit is on their total."""
    keys = {word.key for word in words}
    return "todas" in keys and keys.isdisjoint(("por", "cada"))


def _likely(figures: Sequence[Figure], subject: Subject, trigger: WholeTrigger) -> list[Figure]:
    shown = subject.tool.hints.chat.words
    states = [each for each in figures if any(str(value) in shown for value in each.values)]
    match trigger:
        case Event(field=None):
            return states
        case Event(field=field):
            return [each for each in figures if each.name == field]
        case AnyChange():
            return named_by(subject.naming_words, figures) or states or list(figures)
        case Limit():
            numbers = [each for each in figures if each.is_number or not each.values]
            fitting = in_unit(numbers, trigger.unit)
            return named_by(subject.naming_words, fitting) or _usual(fitting, subject) or fitting


def _usual(figures: Sequence[Figure], subject: Subject) -> list[Figure]:
    """A bare name, as in "quando o cimento acabar", is about the file's first figure."""
    first = [hint.field for hint in subject.tool.hints.alerts if not hint.values][:1]
    return [each for each in figures if subject.reading.is_guess and each.name in first]


def _condition(subject: Subject, trigger: WholeTrigger, figure: Figure) -> Condition:
    match trigger:
        case Event():
            return Condition(field=figure.name, op="in", values=trigger.values)
        case AnyChange():
            return Condition(field=figure.name, op="changes")
        case Limit():
            field = figure.name
            if trigger.is_of_change:
                part = "percent" if trigger.unit == "percent" else "difference"
                field = f"changes.{field}.{part}"
            return Condition(field=field, op=_side(subject, trigger, figure), value=trigger.value)


def _side(subject: Subject, limit: Limit, figure: Figure) -> Comparison:
    """A period's sum only grows. A balance reaches a number from where it now is."""
    if limit.op != "reaches":
        return limit.op
    dataset = subject.tool.hints.dataset
    if dataset:
        is_above = any(each.balance for each in dataset.measures if each.name == figure.name)
    else:
        is_sum = subject.tool.hints.period_arguments is not None
        is_above = not is_sum and any(number > limit.value for number in figure.numbers)
    return "lte" if is_above or limit.value == 0 else "gte"
