"""`guarita-edge check` and `guarita-edge statements`, for whoever installs or audits the agent."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing
from datetime import datetime
from typing import Any, Literal
from zoneinfo import ZoneInfo

from edge_agent.link import Link, LinkError
from edge_agent.operations import Operation, Operations
from edge_agent.settings import EdgeSettings
from shared.definitions.sql import SqlDefinition
from shared.definitions.statements import Dialect, bare, binds_of
from shared.sql import oracle
from shared.sql.direct import SourceOpener, run_query, statement_for
from shared.sql.postgres import connection as postgres
from shared.sql.queries import Query, clock_binds, require_columns
from shared.sql.source import SqlSource
from shared.wire import CallError

Finding = tuple[Literal["ok", "warning", "FAILED"], str]

_ZONE = "America/Sao_Paulo"
_PLACEHOLDERS: dict[str, Any] = {"string": "0", "integer": 0, "number": 0, "boolean": False}


def statements(settings: EdgeSettings) -> Iterator[str]:
    operations = Operations(settings)
    yield f"-- Every query that this agent can run on {operations.dialect}, each read-only."
    for line in _how_each_runs(operations.dialect, settings).splitlines():
        yield f"-- {line}"
    for operation in operations:
        statement = operations.statement(operation)
        binds = ", ".join(f":{name}" for name in binds_of(statement)) or "none"
        yield f"\n-- {operation.definition.operation}; binds: {binds}\n{bare(statement)};"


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
    return f"Each runs on generated data in memory, and at most {rows} rows are fetched."


async def check(settings: EdgeSettings) -> AsyncIterator[Finding]:
    operations = Operations(settings)
    for fault in operations.library.faults.values():
        yield "FAILED", fault
    for path in operations.passed_over():
        yield "warning", f"{path} has no `sql` or `dataset`, so this agent does not run it"
    source = SourceOpener(settings).open(operations.address(), tenant_id="check", timezone=_ZONE)
    binds = {"local_now": _now()}
    try:
        await source.query(
            "SELECT 1 FROM dual" if source.dialect == "oracle" else "SELECT 1", binds
        )
    except CallError as error:
        yield "FAILED", f"database: {_explain(error)}"
    else:
        yield "ok", f"database ({settings.backend})"
        for operation in operations:
            yield await _try(operation, source, settings)
    finally:
        await source.close()
    if settings.edge_agent_mode == "reverse-client":
        yield await _try_link(settings)
    else:
        yield (
            "warning",
            "link: not tested, because in legacy-server mode it is the server that calls",
        )


async def _try(operation: Operation, source: SqlSource, settings: EdgeSettings) -> Finding:
    """With values that match nothing, which still proves the tables, columns and rights."""
    definition = operation.definition
    if not isinstance(definition, SqlDefinition):
        return await _try_dataset(operation, source, settings)
    now = _now()
    arguments = {name: _placeholder(schema) for name, schema in definition.arguments.items()}
    query = Query(
        operation=definition.operation,
        timezone=_ZONE,
        local_now=now,
        branch_id="0",
        period=(now.date(), now.date()),
        arguments=arguments,
    )
    try:
        require_columns(definition, await run_query(source, operation, query, settings))
    except CallError as error:
        return "FAILED", f"{definition.operation}: {_explain(error)}"
    return "ok", definition.operation


async def _try_dataset(operation: Operation, source: SqlSource, settings: EdgeSettings) -> Finding:
    name = operation.definition.operation
    facts = bare(statement_for(operation, source.dialect, settings))
    binds = clock_binds(Query(operation=name, timezone=_ZONE, local_now=_now()))
    try:
        await source.query(f"SELECT * FROM (\n{facts}\n) s WHERE 1 = 0", binds)  # noqa: S608
    except CallError as error:
        return "FAILED", f"{name}: {_explain(error)}"
    return "ok", name


def _placeholder(schema: dict[str, Any]) -> Any:
    if schema.get("format") == "date":
        return _now().date().isoformat()
    return _PLACEHOLDERS[schema["type"]]


async def _try_link(settings: EdgeSettings) -> Finding:
    async with aclosing(Link(settings)) as link:
        try:
            source = (await link.poll(probe=True)).source
        except LinkError as error:
            return "FAILED", f"link to {settings.core_url}: {error}"
    if source == "edge-agent":
        return "ok", f"link to {settings.core_url}"
    return "warning", (
        f"the link works, but {settings.tenant_id}'s source is {source or 'not set'}, so no "
        "command will come. Set its wms.type to edge-agent on the server"
    )


def _explain(error: CallError) -> str:
    """What the database itself said, which the person at this terminal may see."""
    return str(error.__cause__ or "").partition("\n")[0] or error.message


def _now() -> datetime:
    return datetime.now(ZoneInfo(_ZONE)).replace(tzinfo=None, microsecond=0)
