"""`guarita-edge check` and `guarita-edge draft`, for whoever installs the agent."""

from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from datetime import datetime
from typing import Any, Literal
from zoneinfo import ZoneInfo

from edge_agent.link import Link, LinkError
from edge_agent.operations import Operation, Operations
from edge_agent.settings import EdgeSettings
from shared.definitions.dataset import DatasetDefinition
from shared.definitions.library import DEFAULT_PACK
from shared.definitions.sql import SqlDefinition
from shared.sql.datasets.checks import findings
from shared.sql.datasets.checks.run import check_dataset
from shared.sql.datasets.drafts.draft import draft_dataset
from shared.sql.datasets.probe import Probe, explain
from shared.sql.direct import SourceOpener, ping, run_query, statement_for
from shared.sql.edge_wire import Comparison
from shared.sql.queries import Query, require_columns
from shared.sql.rights.review import review_login
from shared.sql.source import NoSuchTableError, SqlSource
from shared.wire import CallError

Verdict = Literal["ok", "skipped", "warning", "FAILED"]
Finding = tuple[Verdict, str]

_ZONE = "America/Sao_Paulo"
_PLACEHOLDERS: dict[str, Any] = {"string": "0", "integer": 0, "number": 0, "boolean": False}


async def check(settings: EdgeSettings) -> AsyncIterator[Finding]:
    operations = Operations(settings)
    for fault in operations.library.faults.values():
        yield "FAILED", fault
    for path in operations.passed_over():
        yield "warning", f"{path} has no `sql` or `dataset`, so this agent does not run it"
    comparison, link = await _try_link(operations, settings)
    async with _database(operations, settings) as source:
        try:
            await ping(source, _now())
        except CallError as error:
            yield "FAILED", f"database: {explain(error)}"
        else:
            yield "ok", f"database ({settings.backend})"
            async for finding in _try_each(operations, comparison.off, source, settings):
                yield finding
    for finding in _of_copies(comparison):
        yield finding
    if settings.has_short_token:
        yield "warning", "EDGE_AGENT_TOKEN is short enough to guess. Ask for a longer one"
    yield link


async def draft(settings: EdgeSettings, table_or_query: str, *, name: str | None) -> str:
    async with _database(Operations(settings), settings) as source:
        return await draft_dataset(source, table_or_query, name=name, local_now=_now())


@asynccontextmanager
async def _database(operations: Operations, settings: EdgeSettings) -> AsyncIterator[SqlSource]:
    operations.load_driver()
    source = SourceOpener(settings).open(operations.address(), tenant_id="check", timezone=_ZONE)
    try:
        yield source
    finally:
        await source.close()


async def _try_each(
    operations: Operations, off: Collection[str], source: SqlSource, settings: EdgeSettings
) -> AsyncIterator[Finding]:
    in_use = [each for each in operations if each.definition.operation not in off]
    statements = []
    for operation in in_use:
        # One that this engine's rules refuse fails below.
        with suppress(CallError):
            statements.append(operations.statement(operation))
    for concern in await review_login(source, statements):
        yield "warning", f"database: {concern}"
    warehouse = [each for each in in_use if each.is_built_in and each.pack == DEFAULT_PACK]
    if await _lacks_every_table(warehouse, source, settings):
        in_use = [each for each in in_use if each not in warehouse]
        tenant = settings.edge_agent_tenant_id or "TENANT"
        text = (
            f"the built-in {DEFAULT_PACK} tools: this database lacks their tables. If the company "
            "uses only its own tools, run this on the server: "
            f"`guarita tools disable {DEFAULT_PACK} --tenant {tenant}`"
        )
        yield "FAILED", text
    for operation in in_use:
        for finding in await _try(operation, source, settings):
            yield finding


async def _lacks_every_table(
    operations: Sequence[Operation], source: SqlSource, settings: EdgeSettings
) -> bool:
    for operation in operations:
        if not await _lacks_its_table(operation, source, settings):
            return False
    return len(operations) > 1


async def _lacks_its_table(operation: Operation, source: SqlSource, settings: EdgeSettings) -> bool:
    """False with a statement of the company's, whose own fault should be told."""
    definition = operation.definition
    if not isinstance(definition, SqlDefinition):
        return False
    try:
        statement = statement_for(operation, source.dialect, settings)
        if statement == definition.statement(source.dialect):
            await _run_on_nothing(operation, definition, source, settings)
    except CallError as error:
        return isinstance(error, NoSuchTableError)
    return False


async def _try(operation: Operation, source: SqlSource, settings: EdgeSettings) -> list[Finding]:
    definition = operation.definition
    try:
        if isinstance(definition, SqlDefinition):
            await _run_on_nothing(operation, definition, source, settings)
        elif isinstance(definition, DatasetDefinition):
            probe = Probe(source, statement_for(operation, source.dialect, settings), _now())
            found = await check_dataset(definition.dataset, probe)
            if found:
                return [_of_dataset(operation, each) for each in found]
    except CallError as error:
        return [("FAILED", f"{definition.operation}: {explain(error)}")]
    return [("ok", definition.operation)]


async def _run_on_nothing(
    operation: Operation, definition: SqlDefinition, source: SqlSource, settings: EdgeSettings
) -> None:
    """With values that match nothing, which still proves the tables, columns and rights."""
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
    require_columns(definition, await run_query(source, operation, query, settings))


def _of_dataset(operation: Operation, found: findings.Finding) -> Finding:
    name = operation.definition.operation
    # A company with tables of its own may never use an opt-in pack.
    if operation.is_built_in and operation.pack != DEFAULT_PACK:
        return "warning", f"{name} (only for the {operation.pack} pack): {found}"
    verdict: Verdict = "FAILED" if found.severity == "fault" else "warning"
    return verdict, f"{name}: {operation.path}: {found}"


def _placeholder(schema: dict[str, Any]) -> Any:
    if schema.get("format") == "date":
        return _now().date().isoformat()
    return _PLACEHOLDERS[schema["type"]]


async def _try_link(operations: Operations, settings: EdgeSettings) -> tuple[Comparison, Finding]:
    """Without a server of 0.2.0 to ask, nothing is known of its tools."""
    if settings.edge_agent_mode == "legacy-server":
        address = f"{settings.edge_agent_host} port {settings.edge_agent_port}"
        return Comparison(), ("ok", f"legacy-server: the server calls {address}")
    async with aclosing(Link(settings)) as link:
        try:
            answer = await link.poll(probe=True, report=operations.report())
        except LinkError as error:
            return Comparison(), ("FAILED", f"link to the server: {error}")
    comparison = answer.comparison or Comparison()
    if answer.source == "edge-agent":
        return comparison, ("ok", f"link to the server, as {settings.tenant_id}")
    text = (
        f"the link works, but {settings.tenant_id}'s source is {answer.source or 'not set'}, so "
        "this agent gets no commands. Give the tenant `wms: {type: edge-agent}`."
    )
    return comparison, ("warning", text)


def _of_copies(comparison: Comparison) -> Iterator[Finding]:
    if comparison.off:
        yield "skipped", f"{', '.join(comparison.off)}: off for this tenant"
    for operation, standing in comparison.standings.items():
        text = f"{operation}: compared with the server, {standing}"
        if standing.state == "conflict":
            yield "FAILED", f"{text}. Run `guarita-edge pull`"
        elif standing.state == "missing":
            yield "warning", text
        elif standing.state != "same":
            yield "ok", text


def _now() -> datetime:
    return datetime.now(ZoneInfo(_ZONE)).replace(tzinfo=None, microsecond=0)
