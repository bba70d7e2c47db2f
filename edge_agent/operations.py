"""The statements that this agent may run, and running one. Only its own files say what they are."""

from collections.abc import Iterator
from dataclasses import dataclass

from edge_agent.settings import EdgeSettings
from shared.definitions.arguments import ArgumentChecker
from shared.definitions.library import DEFAULT_PACK, LoadedTool, ToolLibrary
from shared.definitions.statements import Dialect
from shared.errors import SetupError
from shared.sql.direct import Address, open_source, run_query, statement_for, variable_faults
from shared.sql.queries import Query
from shared.sql.samples import load_samples
from shared.sql.source import SqlSource, Table
from shared.wire import CallError, ErrorCode

_DIALECTS: dict[str, Dialect] = {"postgres": "postgres", "oracle": "oracle", "mock": "sqlite"}
_YEARS = range(1900, 3000)


@dataclass(frozen=True)
class Operation(LoadedTool):
    checker: ArgumentChecker


class Operations:
    def __init__(self, settings: EdgeSettings) -> None:
        self._settings, self.dialect = settings, _DIALECTS[settings.backend]
        self.library = ToolLibrary(settings.tool_definitions_dir, _prepare)
        if faults := list(variable_faults(settings, self.library.every_tool())):
            raise SetupError("\n".join(faults))
        self._source: tuple[str, SqlSource] | None = None

    def __iter__(self) -> Iterator[Operation]:
        tools = self.library.of(self._settings.edge_agent_tenant_id).values()
        return (tool for tool in tools if tool.definition.sql and tool.definition.active)

    def statement(self, operation: Operation) -> str:
        return statement_for(operation, self.dialect, self._settings)

    def address(self) -> Address:
        """Raises `SetupError` if the backend's variables are not set."""
        settings = self._settings
        if settings.backend == "mock":
            return load_samples()[DEFAULT_PACK]
        if settings.backend == "postgres" and settings.postgres_address:
            return settings.postgres_address
        if settings.backend == "oracle" and settings.oracle_address:
            return settings.oracle_address
        oracle = "ORACLE_CONNECT_STRING, ORACLE_USER and ORACLE_PASSWORD"
        needed = "POSTGRES_URL" if settings.backend == "postgres" else oracle
        raise SetupError(f"EDGE_DATA_BACKEND={settings.backend} needs {needed}.")

    async def run(self, query: Query) -> Table:
        """The server is trusted with nothing: each value is checked again here."""
        found = next((tool for tool in self if tool.definition.operation == query.operation), None)
        if found is None:
            message = (
                f"The edge agent has no operation {query.operation!r}. Give it the tool's file."
            )
            raise CallError(ErrorCode.OPERATION_UNKNOWN, message)
        found.checker.check(query.arguments, max_depth=self._settings.max_json_depth)
        if found.definition.per_branch and query.branch_id is None:
            raise CallError(
                ErrorCode.INVALID_ARGUMENTS, "The edge agent's definition needs a branch."
            )
        if found.definition.dated:
            self._check_period(query)
        return await run_query(await self._source_in(query.timezone), found, query, self._settings)

    async def aclose(self) -> None:
        if self._source:
            await self._source[1].close()

    def _check_period(self, query: Query) -> None:
        limit = self._settings.max_period_days
        first, last = query.period or (None, None)
        if not (first and last and 0 <= (last - first).days < limit and last.year in _YEARS):
            message = f"The edge agent needs a period of 1 to {limit} days."
            raise CallError(ErrorCode.INVALID_PERIOD, message)

    async def _source_in(self, timezone: str) -> SqlSource:
        previous = self._source
        if previous and previous[0] == timezone:
            return previous[1]
        tenant_id = self._settings.edge_agent_tenant_id or ""
        source = open_source(self.address(), self._settings, tenant_id=tenant_id, timezone=timezone)
        self._source = timezone, source
        if previous:
            await previous[1].close()
        return source


def _prepare(tool: LoadedTool) -> Operation:
    schema = {**tool.definition.input_schema, "properties": tool.definition.arguments}
    return Operation(tool.definition, tool.pack, tool.path, tool.tenant_id, ArgumentChecker(schema))
