"""A dataset's source as one call reads it: for that caller's branches and restrictions."""

from collections.abc import Mapping
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from mcp_server.sources.databases import Sources
from mcp_server.tools.call import AdmittedCall
from shared.definitions.dataset import DatasetDefinition
from shared.sql.cells import Cell
from shared.sql.datasets.requests import Request
from shared.sql.queries import DATASET_PREFIX, Query, restrictions_for
from shared.sql.source import failed
from shared.sql.tables import column_spelling
from shared.wire import CallError, ErrorCode

DatasetCall = AdmittedCall[DatasetDefinition]


@dataclass(frozen=True, slots=True)
class Record:
    """A row of a statement's result."""

    cells: Mapping[str, Cell]

    def __getitem__(self, alias: str) -> Cell:
        try:
            return self.cells[column_spelling(alias)]
        except KeyError:
            raise failed("the edge agent's copy of the dataset defines it otherwise") from None

    def get(self, alias: str) -> Cell:
        return self.cells.get(column_spelling(alias))

    def count(self, alias: str) -> int:
        return int(str(self[alias] or 0).partition(".")[0])


@dataclass(frozen=True, slots=True)
class Records:
    records: list[Record]
    is_cut: bool
    """By the limit on bytes."""


@dataclass(frozen=True, slots=True)
class DatasetSource:
    sources: Sources
    call: DatasetCall

    @property
    def zone(self) -> ZoneInfo:
        return self.call.view.tenant.zone

    async def read(self, request: Request) -> Records:
        call = self.call
        tenant = call.view.tenant
        query = Query(
            operation=DATASET_PREFIX + call.definition.operation,
            timezone=tenant.timezone,
            local_now=call.coverage.now.replace(tzinfo=None, microsecond=0),
            only=restrictions_for(call.definition, call.view.only),
            dataset=request,
        )
        try:
            table = await self.sources.run(tenant, call.tool.source, call.tool, query)
        except CallError as error:
            if error.code is not ErrorCode.OPERATION_UNKNOWN:
                raise
            message = f"{error.message} Datasets need an agent of version 0.2.0 or later."
            raise CallError(error.code, message) from None
        names = [column_spelling(name) for name in table.columns]
        records = [Record(dict(zip(names, row, strict=True))) for row in table.rows]
        return Records(records, table.truncated)
