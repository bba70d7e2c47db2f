"""Finding a join that repeats facts, so that a sum would count them more than once."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from typing import NamedTuple

from shared.definitions.dataset import Dataset
from shared.definitions.members import Measure
from shared.sql.datasets.checks.findings import Finding, fault, warning
from shared.sql.datasets.checks.lineage import Lineage, Relation, may_join, read_lineage
from shared.sql.datasets.probe import Probe
from shared.wire import CallError, ErrorCode

# With fewer, equal values may be chance.
_FEWEST_ALIKE = 5


class _Sum(NamedTuple):
    field: str
    column: str
    measure: Measure
    counted: str
    """True of the rows that add something to it."""


async def check_fan_out(dataset: Dataset, probe: Probe) -> AsyncIterator[Finding]:
    if dataset.key:
        repeated_key = await _repeated_key(dataset, probe)
        if repeated_key:
            yield repeated_key
            return
    lineage = await read_lineage(probe)
    unknown = []
    for each in _sums(dataset, probe):
        finding = None
        try:
            finding = await _repeated_origin(each, dataset, lineage, probe)
        except _UntracedError:
            unknown.append(each.column)
        finding = finding or await _repeated_value(each, dataset, probe)
        if finding:
            yield finding
    if unknown and not dataset.key and may_join(probe.source):
        yield warning(
            "key",
            f"not checked: whether a join repeats {', '.join(dict.fromkeys(unknown))}. "
            "Name the columns that tell one fact from another",
        )


class _UntracedError(Exception):
    """It is not known which rows a column's values come from."""


def _sums(dataset: Dataset, probe: Probe) -> Iterator[_Sum]:
    for name, measure in dataset.measures.items():
        column = measure.sum or measure.mean
        if column:
            counted = f"s.{column} <> 0 AND ({measure.condition(probe.dialect) or '1 = 1'}\n)"
            yield _Sum(f"measures.{name}.{measure.aggregate}", column, measure, counted)


async def _repeated_key(dataset: Dataset, probe: Probe) -> Finding | None:
    key = ", ".join(f"s.{column}" for column in dataset.key)
    rows, keys = await probe.counts(
        "SELECT SUM(copies) AS row_count, COUNT(*) AS key_count "
        f"FROM (SELECT COUNT(*) AS copies FROM {probe.table} GROUP BY {key}) k"
    )
    if rows == keys:
        return None
    return fault(
        "key",
        f"fan-out: {rows:,} rows have only {keys:,} distinct values of {', '.join(dataset.key)}. "
        "A join in `source` repeats facts, or the key lacks a column",
    )


async def _repeated_origin(
    each: _Sum, dataset: Dataset, lineage: Lineage | None, probe: Probe
) -> Finding | None:
    """Numbers the rows of the tables that the column is made from, and looks for one twice."""
    origins = lineage.origins(each.column) if lineage else None
    if lineage is None or origins is None:
        raise _UntracedError
    if not origins or not lineage.has_join:
        return None
    numbered, numbers = lineage.numbering(origins, probe.sql)
    time = f"s.{dataset.time.column}" if dataset.time else None
    row = [f"s.{number}" for number in numbers]
    is_from_a_row = " OR ".join(f"{number} IS NOT NULL" for number in row)
    if time and each.measure.balance:
        row.append(time)
    moments = f"COUNT(DISTINCT {time})" if time else "1"
    copies = (
        f"SELECT {moments} AS moments FROM {replace(probe, source=numbered).table} "
        f"WHERE {each.counted} AND ({is_from_a_row}) GROUP BY {', '.join(row)} HAVING COUNT(*) > 1"
    )
    try:
        repeated, most_moments = await probe.counts(
            f"SELECT COUNT(*) AS repeated, MAX(moments) AS moments FROM ({copies}) c"
        )
    except CallError as error:
        if error.code != ErrorCode.SOURCE_FAILED:
            raise
        raise _UntracedError from error
    if not repeated:
        return None
    # An order's freight belongs to one moment. A plan's price is rightly added at each sale.
    is_of_facts = most_moments <= 1 if time else lineage.first_table in origins
    return _repetition(each, origins, repeated, is_of_facts=is_of_facts)


def _repetition(
    each: _Sum, origins: list[Relation], repeated: int, *, is_of_facts: bool
) -> Finding:
    tables = " with ".join(origin.title for origin in origins)
    text = f"{each.column} comes from {tables}, and a join repeats {repeated:,} of those rows"
    if not is_of_facts:
        return warning(each.field, f"{text}. That is right only if it counts anew for each fact")
    return fault(
        each.field,
        f"fan-out: {text}, so it is counted more than once. "
        "Join only to one row, or give this measure a dataset of its own",
    )


async def _repeated_value(each: _Sum, dataset: Dataset, probe: Probe) -> Finding | None:
    """A view or a copied table hides its joins, and leaves only the values to go by."""
    if each.measure.balance or not each.measure.sum:
        return None
    branch = [f"s.{dataset.branch}"] if dataset.branch else []
    for record in _record_keys(dataset):
        records = (
            f"SELECT MIN(s.{each.column}) AS lowest, MAX(s.{each.column}) AS highest "
            f"FROM {probe.table} WHERE {each.counted} AND s.{record} IS NOT NULL "
            f"GROUP BY {', '.join([*branch, f's.{record}'])} HAVING COUNT(*) > 1"
        )
        count, uneven, values = await probe.counts(
            "SELECT COUNT(*) AS records, COUNT(CASE WHEN lowest <> highest THEN 1 END) AS uneven, "
            f"COUNT(DISTINCT lowest) AS amounts FROM ({records}) r"
        )
        if not uneven and values >= _FEWEST_ALIKE:
            return warning(
                each.field,
                f"may be a fan-out: {count:,} values of {record} have several rows, always with "
                f"the same {each.column}. If it belongs to the whole, it is counted more than once",
            )
    return None


def _record_keys(dataset: Dataset) -> list[str]:
    """The columns that may number something with lines, such as an order."""
    dimensions = dataset.dimensions.values()
    keys = [each.key for each in dimensions if each.show or each.per_branch]
    groupings = {each.key for each in dimensions}
    counted = [each.count_distinct for each in dataset.measures.values() if each.count_distinct]
    keys += [column for column in counted if column not in groupings]
    return [key for key in dict.fromkeys(keys) if dataset.key != (key,)]
