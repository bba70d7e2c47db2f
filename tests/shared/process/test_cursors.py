from datetime import date


async def test_statement_run_again_shows_nothing_of_the_run_before(world):
    sql = "SELECT %(value)s AS value FROM generate_series(1, %(rows)s)"
    runs = [(1, 1), ("um", 1), (None, 1), (2**40, 0), (date(2026, 1, 2), 3), ([1, 2], 1)]
    async with world.store.db.connection() as connection:
        for value, rows in runs:
            cursor = await connection.run(sql, {"value": value, "rows": rows})
            assert await cursor.fetchall() == [{"value": value}] * rows
