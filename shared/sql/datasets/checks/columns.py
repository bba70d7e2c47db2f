"""Whether the source has each column that the file names, of a type that fits. No row is read."""

from collections.abc import AsyncIterator, Iterator, Sequence
from typing import NamedTuple

from shared.definitions.dataset import Dataset
from shared.definitions.members import Column
from shared.definitions.statements import Dialect
from shared.sql.datasets.checks.findings import Finding, fault
from shared.sql.datasets.probe import Probe
from shared.sql.tables import ColumnType
from shared.text.formats import DATE, DATETIME, TEXT
from shared.text.words import did_you_mean


class _Need(NamedTuple):
    """What Guarita's statements ask of a column."""

    advice: str = ""
    types: tuple[ColumnType, ...] = ()
    selected: str = "{0}"
    """With `rest`, what the database must be able to compile."""
    rest: str = ""


_EXISTS = _Need()
_NUMBER = _Need("It must be a number: cast it in `source`", types=("number",))
_MOMENT = _Need(
    "It must be a date or a timestamp. For 20261130, write `{column: …, stored: yyyymmdd}`",
    types=("date",),
)
_DIGITS = _Need(
    "`stored: yyyymmdd` is for text or numbers such as 20261130",
    types=("text", "padded text", "number"),
)
_GROUPED = _Need("cannot be grouped", selected="{text}", rest="GROUP BY {0} ORDER BY {0}")
_ORDERED = _Need("cannot be ordered", selected="MIN({0}), MAX({0})")
_DISTINCT = _Need("cannot be compared", selected="COUNT(DISTINCT {0})")
_SHOWN_NUMBER = _Need("Its `unit` or `decimals` is for a number", types=("number", "money"))
_SHOWN_DATE = _Need("Its `unit` is for a date", types=("date", "text", "padded text", "number"))


async def check_columns(dataset: Dataset, probe: Probe) -> AsyncIterator[Finding]:
    names = [heading.name for heading in await probe.headings()]
    faulty = set()
    for field, column, need in _needs(dataset):
        if field in faulty:
            continue
        text = await _absence(column, names, probe) or await _misfit(column, need, probe)
        if text:
            faulty.add(field)
            yield fault(field, text)
    for field, condition in _conditions(dataset, probe.dialect):
        refusal = await probe.refusal("1", where=condition)
        if refusal:
            yield fault(field, f"{refusal}. It may read the columns of `source`")


def _needs(dataset: Dataset) -> Iterator[tuple[str, str, _Need]]:
    for position, column in enumerate(dataset.key):
        yield f"key[{position}]", column, _GROUPED
    if dataset.branch:
        yield "branch", dataset.branch, _GROUPED
    if dataset.time:
        yield "time", dataset.time.column, _DIGITS if dataset.time.stored == "yyyymmdd" else _MOMENT
    shown = {name for dimension in dataset.dimensions.values() for name in dimension.show}
    for name, dimension in dataset.dimensions.items():
        yield f"dimensions.{name}.key", dimension.key, _GROUPED
        if dimension.label:
            yield f"dimensions.{name}.label", dimension.label, _ORDERED
        elif name in shown:
            yield f"dimensions.{name}.key", dimension.key, _ORDERED
    for name, measure in dataset.measures.items():
        if measure.column:
            need = {"count": _EXISTS, "countDistinct": _DISTINCT}.get(measure.aggregate, _NUMBER)
            yield f"measures.{name}.{measure.aggregate}", measure.column, need
    for name, each in dataset.columns.items():
        yield f"columns.{name}.column", each.column, _ORDERED
        yield f"columns.{name}.column", each.column, _need_of_unit(each)


def _need_of_unit(column: Column) -> _Need:
    if column.unit in (DATE, DATETIME):
        return _SHOWN_DATE
    is_plain = column.unit == TEXT or (column.unit is None and column.decimals is None)
    return _EXISTS if is_plain else _SHOWN_NUMBER


def _conditions(dataset: Dataset, dialect: Dialect) -> Iterator[tuple[str, str]]:
    for name, measure in dataset.measures.items():
        condition = measure.condition(dialect)
        if condition:
            yield f"measures.{name}.where", condition
    for name, segment in dataset.segments.items():
        yield f"segments.{name}.where", segment.condition(dialect)


async def _absence(column: str, names: Sequence[str], probe: Probe) -> str | None:
    alike = [name for name in names if name.lower() == column.strip('"').lower()]
    if not alike:
        return f"`source` has no column {column}. {did_you_mean(column, names)}"
    refusal = await probe.refusal(f"s.{column}")
    if refusal is None:
        return None
    if len(alike) > 1:
        return f"`source` has {len(alike)} columns called {column}. Rename one with AS"
    return f"{refusal}. Write it with its quotes, as '\"{alike[0]}\"', or rename it with AS"


async def _misfit(column: str, need: _Need, probe: Probe) -> str | None:
    if need.types:
        type_ = await probe.type_of(column)
        if type_ is None or type_ in need.types:
            return None
        found = "another type" if type_ == "other" else f"the type {type_}"
        return f"{column} has {found}. {need.advice}"
    if need is _EXISTS:
        return None
    value = f"s.{column}"
    selected = need.selected.format(value, text=probe.sql.as_text(value))
    refusal = await probe.refusal(selected, rest=need.rest.format(value))
    return refusal and f"{column} {need.advice} ({refusal}). Cast it to text in `source`"
