"""`guarita trace`, which prints a timeline. Imports wait until it runs."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator
from datetime import UTC, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mcp_server.manage.roster.restrictions import spell_restrictions
from shared.errors import SetupError
from shared.process.cli import data_dir_option, run

if TYPE_CHECKING:
    from mcp_server.manage.traces.timeline import AuditedCall, Timeline
    from shared.db.history.steps import Step
    from shared.db.history.turns import Message, Reply

_LABEL_WIDTH = 15


@click.command()
@click.argument("trace_id", metavar="ID")
@data_dir_option
def trace(trace_id: str, data_dir: Path | None) -> None:
    """Print everything that happened in one turn or call."""
    from mcp_server.manage.traces.timeline import read_timeline
    from shared.db.deadlines import Pace, at_pace
    from shared.db.store import open_store
    from shared.process.logs import silence_logs
    from shared.process.settings import Settings, load_settings
    from shared.text.words import clean

    async def read() -> Timeline:
        async with open_store(load_settings(Settings, guarita_data_dir=data_dir)) as store:
            with at_pace(Pace.LONG):
                timeline = await read_timeline(store, clean(trace_id).strip().lower())
        if timeline is None:
            raise SetupError(
                f"No trace has the id {trace_id!r}. Search by name or phone in /admin/traces."
            )
        return timeline

    silence_logs()
    for label, text in _blocks(run(read())):
        indented = textwrap.indent(_printable(text), " " * _LABEL_WIDTH)
        click.echo(label.ljust(_LABEL_WIDTH) + indented.lstrip())


def _blocks(timeline: Timeline) -> Iterator[tuple[str, str]]:
    """Each as a label and its text."""
    zone = timeline.tenant.zone if timeline.tenant else UTC
    tenant_id = timeline.tenant_id or "no tenant"
    turn = timeline.turn
    yield "trace", f"{timeline.trace_id}, {tenant_id}, {timeline.at.astimezone(zone):%F %T %z}"
    if turn and turn.message:
        content = turn.message.content
        yield "message", f"{content.kind}, {_state(turn.message)}\n{content.text}".strip()
    yield "who", _who(timeline)
    if turn:
        for step in turn.steps:
            yield step.stored_kind.replace("_", " "), _step(step)
        for reply in turn.replies:
            options = [f"[{option.label}]" for option in reply.content.options]
            file = reply.content.file
            text = file.caption if file and reply.as_file else reply.content.text
            yield "reply", "\n".join([text, *options])
            if file:
                yield file.kind, file.name if reply.as_file else f"{file.name}, not sent"
            yield "delivery", _delivery(reply, zone)
    for call in timeline.calls:
        yield "audit", _call(call)
    yield (
        "duration",
        "unknown" if timeline.duration_ms is None else f"{timeline.duration_ms:.0f} ms",
    )
    yield "cost", "not priced" if timeline.cost is None else f"BRL {timeline.cost:.4f}"


def _who(timeline: Timeline) -> str:
    turn = timeline.turn
    person = timeline.person
    sender = f" ({turn.conversation.channel}/{turn.sender})" if turn else ""
    verdict = f", {timeline.admission.result}" if timeline.admission else ""
    if person is None:
        return f"no profile{sender}{verdict}"
    branches = " ".join(branch.code for branch in person.branches) or "none"
    only = f"; only {spell_restrictions(person.only)}" if person.only else ""
    return (
        f"{person.name or person.id}{sender}{verdict}\nnow: level {person.max_info_level}; "
        f"branches {branches}; scopes {' '.join(sorted(person.scopes)) or 'none'}{only}"
    )


def _step(step: Step) -> str:
    lines = [f"{step.duration_ms:.0f} ms"]
    for name, value in step.detail.items():
        if value is not None:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            lines.append(f"{name}: {text}")
    return "\n".join(lines)


def _delivery(reply: Reply, zone: tzinfo) -> str:
    parts = [_state(reply)]
    if reply.as_voice:
        parts.append("as voice")
    if reply.as_headline:
        parts.append("as a template")
    if reply.author:
        parts.append(reply.author)
    parts += [f"{status.name} at {status.at.astimezone(zone):%T}" for status in reply.statuses]
    return ", ".join(parts)


def _call(call: AuditedCall) -> str:
    facts = [call.tool, call.branch_id, call.result, call.credential_id]
    notes = {
        "trace_label": call.trace_label,
        "correlation_id": call.correlation_id,
        "subject": call.subject,
        "consent": call.consent,
        "calls": call.calls if call.calls > 1 else None,
    }
    lines = [f"{', '.join(filter(None, facts))}, {call.duration_ms:.0f} ms"]
    lines += [f"{name}: {note}" for name, note in notes.items() if note]
    return "\n".join(lines)


def _state(item: Message | Reply) -> str:
    text = item.state
    if item.attempts > 1:
        text += f" after {item.attempts} attempts"
    if item.error:
        text += f" (error {item.error})"
    return text


def _printable(text: str) -> str:
    """A sender's escape codes would otherwise drive the operator's terminal."""
    return "".join(c if c.isprintable() or c in "\n\u00a0" else ascii(c)[1:-1] for c in text)
