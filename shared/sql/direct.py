"""Running a tool on a database that this process can reach."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import cast
from weakref import WeakValueDictionary

from shared.database_urls import MySqlAddress, SqlServerAddress
from shared.definitions.database import DatabaseDefinition, database_tools
from shared.definitions.dataset import DatasetDefinition
from shared.definitions.dialects import respell
from shared.definitions.library import LoadedTool
from shared.definitions.sql import SqlDefinition
from shared.definitions.statements import Dialect
from shared.sql.datasets.composing import compose, limits_for
from shared.sql.datasets.requests import Request
from shared.sql.engines import mysql, oracle
from shared.sql.engines.logins import Logins
from shared.sql.engines.pool import PooledSource
from shared.sql.engines.postgres import connection as postgres
from shared.sql.engines.sqlserver import connection as sqlserver
from shared.sql.queries import Query, binds_for, require_applied
from shared.sql.samples import Sample
from shared.sql.search import query_with_search
from shared.sql.settings import DatabaseAddress, OracleAddress, PostgresAddress, SqlSettings
from shared.sql.source import NoSuchTableError, SqlSource, clock_binds, failed
from shared.sql.tables import Table, TableLimits
from shared.sql.text_binds import day_binds, with_padded_codes
from shared.text.words import did_you_mean
from shared.wire import CallError, ErrorCode

Address = DatabaseAddress | Sample


class SourceOpener:
    """Sources with one address and password share what is known of its refused logins."""

    def __init__(self, settings: SqlSettings) -> None:
        self._settings = settings
        self._logins = WeakValueDictionary[Address, Logins]()

    def open(self, address: Address, *, tenant_id: str, timezone: str) -> SqlSource:
        """The source connects only when first asked something."""
        limits = self._settings.limits
        match address:
            case PostgresAddress():
                to_postgres = partial(
                    postgres.connect, address.url, timezone=timezone, limits=limits
                )
                return PooledSource("postgres", to_postgres, self._logins_of(address), limits)
            case OracleAddress():
                to_oracle = partial(oracle.connect, address, self._settings)
                return PooledSource("oracle", to_oracle, self._logins_of(address), limits)
            case SqlServerAddress():
                to_sqlserver = partial(sqlserver.connect, address, limits)
                return PooledSource("sqlserver", to_sqlserver, self._logins_of(address), limits)
            case MySqlAddress():
                to_mysql = partial(mysql.connect, address, timezone=timezone, limits=limits)
                return PooledSource("mysql", to_mysql, self._logins_of(address), limits)
            case Sample():
                # SQLite is a megabyte that an agent on a real database need not load.
                from shared.sql.engines.mock import MockSource

                return MockSource(address, tenant_id=tenant_id, limits=limits)

    def _logins_of(self, address: Address) -> Logins:
        logins = Logins(pause_seconds=self._settings.source_login_pause_ms / 1000)
        return self._logins.setdefault(address, logins)


async def ping(source: SqlSource, local_now: datetime) -> None:
    """Raises `CallError` unless the database answers."""
    statement = "SELECT 1 FROM dual" if source.dialect == "oracle" else "SELECT 1"
    await source.query(statement, clock_binds(local_now))


def statement_for(
    tool: LoadedTool[DatabaseDefinition],
    dialect: Dialect,
    settings: SqlSettings,
    own: Mapping[str, str] | None = None,
) -> str:
    """A tenant's `own` statement, else its own file's, else the variable's, else the common one."""
    definition = tool.definition
    override = own.get(definition.operation) if own else None
    if not override and tool.tenant_id is None:
        override = settings.query_variables.get(f"{dialect}_QUERY_{definition.operation}".upper())
    # An override was checked when it was set, but the definition may have been edited since.
    fault = definition.fault_on(dialect, override or None)
    if fault:
        raise failed(fault)
    return respell(override, dialect) if override else definition.statement(dialect)


async def run_query(
    source: SqlSource,
    tool: LoadedTool[DatabaseDefinition],
    query: Query,
    settings: SqlSettings,
    own: Mapping[str, str] | None = None,
) -> Table:
    statement = statement_for(tool, source.dialect, settings, own)
    match tool.definition, query.dataset:
        case SqlDefinition() as definition, None:
            return await _run_statement(source, definition, statement, query)
        case DatasetDefinition() as definition, request if request:
            return await _run_dataset(
                source, definition, statement, query, request, limits_for(request, settings)
            )
    raise failed("the edge agent's file for it is of another kind")


async def _run_statement(
    source: SqlSource, definition: SqlDefinition, statement: str, query: Query
) -> Table:
    in_force = definition.restriction_binds(statement)
    require_applied(query, in_force.applies, by="the statement set for this tool")
    statement, keys = in_force.fill(query.only or {})
    binds = binds_for(definition, query, source.dialect) | keys
    binds = day_binds(statement, query.local_now.date()) | binds
    codes = {name: binds[bind] for name, bind in definition.padded_binds.items()}
    statement, paddings = with_padded_codes(statement, codes)
    binds |= paddings
    return await query_with_search(source, statement, binds, definition.result_columns)


async def _run_dataset(
    source: SqlSource,
    definition: DatasetDefinition,
    facts: str,
    query: Query,
    request: Request,
    limits: TableLimits,
) -> Table:
    dataset = definition.dataset
    only = query.only or {}
    statement = compose(dataset, request, source=facts, dialect=source.dialect, only=only)
    binds = {**clock_binds(query.local_now), **statement.binds}
    binds |= day_binds(statement.text, query.local_now.date())
    try:
        return await source.query(
            statement.text, binds, max_rows=limits.max_rows, max_bytes=limits.max_bytes
        )
    except NoSuchTableError as error:
        if not dataset.optional:
            raise
        message = f"This company's database lacks the optional table that {definition.name} reads."
        raise CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message) from error.__cause__


def override_fault(
    operation: str, statement: str, tools: Iterable[LoadedTool], dialect: Dialect | None
) -> str | None:
    definitions = {tool.definition.operation: tool.definition for tool in database_tools(tools)}
    if operation not in definitions:
        return f"no tool has the operation {operation!r}. {did_you_mean(operation, definitions)}"
    return definitions[operation].statement_fault(statement, dialect)


def variable_faults(settings: SqlSettings, tools: Iterable[LoadedTool]) -> Iterator[str]:
    tools = list(tools)
    for name, statement in settings.query_variables.items():
        engine, _, operation = name.lower().partition("_query_")
        fault = override_fault(operation, statement, tools, cast(Dialect, engine))
        if fault:
            yield f"{name}: {fault}"
