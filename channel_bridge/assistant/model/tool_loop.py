"""The model's turn: rounds of tool calls, then an answer whose figures are checked."""

import asyncio
import time
from collections.abc import Iterator

import structlog

from channel_bridge.assistant.calls import known_arguments, start_journey
from channel_bridge.assistant.dialog import Dialog, Fetched
from channel_bridge.assistant.model import prompts
from channel_bridge.assistant.model.history import figures_of_turn
from channel_bridge.assistant.next_step import is_led, lead
from channel_bridge.clients.llm import ChatModels, Completion, Message, ModelError, ToolCall
from channel_bridge.clients.waiting import waiting_outside
from channel_bridge.language.figures import unsupported_figures
from channel_bridge.language.markup import from_markdown
from channel_bridge.messages import Reply
from shared.tenants.llm import ChatModel
from shared.wire import CallError, ErrorCode

log = structlog.get_logger()

# Of each cell, for codes that the model may repeat.
_MAX_SEARCHED = 1000
_NOT_RUN = {"message": "Not run: the user has to answer first."}


class ToolLoop:
    def __init__(
        self,
        dialog: Dialog,
        text: str,
        models: ChatModels,
        model: ChatModel,
        *,
        with_tools: bool,
        patience_seconds: float,
    ) -> None:
        """`patience_seconds` is for all of the turn's requests to the model together."""
        self._dialog = dialog
        self._text = text
        self._models = models
        self._model = model
        self._seconds_left = patience_seconds
        self._rounds_left = model.max_tool_rounds if with_tools else 0
        self._instructions = prompts.instructions(dialog, model, with_tools=with_tools)
        self._correction: list[Message] = []
        self._corrected_at = 0
        self.messages: list[Message] = []
        """What followed the sender's message, for the history. Rejected answers are left out."""

    async def run(self) -> Reply | None:
        """The answer, else the plain results. `None` if the model failed and fetched nothing."""
        await self._models.prepare(self._model)
        try:
            return await self._converse()
        except ModelError as error:
            log.warning("model_failed", reason=str(error))
        return self._plain_results()

    async def _converse(self) -> Reply:
        while True:
            completion = await self._complete()
            if completion.calls and self._rounds_left:
                question = await self._run_round(completion)
                if question:
                    return question
                continue
            written = from_markdown(completion.text, codes=self._codes())
            if not written or completion.calls:
                raise ModelError("no_answer")
            figures = self._unsupported(completion.text)
            if not figures:
                self.messages.append(completion.message)
                return Reply(text=written)
            if self._correction:
                raise ModelError("unsupported_figures")
            self._corrected_at = len(self.messages)
            self._correction = [
                completion.message,
                {"role": "user", "content": prompts.correction(figures)},
            ]

    async def _complete(self) -> Completion:
        tools = [
            prompts.function_for(tool, known_arguments(tool, self._dialog.memory))
            for tool in self._dialog.tools.values()
        ]
        system = self._instructions
        if self.messages and not self._rounds_left:
            system += f"\n{prompts.NO_MORE_TOOLS}"
        messages = [
            {"role": "system", "content": system},
            *(message for turn in self._dialog.memory.history for message in turn.messages),
            {"role": "user", "content": self._text},
            *self.messages[: self._corrected_at],
            *self._correction,
            *self.messages[self._corrected_at :],
        ]
        started = time.monotonic()
        with (
            self._dialog.turn.trace.record("model", model=self._model.name) as detail,
            waiting_outside(),
        ):
            try:
                async with asyncio.timeout(self._seconds_left):
                    completion = await self._models.complete(
                        self._model, messages, tools if self._rounds_left else []
                    )
            except TimeoutError:
                raise ModelError("timeout") from None
            detail |= {
                "text": completion.text,
                "calls": [call.name for call in completion.calls],
                "inputTokens": completion.input_tokens,
                "outputTokens": completion.output_tokens,
            }
        self._seconds_left -= time.monotonic() - started
        return completion

    async def _run_round(self, completion: Completion) -> Reply | None:
        """Returns a question, if a result offers choices: those are the sender's to make."""
        self._rounds_left -= 1
        tools = self._dialog.tools
        calls = completion.calls
        if all(tools[call.name].is_plain_query for call in calls if call.name in tools):
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._run_call(call)) for call in calls]
            answers = [task.result() for task in tasks]
        else:
            answers = [await self._run_call(call) for call in calls]
        self.messages += [completion.message, *answers]

        if self._led:
            return await lead(self._dialog, self._led)
        for fetched in self._dialog.fetched:
            step = fetched.result.envelope.next
            if step and step.choices:
                return self._dialog.present(fetched, asked_of_model=self._text)
        return None

    @property
    def _led(self) -> Fetched | None:
        """From a journey's step or a tool's terms on, the words are the server's."""
        return next(filter(is_led, self._dialog.fetched), None)

    async def _run_call(self, call: ToolCall) -> Message:
        """The message that answers the model's call, with its result or its error."""
        if self._led:
            return prompts.tool_message(call.id, _NOT_RUN)
        try:
            fetched = await self._fetch(call)
        except CallError as error:
            return prompts.tool_message(call.id, error.to_wire())
        return prompts.tool_message(call.id, prompts.essentials(fetched.result))

    async def _fetch(self, call: ToolCall) -> Fetched:
        tools = self._dialog.tools
        tool = tools.get(call.name)
        if tool is None:
            message = f"Unknown tool {call.name[:64]!r}. Use one of: {', '.join(tools)}."
            raise CallError(ErrorCode.UNKNOWN_TOOL, message)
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

    def _unsupported(self, answer: str) -> list[str]:
        known = figures_of_turn(self._dialog, self._text)
        known = known.union(*(turn.figures for turn in self._dialog.memory.history))
        with self._dialog.turn.trace.record("figure_check") as detail:
            figures = unsupported_figures(answer, known, self._dialog.vocabulary)
            detail["unsupported"] = figures
        if figures:
            log.warning("unsupported_figures", count=len(figures), check=self._model.figure_check)
        return figures if self._model.figure_check == "enforce" else []

    def _plain_results(self) -> Reply | None:
        replies = [self._dialog.present(f) for f in self._dialog.fetched if f.tool.is_presentable]
        texts = dict.fromkeys(reply.text for reply in replies)
        return Reply(text="\n\n".join(texts)) if texts else None

    def _codes(self) -> set[str]:
        rows = [fetched.result.rows[: prompts.MAX_ROWS] for fetched in self._dialog.fetched]
        return {word for text in _strings(rows) for word in text[:_MAX_SEARCHED].split()}


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
