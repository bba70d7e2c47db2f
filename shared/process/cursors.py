"""Running a statement on the cursor that last ran it, which already has its adapters."""

from functools import cached_property
from typing import Any

import psycopg
from psycopg.abc import Params
from psycopg.rows import Row


class CursorKeeper(psycopg.AsyncConnection[Row]):
    """A new cursor is a quarter of what the driver spends on a short statement."""

    max_kept = 32

    @cached_property
    def _kept(self) -> dict[str | bytes, tuple[Any, psycopg.AsyncCursor[Row]]]:
        return {}

    async def run(self, sql: str | bytes, params: Params | None) -> psycopg.AsyncCursor[Row]:
        """Read the result before the connection runs anything else."""
        # The cursor knows its statement by identity, so the first string is kept with it.
        known, cursor = self._kept.pop(sql, None) or (sql, self.cursor())
        await cursor.execute(known, params)
        # A cursor holds on to its last result.
        if cursor.pgresult and cursor.pgresult.ntuples <= 1:
            self._kept[sql] = known, cursor
            if len(self._kept) > self.max_kept:
                del self._kept[next(iter(self._kept))]
        return cursor
