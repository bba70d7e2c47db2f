"""One turn's view of a conversation: who asks, what they may call, and what is remembered."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import Any

from channel_bridge.assistant.conversation.calls import make_call, send_call
from channel_bridge.assistant.conversation.memory import Call, Memory, SelectedBranch
from channel_bridge.assistant.conversation.questions import (
    ChoiceQuestion,
    Confirmation,
    Pending,
    ValueQuestion,
    as_reply,
)
from channel_bridge.assistant.conversation.repeats import Request
from channel_bridge.assistant.conversation.turn import Turn
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.assistant.replies.forms import present
from channel_bridge.assistant.replies.groupings import arguments_for
from channel_bridge.assistant.replies.text import next_row, render_result
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.words import Word, split_words
from channel_bridge.messages import Reply
from shared.subscriptions.wire import CREATE_ALERT, CREATE_REPORT
from shared.text.spellings import respell
from shared.wire import ALL_BRANCHES, Choice, Form, Identity, Vocabulary

# Most senders have one of a few lists of tools.
_joined = lru_cache(maxsize=128)(Vocabulary.joined)


@dataclass(frozen=True)
class Dialog:
    turn: Turn
    identity: Identity
    tools: Mapping[str, RemoteTool]
    branch_lifetime: timedelta
    assistant_name: str | None
    introduction: str
    said: str = ""
    """The message's words, typed or heard, with any CPF hidden."""
    fetched: list[Fetched] = field(default_factory=list)
    """This turn's successful calls."""

    @property
    def memory(self) -> Memory:
        return self.turn.memory

    @property
    def now(self) -> datetime:
        """When the sender wrote: "hoje" is that day, even if the message came after midnight."""
        return self.turn.written_at

    @property
    def branches(self) -> list[Choice]:
        return [Choice.of_branch(branch) for branch in self.identity.branches]

    @property
    def branch(self) -> Choice | None:
        """The sender's only branch, or the selected one while they still have it."""
        branches = self.branches
        if len(branches) == 1:
            return branches[0]
        selected = self.memory.branch
        if selected is None:
            return None
        return next((branch for branch in branches if branch.value == selected.code), None)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """Of all the sender's tools."""
        vocabularies = (tool.hints.vocabulary for tool in self.tools.values())
        return _joined(frozenset(filter(None, vocabularies)))

    def words(self, text: str) -> list[Word]:
        return split_words(text, self.vocabulary.fillers)

    def select_branch(self, code: str) -> None:
        self.memory.branch = SelectedBranch(code=code, until=self.turn.now + self.branch_lifetime)

    async def call(
        self,
        tool: RemoteTool,
        arguments: Mapping[str, Any],
        confirmed: str | None = None,
        *,
        for_spreadsheet: bool = False,
    ) -> Fetched:
        """Call in the selected branch, unless `arguments` name another."""
        branch_argument = tool.hints.branch_argument
        sent = dict(arguments)
        if branch_argument and self.branch:
            sent = {branch_argument: self.branch.value, **arguments}
        if for_spreadsheet:
            result = await send_call(self.turn, tool, sent, None, for_spreadsheet=True)
        else:
            result = await make_call(self.turn, tool, sent, confirmed)
        arguments = self._as_the_server_read(tool, arguments)
        fetched = Fetched(tool, arguments, result)
        self.fetched.append(fetched)
        if fetched.is_answer:
            self.turn.answered.append(Request(tool.name, sent))
        self.memory.last_call = None
        if tool.is_plain_query:
            own = dict(arguments)
            # One branch is remembered as the selected one, which the sender may change.
            if branch_argument and own.get(branch_argument) != ALL_BRANCHES:
                own.pop(branch_argument, None)
            self.memory.last_call = Call(tool=tool.name, arguments=own)
        return fetched

    def _as_the_server_read(self, tool: RemoteTool, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """It takes a model's "cliente" for ["cliente"]. Only for a call that it has accepted.

        Those of other writes and of journeys are only ever sent again, as they were.
        """
        saves_a_call = tool.name in (CREATE_REPORT, CREATE_ALERT)
        if not (tool.is_plain_query or saves_a_call):
            return dict(arguments)
        read: dict[str, Any] = respell(dict(arguments), tool.input_schema)
        saved_tool = self.tools.get(read["tool"]) if saves_a_call else None
        if saved_tool and "arguments" in read:
            read["arguments"] = respell(read["arguments"], saved_tool.input_schema)
        return read

    def present(
        self, fetched: Fetched, *, asked_of_model: str | None = None, first_row: int = 0
    ) -> Reply:
        """The result as a message, or the question that it says to ask."""
        tool = fetched.tool
        step = fetched.result.envelope.next
        if step is None:
            if self.memory.last_call:
                self.memory.last_call.next_row = next_row(tool, fetched.result, first_row)
            text = render_result(
                tool, fetched.result, self.identity, first_row, sought=fetched.sought
            )
            return Reply(text=text)
        prompt = step.prompt or ""
        argument = step.argument or ""
        arguments = dict(fetched.arguments) if step.tool == tool.name else {}
        if not step.choices:
            return self.ask(
                ValueQuestion(prompt=prompt, tool=step.tool, argument=argument, arguments=arguments)
            )
        return self.ask(
            ChoiceQuestion(
                prompt=prompt,
                tool=step.tool,
                argument=argument,
                arguments=arguments,
                choices=step.choices,
                is_branch=argument == tool.hints.branch_argument,
                asked_of_model=asked_of_model,
                field=step.field,
                replaces=step.replaces,
            )
        )

    async def show(self, form: Form, tool: RemoteTool, arguments: Mapping[str, Any]) -> Reply:
        """Make a plain query as `form` needs it, and present its result in that form."""
        if form == "text" or not self.turn.takes_files:
            reply = self.present(await self.call(tool, arguments))
            if self.memory.last_call:
                self.memory.last_call.form = "text"
            return reply
        shaped = arguments_for(form, tool, arguments, self.now.date())
        is_large = form == "spreadsheet" and tool.hints.dataset is not None
        async with self.turn.room_for_spreadsheet() if is_large else nullcontext():
            made = (each for each in self.fetched if (each.tool, each.arguments) == (tool, shaped))
            fetched = None if is_large else next(made, None)
            fetched = fetched or await self.call(tool, shaped, for_spreadsheet=is_large)
            if fetched.result.envelope.next:
                return self.present(replace(fetched, arguments=arguments))
            self._remember_as_asked(form, fetched, arguments)
            with self.turn.trace.record("file", form=form):
                return await present(
                    form, fetched, self.identity, now=self.turn.now, asked=self.said
                )

    def _remember_as_asked(self, form: Form, fetched: Fetched, asked: Mapping[str, Any]) -> None:
        """A follow-up about another period may need another grouping than we chose for this."""
        last = self.memory.last_call
        if last is None:
            return
        last.form = form
        last.next_row = next_row(fetched.tool, fetched.result, 0)
        if fetched.tool.hints.dataset and not asked.get("by"):
            last.arguments.pop("by", None)
            last.arguments.pop("limit", None)

    def ask(self, question: Pending, *, preface: str = "") -> Reply:
        if isinstance(question, Confirmation):
            question = question.model_copy(update={"asked_in": self.turn.message_id})
        self.memory.pending = question
        return as_reply(question, preface=preface)
