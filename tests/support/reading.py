"""The rule engine's reader over the catalogue's real tools, with no server."""

from datetime import date
from pathlib import Path

from channel_bridge.assistant.rules.reader import Reader
from channel_bridge.assistant.rules.several import split_questions
from channel_bridge.clients.mcp import RemoteTool
from mcp_server.kinds.registry import load_catalog
from mcp_server.settings import ServerSettings
from shared.wire import Choice, Vocabulary

TRADES = Path(__file__).parent / "trades"
"""Datasets of other companies, whose files have little more than names."""

TODAY = date(2026, 11, 18)
"""A Wednesday."""
BRANCHES = [
    Choice(value="SP01", label="SP01 · São Paulo"),
    Choice(value="RJ02", label="RJ02 · Rio de Janeiro"),
    Choice(value="MG03", label="MG03 · Belo Horizonte"),
]


def tools_of(*packs, folder=None):
    """The tools of those packs, and any that `folder` defines."""
    catalog = load_catalog(ServerSettings.model_construct(tool_definitions_dir=folder))
    return {
        name: RemoteTool.of(tool.listing)
        for name, tool in catalog.of(None).items()
        if tool.pack in packs or (folder and tool.path.is_relative_to(folder))
    }


def open_reader(trade="warehouse"):
    """With the warehouse's two packs, or with the one dataset of `TRADES` that has that scope."""
    if trade == "warehouse":
        tools = tools_of("wms", "analises")
    else:
        catalog = load_catalog(ServerSettings.model_construct(tool_definitions_dir=TRADES))
        own = [tool for tool in catalog.of(None).values() if tool.definition.scope == trade]
        tools = {tool.listing.name: RemoteTool.of(tool.listing) for tool in own}
    vocabularies = [tool.hints.vocabulary for tool in tools.values() if tool.hints.vocabulary]
    return Reader(tools, BRANCHES, Vocabulary.joined(vocabularies), TODAY)


def read(reader, *messages):
    """The best reading of each question in the last message. The others come before it."""
    last = None
    for text in messages:
        words = reader.words(text)
        whole = reader.read(words, last, is_question="?" in text)
        parts = [] if whole.is_complete else split_questions(reader, words, last)
        readings = [part.best for part in parts or [whole] if part.best]
        last = readings[-1].call if readings else last
    return readings


def in_short(reading):
    """A reading on one line: the tool, its arguments, the branch, and `?` before each doubt."""
    arguments = dict(reading.arguments)
    first, last = (arguments.pop(name, "")[5:] for name in ("initialDate", "finalDate"))
    filters = arguments.pop("filters", ())
    if arguments.get("limit") == 10:
        del arguments["limit"]
    parts = [reading.tool.name, *arguments.pop("measures", ())]
    for name, value in arguments.items():
        parts.append(f"{name}={','.join(value) if isinstance(value, list) else value}")
    for one in filters:
        values = ",".join(map(str, one["values"]))
        parts.append(f"{one['field']}:{one.get('op', 'in')}:{values}")
    if first:
        parts.append(first if first == last else f"{first}..{last}")
    if len(reading.branches) == 1:
        parts.append(reading.branches[0].value)
    return " ".join([*parts, *(f"?{doubt.typed}" for doubt in reading.doubts)])
