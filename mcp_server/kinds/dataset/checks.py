"""What `guarita tools check` says of datasets: of a file alone, and on a tenant's database."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.sources.databases import Sources
from mcp_server.tools.kind import Finding
from mcp_server.tools.pack_checks import pack_warnings, statements_in_force
from shared.definitions.dataset import DatasetDefinition
from shared.definitions.library import LoadedTool
from shared.definitions.statements import bare
from shared.sql.datasets.checks.run import check_dataset
from shared.sql.datasets.probe import Probe, explain
from shared.sql.direct import ping, statement_for
from shared.sql.source import SqlSource
from shared.tenants.tenant import Tenant
from shared.wire import CallError

DatasetTool = LoadedTool[DatasetDefinition]


def level_warnings(definition: DatasetDefinition) -> Iterator[str]:
    dataset = definition.dataset
    for name, measure in dataset.measures.items():
        if measure.ratio is None:
            continue
        parts = [dataset.level_of(dataset.measures[part]) for part in measure.ratio]
        level = max(definition.info_level, *parts)
        if dataset.level_of(measure) > level:
            yield (
                f"dataset.measures.{name}.infoLevel: at level {level}, anyone can work it out "
                f"from {' and '.join(measure.ratio)}. Raise the level of one of those"
            )


def source_warnings(
    tools: Sequence[DatasetTool], tenant: Tenant, settings: ServerSettings
) -> Iterator[str]:
    """What packs say of each source, under the branch filter that every call puts on it."""
    statements = []
    for tool in tools:
        dataset = tool.definition.dataset
        condition = f" WHERE s.{dataset.branch} = :branch_id" if dataset.branch else ""
        for source in statements_in_force(tool, dataset.source, tenant, settings):
            text = f"SELECT * FROM (\n{bare(source.text)}\n) s{condition}"  # noqa: S608
            statements.append(source._replace(text=text))
    return pack_warnings(statements, tenant, settings)


async def check_on_databases(
    tools: Sequence[DatasetTool], tenant: Tenant, settings: ServerSettings, sources: Sources
) -> list[Finding]:
    by_source: dict[str, list[DatasetTool]] = {}
    for tool in tools:
        # Only Guarita's own database knows whether the tenant has a built-in dataset's pack on.
        if settings.database_url or not tool.is_built_in:
            by_source.setdefault(tool.source, []).append(tool)
    findings = []
    for name, reading in by_source.items():
        if source_type(tenant, name, settings) == "edge-agent":
            reason = "Its database is behind an edge agent: run `guarita-edge check` there"
            findings.append(_unchecked(reading, tenant, reason))
            continue
        try:
            database = await sources.direct(tenant, name)
            await ping(database, _now(tenant))
        except CallError as error:
            findings.append(_unchecked(reading, tenant, explain(error)))
            continue
        for tool in reading:
            findings += await _check(tool, tenant, database, settings)
    return findings


async def _check(
    tool: DatasetTool, tenant: Tenant, database: SqlSource, settings: ServerSettings
) -> list[Finding]:
    definition = tool.definition
    own = tenant.source(tool.source).queries
    try:
        statement = statement_for(tool, database.dialect, settings, own)
    except CallError:
        return []  # The override has a fault, which is reported as one.
    place = f"tenant {tenant.tenant_id}"
    if statement != definition.statement(database.dialect):
        place += f", with the statement set for {definition.operation}"
    found = await check_dataset(definition.dataset, Probe(database, statement, _now(tenant)))
    return [Finding(each.severity, f"{place}: {tool.path}: {each}") for each in found]


def _unchecked(tools: Sequence[DatasetTool], tenant: Tenant, reason: str) -> Finding:
    names = ", ".join(tool.definition.name for tool in tools)
    text = f"tenant {tenant.tenant_id}: not checked: the columns, types and rows of {names}"
    return Finding("warning", f"{text}. {reason}")


def _now(tenant: Tenant) -> datetime:
    return datetime.now(tenant.zone).replace(tzinfo=None, microsecond=0)
