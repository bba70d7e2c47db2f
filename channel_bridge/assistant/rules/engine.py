"""The rule engine: a message becomes tool calls, a question, or the reason why it gets neither."""

from collections.abc import Mapping, Sequence
from typing import Any

from channel_bridge.assistant.commands import examples, help_text
from channel_bridge.assistant.conversation.calls import start_journey
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.memory import Call
from channel_bridge.assistant.conversation.questions import (
    BranchQuestion,
    ChoiceQuestion,
    Confirmation,
    GuidedQuestion,
    Offer,
    ValueQuestion,
    choices_of,
)
from channel_bridge.assistant.next_step import take_step
from channel_bridge.assistant.rules.datasets.lookups import Ambiguous, Lookups
from channel_bridge.assistant.rules.declines import decline, note_not_understood, unbuilt_output
from channel_bridge.assistant.rules.follow_ups import antecedent_in
from channel_bridge.assistant.rules.forms import show_as_requested
from channel_bridge.assistant.rules.patterns import take_argument
from channel_bridge.assistant.rules.reader import Reader, Understanding
from channel_bridge.assistant.rules.readings import Reading, Reason
from channel_bridge.assistant.rules.several import split_questions
from channel_bridge.assistant.rules.summary import asks_for_summary, reports, summarise
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language import phrases
from channel_bridge.language.chatter import is_chatter
from channel_bridge.language.cues import Cue, is_everyday
from channel_bridge.language.markup import literal
from channel_bridge.language.words import Word
from channel_bridge.messages import Reply
from shared.wire import CallError, Choice, ErrorCode

_GREETINGS = {"oi", "ola", "opa", "tarde", "noite", "oie", "eae", "eai", "salve", "alo"}
_THANKS = {"obrigado", "obrigada", "valeu"}
# With more unknown words than this, a keyword among them is a coincidence.
_MOST_UNKNOWN_WORDS = 4


async def answer_by_rule(dialog: Dialog, text: str) -> Reply | None:
    """`None` if the message is about nothing that the sender's tools know."""
    attempt = _Attempt(dialog, text)
    return await attempt.answer_waiting_value() or await attempt.answer() or attempt.decline()


async def answer_if_complete(dialog: Dialog, text: str) -> Reply | None:
    """`None`, with nothing remembered, unless every word is accounted for."""
    return await _Attempt(dialog, text).answer()


def reader_of(dialog: Dialog) -> Reader:
    return Reader(dialog.tools, dialog.branches, dialog.vocabulary, dialog.now.date())


