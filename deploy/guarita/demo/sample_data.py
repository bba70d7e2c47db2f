"""Loading a pack's sample data into a PostgreSQL database."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import psycopg
from psycopg import sql

Rows = Sequence[Mapping[str, Any]]
Tables = Mapping[str, Rows]


async def load_tables(url: str, schema: str, batches: Iterable[Tables]) -> None:
    """Replace the tables that `batches` name, in one transaction."""
    batches = list(batches)
    names = sql.SQL(", ").join(map(sql.Identifier, {name for batch in batches for name in batch}))
    async with await psycopg.AsyncConnection.connect(url) as connection:
        cursor = connection.cursor()
        await cursor.execute(sql.SQL("DROP TABLE IF EXISTS {} CASCADE").format(names))
        await cursor.execute(schema.encode())
        for batch in batches:
            for table, rows in batch.items():
                if rows:
                    await _copy(cursor, table, rows)
        await cursor.execute(sql.SQL("ANALYZE {}").format(names))


async def _copy(cursor: psycopg.AsyncCursor[Any], table: str, rows: Rows) -> None:
    columns = list(rows[0])
    statement = sql.SQL("COPY {} ({}) FROM STDIN").format(
        sql.Identifier(table), sql.SQL(", ").join(map(sql.Identifier, columns))
    )
    async with cursor.copy(statement) as copy:
        for row in rows:
            await copy.write_row([row[column] for column in columns])
