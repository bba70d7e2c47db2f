"""Which of the sender's tools the model is offered, when all of them would cost too many tokens.

It gets those that the message's words point to, and a function that opens any other. The list
changes only when the subject does, so that a provider can go on using its cache.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from channel_bridge.assistant.calls import known_arguments
from channel_bridge.assistant.claims.terms import Terms, terms_of
from channel_bridge.assistant.dialog import Dialog
from channel_bridge.assistant.model.prompts import function_for
from channel_bridge.clients.mcp import RemoteTool
from shared.wire import CallError, ErrorCode

OPEN_TOOLS = "open_tools"
_MOST_LIKELY = 4
_HOW_TO_OPEN = (
    "Abre outras ferramentas, para você poder chamá-las. Use antes de dizer que não sabe fazer "
    "algo. Todas as que existem: "
)


class Toolbox:
    def __init__(self, dialog: Dialog, *, max_tools: int) -> None:
        self._tools = dialog.tools
        self._memory = dialog.memory
        self._max_tools = max_tools
        self.is_partial = len(dialog.tools) > max_tools

    def open_for(self, text: str) -> None:
        if not self.is_partial:
            return
        if not self._memory.history:
            self._memory.open_tools = []
        likely = likely_tools(text, self._tools)
        if likely and likely[0] not in self._memory.open_tools:
            self.open(likely)

    def open(self, names: Iterable[str]) -> None:
        """Past the limit, those that were opened first are closed."""
        if self.is_partial:
            wanted = [name for name in names if name in self._tools]
            opened = list(dict.fromkeys([*self._memory.open_tools, *wanted]))
            surplus = max(len(opened) - self._max_tools, 0)
            closed = [name for name in opened if name not in wanted][:surplus]
            kept = [name for name in opened if name not in closed]
            self._memory.open_tools = kept[: self._max_tools]

    def is_opening(self, name: str) -> bool:
        return self.is_partial and name == OPEN_TOOLS and name not in self._tools

    def answer_opening(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        names = arguments.get("names")
        asked = names if isinstance(names, list) else [names]
        found = [name for name in asked if isinstance(name, str) and name in self._tools]
        if not found:
            message = f"Give `names`, from: {', '.join(self._tools)}."
            raise CallError(ErrorCode.INVALID_ARGUMENTS, message)
        self.open(found)
        return {"opened": [name for name in found if name in self._memory.open_tools]}

    def functions(self) -> list[dict[str, Any]]:
        names = self._memory.open_tools if self.is_partial else self._tools
        offered = [self._tools[name] for name in names if name in self._tools]
        functions = [function_for(tool, known_arguments(tool, self._memory)) for tool in offered]
        return [self._opener(), *functions] if self.is_opening(OPEN_TOOLS) else functions

    def _opener(self) -> dict[str, Any]:
        catalogue = "; ".join(f"{tool.name} ({tool.title})" for tool in self._tools.values())
        names = {"type": "array", "items": {"type": "string"}}
        function = {
            "name": OPEN_TOOLS,
            "description": _HOW_TO_OPEN + catalogue,
            "parameters": {"type": "object", "properties": {"names": names}, "required": ["names"]},
        }
        return {"type": "function", "function": function}


def likely_tools(text: str, tools: Mapping[str, RemoteTool]) -> list[str]:
    """Best first. A word counts for more if few tools have it, or it is a title's or a keyword."""
    said = terms_of(text)
    named = {name: said & _names_of(tool) for name, tool in tools.items()}
    found = {name: named[name] | said & terms_of(tool.description) for name, tool in tools.items()}
    having = Counter(word for words in found.values() for word in words)

    def score(name: str) -> float:
        words = [*found[name], *named[name]]
        return sum(math.log(1 + len(tools) / having[word]) for word in words)

    return sorted(filter(score, tools), key=score, reverse=True)[:_MOST_LIKELY]


def _names_of(tool: RemoteTool) -> Terms:
    chat = tool.hints.chat
    return terms_of(". ".join([tool.name, tool.title, *chat.keywords, *chat.patterns]))
