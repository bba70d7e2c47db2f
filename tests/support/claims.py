"""Replies to check, each after the results of a scene. `python -m` it on a file for its score."""

import sys
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from channel_bridge.assistant.claims.check import check_reply
from channel_bridge.assistant.claims.evidence.turn import Evidence
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.results import parse_result
from channel_bridge.language.markup import from_markdown
from mcp_server.kinds.registry import load_catalog
from mcp_server.settings import ServerSettings
from mcp_server.tools.packs import load_pack
from shared.wire import Branch, ToolHints

ROOT = Path(__file__).parents[2]
TODAY = date(2026, 11, 18)
BRANCHES = [
    Branch(code="SP01", description="São Paulo"),
    Branch(code="RJ02", description="Rio de Janeiro"),
    Branch(code="MG03", description="Belo Horizonte"),
]


class Case(NamedTuple):
    scene: dict
    reply: str
    is_right: bool

    @property
    def problems(self):
        return check_reply(from_markdown(self.reply), evidence_of(self.scene)).problems

    @property
    def is_misjudged(self):
        return self.is_right == bool(self.problems)


@cache
def _read(path):
    return yaml.load(path.read_text(), yaml.CSafeLoader)


def read_cases(path):
    return [
        Case(scene, reply, is_right=kind == "right")
        for scene in _read(path)
        for kind in ("right", "wrong")
        for reply in scene.get(kind, ())
    ]


def evidence_of(scene):
    today = scene.get("today", TODAY)
    return Evidence(
        fetched=[_fetched(call, today) for call in scene.get("calls", ())],
        question=scene["question"],
        last_reply=scene.get("lastReply", ""),
        background="Ana Souza Ferragens Aurora",
        branches=BRANCHES,
        vocabulary=load_pack("wms").vocabulary,
        today=today,
    )


def _fetched(call, today):
    """A call's `tool` is a pack's file, or else as much of a definition as the check reads."""
    definition = call["tool"]
    if isinstance(definition, str):
        tool = RemoteTool.of(_catalog()[Path(definition).name].listing)
        definition = _read(ROOT / "tool_definitions" / f"{definition}.yaml")
    else:
        tool = _sketched(definition)
    wire = {"outcome": "ok"}
    wire |= {key: definition[key] for key in ("labels", "units") if key in definition}
    if tool.is_report or not tool.output_names:
        wire["asOf"] = f"{today}T14:05:00-03:00"
    result = parse_result(wire | call["result"], listed=tool.output_names, in_journey=False)
    return Fetched(tool, call.get("arguments", {}), result)


@cache
def _catalog():
    return load_catalog(ServerSettings.model_construct()).of(None)


def _sketched(definition):
    return RemoteTool(
        name=definition["name"],
        title=definition["title"],
        description=definition["description"],
        input_schema=definition.get("inputSchema", {}),
        output_names=tuple(definition.get("outputSchema", {}).get("properties", ())),
        hints=ToolHints(
            chat=definition.get("chat", {}),
            dataset=definition.get("dataset"),
            branch_argument="branchId",
        ),
        is_read_only=True,
    )


def score(cases):
    """The wrong replies that are stopped and the right ones delivered, each out of how many."""
    wrong = [not case.is_misjudged for case in cases if not case.is_right]
    right = [not case.is_misjudged for case in cases if case.is_right]
    return (sum(wrong), len(wrong)), (sum(right), len(right))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        cases = read_cases(Path(name))
        for case in cases:
            if case.is_misjudged:
                faults = [f"{problem.figure}: {problem.fault}" for problem in case.problems]
                sys.stdout.write(f"{faults or 'delivered'} {case.reply!r}\n")
        stopped, delivered = ("{} of {}".format(*counts) for counts in score(cases))
        sys.stdout.write(f"{name}: wrong and stopped {stopped}, right and delivered {delivered}\n")
