"""What in a source's rows would make a figure null, or a key stand for the wrong things."""

from collections.abc import AsyncIterator, Iterator
from typing import NamedTuple

from shared.definitions.dataset import Dataset
from shared.sql.datasets.checks.findings import Finding, fault, warning
from shared.sql.datasets.probe import Probe
from shared.sql.fragments import Fragments


class _Suspicion(NamedTuple):
    field: str
    condition: str
    """True of a row that has the trouble."""
    text: str
    is_fault_in_most: bool = False


async def check_values(dataset: Dataset, probe: Probe) -> AsyncIterator[Finding]:
    """In one pass over the source."""
    suspicions = [*_nulls(dataset, probe), *_odd_days(dataset, probe.sql)]
    suspicions += [each async for each in _trailing_spaces(dataset, probe)]
    counted = [
        f", COUNT(CASE WHEN {each.condition} THEN 1 END) AS count_{position}"
        for position, each in enumerate(suspicions)
    ]
    rows, *counts = await probe.counts(
        f"SELECT COUNT(*) AS row_count{''.join(counted)} FROM {probe.table}"
    )
    for each, count in zip(suspicions, counts, strict=True):
        if count:
            finding = fault if each.is_fault_in_most and 2 * count > rows else warning
            yield finding(each.field, f"in {count:,} of {rows:,} rows, {each.text}")


def _nulls(dataset: Dataset, probe: Probe) -> Iterator[_Suspicion]:
    for name, measure in dataset.measures.items():
        if measure.column and not measure.is_count:
            condition = measure.condition(probe.dialect) or "1 = 1"
            yield _Suspicion(
                f"measures.{name}.{measure.aggregate}",
                f"s.{measure.column} IS NULL AND ({condition}\n)",
                f"{measure.column} is null, and so is any figure that includes one of them. "
                "If null means zero, use COALESCE in `source`; to leave them out, use `where`",
            )


def _odd_days(dataset: Dataset, sql: Fragments) -> Iterator[_Suspicion]:
    if dataset.time and dataset.time.stored == "yyyymmdd":
        day = f"RTRIM({sql.as_text(f's.{dataset.time.column}')})"
        # Blanks and zeros are how such systems write "no date".
        yield _Suspicion(
            "time",
            f"{sql.length(sql.without_leading_zeros(day))} > 0 AND NOT ({sql.length(day)} = 8 "
            f"AND {sql.part(day, 5, 2)} BETWEEN '01' AND '12' "
            f"AND {sql.part(day, 7, 2)} BETWEEN '01' AND '31')",
            f"{dataset.time.column} is not written as 20261130, so they fall in the wrong period",
            is_fault_in_most=True,
        )


async def _trailing_spaces(dataset: Dataset, probe: Probe) -> AsyncIterator[_Suspicion]:
    keys = {f"dimensions.{name}.key": each.key for name, each in dataset.dimensions.items()}
    if dataset.branch:
        keys["branch"] = dataset.branch
    for field, column in keys.items():
        # The padding of CHAR plays no part in a comparison.
        if await probe.type_of(column) == "text":
            yield _Suspicion(
                field,
                f"s.{column} LIKE '% '",
                f"{column} ends in a space, so it does not equal a person's branch or "
                "restriction, or the same key without one. Use RTRIM in `source`",
            )


async def check_labels(dataset: Dataset, probe: Probe) -> AsyncIterator[Finding]:
    for name, dimension in dataset.dimensions.items():
        if dimension.label in (None, dimension.key):
            continue
        label = f"RTRIM({probe.sql.as_text(f's.{dimension.label}')})"
        group = f"s.{dimension.key}"
        if dimension.per_branch and dataset.branch:
            group += f", s.{dataset.branch}"
        by_key = (
            f"SELECT CASE WHEN MIN({label}) <> MAX({label}) THEN 1 END AS differs "
            f"FROM {probe.table} WHERE s.{dimension.key} IS NOT NULL GROUP BY {group}"
        )
        keys, different = await probe.counts(
            f"SELECT COUNT(*) AS key_count, COUNT(differs) AS different FROM ({by_key}) k"
        )
        if different:
            yield warning(
                f"dimensions.{name}.label",
                f"{different:,} of {keys:,} values of {dimension.key} have more than one "
                f"{dimension.label}, and an answer shows only one. Use a column that names the "
                "key; if names change, join the present one in `source`",
            )


class _Numbering(NamedTuple):
    field: str
    column: str
    witness: str
    """A column that has one value for each thing, such as a customer's name or an order's date."""
    advice: str


async def check_shared_numbers(dataset: Dataset, probe: Probe) -> AsyncIterator[Finding]:
    """Order 1 of one branch is not order 1 of another, though customer 1 may well be."""
    if dataset.branch is None:
        return
    for each in _numberings(dataset, dataset.branch):
        witness = probe.sql.as_text(f"s.{each.witness}")
        in_branches = (
            f"SELECT s.{each.column} AS code, MIN({witness}) AS lowest, "
            f"MAX({witness}) AS highest FROM {probe.table} "
            f"WHERE s.{each.column} IS NOT NULL GROUP BY s.{dataset.branch}, s.{each.column}"
        )
        in_several = (
            "SELECT CASE WHEN MIN(lowest) <> MAX(lowest) "
            "AND COUNT(CASE WHEN lowest <> highest THEN 1 END) = 0 THEN 1 END AS differs "
            f"FROM ({in_branches}) b GROUP BY code HAVING COUNT(*) > 1"
        )
        shared, different = await probe.counts(
            f"SELECT COUNT(*) AS in_several, COUNT(differs) AS different FROM ({in_several}) c"
        )
        if 2 * different > shared:
            yield warning(
                each.field,
                f"{different:,} values of {each.column} are in several branches, each with its "
                f"own {each.witness}, and would be taken for one. {each.advice}",
            )


def _numberings(dataset: Dataset, branch: str) -> Iterator[_Numbering]:
    time = dataset.time.column if dataset.time else None
    build_a_key = "In `source`, build a key that includes the branch"
    for name, dimension in dataset.dimensions.items():
        field = f"dimensions.{name}.key"
        if dimension.label:
            yield _Numbering(field, dimension.key, dimension.label, build_a_key)
        elif dimension.show and time and not dimension.per_branch:
            yield _Numbering(field, dimension.key, time, "Write `perBranch: true`")
    by_key = {dimension.key: dimension for dimension in dataset.dimensions.values()}
    for name, measure in dataset.measures.items():
        column = measure.count_distinct
        if column is None:
            continue
        field = f"measures.{name}.countDistinct"
        if column in by_key and by_key[column].per_branch:
            yield _Numbering(field, column, branch, build_a_key)
        elif column not in by_key and time:
            yield _Numbering(field, column, time, build_a_key)
