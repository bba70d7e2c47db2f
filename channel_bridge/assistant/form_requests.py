"""Requests for a chart or a spreadsheet, which are read by rule in every mode.

The words that name the form are taken out of the message. The rest is answered as usual, by rules
or by a model, and the file is made from the tool's result alone.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.memory import Call, FormRequest
from channel_bridge.assistant.conversation.questions import GuidedQuestion, ValueQuestion, shortcut
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.assistant.replies.forms import is_a_long_series, present
from channel_bridge.assistant.replies.groupings import arguments_for
from channel_bridge.assistant.rules.engine import reader_of
from channel_bridge.assistant.rules.follow_ups import goes_on
from channel_bridge.assistant.rules.forms import show_as_requested
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.results import Markdown, Report
from channel_bridge.language import phrases
from channel_bridge.language.chatter import is_chatter
from channel_bridge.language.forms import find_form, names_a_top
from channel_bridge.language.periods.finding import find_periods
from channel_bridge.language.words import Word
from channel_bridge.messages import Reply
from shared.wire import BRANCH_ARGUMENT, PERIOD_ARGUMENTS, Form

# With only these beside the form, a message is about the answer before it.
_ABOUT_THE_LAST = frozenset(
    """
    lista resposta consulta resultado tabela relatorio acima anterior ultima ultimo linhas itens
    valores cada melhor sim mim tambem detalhado completo completa 1
    """.split()
)
_ASKS_FOR_WORDS = frozenset("qual quem que porque quanto quantos quantas total".split())
_WHERE_AND_WHEN = (BRANCH_ARGUMENT, *PERIOD_ARGUMENTS)
_MOST_WORDS_TO_GO_ON = 7
_LONGEST_CAPTION = 900


class FormRequests:
    """One turn's part in `memory.form_request`, which lasts until it is met or passed over."""

    def __init__(self, dialog: Dialog) -> None:
        self._dialog = dialog
        self._memory = dialog.memory
        self._earlier = dialog.memory.form_request
        if self._earlier and (self._earlier.is_offer or not self._answers_our_question):
            self._memory.form_request = None

    async def read(self, text: str) -> Reply | str:
        """The question to answer, or else the whole reply."""
        dialog = self._dialog
        found = find_form(text, self._is_known)
        if found is None or not self._may_be_a_query(found.rest):
            self._memory.form_request = self._continued(text)
            return text
        words = dialog.words(found.rest)
        is_bare = all(_is_about_the_last(word) for word in words)
        about = "" if is_bare else found.rest
        if is_bare and self._earlier and self._earlier.is_offer:
            about = self._earlier.about
        if found.form == "pdf":
            return self._offer_the_others(about)
        top = names_a_top(dialog.words(about))
        self._memory.form_request = FormRequest(form=found.form, about=about, names_a_top=top)
        if about:
            return about
        last = self._memory.last_call
        if last and last.tool in dialog.tools:
            return await self._show_again(found.form, last)
        return text if found.form == "text" else Reply(text=self._ask_of_what(found.form))

    async def finish(self, reply: Reply, *, is_by_model: bool) -> Reply:
        """The rules have made their file by now. A model has only fetched what goes in one."""
        dialog = self._dialog
        pending = self._memory.pending
        answers = _answers_among(dialog.fetched)
        if not answers or reply.options or (pending and not isinstance(pending, GuidedQuestion)):
            return reply
        request = self._memory.form_request
        self._memory.form_request = None
        if request is None or not request.applies_to(answers[-1].tool.name):
            return await self._with_unasked_chart(reply, answers, is_by_model=is_by_model)
        if request.form == "text" or reply.file:
            return reply
        if not dialog.turn.takes_files:
            return _with_note(reply, phrases.ONLY_TEXT_HERE)
        if len(answers) > 1:
            return _with_note(reply, phrases.ONE_FILE_AT_A_TIME)
        if not is_by_model:
            return reply
        [answer] = answers
        # A lone figure may be a calculator's, worked out from numbers that the model made up.
        if not (answer.result.rows or isinstance(answer.result.content, Report)):
            return _with_note(reply, phrases.NOTHING_TO_SHOW[request.form])
        return await show_as_requested(dialog, request, answer.tool, answer.arguments)

    @property
    def _answers_our_question(self) -> bool:
        return bool(self._memory.pending or self._dialog.turn.message.option_id)

    def _continued(self, text: str) -> FormRequest | None:
        """A message that names no form may answer our question about one, or follow a file up."""
        earlier = self._earlier
        pending = self._memory.pending
        if earlier and not earlier.is_offer:
            if isinstance(pending, ValueQuestion):
                return earlier.model_copy(update={"tool": pending.tool})
            if self._dialog.turn.message.option_id:
                return earlier
            if not (earlier.about or self._memory.last_call):
                return earlier.model_copy(update={"about": text})
        last = self._memory.last_call
        words = self._dialog.words(text)
        if last is None or last.form is None or len(words) > _MOST_WORDS_TO_GO_ON:
            return None
        if goes_on(words) and _ASKS_FOR_WORDS.isdisjoint(word.key for word in words):
            top = names_a_top(words)
            return FormRequest(form=last.form, tool=last.tool, names_a_top=top)
        return None

    async def _show_again(self, form: Form, last: Call) -> Reply:
        dialog = self._dialog
        self._memory.pending = None
        tool = dialog.tools[last.tool]
        today = dialog.now.date()
        arguments = dict(last.arguments)
        if last.form == "chart":
            arguments = arguments_for("chart", tool, arguments, today)
        if form == "chart" and tool.hints.only_totals:
            # The answer's own figures, if they can be compared.
            reply = await dialog.show(form, tool, arguments)
            if reply.file or reply.options:
                return reply
            dialog.fetched.clear()
        elif _was_about_today(tool, arguments):
            arguments["targetDate"] = today.isoformat()
        request = FormRequest(form=form, about=last.subject)
        reply = await show_as_requested(dialog, request, tool, arguments)
        if self._memory.last_call:
            self._memory.last_call.subject = last.subject
        return reply

    async def _with_unasked_chart(
        self, reply: Reply, answers: Sequence[Fetched], *, is_by_model: bool
    ) -> Reply:
        dialog = self._dialog
        if len(answers) > 1 or reply.file or reply.options or not dialog.turn.takes_files:
            return reply
        # A model's few words about a series, such as its best day, are the answer.
        is_a_remark = is_by_model and len(reply.text) <= _LONGEST_CAPTION
        if is_a_remark and dialog.turn.message.kind == "audio":
            return reply
        if not is_a_long_series(answers[0], dialog.identity, now=dialog.turn.now):
            return reply
        file = (await present("chart", answers[0], dialog.identity, now=dialog.turn.now)).file
        if file is None:
            return reply
        caption = reply.text if is_a_remark else f"{file.caption}\n{phrases.FOR_EACH_FIGURE}"
        return reply.model_copy(update={"file": file.model_copy(update={"caption": caption})})

    def _offer_the_others(self, about: str) -> Reply:
        if not self._dialog.turn.takes_files:
            return Reply(text=phrases.ONLY_TEXT_HERE)
        self._memory.form_request = FormRequest(form="text", about=about, is_offer=True)
        return Reply(text=phrases.NO_PDF, options=tuple(map(shortcut, phrases.FORMS.values())))

    def _ask_of_what(self, form: Form) -> str:
        if not self._dialog.turn.takes_files:
            return phrases.ONLY_TEXT_HERE
        return phrases.OF_WHAT.format(form=phrases.FORMS[form])

    def _may_be_a_query(self, rest: str) -> bool:
        """ "o contrato em PDF" and a search of the manuals for "planilha" are not."""
        tool = reader_of(self._dialog).tool_asked_for(rest)
        if tool:
            return tool.is_plain_query and bool(tool.output_names)
        last = self._memory.last_call
        tools = self._dialog.tools.values()
        return any(each.is_report or (last and last.tool == each.name) for each in tools)

    def _is_known(self, word: Word) -> bool:
        """What follows "cliente" is a name."""
        dialog = self._dialog
        if find_periods([word], dialog.now.date()):
            return True
        keys = [each.key for each in dialog.words(dialog.said)]
        datasets = filter(None, (tool.hints.dataset for tool in dialog.tools.values()))
        if any(each.name == word.key for dataset in datasets for each in dataset.dimensions):
            return word.key in keys and "por" in keys[: keys.index(word.key)][-1:]
        return reader_of(dialog).lexicon.knows(word)


