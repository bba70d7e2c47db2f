"""Asking a database about a dataset's source: its columns, their types, and counts of its rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from shared.definitions.statements import Dialect, bare
from shared.sql.fragments import FRAGMENTS, Fragments
from shared.sql.source import SqlSource, clock_binds
from shared.sql.tables import ColumnType, Heading, Table
from shared.sql.text_binds import day_binds
from shared.wire import CallError, ErrorCode

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:.*)?")


@dataclass(frozen=True)
class Probe:
    """Each question is a query like any other: read-only, and within the timeout.

    In the fragments that it takes, the source is called `s`.
    """

    database: SqlSource
    source: str
    local_now: datetime

    @property
    def dialect(self) -> Dialect:
        return self.database.dialect

    @property
    def sql(self) -> Fragments:
        return FRAGMENTS[self.dialect]

    @property
    def table(self) -> str:
        return f"(\n{bare(self.source)}\n) s"

    async def read(self, statement: str, *, max_rows: int | None = None) -> Table:
        binds = {**clock_binds(self.local_now), **day_binds(statement, self.local_now.date())}
        return await self.database.query(statement, binds, max_rows=max_rows)

    async def counts(self, statement: str) -> list[int]:
        """The one row of a statement that only counts."""
        [row] = (await self.read(statement)).rows
        return [int(str(cell or 0).partition(".")[0]) for cell in row]

    async def headings(self, selected: str = "*") -> Sequence[Heading]:
        return (await self.read(f"SELECT {selected} FROM {self.table} WHERE 1 = 0")).headings

    async def refusal(self, selected: str, *, where: str = "1 = 1", rest: str = "") -> str | None:
        """Why the database will not compile this, if it will not. No row is read."""
        try:
            await self.read(
                f"SELECT {selected} FROM {self.table} WHERE 1 = 0 AND ({where}\n) {rest}"
            )
        except CallError as error:
            if error.code != ErrorCode.SOURCE_FAILED:
                raise
            return explain(error)
        return None

    async def type_of(self, column: str) -> ColumnType | None:
        """`None` for a column of SQLite that holds no value."""
        [heading] = await self.headings(f"s.{column}")
        if heading.type:
            return heading.type
        first = f"SELECT s.{column} FROM {self.table} WHERE s.{column} <> '' LIMIT 1"
        match (await self.read(first)).rows:
            case [[str(text)]]:
                return "date" if _ISO_DAY.fullmatch(text) else "text"
            case [_]:
                return "number"
        return None


def explain(error: CallError) -> str:
    """What the database itself said, which an operator may see and a caller may not."""
    return str(error.__cause__ or "").partition("\n")[0] or error.message
