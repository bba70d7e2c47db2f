"""Which field of a result an alert is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from channel_bridge.assistant.rules.datasets.query import Query
from channel_bridge.assistant.rules.readings import Reading
from channel_bridge.assistant.rules.terms import GLUE
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.results import Fields, Report, Result
from channel_bridge.language.inflections import root
from channel_bridge.language.words import Word, split_words
from shared.subscriptions.watches import as_number
from shared.text.formats import DATE, DATETIME, MONEY, PERCENT, TEXT
from shared.wire import DatasetHints

_UNITS = {"BRL": MONEY, "percent": PERCENT}


@dataclass(frozen=True, kw_only=True)
class Figure:
    name: str
    label: str
    unit: str | None
    values: tuple[object, ...] = ()
    """What it is now, in the total or in each row, if a call was made."""
    other_names: tuple[str, ...] = ()

    @property
    def numbers(self) -> list[int | float]:
        return [number for number in map(as_number, self.values) if number is not None]

    @property
    def is_number(self) -> bool:
        if self.unit in (TEXT, DATE, DATETIME):
            return False
        return bool(self.numbers) or (self.unit is not None and not any(self.values))


class _Likeness(NamedTuple):
    words_said: int
    few_left_out: int
    lateness: int
    """In "estoque disponível", the later word narrows the earlier."""


def figures_in(tool: RemoteTool, result: Result) -> list[Figure]:
    """The totals, and then the columns."""
    envelope = result.envelope
    totals = {}
    match result.content:
        case Report(metrics=metrics):
            totals = metrics
        case Fields(values):
            totals = {name: v for name, v in values.items() if not isinstance(v, list | dict)}
    seen: dict[str, tuple[object, ...]] = {name: (value,) for name, value in totals.items()}
    for name in result.rows[0] if result.rows else ():
        seen.setdefault(name, tuple(row.get(name) for row in result.rows))
    return [
        Figure(
            name=name,
            label=envelope.labels.get(name, name),
            unit=envelope.units.get(name),
            values=values,
            other_names=tuple(_written_names(tool, name)),
        )
        for name, values in seen.items()
    ]


def measures_of(dataset: DatasetHints, reading: Reading) -> list[Figure]:
    """Those that were named, or all if the rules had to guess."""
    asked = Query.model_validate(reading.arguments).measures if reading.fit.is_sure else ()
    return [
        Figure(name=each.name, label=each.title, unit=each.unit, other_names=each.words)
        for each in dataset.measures
        if each.name in asked or not asked
    ]


def in_unit(figures: Sequence[Figure], said: str | None) -> list[Figure]:
    return [each for each in figures if said is None or each.unit == _UNITS[said]]


def named_by(words: Sequence[Word], figures: Sequence[Figure]) -> list[Figure]:
    """Those that the words name best. None if they name none."""
    said = {root(word.key): position for position, word in enumerate(words)}
    best: dict[str, _Likeness] = {}
    for figure in figures:
        alike = [_likeness(name, said) for name in (figure.label, *figure.other_names)]
        if any(alike):
            best[figure.name] = max(filter(None, alike))
    return [each for each in figures if each.name in best and best[each.name] == max(best.values())]


def _likeness(name: str, said: dict[str, int]) -> _Likeness | None:
    """ "Valor faturado" is named without its "valor", and not without its "faturado"."""
    words = [word for word in split_words(name) if word.key not in GLUE]
    found = [word for word in words if root(word.key) in said]
    if not found or any(word not in found and not word.is_filler for word in words):
        return None
    latest = max(said[root(word.key)] for word in found)
    return _Likeness(words_said=len(found), few_left_out=len(found) - len(words), lateness=latest)


def _written_names(tool: RemoteTool, field: str) -> Iterator[str]:
    for hint in tool.hints.alerts:
        if hint.field == field and not hint.values:
            yield from hint.words
