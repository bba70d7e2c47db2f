"""A dataset's call as a subscription keeps it: in words and keys that hold on any day."""

from typing import Any

from mcp_server.kinds.dataset.filters import Narrowing
from mcp_server.kinds.dataset.question import Question, usual_period
from mcp_server.kinds.dataset.reading import branches_reading, conditions_of, ranking_of, subject_of
from mcp_server.kinds.dataset.source import DatasetCall
from mcp_server.tools.results import Standing
from shared.wire import Restrictions


def standing_of(
    call: DatasetCall, question: Question, narrowing: Narrowing, only: Restrictions
) -> Standing:
    dataset = question.dataset
    clauses = [subject_of(question)]
    if question.by and ("limit" in call.arguments or question.offset):
        clauses.append(ranking_of(question, question.limit))
    clauses += conditions_of(question, narrowing, only)
    if call.coverage.asked_for_all and narrowing.branches == call.view.branches:
        clauses.append("em todas as suas filiais")
    else:
        clauses += branches_reading(narrowing.branches, own=())
    # The default measure is the first that the caller may see, which changes with their level.
    arguments: dict[str, Any] = {"measures": list(question.measures)}
    if question.filters:
        arguments["filters"] = _filters_by_key(call, question, narrowing)
    return Standing(
        subject=subject_of(question),
        clauses=clauses,
        arguments=arguments,
        usual_period=usual_period(dataset, question.segments) if dataset.time else None,
        row_keys=tuple(
            f"{name}Key" if name in dataset.dimensions else name for name in question.by
        ),
        row_names=question.by,
    )


def _filters_by_key(
    call: DatasetCall, question: Question, narrowing: Narrowing
) -> list[dict[str, Any]]:
    """A name that finds one customer today may find another tomorrow."""
    dimensions = question.dataset.dimensions
    filters = [
        each for each in call.arguments.get("filters", ()) if each["field"] not in dimensions
    ]
    for each in narrowing.filters:
        keys = [value.key for value in each.values]
        op = "not_in" if each.exclude else "in"
        filters.append({"field": each.dimension, "op": op, "values": keys})
    return filters
