"""Telling how an edge agent's copy of a file differs from the server's, with no SQL travelling.

Scopes and levels are not compared: the server alone applies them, from its own copy.
"""

import hashlib
import json
from collections.abc import Iterator
from typing import Annotated, Literal, cast

from pydantic import AfterValidator

from shared.definitions.database import DatabaseDefinition, SqlByDialect
from shared.definitions.dataset import Dataset, DatasetDefinition
from shared.definitions.library import LoadedTool
from shared.definitions.sql import SqlDefinition
from shared.definitions.statements import Dialect, bare
from shared.models import WireModel
from shared.sql.datasets.requests import Lookup, Selection
from shared.sql.queries import Query
from shared.wire import CallError, ErrorCode

_MEMBER_GROUPS = ("measures", "dimensions", "columns", "segments")
_LONGEST_SHOWN = 100


def _for_a_terminal(text: str) -> str:
    return "".join(filter(str.isprintable, text[:_LONGEST_SHOWN]))


Shown = Annotated[str, AfterValidator(_for_a_terminal)]
"""What one side says of itself, and the other prints."""


class Fingerprint(WireModel):
    """What the server counts on, when it takes an agent's rows for an answer."""

    file: Shown
    dialect: str
    rules: dict[str, str]
    """A digest for each key of the file that decides which rows are read, or what a figure is."""
    applies: tuple[str, ...] = ()


class Copy(Fingerprint):
    statement: str
    """A digest of the one in force."""
    rest: str
    """A digest of the file without its statements."""


class Standing(WireModel):
    """How an agent's copy stands to the server's."""

    state: Literal["same", "own-statement", "edited", "conflict", "missing"]
    file: Shown
    keys: tuple[Shown, ...] = ()
    """Those in conflict."""

    def __str__(self) -> str:
        return {
            "same": f"both have the same {self.file}",
            "own-statement": f"the agent runs a statement of its own for {self.file}",
            "edited": f"the copies of {self.file} differ, in nothing that affects access",
            "conflict": f"the copies of {self.file} differ in {', '.join(self.keys)}",
            "missing": f"the agent has no active copy of {self.file}",
        }[self.state]


def fingerprint_of(tool: LoadedTool[DatabaseDefinition], dialect: str) -> Fingerprint:
    definition = tool.definition
    rules = {key: _digest(value) for key, value in _rules(definition, dialect)}
    if isinstance(definition, DatasetDefinition):
        applies = tuple(definition.dataset.dimensions)
    else:
        applies = tuple(cast(SqlDefinition, definition).restriction_names)
    return Fingerprint(file=tool.path.name, dialect=dialect, rules=rules, applies=applies)


def copy_of(tool: LoadedTool[DatabaseDefinition], dialect: str, override: str | None) -> Copy:
    definition = tool.definition
    if isinstance(definition, DatasetDefinition):
        statements = definition.dataset.source
    else:
        statements = cast(SqlDefinition, definition).sql
    rest = definition.model_dump(
        mode="json", exclude_defaults=True, exclude={"sql": True, "dataset": {"source"}}
    )
    return Copy(
        **dict(fingerprint_of(tool, dialect)),
        statement=_digest(_spaced(override) if override else _variant(statements, dialect)),
        rest=_digest(rest),
    )


def standing_of(theirs: Copy | None, tool: LoadedTool[DatabaseDefinition]) -> Standing:
    """`tool` is the server's."""
    if theirs is None:
        return Standing(state="missing", file=tool.path.name)
    file = _file(theirs, tool)
    keys = _conflicts(theirs, tool)
    if keys:
        return Standing(state="conflict", file=file, keys=tuple(keys))
    ours = copy_of(tool, theirs.dialect, None)
    if ours.statement != theirs.statement:
        return Standing(state="own-statement", file=file)
    return Standing(state="same" if ours.rest == theirs.rest else "edited", file=file)


def require_agreement(
    theirs: Fingerprint, tool: LoadedTool[DatabaseDefinition], query: Query
) -> None:
    """Raises `CallError`. A dataset's member counts only if the query uses it."""
    used = _members_used(query)
    keys = [key for key in _conflicts(theirs, tool) if key in used or not _is_a_member(key)]
    if keys:
        standing = Standing(state="conflict", file=_file(theirs, tool), keys=tuple(keys))
        raise CallError(
            ErrorCode.DEFINITION_MISMATCH,
            f"Between the server and the edge agent, {standing}. "
            "Ask the operator to have `guarita-edge pull` run at the customer's site.",
        )


def _conflicts(theirs: Fingerprint, tool: LoadedTool[DatabaseDefinition]) -> list[str]:
    """A member that only one copy has is no conflict: a query that names it fails anyway."""
    ours = fingerprint_of(tool, theirs.dialect).rules
    keys = [key for key, digest in ours.items() if theirs.rules.get(key, digest) != digest]
    # The server would send no keys for a restriction that the agent's copy is there to apply.
    if any(name in theirs.applies for name in tool.definition.same_for):
        keys.append("sameFor")
    return keys


def _rules(definition: DatabaseDefinition, dialect: str) -> Iterator[tuple[str, object]]:
    yield "kind", definition.KEY
    yield "perBranch", definition.per_branch
    if isinstance(definition, SqlDefinition):
        yield "dated", definition.dated
    if not isinstance(definition, DatasetDefinition):
        return
    dataset = definition.dataset
    yield "dataset.branch", dataset.branch
    yield "dataset.time", dataset.time and [dataset.time.column, dataset.time.stored]
    for name in dataset.measures:
        yield f"dataset.measures.{name}", _formula(name, dataset, dialect)
    for name, dimension in dataset.dimensions.items():
        read = [dimension.key, dimension.label, dimension.restricted_by, dimension.per_branch]
        yield f"dataset.dimensions.{name}", read
    for name, column in dataset.columns.items():
        yield f"dataset.columns.{name}", column.column
    for name, segment in dataset.segments.items():
        yield f"dataset.segments.{name}", _variant(segment.where, dialect)


def _formula(name: str, dataset: Dataset, dialect: str) -> object:
    measure = dataset.measures[name]
    if measure.ratio:
        return [measure.unit, *(_formula(part, dataset, dialect) for part in measure.ratio)]
    condition = _variant(measure.where, dialect) if measure.where else None
    return [measure.aggregate, measure.column, measure.balance, condition]


def _members_used(query: Query) -> set[str]:
    names = list(query.only or ())
    match query.dataset:
        case Lookup() as lookup:
            names.append(lookup.dimension)
        case Selection() as selection:
            names += [*selection.measures, *selection.by, *selection.columns, *selection.segments]
            names += [each.dimension for each in selection.filters]
            names += [each.measure for each in selection.thresholds]
            names += [each.field for each in selection.order]
    return {f"dataset.{group}.{name}" for group in _MEMBER_GROUPS for name in names}


def _is_a_member(key: str) -> bool:
    return key.startswith(tuple(f"dataset.{group}." for group in _MEMBER_GROUPS))


def _file(theirs: Fingerprint, tool: LoadedTool) -> str:
    ours = tool.path.name
    return ours if ours == theirs.file else f"{ours} (on the agent, {theirs.file})"


def _variant(variants: SqlByDialect, dialect: str) -> str:
    """As written. A newer agent may have a dialect that this server has not heard of."""
    return _spaced(variants.get(cast(Dialect, dialect)) or variants["default"])


def _spaced(statement: str) -> str:
    return " ".join(bare(statement).split())


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
