"""Every check of one dataset, from those that read no row to those that read them all."""

from shared.definitions.dataset import Dataset
from shared.sql.datasets.checks.columns import check_columns
from shared.sql.datasets.checks.contents import check_labels, check_shared_numbers, check_values
from shared.sql.datasets.checks.fan_out import check_fan_out
from shared.sql.datasets.checks.findings import Finding, fault, warning
from shared.sql.datasets.probe import Probe, explain
from shared.sql.source import NoSuchTableError
from shared.wire import CallError, ErrorCode

_CHECKS = {
    "columns and types": check_columns,
    "fan-out": check_fan_out,
    "nulls, dates and spaces": check_values,
    "numbers shared by branches": check_shared_numbers,
    "labels": check_labels,
}


async def check_dataset(dataset: Dataset, probe: Probe) -> list[Finding]:
    """It stops at the first timeout, so that a slow database is not made to try again."""
    findings: list[Finding] = []
    for position, check in enumerate(_CHECKS.values()):
        try:
            async for finding in check(dataset, probe):
                findings.append(finding)  # noqa: PERF401 - kept if the check is cut short
        except CallError as error:
            return [*findings, _interruption(error, dataset, list(_CHECKS)[position:])]
        # The other checks read the columns, and would only fail on the same ones.
        if findings and check is check_columns:
            break
    return findings


def _interruption(error: CallError, dataset: Dataset, unchecked: list[str]) -> Finding:
    if isinstance(error, NoSuchTableError) and dataset.optional:
        return warning("source", f"{explain(error)}. It is optional, so only this tool is lost")
    if error.code == ErrorCode.SOURCE_FAILED:
        return fault("source", explain(error))
    is_slow = error.code == ErrorCode.SOURCE_TIMEOUT
    reason = "The database took longer than SQL_TIMEOUT_MS" if is_slow else explain(error)
    return warning("source", f"not checked: {'; '.join(unchecked)}. {reason}")
