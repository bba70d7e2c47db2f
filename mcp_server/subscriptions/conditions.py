"""From an alert's condition and a trial's result to what is watched."""

from collections.abc import Iterator, Mapping
from typing import Any

from mcp_server.tools.results import Fields, Report, Result, own_fields
from mcp_server.tools.tool import Tool
from shared.subscriptions.watches import (
    MissingFieldError,
    RowsWatched,
    Watch,
    Wire,
    as_number,
    rows_in,
    value_at,
)
from shared.subscriptions.wire import COMPARISONS, Condition
from shared.text.formats import PERCENT, TEXT
from shared.text.words import did_you_mean, fold
from shared.wire import BRANCH_ARGUMENT, CallError, ErrorCode

Path = tuple[str, ...]

_BESIDE_TOTALS = ("changes", "previous", "means", "others", "groups", "dataDate")
_QUALIFIERS = {
    "percent": "variação",
    "difference": "diferença",
    "previous": "antes",
    "means": "média",
    "others": "outros",
}
_OWN_LABELS = {"groups": "Linhas na lista", "dataDate": "Data da posição"}
_MOST_NAMES = 2


def arguments_to_watch(
    tool: Tool, arguments: Mapping[str, Any], condition: Condition
) -> dict[str, Any]:
    """A dataset computes the watched measure, and lists first the groups that could pass."""
    dataset = tool.signature.dataset
    measures = [each.name for each in dataset.measures] if dataset else []
    if condition.field not in measures:
        return dict(arguments)
    added: dict[str, Any] = {"measures": [condition.field]}
    is_ranked = not {"orderBy", "direction", "limit"}.isdisjoint(arguments)
    if arguments.get("by") and condition.op in COMPARISONS and not is_ranked:
        added |= {"orderBy": condition.field, "direction": _worst_first(condition)}
    return added | dict(arguments)


def settle_watch(
    condition: Condition, tool: Tool, arguments: Mapping[str, Any], trial: Result
) -> Watch:
    """Raises `CallError` unless the result has such a field, of the kind that `op` needs."""
    rows_field = _rows_field(trial)
    in_totals = dict(_total_paths(trial))
    in_rows = dict(_row_paths(tool, trial, rows_field)) if rows_field else {}
    field = condition.field.removeprefix("metricas.").removeprefix(f"{rows_field}.")
    where = condition.where
    if where is None:
        prefers_rows = bool(trial.standing and trial.standing.row_keys) or field not in in_totals
        where = "rows" if field in in_rows and prefers_rows else "total"
    paths = in_rows if where == "rows" else in_totals
    if field not in paths:
        known = paths if condition.where else in_totals | in_rows
        hint = did_you_mean(field, known) if known else "It has none there that can be watched."
        raise _invalid(f"condition.field: the result has no {field!r}. {hint}")

    path = paths[field]
    wire = trial.to_wire()
    rows = None
    holders: list[Wire] = [wire]
    if rows_field and where == "rows":
        rows = _watched_rows(rows_field, condition, arguments, trial, list(in_rows), field)
        holders = rows_in(wire, rows_field)
    values = list(_known_values(holders, path))
    if condition.op in COMPARISONS and any(as_number(value) is None for value in values):
        raise _invalid(f"condition.op: {field} is no number. Use in, not_in or changes.")

    labels = trial.labels or {}
    name = next((step for step in reversed(path) if step in labels), path[-1])
    qualifiers = [_QUALIFIERS[step] for step in path if step in _QUALIFIERS and step != name]
    is_percentage = path[-1] == "percent" and name != "percent"
    words = tool.definition.chat.words
    states = _states(condition, words, values)
    return Watch(
        condition=condition.model_copy(update={"values": states}),
        path=path,
        rows=rows,
        label=": ".join([labels.get(name) or _OWN_LABELS.get(name, name), *qualifiers]),
        unit=PERCENT if is_percentage else (trial.units or {}).get(name),
        decimals=None if is_percentage else (trial.decimals or {}).get(name),
        words=words,
    )


def _worst_first(condition: Condition) -> str:
    return "asc" if condition.op in ("lt", "lte") else "desc"


def _rows_field(trial: Result) -> str | None:
    if isinstance(trial.data, Report):
        return "rows"
    for name, value in own_fields(trial.data).items():
        if isinstance(value, list) and value and isinstance(value[0], Mapping):
            return name
    return None


def _total_paths(trial: Result) -> Iterator[tuple[str, Path]]:
    """Each under the name by which a condition gives it."""
    if isinstance(trial.data, Fields):
        yield from _paths_in(trial.data.values)
    if not isinstance(trial.data, Report):
        return
    yield from ((name, ("metricas", name)) for name in trial.data.metrics)
    yield from _paths_in(
        {name: trial.about[name] for name in _BESIDE_TOTALS if name in trial.about}
    )


def _row_paths(tool: Tool, trial: Result, rows_field: str) -> Iterator[tuple[str, Path]]:
    if not isinstance(trial.data, Report):
        yield from _paths_in(rows_in(trial.to_wire(), rows_field)[0])
        return
    # By their labels, since there may be no row today.
    names = list(trial.labels or {})
    if trial.standing is None:
        names = [name for name in tool.definition.row_names if name in names]
    elif not trial.standing.row_keys:
        names = []
    yield from ((name, (name,)) for name in names)


def _paths_in(holder: Mapping[str, Any], above: Path = ()) -> Iterator[tuple[str, Path]]:
    for name, value in holder.items():
        path = (*above, name)
        if isinstance(value, Mapping):
            yield from _paths_in(value, path)
        elif not isinstance(value, list):
            yield ".".join(path), path


def _watched_rows(
    rows_field: str,
    condition: Condition,
    arguments: Mapping[str, Any],
    trial: Result,
    columns: list[str],
    watched: str,
) -> RowsWatched:
    """A row is known by its groups' keys, or else by its first column that is no figure."""
    standing = trial.standing
    if standing:
        order = (arguments.get("orderBy"), arguments.get("direction"))
        return RowsWatched(
            field=rows_field,
            keys=standing.row_keys,
            names=standing.row_names,
            worst_first=condition.op in COMPARISONS and order == (watched, _worst_first(condition)),
        )
    units = trial.units or {}
    texts = [name for name in columns if name != watched and units.get(name) in (None, TEXT)]
    return RowsWatched(
        field=rows_field,
        keys=(BRANCH_ARGUMENT, *texts[:1]),
        names=(*texts[:_MOST_NAMES], BRANCH_ARGUMENT),
    )


def _known_values(holders: list[Wire], path: Path) -> Iterator[object]:
    for holder in holders:
        try:
            value = value_at(holder, path)
        except MissingFieldError:
            continue
        if value is not None:
            yield value


def _states(condition: Condition, words: Mapping[str, str], seen: list[object]) -> tuple[str, ...]:
    """As the result has them. An alert on a state that does not exist would never speak."""
    if not any(str(value) in words for value in seen):
        return condition.values
    by_name = {fold(name): state for state, word in words.items() for name in (word, state)}
    for name in condition.values:
        if fold(name) not in by_name:
            known = ", ".join(f"{state} ({word})" for state, word in words.items())
            raise _invalid(f"condition.values: {name!r} is not one of the states: {known}.")
    return tuple(dict.fromkeys(by_name[fold(name)] for name in condition.values))


def _invalid(message: str) -> CallError:
    return CallError(ErrorCode.INVALID_ARGUMENTS, message)
