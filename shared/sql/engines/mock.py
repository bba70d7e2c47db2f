"""A pack's sample data as a source, in an in-memory SQLite database."""

import asyncio
import re
import sqlite3
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from shared.definitions.statements import Dialect, bare
from shared.sql.samples import Sample
from shared.sql.source import Binds, Null, SqlLimits, failed, timed_out
from shared.sql.tables import Heading, Table, TableBuilder, Wanted

_BRANCH_WHEN_NONE = "MATRIZ"
_BRANCH_BIND = re.compile(r"branch_id(?:_[0-9]+)?")
_INTEGER_BITS = 63


class MockSource:
    """Each branch is generated when first asked for, and again every hour."""

    dialect: Dialect = "sqlite"

    def __init__(self, sample: Sample, *, tenant_id: str, limits: SqlLimits) -> None:
        self._sample = sample
        self._tenant_id = tenant_id
        self._limits = limits
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.text_factory = lambda data: data.decode(errors="replace")
        self._db.create_function("translate", 3, _translate, deterministic=True)
        self._db.create_function("regexp", 2, _regexp, deterministic=True)
        self._db.executescript(sample.schema)
        self._hour: datetime | None = None
        self._branches: set[str] = set()

    async def query(
        self,
        statement: str,
        binds: Binds,
        fields: Sequence[str] | None = None,
        *,
        max_rows: int | None = None,
        max_bytes: int | None = None,
    ) -> Table:
        wanted = Wanted(fields, self._limits.table.with_rows(max_rows, max_bytes))
        return await asyncio.to_thread(self._query, statement, binds, wanted)

    async def close(self) -> None:
        await asyncio.to_thread(self._close)

    def _close(self) -> None:
        with self._lock:
            self._db.close()

    def _query(self, statement: str, binds: Mapping[str, Any], wanted: Wanted) -> Table:
        with self._lock:
            named = [code for name, code in binds.items() if _BRANCH_BIND.fullmatch(name) and code]
            for branch in named or [_BRANCH_WHEN_NONE]:
                self._fill(branch, binds["local_now"])
            deadline = time.monotonic() + self._limits.timeout_seconds
            self._db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            try:
                with closing(self._db.execute(bare(statement), _storable(binds))) as cursor:
                    headings = [Heading(column[0], None) for column in cursor.description]
                    return TableBuilder(headings, wanted.fields, wanted.limits).read(cursor)
            except sqlite3.Error as error:
                if time.monotonic() > deadline:
                    raise timed_out(self._limits) from error
                lacks_table = str(error).startswith("no such table")
                raise failed(type(error).__name__, lacks_table=lacks_table) from error
            finally:
                self._db.set_progress_handler(None, 0)

    def _fill(self, branch: str, now: datetime) -> None:
        hour = now.replace(minute=0, second=0, microsecond=0)
        if hour == self._hour and branch in self._branches:
            return
        is_stale = hour != self._hour
        self._db.execute("PRAGMA query_only = off")
        with self._db:
            for table, rows in self._sample.generate(self._tenant_id, branch, hour).items():
                if is_stale:
                    self._db.execute(f"DELETE FROM {table}")  # noqa: S608 - the pack's own name
                self._insert(table, rows)
        self._db.execute("PRAGMA query_only = on")
        if is_stale:
            self._branches.clear()
        self._branches.add(branch)
        self._hour = hour

    def _insert(self, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
        if not rows:
            return
        columns = ", ".join(rows[0])
        binds = ", ".join("?" for _ in rows[0])
        insert = f"INSERT INTO {table} ({columns}) VALUES ({binds})"  # noqa: S608
        # Column by column, which is several times quicker than asking of each value what it is.
        cells = [_storable_column([row[column] for row in rows]) for column in rows[0]]
        self._db.executemany(insert, zip(*cells, strict=True))


def _storable(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _storable_value(value) for name, value in values.items()}


def _storable_column(values: list[object]) -> list[object]:
    if {date, datetime, Decimal}.isdisjoint(map(type, values)):
        return values
    return [None if value is None else str(value) for value in values]


def _storable_value(value: object) -> object:
    """SQLite has no dates, decimals or integers past 64 bits. ISO text sorts as dates do."""
    if isinstance(value, Null):
        return None
    is_too_large = isinstance(value, int) and value.bit_length() > _INTEGER_BITS
    return str(value) if is_too_large or isinstance(value, date | Decimal) else value


def _regexp(expression: str, text: str | None) -> bool | None:
    return None if text is None else re.search(expression, text) is not None


def _translate(text: str | None, old: str, new: str) -> str | None:
    return None if text is None else text.translate(str.maketrans(old, new))
