"""The rule engine's reader over the catalogue's real tools, with no server."""

from datetime import date

from channel_bridge.assistant.rules.reader import Reader
from channel_bridge.assistant.rules.several import split_questions
from channel_bridge.clients.mcp import RemoteTool
from mcp_server.kinds.registry import load_catalog
from mcp_server.settings import ServerSettings
from shared.wire import Choice, Vocabulary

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


def open_reader(*packs, folder=None):
    tools = tools_of(*packs, folder=folder)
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
