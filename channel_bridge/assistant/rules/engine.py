"""The rule engine: a sentence becomes one tool call, or one question."""

from collections.abc import Mapping
from typing import Any

from channel_bridge.assistant.calls import start_journey
from channel_bridge.assistant.commands import examples, help_text
from channel_bridge.assistant.dialog import Dialog
from channel_bridge.assistant.memory import Call
from channel_bridge.assistant.next_step import take_step
from channel_bridge.assistant.questions import (
    BranchQuestion,
    ChoiceQuestion,
    Confirmation,
    GuidedQuestion,
    ValueQuestion,
    choices_of,
    shortcut,
)
from channel_bridge.assistant.rules.intents import Reader, Request, Several, take_argument
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language import phrases
from channel_bridge.messages import Reply

_GREETINGS = {"oi", "ola", "opa", "tarde", "noite"}
_THANKS = {"obrigado", "obrigada", "valeu"}


async def answer_by_rule(dialog: Dialog, text: str) -> Reply | None:
    """`None` if no rule understands `text`."""
    reader = Reader(dialog)
    pending = dialog.memory.pending
    match reader.read(text, _call_to_continue(dialog)):
        case Request() as request:
            return await _fulfil(dialog, request)
        case Several(tools):
            return Reply(text="\n".join([phrases.ONLY_THESE, "", *examples(tools)]))
    if isinstance(pending, ValueQuestion) and pending.tool in dialog.tools:
        tool = dialog.tools[pending.tool]
        value = take_argument(tool, pending.argument, dialog.words(text), dialog.vocabulary)
        if value is not None:
            return await run_tool(dialog, tool, {**pending.arguments, pending.argument: value})
    return None


async def answer_if_complete(dialog: Dialog, text: str) -> Reply | None:
    """`None`, with nothing called and nothing remembered, unless every word is accounted for."""
    reader = Reader(dialog)
    request = reader.read(text, _call_to_continue(dialog))
    if isinstance(request, Request) and reader.accounts_for(text, request):
        return await _fulfil(dialog, request)
    return None


def _call_to_continue(dialog: Dialog) -> Call | None:
    """While we wait for an argument, a bare value is that argument and no follow-up."""
    pending = dialog.memory.pending
    return None if pending and not choices_of(pending) else dialog.memory.last_call


def small_talk(dialog: Dialog, text: str) -> Reply:
    """For what no rule and no model answered."""
    words = dialog.words(text)
    keys = {word.key for word in words} if all(word.is_filler for word in words) else set()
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
            return Reply(text=phrases.NOT_UNDERSTOOD)


async def run_tool(dialog: Dialog, tool: RemoteTool, arguments: Mapping[str, Any]) -> Reply:
    dialog.memory.pending = None
    for name, hint in tool.hints.chat.arguments.items():
        if hint.prompt and name not in arguments:
            question = ValueQuestion(
                prompt=hint.prompt, tool=tool.name, argument=name, arguments=dict(arguments)
            )
            return dialog.ask(question)
    if tool.is_plain_query:
        return dialog.present(await dialog.call(tool, arguments))
    start_journey(tool, dialog.memory)
    return await take_step(dialog, tool, arguments)


async def _fulfil(dialog: Dialog, request: Request) -> Reply:
    tool = request.tool
    arguments = dict(request.arguments)
    today = dialog.now.date()
    dates = tool.hints.period_arguments
    branch_argument = tool.hints.branch_argument
    dialog.memory.pending = None
    if len(request.branches) == 1:
        dialog.select_branch(request.branches[0].value)
    if dates and request.period:
        arguments |= {
            name: day.isoformat() for name, day in zip(dates, request.period, strict=True)
        }

    if branch_argument and request.unknown_place:
        return Reply(text=phrases.unknown_branch(request.unknown_place, dialog.branches))
    if dates and (request.period_unclear or request.unknown_words):
        # The answer arrives as a follow-up to this call.
        dialog.memory.last_call = Call(tool=tool.name, arguments=arguments)
        text = phrases.which_period("" if request.period_unclear else request.unknown_words)
        return Reply(text=text, options=tuple(map(shortcut, phrases.USUAL_PERIODS)))
    is_about_now = not request.period_unclear and request.period in (None, (today, today))
    if not (dates or is_about_now or tool.hints.journey):
        return Reply(text=phrases.ONLY_NOW.format(title=tool.title))
    if branch_argument and len(request.branches) > 1:
        question = ChoiceQuestion(
            prompt=phrases.ONE_BRANCH,
            tool=tool.name,
            argument=branch_argument,
            arguments=arguments,
            choices=tuple(request.branches),
            is_branch=True,
        )
        return dialog.ask(question)
    return await run_tool(dialog, tool, arguments)
