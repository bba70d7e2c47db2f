"""A tool's result as a short message, from nothing but its labels, units and hints."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from channel_bridge.assistant.replies.datasets import MAX_GROUPS, render_dataset, render_totals
from channel_bridge.assistant.replies.fields import entries_of, lists_of_rows, single_values
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.results import Fields, Markdown, Report, Result
from channel_bridge.language import phrases
from channel_bridge.language.cuts import cut, is_link
from channel_bridge.language.markup import from_markdown, literal
from shared.calendar_units import Span
from shared.text.formats import (
    DATE,
    DATETIME,
    TEXT,
    format_date,
    format_moment,
    format_number,
    format_value,
)
from shared.wire import BRANCH_ARGUMENT, Identity

_MAX_ROWS = 8
_MAX_CELL = 300
_MAX_FIELD = 1000
_MAX_LINK = 2000
# Far more than a reply may hold, and little enough to parse quickly.
_MAX_MARKDOWN = 50_000
_MAX_CAPTION_BODY = 750
_THERE_IS_MORE = "… e há mais."
# As APIs send decimals. With three places after the point it could be thousands.
_DECIMAL_TEXT = re.compile(r"-?[0-9]{1,13}(?:\.(?:[0-9]{1,2}|[0-9]{4,9}))?")
_FIELD = re.compile(r"\{(\w+)\}")


def render_sentence(tool: RemoteTool, result: Result, identity: Identity) -> str:
    """The tool's own reply, if it has one that the result can fill."""
    return _Renderer(tool, result, identity).sentence()


def render_result(
    tool: RemoteTool, result: Result, identity: Identity, first_row: int = 0, *, sought: str = ""
) -> str:
    """The rows before `first_row` have been shown. A dataset's result comes without them."""
    renderer = _Renderer(tool, result, identity, first_row, sought)
    return renderer.sentence() or renderer.everything()


def render_caption(
    tool: RemoteTool, result: Result, identity: Identity, *, notes: Sequence[str]
) -> str:
    """The reading and the totals, for under a file that has the rows. No note is ever cut."""
    body = "\n\n".join(filter(None, _Renderer(tool, result, identity).without_rows()))
    footer = _footer(result.content) if isinstance(result.content, Report) else ""
    paragraphs = [cut(body, _MAX_CAPTION_BODY), literal("\n".join(notes)), footer]
    return "\n\n".join(filter(None, paragraphs))


def nothing_found(tool: RemoteTool) -> str:
    return tool.hints.chat.not_found or phrases.NOT_FOUND


def next_row(tool: RemoteTool, result: Result, first_row: int) -> int | None:
    """The first that `render_result` leaves for a later reply."""
    if tool.hints.dataset and isinstance(result.content, Report):
        has_more = result.content.truncated or len(result.rows) > MAX_GROUPS
        return first_row + min(len(result.rows), MAX_GROUPS) if has_more else None
    end = first_row + _MAX_ROWS
    return end if end < len(result.rows) else None


def render_summary(
    parts: Sequence[tuple[RemoteTool, Result | str]], period: Span, identity: Identity
) -> str:
    """The totals of several reports. A text in place of a result says why it is missing."""
    renderers = [_Renderer(tool, one, identity) for tool, one in parts if isinstance(one, Result)]
    places = [line for renderer in renderers for line in renderer.branch()]
    paragraphs = ["\n".join(["*Resumo*", *places[:1], _days(*period)])]
    for tool, one in parts:
        lines = [one] if isinstance(one, str) else _Renderer(tool, one, identity).totals()
        paragraphs.append("\n".join([f"*{tool.title}*", *lines]))
    reports = [one.result.content for one in renderers if isinstance(one.result.content, Report)]
    if reports:
        paragraphs.append(f"_Consultado em {format_moment(reports[-1].as_of)}_")
    return "\n\n".join(paragraphs)


