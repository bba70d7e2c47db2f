"""The workload of the Python peers: one order by its key, among twenty tools."""

import os
from typing import Any

from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

TOKEN = os.environ["BENCH_TOKEN"]
NAMES = [f"sale_{number}" for number in range(20)]

pool = AsyncConnectionPool(
    os.environ["BENCH_DATABASE_URL"],
    kwargs={"autocommit": True, "row_factory": dict_row},
    min_size=8,
    open=False,
)


async def find(number: int) -> dict[str, Any]:
    async with pool.connection() as connection:
        cursor = await connection.execute(
            "SELECT id, status, total_cents, customer FROM sales WHERE branch_id = %s AND id = %s",
            ("SP01", number),
        )
        return await cursor.fetchone()
