"""The model's turn: rounds of tool calls, then an answer whose claims are checked."""

import asyncio
import time
from collections.abc import Sequence

import structlog

from channel_bridge.assistant.conversation.calls import start_journey
from channel_bridge.assistant.conversation.choices import find_choice
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.model import prompts
from channel_bridge.assistant.model.leaks import leaks_a_call
from channel_bridge.assistant.model.review import as_chat_text, gather_evidence, review
from channel_bridge.assistant.model.toolbox import OPEN_TOOLS, Toolbox
from channel_bridge.assistant.next_step import is_led, lead
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.clients.llm import ChatModels, Completion, Message, ModelError, ToolCall
from channel_bridge.clients.waiting import waiting_outside
from channel_bridge.counters import TURN_TOKENS
from channel_bridge.language import phrases
from channel_bridge.language.periods.finding import read_period
from channel_bridge.messages import Reply
from channel_bridge.settings import BridgeSettings
from shared.tenants.llm import ChatModel
from shared.wire import CallError, ErrorCode

log = structlog.get_logger()

_NOT_RUN = {"message": "Not run: the user has to answer first."}


class ToolLoop:
    def __init__(
        self,
        dialog: Dialog,
        text: str,
        models: ChatModels,
        model: ChatModel,
        settings: BridgeSettings,
        *,
        with_tools: bool,
    ) -> None:
        self._dialog = dialog
        self._text = text
        self._models = models
        self._model = model
        self._with_tools = with_tools
        self._toolbox = Toolbox(dialog, max_tools=settings.llm_max_tools)
        self._max_calls = settings.llm_max_calls_per_round
        self._seconds_left = settings.llm_timeout_ms / 1000
        self._rounds_left = model.max_tool_rounds if with_tools else 0
        self._has_opened_tools = False
        self._instructions = ""
        self._completions: list[Completion] = []
        self._errors: list[str] = []
        self._skipped: list[ToolCall] = []
        self._correction: list[Message] = []
        self._corrected_at = 0
        self.messages: list[Message] = []
        """The sender's message and what followed, for the history, without rejected answers."""

    async def run(self) -> Reply | None:
        """The answer, else the plain results. `None` if the model failed and fetched nothing."""
        await self._prepare()
        try:
            return await self._converse()
        except ModelError as error:
            log.warning("model_failed", reason=str(error))
            self._dialog.turn.trace.note("fallback", reason=str(error))
            return self._plain_results()
        finally:
            self._keep_branch()
            _count_tokens(self._completions)

    async def _prepare(self) -> None:
        dialog = self._dialog
        await self._models.prepare(self._model)
        of_the_server = None
        if self._with_tools:
            of_the_server = await dialog.turn.session.instructions()
            self._toolbox.open_for(self._text)
        # As in "e no Rio?", which a model may answer without passing the branch on.
        named = find_choice(self._text, dialog.branches, dialog.vocabulary)
        if named and not read_period(dialog.words(self._text), dialog.now.date()).period:
            dialog.select_branch(named.value)
        self._instructions = prompts.instructions(dialog, self._model, of_the_server)
        self.messages = [prompts.user_message(dialog, self._text)]

    async def _converse(self) -> Reply:
        while True:
            completion = await self._complete()
            if completion.is_cut_off:
                raise ModelError("cut_off")
            if completion.calls and self._rounds_left:
                reply = await self._run_round(completion)
            else:
                reply = self._answer(completion)
            if reply:
                return reply

    def _answer(self, completion: Completion) -> Reply | None:
        """`None` if the model gets its one chance to correct itself."""
        dialog = self._dialog
        if leaks_a_call(completion.text, dialog.tools.values(), more_names=[OPEN_TOOLS]):
            raise ModelError("leaked_call")
        written = as_chat_text(completion.text, dialog)
        if not written or completion.calls:
            raise ModelError("no_answer")
        evidence = gather_evidence(dialog, self._text, self._errors)
        reviewed = review(written, evidence, dialog, self._model.figure_check)
        if not reviewed.problems:
            self.messages.append(completion.message)
            return self._reply(reviewed.text)
        if self._correction:
            raise ModelError("unsupported_figures")
        self._corrected_at = len(self.messages)
        self._correction = [completion.message, prompts.correction(reviewed.problems)]
        return None

    async def _complete(self) -> Completion:
        system = self._instructions
        if self._with_tools and not self._rounds_left:
            system += f"\n{prompts.NO_MORE_TOOLS}"
        messages = [
            {"role": "system", "content": system},
            *(message for turn in self._dialog.memory.history for message in turn.messages),
            *self.messages[: self._corrected_at],
            *self._correction,
            *self.messages[self._corrected_at :],
        ]
        tools = self._toolbox.functions() if self._rounds_left else []
        started = time.monotonic()
        with (
            self._dialog.turn.trace.record("model", model=self._model.name) as detail,
            waiting_outside(),
        ):
            try:
                async with asyncio.timeout(self._seconds_left):
                    completion = await self._models.complete(self._model, messages, tools)
            except TimeoutError:
                raise ModelError("timeout") from None
            except ModelError as error:
                detail["vendorSaid"] = error.words
                raise
            detail |= {
                "text": completion.text,
                "calls": [call.name for call in completion.calls],
                "inputTokens": completion.input_tokens,
                "cachedTokens": completion.cached_tokens,
                "outputTokens": completion.output_tokens,
            }
        self._seconds_left -= time.monotonic() - started
        self._completions.append(completion)
        return completion

    async def _run_round(self, completion: Completion) -> Reply | None:
        """Returns a question, if a result offers choices: those are the sender's to make."""
        calls = completion.calls[: self._max_calls]
        self._spend_round(calls)
        tools = self._dialog.tools
        if all(tools[call.name].is_plain_query for call in calls if call.name in tools):
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._run_call(call)) for call in calls]
            answers = [task.result() for task in tasks]
        else:
            answers = [await self._run_call(call) for call in calls]
        surplus = completion.calls[self._max_calls :]
        answers += [prompts.too_many_calls(call.id, self._max_calls) for call in surplus]
        self.messages += [completion.message, *answers]
        made = [(call.name, call.arguments) for call in calls]
        waiting = [*self._skipped, *surplus]
        self._skipped = [call for call in waiting if (call.name, call.arguments) not in made]

        if self._led:
            return await lead(self._dialog, self._led)
        for fetched in self._dialog.fetched:
            step = fetched.result.envelope.next
            if step and step.choices:
                return self._dialog.present(fetched, asked_of_model=self._text)
        return None

    def _spend_round(self, calls: Sequence[ToolCall]) -> None:
        """Opening tools is our own economy, so the first round of it is free."""
        only_opens = all(self._toolbox.is_opening(call.name) for call in calls)
        if only_opens and not self._has_opened_tools:
            self._has_opened_tools = True
        else:
            self._rounds_left -= 1

    @property
    def _led(self) -> Fetched | None:
        """From a journey's step or a tool's terms on, the words are the server's."""
        return next(filter(is_led, self._dialog.fetched), None)

    async def _run_call(self, call: ToolCall) -> Message:
        """The message that answers the model's call, with its result or its error."""
        if self._led:
            return prompts.tool_message(call.id, _NOT_RUN)
        try:
            if self._toolbox.is_opening(call.name):
                content = self._toolbox.answer_opening(call.arguments or {})
            else:
                content = prompts.essentials((await self._fetch(call)).result)
        except CallError as error:
            self._errors.append(error.message)
            content = error.to_wire()
        return prompts.tool_message(call.id, content)

    async def _fetch(self, call: ToolCall) -> Fetched:
        tools = self._dialog.tools
        tool = tools.get(call.name)
        if tool is None:
            message = f"Unknown tool {call.name[:64]!r}. Use one of: {', '.join(tools)}."
            raise CallError(ErrorCode.UNKNOWN_TOOL, message)
        self._toolbox.open([tool.name])
        if call.arguments is None:
            raise CallError(ErrorCode.INVALID_ARGUMENTS, "Send the arguments as a JSON object.")
        # Models fill in what they were meant to leave out with null or "".
        arguments = {
            name: value
            for name, value in call.arguments.items()
            if name not in tool.hints.identity_arguments and value not in (None, "")
        }
        start_journey(tool, self._dialog.memory)
        return await self._dialog.call(tool, arguments)

    def _keep_branch(self) -> None:
        """A turn about one branch selects it, as naming it to the rules does."""
        codes = {fetched.result.envelope.branch_id for fetched in self._dialog.fetched} - {None}
        asked = [branch for branch in self._dialog.branches if branch.value in codes]
        if len(asked) == 1 and asked[0] != self._dialog.branch:
            self._dialog.select_branch(asked[0].value)

    def _plain_results(self) -> Reply | None:
        dialog = self._dialog
        unfounded = gather_evidence(dialog, self._text, self._errors).unfounded
        replies = [
            dialog.present(fetched)
            for source, fetched in enumerate(dialog.fetched)
            if fetched.tool.is_presentable and source not in unfounded
        ]
        texts = dict.fromkeys(reply.text for reply in replies)
        return self._reply("\n\n".join(texts)) if texts else None

    def _reply(self, text: str) -> Reply:
        if self._skipped:
            return Reply(text=f"{text}\n\n{phrases.calls_left_out(len(self._skipped))}")
        return Reply(text=text)


def _count_tokens(completions: Sequence[Completion]) -> None:
    if completions:
        TURN_TOKENS.labels("input").observe(sum(c.input_tokens or 0 for c in completions))
        TURN_TOKENS.labels("cached").observe(sum(c.cached_tokens or 0 for c in completions))
        TURN_TOKENS.labels("output").observe(sum(c.output_tokens or 0 for c in completions))
