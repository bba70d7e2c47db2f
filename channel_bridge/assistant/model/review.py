"""What becomes of a reply that the model has written: its source line, or its problems."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import structlog

from channel_bridge.assistant.claims.check import Problem, check_reply
from channel_bridge.assistant.claims.evidence.results import MAX_ROWS
from channel_bridge.assistant.claims.evidence.turn import Evidence
from channel_bridge.assistant.claims.source_line import source_line
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.language.markup import from_markdown
from shared.process.settings import FigureCheck

log = structlog.get_logger()

# Of each cell, for codes that the model may repeat.
_MAX_SEARCHED = 1000
_OWN_SOURCE_LINE = re.compile(r"^[\W_]*fontes?[*_]*:.*$", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Reviewed:
    text: str
    problems: Sequence[Problem]
    """Those that keep it from being sent."""


def gather_evidence(dialog: Dialog, text: str, errors: Sequence[str]) -> Evidence:
    identity = dialog.identity
    history = dialog.memory.history
    names = [identity.name, identity.tenant_name, dialog.assistant_name]
    return Evidence(
        fetched=dialog.fetched,
        errors=errors,
        question=text,
        earlier_questions=[turn.question for turn in history],
        last_reply=str(history[-1].messages[-1]["content"]) if history else "",
        background=" ".join(filter(None, names)),
        branches=identity.branches,
        vocabulary=dialog.vocabulary,
        today=dialog.now.date(),
    )


def as_chat_text(markdown: str, dialog: Dialog) -> str:
    """Without any source line of the model's, which could pass for ours."""
    rows = [fetched.result.rows[:MAX_ROWS] for fetched in dialog.fetched]
    codes = {word for text in _strings(rows) for word in text[:_MAX_SEARCHED].split()}
    return from_markdown(_OWN_SOURCE_LINE.sub("", markdown), codes=codes)


def review(text: str, evidence: Evidence, dialog: Dialog, check: FigureCheck) -> Reviewed:
    with dialog.turn.trace.record("figure_check") as detail:
        verdict = check_reply(text, evidence)
        detail["unsupported"] = [problem.figure for problem in verdict.problems]
        if verdict.problems:
            detail["faults"] = [problem.fault.value for problem in verdict.problems]
    cited = [dialog.fetched[source] for source in sorted(verdict.sources)]
    if verdict.problems:
        log.warning("unsupported_figures", count=len(verdict.problems), check=check)
        cited = dialog.fetched
    cited = [fetched for fetched in cited if fetched.tool.is_presentable]
    if cited:
        text += f"\n\n{source_line(cited, dialog.identity.branches)}"
    return Reviewed(text, verdict.problems if check == "enforce" else ())


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
