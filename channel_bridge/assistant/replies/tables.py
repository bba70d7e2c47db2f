"""Any tool's result as typed columns and rows, from which charts and spreadsheets are made."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from channel_bridge.assistant.replies.analysis import analysis_of
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.clients.results import Fields, Report, Row
from shared.text.formats import DATE, DATETIME, TEXT, format_date
from shared.wire import BRANCH_ARGUMENT, BY_BRANCH, GRAINS, Identity

Cell = str | int | float | date | datetime | None

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*")
_DECIMAL = re.compile(r"-?\d{1,15}(\.\d+)?")
_OWN_TITLES = {
    BRANCH_ARGUMENT: "Filial",
    BY_BRANCH: "Filial",
    "filialName": "Nome da filial",
    "partial": "Parcial",
}


@dataclass(frozen=True)
class Column:
    name: str
    title: str
    unit: str | None
    decimals: int | None
    cells: Sequence[Cell]

    @property
    def is_numeric(self) -> bool:
        known = [cell for cell in self.cells if cell is not None]
        return bool(known) and all(isinstance(cell, int | float) for cell in known)


@dataclass(frozen=True)
class Table:
    reading: str
    """What it answers, as one sentence."""
    consulted_at: datetime
    columns: Sequence[Column]
    totals: Sequence[Column]
    """The figures that stand apart from the rows. Each has one cell."""

    @property
    def row_count(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0


def table_of(fetched: Fetched, identity: Identity, now: datetime) -> Table:
    """`now` stands for the time of a result that does not say when its source was asked."""
    result = fetched.result
    content = result.content
    reader = _ColumnReader(fetched, identity.zone)
    totals: Row = {}
    match content:
        case Report():
            totals = content.metrics
        case Fields(values):
            labelled = (name for name in result.envelope.labels if name in values)
            totals = {name: values[name] for name in labelled if values[name] is not result.rows}
    return Table(
        reading=", ".join(_reading(fetched, identity)),
        consulted_at=content.as_of if isinstance(content, Report) else now,
        columns=reader.columns(result.rows),
        totals=reader.columns([totals]),
    )


def _reading(fetched: Fetched, identity: Identity) -> Iterator[str]:
    hints = fetched.tool.hints
    result = fetched.result
    reading = analysis_of(result).reading
    if hints.dataset and reading:
        yield reading
        return
    named = [name for name in hints.chat.arguments if name != hints.cpf_argument]
    values = [str(fetched.arguments[name]) for name in named if name in fetched.arguments]
    yield f"{fetched.tool.title} ({', '.join(values)})" if values else fetched.tool.title
    envelope = result.envelope
    if envelope.branch_id:
        yield f"na filial {identity.branch_label(envelope.branch_id)}"
    elif envelope.branch_ids:
        yield f"nas filiais {', '.join(envelope.branch_ids)}"
    report = result.content
    if not isinstance(report, Report):
        return
    if report.period:
        first = format_date(report.period.first)
        last = format_date(report.period.last)
        yield f"em {first}" if first == last else f"de {first} a {last}"
    if report.data_date:
        yield f"na posição de {format_date(report.data_date)}"


@dataclass(frozen=True)
class _ColumnReader:
    fetched: Fetched
    zone: ZoneInfo

    def columns(self, rows: Sequence[Row]) -> list[Column]:
        envelope = self.fetched.result.envelope
        names = dict.fromkeys(name for row in rows for name in row)
        columns = []
        for name in names:
            if self._says_nothing(name, rows):
                continue
            unit = self._unit(name)
            cells = [self._cell(row.get(name), unit) for row in rows]
            columns.append(
                Column(name, self._title(name), unit, envelope.decimals.get(name), cells)
            )
        return columns

    def _says_nothing(self, name: str, rows: Sequence[Row]) -> bool:
        """As a key that is its own label, one record's share, and the reading's only branch."""
        dataset = self.fetched.tool.hints.dataset
        if dataset is None:
            return False
        if name in (BY_BRANCH, "filialName") and self.fetched.result.envelope.branch_id:
            return BY_BRANCH not in self.fetched.arguments.get("by", ())
        if any(name == f"{each.name}Share" for each in dataset.measures):
            return any(each.records and f"{each.name}Key" in rows[0] for each in dataset.dimensions)
        label = name.removesuffix("Key")
        return label != name and all(row.get(name) == row.get(label) for row in rows)

    def _title(self, name: str) -> str:
        labels = {**_OWN_TITLES, **self.fetched.result.envelope.labels}
        for suffix, meaning in (("Key", "código"), ("Previous", "antes")):
            stem = name.removesuffix(suffix)
            if name not in labels and stem in labels:
                return f"{labels[stem]}: {meaning}"
        return labels.get(name, name)

    def _unit(self, name: str) -> str | None:
        dataset = self.fetched.tool.hints.dataset
        if dataset:
            # A key is a code, even one that looks like a date.
            names = {BY_BRANCH, *(each.name for each in dataset.dimensions)} - set(GRAINS)
            if name.removesuffix("Key") in names:
                return TEXT
        return self.fetched.result.envelope.units.get(name)

    def _cell(self, value: Any, unit: str | None) -> Cell:
        if value is None:
            return None
        words = self.fetched.tool.hints.chat.words
        if words and str(value) in words:
            return words[str(value)]
        if isinstance(value, str):
            return value if unit == TEXT else self._parsed(value, unit)
        if isinstance(value, bool):
            return "sim" if value else "não"
        if isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False)
        if unit == TEXT:
            return str(value)
        return value if math.isfinite(value) else None

    def _parsed(self, text: str, unit: str | None) -> Cell:
        """APIs send dates as text, and often amounts too. Digits with no unit may be a code."""
        if unit and unit not in (DATE, DATETIME):
            return float(text) if _DECIMAL.fullmatch(text) else text
        with suppress(ValueError, OverflowError):
            if _ISO_DAY.fullmatch(text):
                return date.fromisoformat(text)
            if _ISO_MOMENT.fullmatch(text):
                moment = datetime.fromisoformat(text)
                if moment.tzinfo:
                    moment = moment.astimezone(self.zone).replace(tzinfo=None)
                return moment.date() if unit == DATE else moment
        return text
