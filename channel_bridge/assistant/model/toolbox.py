"""Which of the sender's tools the model is offered, when all of them would cost too many tokens.

It gets those that the message's words point to, and a function that opens any other. The list
changes only when the subject does, so that a provider can go on using its cache.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from channel_bridge.assistant.claims.words.terms import Terms, terms_of
from channel_bridge.assistant.conversation.calls import known_arguments
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.model.prompts import function_for
from channel_bridge.clients.mcp import RemoteTool
from shared.wire import CallError, ErrorCode

OPEN_TOOLS = "open_tools"
_MOST_DATASETS = 2
_MOST_PLAIN = 3
_MOST_SEARCHES = 2
_CHARACTERS_A_PLACE = 1200
_HOW_TO_OPEN = (
    "Abre outras ferramentas, para você poder chamá-las. Use antes de dizer que não sabe fazer "
    "algo. Todas as que existem: "
)


class Likely(NamedTuple):
    named: list[str]
    """Those that the message's words point to, best first."""
    searches: list[str]
    """They look up what no tool has a word for, such as "cimento" or an order's number."""


class Toolbox:
    def __init__(self, dialog: Dialog, *, max_tools: int) -> None:
        self._tools = dialog.tools
        self._memory = dialog.memory
        self._places = max_tools
        self.is_partial = sum(map(_places_of, dialog.tools.values())) > max_tools

    def open_for(self, text: str) -> None:
        if not self.is_partial:
            return
        if not self._memory.history:
            self._memory.open_tools = []
        likely = likely_tools(text, self._tools)
        opened = self._memory.open_tools
        if not opened or (likely.named and likely.named[0] not in opened):
            self.open([*likely.named, *likely.searches])

    def open(self, names: Iterable[str]) -> None:
        """Past the limit, those opened longest ago are closed, and then the last of `names`."""
        if not self.is_partial:
            return
        wanted = self._existing(names)
        opened = self._existing([*self._memory.open_tools, *wanted])
        unwanted = [name for name in opened if name not in wanted]
        for name in [*unwanted, *reversed(wanted[1:])]:
            if sum(_places_of(self._tools[each]) for each in opened) > self._places:
                opened.remove(name)
        self._memory.open_tools = opened

    def _existing(self, names: Iterable[str]) -> list[str]:
        return [name for name in dict.fromkeys(names) if name in self._tools]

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
        offered = [self._tools[name] for name in self._existing(names)]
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


@lru_cache(maxsize=1024)
def _places_of(tool: RemoteTool) -> int:
    """A dataset's definition costs as many tokens as several plain tools do."""
    definition = json.dumps(function_for(tool), ensure_ascii=False, separators=(",", ":"))
    return math.ceil(len(definition) / _CHARACTERS_A_PLACE)


def sample_of(tools: Iterable[RemoteTool], places: int) -> list[RemoteTool]:
    """As many as a turn may offer: the one with the largest schema, and then small ones."""
    by_size = sorted(tools, key=_places_of)
    sample = by_size[-1:]
    for tool in by_size[:-1]:
        if sum(map(_places_of, [*sample, tool])) <= places:
            sample.append(tool)
    return sample


def likely_tools(text: str, tools: Mapping[str, RemoteTool]) -> Likely:
    """A word counts for more if few tools have it, or it is a title's or a keyword."""
    # Word by word, or what follows "sem" and "para" would be left out.
    said = terms_of(". ".join(text.split()))
    named = {name: said & _names_of(tool) for name, tool in tools.items()}
    found = {name: named[name] | (said & _words_of(tool)) for name, tool in tools.items()}
    having = Counter(word for words in found.values() for word in words)

    def score(name: str) -> float:
        words = [*found[name], *named[name]]
        return sum(math.log(1 + len(tools) / having[word]) for word in words)

    ranked = sorted(tools, key=score, reverse=True)
    # Datasets have so many words that they would crowd out the plain tools.
    datasets = [name for name in ranked if score(name) and tools[name].hints.dataset]
    plain = [name for name in ranked if score(name) and not tools[name].hints.dataset]
    best = {*datasets[:_MOST_DATASETS], *plain[:_MOST_PLAIN]}
    searches = [name for name in ranked if name not in best and _is_a_search(tools[name])]
    return Likely([name for name in ranked if name in best], searches[:_MOST_SEARCHES])


def _is_a_search(tool: RemoteTool) -> bool:
    schema = function_for(tool)["function"]["parameters"]
    required = [schema["properties"][name] for name in schema.get("required", ())]
    is_free_text = any(each.get("type") == "string" and "enum" not in each for each in required)
    return is_free_text and tool.is_plain_query


@lru_cache(maxsize=1024)
def _names_of(tool: RemoteTool) -> Terms:
    chat = tool.hints.chat
    texts = [tool.name, tool.title, *chat.keywords, *chat.patterns]
    if tool.hints.dataset:
        texts += [segment.name for segment in tool.hints.dataset.segments]
    return terms_of(". ".join(texts))


@lru_cache(maxsize=1024)
def _words_of(tool: RemoteTool) -> Terms:
    """Of its description, and of a dataset's measures, dimensions and segments."""
    texts = [tool.description]
    dataset = tool.hints.dataset
    if dataset:
        for member in (*dataset.measures, *dataset.dimensions, *dataset.segments):
            texts += [member.title, *member.words]
    return terms_of(". ".join(texts))
