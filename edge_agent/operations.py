"""The statements that this agent may run, and running one. Only its own files say what they are."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import model_validator

from edge_agent.settings import EdgeSettings
from shared import __version__
from shared.definitions.database import DatabaseDefinition, database_tools
from shared.definitions.dataset import DatasetDefinition
from shared.definitions.library import DEFAULT_PACK, LoadedTool, ToolLibrary
from shared.definitions.parsing import read_definition
from shared.definitions.sql import SqlDefinition
from shared.definitions.statements import Dialect
from shared.definitions.tool import ToolDefinition
from shared.errors import SetupError
from shared.sql.datasets.composing import check_limits
from shared.sql.direct import Address, SourceOpener, run_query, statement_for, variable_faults
from shared.sql.edge_wire import Report
from shared.sql.fingerprints import Copy, copy_of
from shared.sql.queries import DATASET_PREFIX, Query, require_applied
from shared.sql.samples import load_samples
from shared.sql.settings import VARIABLES_NEEDED
from shared.sql.source import SqlSource
from shared.sql.tables import Table
from shared.wire import CallError, ErrorCode

_DIALECTS: dict[str, Dialect] = {
    "postgres": "postgres",
    "oracle": "oracle",
    "sqlserver": "sqlserver",
    "mysql": "mysql",
    "mock": "sqlite",
}
_OPTIONAL_DRIVERS = {"oracle": "oracledb", "sqlserver": "mssql_python"}
_YEARS = range(1900, 3000)

Operation = LoadedTool[DatabaseDefinition]


class ServersOwn(ToolDefinition):
    """A tool of a kind that only the server runs. Here it just takes its name out of use."""

    def check_kind(self) -> None:
        pass

    @model_validator(mode="before")
    @classmethod
    def _keep_only_names(cls, data: dict[str, Any]) -> dict[str, Any]:
        kept = ("name", "operation", "title", "description", "scope")
        return {key: data[key] for key in kept if key in data}


class _OpenSource(NamedTuple):
    timezone: str
    source: SqlSource


class Operations:
    def __init__(self, settings: EdgeSettings) -> None:
        self._settings = settings
        self.dialect = _DIALECTS[settings.backend]
        read = partial(
            read_definition, types=[SqlDefinition, DatasetDefinition], otherwise=ServersOwn
        )
        self.library = ToolLibrary[LoadedTool](
            settings.tool_definitions_dir, read=read, build=lambda tool: tool
        )
        faults = list(variable_faults(settings, self.library.every_tool()))
        if faults:
            raise SetupError("\n".join(faults))
        self._opener = SourceOpener(settings)
        self._open: _OpenSource | None = None
        self._reported: tuple[Mapping[str, LoadedTool], Report] | None = None

    def __iter__(self) -> Iterator[Operation]:
        return (tool for tool in database_tools(self.tools.values()) if tool.definition.active)

    @property
    def tools(self) -> Mapping[str, LoadedTool]:
        """By name, of any kind, active or not. It is another mapping after any edit."""
        return self.library.of(self._settings.edge_agent_tenant_id)

    def is_off(self, name: str) -> bool:
        return name in self.tools and not self.tools[name].definition.active

    def report(self) -> Report:
        tools = self.tools
        if self._reported is None or self._reported[0] is not tools:
            copies = {each.definition.operation: self._copy_of(each) for each in self}
            report = Report(version=__version__, engine=self._settings.backend, operations=copies)
            self._reported = (tools, report)
        return self._reported[1]

    def variable_of(self, operation: str) -> str | None:
        """The name of the one that is set to override its statement."""
        name = f"{self.dialect}_QUERY_{operation}".upper()
        return name if name in self._settings.query_variables else None

    def passed_over(self) -> Iterator[Path]:
        """The operator's files that may have been meant for this agent, and are of another kind."""
        for tool in self.tools.values():
            if isinstance(tool.definition, ServersOwn) and tool.pack == DEFAULT_PACK:
                yield tool.path

    def statement(self, operation: Operation) -> str:
        return statement_for(operation, self.dialect, self._settings)

    def address(self) -> Address:
        """Raises `SetupError` if the backend's variables are not set."""
        settings = self._settings
        if settings.backend == "mock":
            return load_samples()[DEFAULT_PACK]
        address = settings.address_of(settings.backend)
        if address:
            return address
        needed = VARIABLES_NEEDED[settings.backend]
        raise SetupError(f"EDGE_DATA_BACKEND={settings.backend} needs {needed}.")

    def load_driver(self) -> None:
        """Ahead of the first login, which on a slow machine would time out on the import alone."""
        name = _OPTIONAL_DRIVERS.get(self._settings.backend)
        if name:
            # That login says which extra to install.
            with suppress(ImportError):
                import_module(name)

    def find(self, name: str) -> Operation:
        for operation in self:
            definition = operation.definition
            prefix = DATASET_PREFIX if isinstance(definition, DatasetDefinition) else ""
            if prefix + definition.operation == name:
                return operation
        message = f"The edge agent has no operation {name!r}. Give it the tool's file."
        raise CallError(ErrorCode.OPERATION_UNKNOWN, message)

    async def run(self, operation: Operation, query: Query) -> Table:
        """The server is trusted with nothing: each value is checked again here."""
        definition = operation.definition
        require_applied(query, definition.applies, by="the edge agent's copy of the tool's file")
        if isinstance(definition, SqlDefinition):
            self._check_values(definition, query)
        elif query.dataset:
            check_limits(query.dataset, self._settings)
        source = await self._source_in(query.timezone)
        return await run_query(source, operation, query, self._settings)

    async def aclose(self) -> None:
        if self._open:
            await self._open.source.close()

    def _check_values(self, definition: SqlDefinition, query: Query) -> None:
        definition.own_checker.check(query.arguments, max_depth=self._settings.max_json_depth)
        if definition.per_branch and query.branch_id is None:
            message = "The edge agent's definition needs a branch."
            raise CallError(ErrorCode.INVALID_ARGUMENTS, message)
        if definition.dated and not self._has_fitting_period(query):
            message = (
                f"The edge agent needs a period of 1 to {self._settings.max_period_days} days."
            )
            raise CallError(ErrorCode.INVALID_PERIOD, message)

    def _copy_of(self, operation: Operation) -> Copy:
        variable = None if operation.tenant_id else self.variable_of(operation.definition.operation)
        override = self._settings.query_variables[variable] if variable else None
        return copy_of(operation, self.dialect, override)

    def _has_fitting_period(self, query: Query) -> bool:
        if query.period is None:
            return False
        first, last = query.period
        return 0 <= (last - first).days < self._settings.max_period_days and last.year in _YEARS

    async def _source_in(self, timezone: str) -> SqlSource:
        previous = self._open
        if previous and previous.timezone == timezone:
            return previous.source
        tenant_id = self._settings.edge_agent_tenant_id or ""
        source = self._opener.open(self.address(), tenant_id=tenant_id, timezone=timezone)
        self._open = _OpenSource(timezone, source)
        if previous:
            await previous.source.close()
        return source
