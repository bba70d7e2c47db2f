"""A tool's result as a short message, from nothing but its labels, units and hints."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from typing import Any

from channel_bridge.assistant import phrases
from channel_bridge.language.markup import literal
from channel_bridge.tool_client import RemoteTool, Result
from shared.formats import format_date, format_moment, format_value
from shared.tenants import Branch

_MAX_ROWS = 8
_FIELD = re.compile(r"\{(\w+)\}")

Show = Callable[[str, Any], str]


def render_result(tool: RemoteTool, result: Result, branches: Sequence[Branch]) -> str:
    chat, units = tool.hints.chat, result.get("units", {})

    def show(name: str, value: Any) -> str:
        return chat.words.get(str(value)) or literal(format_value(value, units.get(name)))

    if result["outcome"] == "ok" and (reply := next(_filled([chat.reply or ""], result, show), "")):
        return reply
    if result["outcome"] == "not_found":
        body = [chat.not_found or phrases.NOT_FOUND]
    else:
        # A Python tool's fields stand in the result itself.
        labelled = {name: result[name] for name in result.get("labels", {}) if name in result}
        metrics = "\n".join(_labelled(result.get("metricas", labelled), result, show))
        body = [metrics, "\n".join(_rows(chat.row, result, show))]
    heading = "\n".join(_heading(tool, result, branches))
    return "\n\n".join(filter(None, [heading, *body, _footer(result)]))


def _heading(tool: RemoteTool, result: Result, branches: Sequence[Branch]) -> Iterator[str]:
    yield f"*{tool.title}*"
    if code := result.get("branchId"):
        yield f"Filial {next((b.label for b in branches if b.code == code), code)}"
    if period := result.get("period"):
        first, last = (format_date(date.fromisoformat(period[end])) for end in ("from", "to"))
        yield f"Dia {first}" if first == last else f"De {first} a {last}"


def _labelled(values: dict[str, Any], result: Result, show: Show) -> Iterator[str]:
    labels = result.get("labels", {})
    return (f"{labels.get(name, name)}: {show(name, value)}" for name, value in values.items())


def _rows(template: Sequence[str], result: Result, show: Show) -> Iterator[str]:
    rows = [{k: v for k, v in row.items() if v is not None} for row in result.get("rows", [])]
    if len(rows) == 1 and not template:
        yield from _labelled(rows[0], result, show)
        return
    for row in rows[:_MAX_ROWS]:
        parts = _filled(template, row, show) if template else _labelled(row, result, show)
        yield "• " + " · ".join(parts)
    if result.get("truncated"):
        yield "… e há mais."
    elif len(rows) > _MAX_ROWS:
        yield f"… e mais {len(rows) - _MAX_ROWS}."


def _filled(template: Sequence[str], row: dict[str, Any], show: Show) -> Iterator[str]:
    """A part is left out when one of its fields is empty or above the sender's level."""
    for part in template:
        if all(name in row for name in _FIELD.findall(part)):
            yield _FIELD.sub(lambda field: show(field[1], row[field[1]]), part)


def _footer(result: Result) -> str:
    if "asOf" not in result:
        return ""
    asked = datetime.fromisoformat(result["asOf"])
    of_day = date.fromisoformat(result.get("dataDate") or asked.date().isoformat())
    stale = f"Posição de {format_date(of_day)}. " if of_day != asked.date() else ""
    return f"_{stale}Consultado em {format_moment(asked)}_"
