"""`guarita-edge statements`, for whoever audits the agent."""

from collections.abc import Iterable, Iterator

from edge_agent.operations import Operations
from edge_agent.settings import EdgeSettings
from shared.definitions.dataset import Dataset, DatasetDefinition
from shared.definitions.members import Measure
from shared.definitions.statements import Dialect, bare, binds_of
from shared.sql.engines import mysql, oracle
from shared.sql.engines.postgres import connection as postgres
from shared.sql.engines.sqlserver import connection as sqlserver
from shared.wire import CallError

_AROUND_A_SOURCE = """
A dataset's statement is its source, which never runs alone. The agent puts this around it:
  SELECT <keys, labels, columns, and SUM, COUNT, MIN or MAX of measures> FROM (<source>) s
  WHERE <branch> IN (:binds) AND <time> >= :bind AND <time> < :bind
    AND <keys> IN (:binds) AND <segments>
  GROUP BY <keys, or a CASE that numbers the days>
An outer SELECT filters the groups and takes a page of them, by ROW_NUMBER. A comparison reads the
source twice, and a balance joins it to its own MAX(<time>). To find a name, the agent reads the
DISTINCT keys and labels of any date, with LIKE. Only the columns and conditions listed under the
dataset are used, and every value is a bind. A command has at most \
{settings.dataset_max_groupings} groupings, and a period of
up to {settings.dataset_max_days} days or else none. In place of the limit above, it gets up to \
{settings.dataset_most_rows} rows, and 2 more to page by."""


def statements(settings: EdgeSettings) -> Iterator[str]:
    operations = Operations(settings)
    yield f"-- Every query that this agent can run on {operations.dialect}, each read-only."
    yield from _comments([_how_each_runs(operations.dialect, settings)])
    if any(isinstance(each.definition, DatasetDefinition) for each in operations):
        yield from _comments([_AROUND_A_SOURCE.format(settings=settings)])
    for operation in operations:
        try:
            statement = operations.statement(operation)
        except CallError as error:
            yield f"\n-- {operation.definition.operation} never runs. {error.message}"
            continue
        binds = ", ".join(f":{name}" for name in binds_of(statement)) or "none"
        definition = operation.definition
        if isinstance(definition, DatasetDefinition):
            yield f"\n-- {definition.operation}, a dataset; binds: {binds}"
            yield from _comments(_members(definition.dataset, operations.dialect))
        else:
            yield f"\n-- {definition.operation}; binds: {binds}"
        yield f"{bare(statement)};"


def _comments(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        for line in text.splitlines():
            yield f"-- {line}".rstrip()


def _how_each_runs(dialect: Dialect, settings: EdgeSettings) -> str:
    rows = settings.sql_max_rows + 1
    if dialect == "postgres":
        capped = postgres.CAPPED.format(statement="…", rows=rows).replace("\n", "")
        steps = ";\n".join([postgres.BEGIN, postgres.LOCAL_SETTINGS, capped, postgres.END])
        return (
            f"Each runs in its own transaction, and nothing is set for the session:\n{steps};\n"
            "On SQL_ASCII, REPLACE is put around the text of a TRANSLATE, for its accents."
        )
    if dialect == "oracle":
        lines = [
            f"Each runs between {oracle.BEGIN} and ROLLBACK, and at most {rows} rows are read.",
            "One that gives times with a zone, or dates before Christ, is run again inside a",
            "SELECT that puts those times in UTC and turns such dates into null.",
        ]
        if settings.oracle_schema:
            set_schema = oracle.SET_SCHEMA.format(schema=settings.oracle_schema)
            lines.append(f"Each connection begins with {set_schema}.")
        return "\n".join(lines)
    if dialect == "sqlserver":
        return (
            f"Each connection begins with\n{sqlserver.SNAPSHOTS};\n"
            f"{sqlserver.SESSION.format(isolation='<one that takes no locks, if it may>')}.\n"
            f"Each runs through sp_executesql, between {sqlserver.BEGIN} and {sqlserver.END}.\n"
            f"At most {rows} rows are read. A WITH inside a statement is moved to its start."
        )
    if dialect == "mysql":
        return (
            f"Each connection begins with\nSELECT VERSION();\n{mysql.ISOLATION};\n"
            f"{mysql.SESSION.format(timeout='<the timeout>')}.\n"
            f"Each runs after\n{mysql.FOR_THE_QUERY};\nbetween {mysql.BEGIN} and {mysql.END}, "
            f"with SHOW WARNINGS if it has any. At most {rows} rows are read."
        )
    return f"Each runs on generated data in memory, and at most {rows} rows are fetched."


def _members(dataset: Dataset, dialect: Dialect) -> Iterator[str]:
    if dataset.branch:
        yield f"  branch: {dataset.branch}"
    if dataset.time:
        yield f"  time: {dataset.time.column} ({dataset.time.stored})"
    for name, measure in dataset.measures.items():
        yield f"  measure {name}: {_formula(measure, dialect)}"
    for name, dimension in dataset.dimensions.items():
        label = f", named by {dimension.label}" if dimension.label else ""
        yield f"  dimension {name}: {dimension.key}{label}"
    for name, column in dataset.columns.items():
        yield f"  column {name}: {column.column}"
    for name, segment in dataset.segments.items():
        yield f"  segment {name}: {segment.condition(dialect)}"


def _formula(measure: Measure, dialect: Dialect) -> str:
    if measure.ratio:
        return " / ".join(measure.ratio)
    formula = f"{measure.aggregate} of {measure.column or 'rows'}"
    if measure.balance:
        formula += " at the last time"
    condition = measure.condition(dialect)
    return f"{formula} where {condition}" if condition else formula
