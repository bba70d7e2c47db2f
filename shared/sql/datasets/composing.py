"""From a request to its statement, once it is known to fit this copy of the file."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shared.definitions.dataset import Dataset
from shared.definitions.statements import Dialect
from shared.sql.datasets.facts import Facts
from shared.sql.datasets.lookup import compose_lookup
from shared.sql.datasets.requests import Lookup, Request
from shared.sql.datasets.selection import compose_selection
from shared.sql.settings import SqlSettings
from shared.sql.tables import TableLimits
from shared.wire import BY_BRANCH, CallError, ErrorCode


class Statement(NamedTuple):
    text: str
    binds: Mapping[str, object]


def compose(
    dataset: Dataset,
    request: Request,
    *,
    source: str,
    dialect: Dialect,
    only: Mapping[str, Sequence[str]],
) -> Statement:
    """`source` is the statement in force. An agent's file may differ from the server's."""
    if bool(request.branches) != bool(dataset.branch):
        raise _differs("on whether the data has branches")
    try:
        facts = Facts(dataset, source, dialect, request.branches, only)
        if isinstance(request, Lookup):
            return Statement(compose_lookup(facts, request), facts.binds)
        return Statement(compose_selection(facts, request), facts.binds)
    except LookupError as error:
        raise _differs(f"on {str(error.args[0])[:64]!r}") from error


def limits_for(request: Request | None, settings: SqlSettings) -> TableLimits:
    """Of a dataset's request, or with `None` of any other statement."""
    if request is None:
        return settings.limits.table
    if isinstance(request, Lookup) or not request.for_spreadsheet:
        return TableLimits(request.max_rows, settings.sql_max_bytes)
    max_rows = min(request.max_rows, settings.spreadsheet_max_rows)
    return TableLimits(max_rows, settings.spreadsheet_max_bytes)


def check_limits(request: Request, settings: SqlSettings) -> None:
    """For an edge agent, whose own settings bound what the server may ask of it."""
    # A spreadsheet is cut at the agent's own limit, and not refused.
    if isinstance(request, Lookup) or not request.for_spreadsheet:
        # One row over the limit is how the server knows that there are more.
        _require("DATASET_MAX_ROWS", request.limit <= settings.dataset_most_rows + 1)
    if isinstance(request, Lookup):
        return
    groupings = [name for name in request.by if name != BY_BRANCH]
    _require("DATASET_MAX_GROUPINGS", len(groupings) <= settings.dataset_max_groupings)
    filter_count = len(request.filters) + len(request.thresholds)
    _require("DATASET_MAX_FILTERS", filter_count <= settings.dataset_max_filters)
    for span in request.spans:
        _require("DATASET_MAX_BUCKETS", len(span.cuts) < settings.dataset_max_buckets)
        if span.start and span.end:
            # The period that is compared with may have a leap day more.
            _require(
                "DATASET_MAX_DAYS", (span.end - span.start).days <= settings.dataset_max_days + 1
            )


def _require(setting: str, is_within: bool) -> None:
    if not is_within:
        message = f"The call is over the edge agent's {setting}. Ask for less."
        raise CallError(ErrorCode.INVALID_ARGUMENTS, message)


def _differs(where: str) -> CallError:
    message = (
        f"The edge agent's copy of this dataset differs from the server's {where}. "
        "Give the agent the tool's file."
    )
    return CallError(ErrorCode.OPERATION_UNKNOWN, message)