class _Attempt:
    def __init__(self, dialog: Dialog, text: str) -> None:
        self._dialog = dialog
        self._text = text
        self._reader = reader_of(dialog)
        self._words = self._reader.words(text)
        self._last = _call_to_continue(dialog)
        self._understood = self._reader.read(self._words, self._last, is_question="?" in text)
        self._lookups = Lookups(dialog)
        self._nothing_found: Reply | None = None

    async def answer_waiting_value(self) -> Reply | None:
        dialog = self._dialog
        pending = dialog.memory.pending
        if not isinstance(pending, ValueQuestion) or pending.tool not in dialog.tools:
            return None
        if any(not (one.is_guess or one.doubts) for one in self._understood.readings):
            return None
        tool = dialog.tools[pending.tool]
        value = take_argument(tool, pending.argument, dialog.words(self._text), dialog.vocabulary)
        if value is None:
            return None
        return await run_tool(dialog, tool, {**pending.arguments, pending.argument: value})

    async def answer(self) -> Reply | None:
        """`None` unless some reading, or one for each of several questions, leaves no doubt."""
        dialog = self._dialog
        understood = self._understood
        sentence = understood.sentence
        if asks_for_summary(sentence) and reports(dialog):
            _select_branch(dialog, sentence.branches)
            needs_branch = not sentence.has(Cue.ALL_BRANCHES)
            question = self._ask_branch(reports(dialog)) if needs_branch else None
            return question or await summarise(dialog, sentence)
        if understood.tied:
            return None
        if not understood.is_complete:
            parts = split_questions(self._reader, self._words, self._last)
            if parts:
                return await self._answer_each([part.readings[0] for part in parts])
        return await self._first_that_answers(understood)

    def decline(self) -> Reply | None:
        understood = self._understood
        if understood.tied:
            return Reply(text="\n".join([phrases.ONLY_THESE, "", *examples(understood.tied)]))
        near = [one for one in understood.readings if _is_near(one)]
        # "tem churrasco sexta?" has no word of any tool, and is no search with a date.
        knows = self._reader.lexicon.knows
        has_a_subject = any(knows(word) and not is_everyday(word) for word in self._words)
        nearest = next((one for one in near if has_a_subject or not one.is_guess), None)
        if self._nothing_found and (nearest is None or not nearest.fit.is_sure):
            return self._nothing_found
        if nearest is None:
            unbuilt = unbuilt_output(understood.sentence)
            return Reply(text=unbuilt) if unbuilt else None
        return decline(self._dialog, understood.sentence, nearest, self._lookups)

    async def _first_that_answers(self, understood: Understanding) -> Reply | None:
        unconfigured = None
        for candidate in understood.readings:
            if unconfigured and not candidate.fit.is_main:
                continue
            reading = await self._lookups.resolve(candidate)
            if isinstance(reading, Ambiguous):
                return self._ask_which_dimension(reading)
            if reading.doubts or self._is_a_wrong_choice(reading):
                continue
            try:
                reply = await self._fulfil(reading)
            except CallError as error:
                # Sales may be told from a table that the tenant has. Nothing else stands in.
                if error.code is not ErrorCode.SOURCE_NOT_CONFIGURED or not reading.fit.is_main:
                    raise
                unconfigured = error
                continue
            if reply:
                return reply
        if unconfigured:
            raise unconfigured
        return None

    def _is_a_wrong_choice(self, reading: Reading) -> bool:
        """ "MG03", when a branch was asked for, is no product's code."""
        is_choosing = isinstance(self._dialog.memory.pending, BranchQuestion | ChoiceQuestion)
        return is_choosing and reading.is_guess and len(self._words) == 1

    async def _fulfil(self, reading: Reading) -> Reply | None:
        """`None`, and no trace in the memory, for a guess that finds nothing."""
        memory = self._dialog.memory
        before = (memory.pending, memory.last_call, memory.branch)
        reply = await fulfil(self._dialog, reading)
        if not reading.is_guess:
            return reply
        envelope = self._dialog.fetched[-1].result.envelope
        # A message says that only similar names were found, as they would be for any word.
        is_only_alike = bool(envelope.message) and reading.is_bare_name
        if envelope.outcome != "not_found" and not is_only_alike:
            return reply
        memory.pending, memory.last_call, memory.branch = before
        if reading.fit.weight:
            self._nothing_found = self._nothing_found or reply
        return None

    async def _answer_each(self, readings: Sequence[Reading]) -> Reply:
        unplaced = [reading.tool for reading in readings if not reading.has_branches]
        question = self._ask_branch(unplaced)
        if question:
            return question
        texts = []
        for position, reading in enumerate(readings, 1):
            reply = await fulfil(self._dialog, reading)
            if self._dialog.memory.pending and position < len(readings):
                texts += [phrases.ASK_THE_REST_AGAIN, reply.text]
                break
            texts.append(reply.text)
        return reply.model_copy(update={"text": "\n\n".join(texts), "file": None})

    def _ask_branch(self, tools: Sequence[RemoteTool]) -> Reply | None:
        """Once for all of them, after which the message is read again."""
        dialog = self._dialog
        if dialog.branch or not dialog.branches:
            return None
        if not any(tool.hints.branch_argument for tool in tools):
            return None
        choices = tuple(dialog.branches)
        return dialog.ask(
            BranchQuestion(prompt=phrases.OF_WHICH_BRANCH, choices=choices, asked=self._text)
        )

    def _ask_which_dimension(self, ambiguous: Ambiguous) -> Reply:
        first = next(iter(ambiguous.readings.values()))
        _select_branch(self._dialog, first.branches)
        offer = Offer(
            prompt=phrases.WHICH_KIND_OF_NAME.format(words=literal(ambiguous.text)),
            tool=first.tool.name,
            choices=tuple(Choice(value=title, label=title) for title in ambiguous.readings),
            arguments=tuple(dict(reading.arguments) for reading in ambiguous.readings.values()),
        )
        return self._dialog.ask(offer)