@dataclass(frozen=True)
class _Renderer:
    tool: RemoteTool
    result: Result
    identity: Identity
    first_row: int = 0
    sought: str = ""
    """The name or code that the tool was given."""
    max_value_length: int = _MAX_FIELD

    def sentence(self) -> str:
        template = self.tool.hints.chat.reply
        if not template or self.result.envelope.outcome != "ok":
            return ""
        match self.result.content:
            case Fields(values):
                sentence = self._fill(template, values)
                return "\n".join([*self.branch(), sentence]) if sentence else ""
            case Report():
                return self._fill(template, {})
            case Markdown():
                return ""

    def everything(self) -> str:
        title = f"*{self.tool.title}*"
        match self.result.content:
            case Markdown(text):
                return from_markdown(cut(text, _MAX_MARKDOWN))
            case Fields(values):
                paragraphs = ["\n".join([title, *self.branch()]), *self._fields(values)]
            case Report() as report if self.tool.hints.dataset:
                body = render_dataset(
                    self.tool.hints.dataset, self.result, self._show, self.first_row
                )
                paragraphs = [*body, _footer(report)]
            case Report() as report:
                heading = "\n".join([title, *self.branch(), *self._period(report), *self._search()])
                body = self._body(report.metrics, is_truncated=report.truncated)
                paragraphs = [heading, self.result.envelope.message or "", *body, _footer(report)]
        return "\n\n".join(filter(None, paragraphs))

    def without_rows(self) -> list[str]:
        content = self.result.content
        if self.tool.hints.dataset:
            return render_totals(self.tool.hints.dataset, self.result, self._show)
        heading = [f"*{self.tool.title}*", *self.branch()]
        lines = []
        if isinstance(content, Report):
            heading += self._period(content)
            lines = self._labelled(content.metrics)
        elif isinstance(content, Fields):
            lines = self._single_values(content.values)
        if len(self.result.rows) == 1:
            lines += self._rows(is_truncated=False)
        elif self.result.rows:
            lines.append(f"Na lista: {format_number(len(self.result.rows))}")
        return ["\n".join(heading), "\n".join(lines)]

    def totals(self) -> list[str]:
        report = self.result.content
        if not isinstance(report, Report) or self.result.envelope.outcome != "ok":
            return [nothing_found(self.tool)]
        lines = self._labelled(report.metrics)
        position = _earlier_position(report)
        if position:
            lines.append(f"_{position}_")
        return lines

    def branch(self) -> Iterator[str]:
        envelope = self.result.envelope
        if envelope.branch_id:
            yield f"Filial {self.identity.branch_label(envelope.branch_id)}"
        elif envelope.branch_ids:
            yield f"Filiais {', '.join(envelope.branch_ids)}"

    def _period(self, report: Report) -> Iterator[str]:
        if report.period:
            yield _days(report.period.first, report.period.last)

    def _search(self) -> Iterator[str]:
        """A code that was found is in the rows. A name never is, as it was typed."""
        is_shown = any(self.sought in row.values() for row in self.result.rows)
        if self.sought and not is_shown:
            yield f"Busca: {literal(cut(self.sought, _MAX_CELL))}"

    def _body(self, values: Mapping[str, Any], *, is_truncated: bool) -> list[str]:
        if self.result.envelope.outcome == "not_found":
            return [nothing_found(self.tool)]
        return ["\n".join(self._labelled(values)), "\n".join(self._rows(is_truncated))]

    def _fields(self, values: Mapping[str, Any]) -> list[str]:
        envelope = self.result.envelope
        if envelope.outcome == "not_found":
            return [nothing_found(self.tool)]
        paragraphs = ["\n".join(self._single_values(values))]
        lists = lists_of_rows(values, envelope)
        for each in lists:
            is_main = each.value is self.result.rows
            lines = self._rows(envelope.truncated) if is_main else self._other_rows(each.value)
            is_named = each.name in envelope.labels or len(lists) > 1
            paragraphs.append("\n".join([f"{each.label}:", *lines] if is_named else lines))
        if envelope.truncated and not self.result.rows:
            paragraphs.append(_THERE_IS_MORE)
        return paragraphs

    def _single_values(self, values: Mapping[str, Any]) -> list[str]:
        entries = single_values(values, self.result.envelope)
        if self.tool.hints.journey:
            # A step's other fields are its tokens and ids.
            entries = [each for each in entries if each.name in self.result.envelope.labels]
        return [f"{each.label}: {self._show(each.name, each.value)}" for each in entries]

    def _other_rows(self, rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
        """Of a list that "mais" does not continue."""
        template = () if self.result.rows else self.tool.hints.chat.row
        yield from self._bullets(rows[:_MAX_ROWS], template)
        if len(rows) > _MAX_ROWS and not self.result.envelope.truncated:
            yield f"… e mais {len(rows) - _MAX_ROWS}."

    def _rows(self, is_truncated: bool) -> Iterator[str]:
        template = self.tool.hints.chat.row
        rows = self.result.rows
        if len(rows) == 1 and not template and not is_truncated:
            yield from self._row_parts(rows[0], template)
            return
        end = self.first_row + _MAX_ROWS
        yield from self._bullets(rows[self.first_row : end], template)
        offers_more = len(rows) > end and self.tool.is_plain_query
        how = f" {phrases.ASK_FOR_MORE}" if offers_more else ""
        if is_truncated:
            yield f"{_THERE_IS_MORE}{how}"
        elif len(rows) > end:
            yield f"… e mais {len(rows) - end}.{how}"

    def _bullets(self, rows: Sequence[Mapping[str, Any]], template: Sequence[str]) -> list[str]:
        in_a_list = replace(self, max_value_length=_MAX_CELL)
        return ["• " + " · ".join(in_a_list._row_parts(row, template)) for row in rows]

    def _row_parts(self, row: Mapping[str, Any], template: Sequence[str]) -> list[str]:
        values = {name: value for name, value in row.items() if value is not None}
        if not template:
            return self._labelled(values)
        inner = {each.name: each.value for each in entries_of(values, {}) if each.value is not None}
        parts = [self._fill(part, inner | values) for part in template]
        if len(self.result.envelope.branch_ids) > 1:
            parts.append(values.get(BRANCH_ARGUMENT, ""))
        return [part for part in parts if part]

    def _labelled(self, values: Mapping[str, Any]) -> list[str]:
        labels = {BRANCH_ARGUMENT: "Filial", **self.result.envelope.labels}
        entries = entries_of(values, labels)
        return [f"{each.label}: {self._show(each.name, each.value)}" for each in entries]

    def _fill(self, template: str, values: Mapping[str, Any]) -> str:
        """Empty if one of its fields is missing, as those above the sender's level are."""
        if not all(name in values for name in _FIELD.findall(template)):
            return ""
        return _FIELD.sub(lambda field: self._show(field[1], values[field[1]]), template)

    def _show(self, name: str, value: object) -> str:
        if isinstance(value, list):
            items = (
                ", ".join(self._labelled(item))
                if isinstance(item, dict)
                else self._show(name, item)
                for item in value
            )
            return cut("; ".join(items), self.max_value_length)
        word = self.tool.hints.chat.words.get(str(value))
        if word:
            return word
        unit = self.result.envelope.units.get(name)
        decimals = self.result.envelope.decimals.get(name)
        is_a_figure = decimals is not None or unit not in (None, TEXT, DATE, DATETIME)
        if is_a_figure and isinstance(value, str) and _DECIMAL_TEXT.fullmatch(value):
            value = float(value)
        text = format_value(value, unit, self.identity.zone, decimals=decimals)
        return literal(cut(text, _MAX_LINK if is_link(text) else self.max_value_length))


def _days(first: date, last: date) -> str:
    if first == last:
        return f"Dia {format_date(first)}"
    return f"De {format_date(first)} a {format_date(last)}"


def _footer(report: Report) -> str:
    consulted = f"Consultado em {format_moment(report.as_of)}"
    position = _earlier_position(report)
    return f"_{position}. {consulted}_" if position else f"_{consulted}_"


def _earlier_position(report: Report) -> str:
    """Empty if its figures are of the day on which it was consulted."""
    if report.data_date and report.data_date != report.as_of.date():
        return f"Posição de {format_date(report.data_date)}"
    return ""
