"""A timeline for the terminal."""

import json
import textwrap
from collections.abc import Iterator
from datetime import UTC, tzinfo

from mcp_server.manage.timeline import Row, Timeline

_LABEL_WIDTH = 15
_AUDIT_NOTES = ("trace_label", "correlation_id", "subject", "consent")


def as_text(timeline: Timeline) -> str:
    zone = timeline.tenant.zone if timeline.tenant else UTC
    blocks = (
        label.ljust(_LABEL_WIDTH) + textwrap.indent(_printable(text), " " * _LABEL_WIDTH).lstrip()
        for label, text in _steps(timeline, zone)
    )
    return "\n".join(blocks)


def _steps(timeline: Timeline, zone: tzinfo) -> Iterator[tuple[str, str]]:
    tenant_id = timeline.tenant_id or "no tenant"
    yield "trace", f"{timeline.trace_id}, {tenant_id}, {timeline.at.astimezone(zone):%F %T %z}"
    if message := timeline.message:
        content = message["content"]
        yield "message", f"{content['kind']}, {_state(message)}\n{content['text']}".strip()
    yield "who", _who(timeline)
    for event in timeline.events:
        yield event["kind"].replace("_", " "), _event(event)
    for reply in timeline.replies:
        said = reply["content"]["reply"]
        yield "reply", "\n".join([said["text"], *(f"[{o['label']}]" for o in said["options"])])
        statuses = (f"{name} at {at.astimezone(zone):%T}" for name, at in reply["statuses"])
        how = [*["as voice"] * reply["as_voice"], *filter(None, [reply["author"]])]
        yield "delivery", ", ".join([_state(reply), *how, *statuses])
    for call in timeline.calls:
        parts = filter(
            None, [call["tool"], call["branch_id"], call["result"], call["credential_id"]]
        )
        notes = (f"\n{name}: {call[name]}" for name in _AUDIT_NOTES if call[name])
        yield "audit", f"{', '.join(parts)}, {call['duration_ms']:.0f} ms{''.join(notes)}"
    took, cost = timeline.duration_ms, timeline.cost
    yield "duration", "unknown" if took is None else f"{took:.0f} ms"
    yield "cost", "not priced" if cost is None else f"BRL {cost:.4f}"


def _who(timeline: Timeline) -> str:
    channel = timeline.conversation["channel"] if timeline.conversation else None
    sender = f" ({channel}/{timeline.sender})" if channel else ""
    verdict = f", {timeline.admission['result']}" if timeline.admission else ""
    if (person := timeline.person) is None:
        return f"no profile{sender}{verdict}"
    branches = " ".join(branch.code for branch in person.branches) or "none"
    return (
        f"{person.name or person.id}{sender}{verdict}\nnow: level {person.max_info_level}; "
        f"branches {branches}; scopes {' '.join(sorted(person.scopes)) or 'none'}"
    )


def _event(event: Row) -> str:
    lines = (
        f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in event["detail"].items()
        if value is not None
    )
    return "\n".join([f"{event['duration_ms']:.0f} ms", *lines])


def _state(row: Row) -> str:
    tries = f" after {row['attempts']} attempts" * (row["attempts"] > 1)
    return f"{row['state']}{tries}" + (f" (error {row['error']})" if row["error"] else "")


def _printable(text: str) -> str:
    """A sender's escape codes would otherwise drive the operator's terminal."""
    return "".join(c if c.isprintable() or c in "\n\u00a0" else ascii(c)[1:-1] for c in text)
