"""The processor time that the rule engine takes to read a message, look-ups aside."""

import importlib.resources
import statistics
import sys
import time
from datetime import date
from pathlib import Path

import click

from channel_bridge.assistant.conversation.memory import Call
from channel_bridge.assistant.rules.reader import Reader
from channel_bridge.assistant.rules.several import split_questions
from channel_bridge.cli.evaluation import read_questions
from channel_bridge.clients.mcp import RemoteTool
from mcp_server.kinds.registry import load_catalog
from mcp_server.settings import ServerSettings
from shared.wire import Choice, Vocabulary

_PACKS = ("wms", "analises")
_TARGET_MS = 5
_BRANCHES = [
    Choice(value="SP01", label="SP01 · São Paulo"),
    Choice(value="RJ02", label="RJ02 · Rio de Janeiro"),
    Choice(value="MG03", label="MG03 · Belo Horizonte"),
]


def _read(reader: Reader, text: str, last: Call | None) -> Call | None:
    words = reader.words(text)
    understood = reader.read(words, last, is_question="?" in text)
    if not understood.is_complete:
        split_questions(reader, words, last)
    return understood.best.call if understood.best else last


def _measure() -> bool:
    catalog = load_catalog(ServerSettings.model_construct())
    listed = [tool.listing for tool in catalog.of(None).values() if tool.pack in _PACKS]
    tools = {listing.name: RemoteTool.of(listing) for listing in listed}
    vocabularies = [tool.hints.vocabulary for tool in tools.values() if tool.hints.vocabulary]
    vocabulary = Vocabulary.joined(vocabularies)
    # The words of a list of tools are worked out once, for all who have that list.
    _read(Reader(tools, _BRANCHES, vocabulary, date.today()), "faturamento de ontem", None)

    folder = Path(str(importlib.resources.files("tool_definitions")))
    times = []
    for pack in _PACKS:
        for question in read_questions(folder / pack / "evals" / "questions.yaml"):
            last = None
            for text in (*question.after, question.question):
                started = time.process_time()
                last = _read(Reader(tools, _BRANCHES, vocabulary, date.today()), text, last)
                times.append(1000 * (time.process_time() - started))
    p95 = statistics.quantiles(times, n=20)[-1]
    click.echo(
        f"{len(times)} messages, each read once, with {len(tools)} tools: "
        f"median {statistics.median(times):.1f} ms, p95 {p95:.1f} ms, longest {max(times):.1f} ms"
    )
    return p95 < _TARGET_MS


if __name__ == "__main__":
    sys.exit(0 if _measure() else 1)
