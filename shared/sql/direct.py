"""Running a tool on a database that this process can reach."""

from collections.abc import Iterable, Iterator, Mapping

from shared.definitions.library import LoadedTool
from shared.definitions.sql import SqlDefinition, sql_tools
from shared.definitions.statements import Dialect
from shared.sql.oracle import OracleSource
from shared.sql.postgres import PostgresSource
from shared.sql.queries import Query, binds_for
from shared.sql.samples import Sample
from shared.sql.settings import OracleAddress, PostgresAddress, SqlSettings
from shared.sql.source import SqlSource, Table, failed
from shared.text.words import did_you_mean

Address = PostgresAddress | OracleAddress | Sample


def open_source(
    address: Address, settings: SqlSettings, *, tenant_id: str, timezone: str
) -> SqlSource:
    """Connects only when first asked something."""
    match address:
        case PostgresAddress():
            return PostgresSource(address.url, timezone=timezone, limits=settings.limits)
        case OracleAddress():
            return OracleSource(address, settings)
        case Sample():
            # SQLite is a megabyte that an agent on a real database need not load.
            from shared.sql.mock import MockSource

            return MockSource(address, tenant_id=tenant_id, limits=settings.limits)


def statement_for(
    tool: LoadedTool[SqlDefinition],
    dialect: Dialect,
    settings: SqlSettings,
    own: Mapping[str, str] | None = None,
) -> str:
    """A tenant's `own` statement, else its own file's, else the variable's, else the common one."""
    definition = tool.definition
    override = own.get(definition.operation) if own else None
    if not override and tool.tenant_id is None:
        override = settings.query_variables.get(f"{dialect}_QUERY_{definition.operation}".upper())
    if not override:
        return definition.statement(dialect)
    # Checked when it was set, but the definition may have been edited since.
    fault = definition.statement_fault(override)
    if fault:
        raise failed(f"the statement set for it {fault}")
    return override


async def run_query(
    source: SqlSource,
    tool: LoadedTool[SqlDefinition],
    query: Query,
    settings: SqlSettings,
    own: Mapping[str, str] | None = None,
) -> Table:
    statement = statement_for(tool, source.dialect, settings, own)
    table = await source.query(statement, binds_for(tool.definition, query))
    return table.only(tool.definition.result_columns)


def override_fault(operation: str, statement: str, tools: Iterable[LoadedTool]) -> str | None:
    definitions = {tool.definition.operation: tool.definition for tool in sql_tools(tools)}
    if operation not in definitions:
        return f"no tool has the operation {operation!r}. {did_you_mean(operation, definitions)}"
    return definitions[operation].statement_fault(statement)


def variable_faults(settings: SqlSettings, tools: Iterable[LoadedTool]) -> Iterator[str]:
    tools = list(tools)
    for name, statement in settings.query_variables.items():
        operation = name.lower().partition("_query_")[2]
        fault = override_fault(operation, statement, tools)
        if fault:
            yield f"{name}: {fault}"