def _is_about_the_last(word: Word) -> bool:
    return word.key in _ABOUT_THE_LAST or word.is_filler or is_chatter(word.key)


def _was_about_today(tool: RemoteTool, arguments: Mapping[str, Any]) -> bool:
    """Without saying so. The dataset that takes its place may have another usual period."""
    is_dated = bool(tool.hints.only_totals and tool.hints.period_arguments)
    return is_dated and set(arguments).isdisjoint(PERIOD_ARGUMENTS)


def _answers_among(fetched: Sequence[Fetched]) -> list[Fetched]:
    """Without repeats, and without a search that only found the code for the last call."""
    found = {repr((each.tool.name, each.arguments)): each for each in fetched if _is_data(each)}
    if not found:
        return []
    *earlier, last = found.values()
    codes = [value for name, value in last.arguments.items() if name not in _WHERE_AND_WHEN]
    if last.tool.hints.dataset:
        codes = [value for each in last.arguments.get("filters", ()) for value in each["values"]]

    def led_to_the_last(each: Fetched) -> bool:
        rows = [each.result.wire, *each.result.rows]
        cells = (cell for row in rows for cell in row.values() if isinstance(cell, str))
        return each.tool is not last.tool and any(cell in codes for cell in cells)

    return [*(each for each in earlier if not led_to_the_last(each)), last]


def _is_data(fetched: Fetched) -> bool:
    """A look-up of a name is a step on the way to it."""
    is_found = fetched.result.envelope.outcome == "ok" and "lookup" not in fetched.arguments
    is_prose = isinstance(fetched.result.content, Markdown)
    return is_found and fetched.tool.is_plain_query and fetched.tool.is_presentable and not is_prose


def _with_note(reply: Reply, note: str) -> Reply:
    return reply.model_copy(update={"text": f"{reply.text}\n\n{note}"})
