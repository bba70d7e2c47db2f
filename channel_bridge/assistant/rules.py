"""The rule engine: commands, answers to our own questions, and tools by keyword."""

from collections.abc import Mapping
from typing import Any

from channel_bridge.assistant import phrases
from channel_bridge.assistant.dialog import Dialog, question
from channel_bridge.assistant.intents import Command, find_request
from channel_bridge.messages import Reply
from channel_bridge.tool_client import RemoteTool


async def answer_by_keyword(dialog: Dialog, text: str) -> Reply:
    pending = dialog.memory.pending
    if request := find_request(text, dialog.tools.values(), dialog.branches):
        if request.branch:
            dialog.select_branch(request.branch.value)
        return await run_tool(dialog, request.tool, request.arguments)
    if pending and pending.choices:
        return question(pending, preface=phrases.NOT_AN_OPTION)
    if pending and (tool := dialog.tools.get(pending.tool or "")):
        return await run_tool(dialog, tool, {**pending.arguments, pending.argument: text.strip()})
    return Reply(text=phrases.NOT_UNDERSTOOD)


async def run_tool(dialog: Dialog, tool: RemoteTool, arguments: Mapping[str, Any]) -> Reply:
    dialog.memory.pending = None
    for name, hint in tool.hints.chat.arguments.items():
        if hint.prompt and name not in arguments:
            return dialog.ask(hint.prompt, tool=tool.name, argument=name, arguments=arguments)
    return dialog.present(tool, arguments, await dialog.call(tool, arguments))


def run_command(dialog: Dialog, command: Command) -> Reply:
    if command is Command.HELP:
        return Reply(text=_help(dialog))
    if not dialog.branches:
        return Reply(text=phrases.NO_BRANCHES)
    if len(dialog.branches) == 1:
        return Reply(text=f"Você tem acesso só à filial {dialog.branches[0].label}.")
    if command is Command.SWITCH_BRANCH:
        dialog.memory.branch = None
        return dialog.ask(phrases.WHICH_BRANCH, dialog.branches, is_branch=True)
    lines = [f"• {b.label}{' (em uso)' * (b == dialog.branch)}" for b in dialog.branches]
    return Reply(text="\n".join(["*Suas filiais*", *lines, "", "Para mudar: *trocar filial*."]))


def _help(dialog: Dialog) -> str:
    lines = [
        f"• *{chat.example or chat.keywords[0]}*: {chat.summary or tool.title}"
        for tool in dialog.tools.values()
        if (chat := tool.hints.chat).keywords
    ]
    if not lines:
        return phrases.NOTHING_ALLOWED
    lines.sort(key=str.casefold)
    if dialog.branches:
        lines.append("• *minhas filiais*: onde você tem acesso")
    if len(dialog.branches) > 1:
        lines.append("• *trocar filial*: consultar outra filial")
    name = (dialog.identity.name or "").partition(" ")[0]
    return "\n".join([f"Olá{', ' + name if name else ''}! Você pode me pedir:", "", *lines])
