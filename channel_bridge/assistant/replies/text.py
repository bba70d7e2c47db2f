"""A tool's result as a short message, from nothing but its labels, units and hints."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from channel_bridge.clients.mcp import RemoteTool, Result
from channel_bridge.language import phrases
from channel_bridge.language.markup import literal, to_whatsapp
from shared.text.formats import format_date, format_moment, format_value
from shared.wire import MARKDOWN, Branch, Identity

_MAX_ROWS = 8
_FIELD = re.compile(r"\{(\w+)\}")

Show = Callable[[str, Any], str]


def render_sentence(tool: RemoteTool, result: Result, identity: Identity) -> str:
    """The tool's own reply, if it has one that the result can fill."""
    template = [tool.hints.chat.reply or ""] * (result["outcome"] == "ok")
    return next(_filled(template, result, _shower(tool, result, identity)), "")


def render_result(tool: RemoteTool, result: Result, identity: Identity) -> str:
    chat, show = tool.hints.chat, _shower(tool, result, identity)
    if MARKDOWN in result:
        return to_whatsapp(result[MARKDOWN])
    if sentence := render_sentence(tool, result, identity):
        return sentence
    if result["outcome"] == "not_found":
        body = [chat.not_found or phrases.NOT_FOUND]
    else:
        # A Python or HTTP tool's fields stand in the result itself.
        labelled = {name: result[name] for name in result.get("labels", {}) if name in result}
        metrics = "\n".join(_labelled(result.get("metricas", labelled), result, show))
        body = [metrics, "\n".join(_rows(chat.row, result, show))]
    heading = "\n".join(_heading(tool, result, identity.branches))
    return "\n\n".join(filter(None, [heading, *body, _footer(result)]))


def _shower(tool: RemoteTool, result: Result, identity: Identity) -> Show:
    def show(name: str, value: Any) -> str:
        unit = result.get("units", {}).get(name)
        text = format_value(value, unit, ZoneInfo(identity.timezone or "UTC"))
        return tool.hints.chat.words.get(str(value)) or literal(text)

    return show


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
    lists = (v for v in result.values() if isinstance(v, list) and v and isinstance(v[0], dict))
    rows = [{k: v for k, v in row.items() if v is not None} for row in next(lists, [])]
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
