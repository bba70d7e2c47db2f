"""Running a tool on a database that this process can reach."""

from collections.abc import Iterable, Iterator, Mapping

from shared.definitions.library import LoadedTool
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
    tool: LoadedTool, dialect: Dialect, settings: SqlSettings, own: Mapping[str, str] | None = None
) -> str:
    """A tenant's `own` statement, else its own file's, else the variable's, else the common one."""
    definition = tool.definition
    variable = settings.query_variables.get(f"{dialect}_QUERY_{definition.operation}".upper())
    override = (own or {}).get(definition.operation) or (None if tool.tenant_id else variable)
    if override is None:
        return definition.statement(dialect)
    # Checked when it was set, but the definition may have been edited since.
    if fault := definition.statement_fault(override):
        raise failed(f"the statement set for it {fault}")
    return override


async def run_query(
    source: SqlSource,
    tool: LoadedTool,
    query: Query,
    settings: SqlSettings,
    own: Mapping[str, str] | None = None,
) -> Table:
    statement = statement_for(tool, source.dialect, settings, own)
    table = await source.query(statement, binds_for(tool.definition, query))
    return table.only(tool.definition.result_columns)


def override_fault(operation: str, statement: str, tools: Iterable[LoadedTool]) -> str | None:
    definitions = {t.definition.operation: t.definition for t in tools if t.definition.sql}
    if operation not in definitions:
        return f"no tool has the operation {operation!r}. {did_you_mean(operation, definitions)}"
    return definitions[operation].statement_fault(statement)


def variable_faults(settings: SqlSettings, tools: Iterable[LoadedTool]) -> Iterator[str]:
    tools = list(tools)
    for name, statement in settings.query_variables.items():
        operation = name.lower().partition("_query_")[2]
        if fault := override_fault(operation, statement, tools):
            yield f"{name}: {fault}"