def _is_near(reading: Reading) -> bool:
    unknown = sum(len(doubt.tags) for doubt in reading.doubts_for(Reason.UNKNOWN))
    if reading.is_bare_name:
        return False
    if reading.is_guess:
        is_an_order = any(tag.meaning is Cue.ACT for one in reading.doubts for tag in one.tags)
        return len(reading.doubts) == 1 and not is_an_order
    return bool(reading.doubts) and unknown <= _MOST_UNKNOWN_WORDS


def _call_to_continue(dialog: Dialog) -> Call | None:
    """While we wait for an argument, a bare value is that argument and no follow-up."""
    pending = dialog.memory.pending
    return None if pending and not choices_of(pending) else dialog.memory.last_call


def _select_branch(dialog: Dialog, named: Sequence[Choice]) -> None:
    if len(named) == 1:
        dialog.select_branch(named[0].value)


async def fulfil(dialog: Dialog, reading: Reading) -> Reply:
    if reading.first_row is None:
        return Reply(text=phrases.NO_MORE_ROWS)
    _select_branch(dialog, reading.branches)
    reply = await run_tool(dialog, reading.tool, reading.arguments, first_row=reading.first_row)
    if dialog.memory.last_call and dialog.memory.last_call.tool == reading.tool.name:
        dialog.memory.last_call.subject = reading.subject
        dialog.memory.last_call.about = antecedent_in(dialog.fetched[-1]) if dialog.fetched else ""
    return reply


def small_talk(dialog: Dialog, text: str) -> Reply:
    """For what no rule and no model answered."""
    words = dialog.words(text)
    keys = {word.key for word in words} if all(map(_is_small_talk, words)) else set()
    if keys & _THANKS:
        return Reply(text=phrases.WELCOME)
    pending = dialog.memory.pending
    if keys & _GREETINGS:
        if isinstance(pending, GuidedQuestion):
            return dialog.ask(pending)
        return Reply(text=help_text(dialog))
    match pending:
        case Confirmation():
            return dialog.ask(pending, preface=phrases.CONFIRM_AGAIN)
        case GuidedQuestion():
            return dialog.ask(pending, preface=phrases.NOT_AN_ANSWER)
        case BranchQuestion() | ChoiceQuestion():
            return dialog.ask(pending, preface=phrases.NOT_AN_OPTION)
        case _:
            note_not_understood(dialog, [word.typed for word in words if not is_everyday(word)])
            return Reply(text=phrases.NOT_UNDERSTOOD)


def _is_small_talk(word: Word) -> bool:
    return word.is_filler or is_chatter(word.key)


async def run_tool(
    dialog: Dialog, tool: RemoteTool, arguments: Mapping[str, Any], *, first_row: int = 0
) -> Reply:
    dialog.memory.pending = None
    for name, hint in tool.hints.chat.arguments.items():
        if hint.prompt and name not in arguments:
            question = ValueQuestion(
                prompt=hint.prompt, tool=tool.name, argument=name, arguments=dict(arguments)
            )
            return dialog.ask(question)
    request = dialog.memory.form_request
    if tool.is_plain_query and request and request.applies_to(tool.name) and not first_row:
        return await show_as_requested(dialog, request, tool, arguments)
    if tool.is_plain_query:
        return dialog.present(await dialog.call(tool, arguments), first_row=first_row)
    start_journey(tool, dialog.memory)
    return await take_step(dialog, tool, arguments)
