"""What a message asks for, by the keywords and hints of the sender's tools."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from channel_bridge.tool_client import RemoteTool
from shared.text import fold
from shared.wire import Choice

_WORD = re.compile(r"\w+(?:[-./]\w+)*")
_FILLERS = {"a", "o", "as", "os", "de", "da", "do", "em", "na", "no", "para", "pra", "filial"}


class Command(Enum):
    HELP = auto()
    MY_BRANCHES = auto()
    SWITCH_BRANCH = auto()


_COMMANDS = {
    "ajuda": Command.HELP,
    "menu": Command.HELP,
    "oi": Command.HELP,
    "ola": Command.HELP,
    "minhas filiais": Command.MY_BRANCHES,
    "trocar filial": Command.SWITCH_BRANCH,
    "trocar de filial": Command.SWITCH_BRANCH,
}


@dataclass(frozen=True)
class Request:
    tool: RemoteTool
    arguments: dict[str, Any]
    branch: Choice | None


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def find_command(text: str) -> Command | None:
    return _COMMANDS.get(" ".join(words_of(text)))


def find_choice(text: str, choices: Sequence[Choice]) -> Choice | None:
    """The one choice that `text` names: by its value, its whole name or part of it."""
    words = words_of(text)
    typed = set(words) - _FILLERS
    for matches in (
        [c for c in choices if words_of(c.value) == words],
        [c for c in choices if typed and typed == set(words_of(c.value))],
        [c for c in choices if typed and typed == _name_of(c)],
        [c for c in choices if typed and typed <= set(words_of(c.label))],
    ):
        if matches:
            return matches[0] if len(matches) == 1 else None
    return None


def _name_of(choice: Choice) -> set[str]:
    return set(words_of(choice.label)) - set(words_of(choice.value)) - _FILLERS


def find_request(
    text: str, tools: Iterable[RemoteTool], branches: Sequence[Choice]
) -> Request | None:
    """The tool whose longest keyword is in `text`, with what the other words give it."""
    typed = _WORD.findall(text)
    words = [fold(word) for word in typed]
    found = [
        (len(keyword), start, tool)
        for tool in tools
        for keyword in map(words_of, tool.hints.chat.keywords)
        for start in range(len(words))
        if words[start : start + len(keyword)] == keyword
    ]
    if not found:
        return None
    length, start, tool = max(found, key=lambda match: (match[0], -match[1]))
    rest = typed[start + length :]
    branch = None if tool.hints.chat.arguments else find_choice(" ".join(rest), branches)
    return Request(tool, _arguments(tool, rest), branch)


def _arguments(tool: RemoteTool, words: list[str]) -> dict[str, Any]:
    values = {
        "code": next((word for word in words if any(map(str.isdigit, word))), None),
        "text": " ".join(words),
    }
    hints = tool.hints.chat.arguments
    return {name: values[hint.take] for name, hint in hints.items() if values[hint.take]}
