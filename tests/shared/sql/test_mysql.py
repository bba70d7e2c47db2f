"""What is particular to MySQL and MariaDB, on a real server."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from shared.sql.datasets.probe import explain
from shared.sql.rights.review import READER, review_login
from shared.wire import CallError, ErrorCode
from tests.support.sources import opened
from tests.support.waiting import eventually


@asynccontextmanager
async def server_setting(mysql, name, value):
    await mysql.run(f"SET GLOBAL {name} = '{value}'")
    try:
        yield
    finally:
        await mysql.run(f"SET GLOBAL {name} = DEFAULT")


async def failure(address, statement, binds=None):
    async with opened(address) as source:
        with pytest.raises(CallError) as raised:
            await source.query(statement, binds or {})
    return raised.value


async def test_columns_of_its_own_types(mysql):
    columns = (
        "a bit(9), b year, c enum('x', 'é'), d set('p', 'q'), e date, f timestamp NULL, g json"
    )
    await mysql.create("odd", columns, [(257, 2026, "é", "p,q", "0000-00-00", 0, "[1]")])
    async with opened(mysql.address) as source:
        table = await source.query("SELECT * FROM odd", {})
    assert table.rows == [[257, 2026, "é", "p,q", None, None, "[1]"]]


async def test_servers_own_mode_changes_no_quote(mysql):
    typed = "a\\' OR 1 = 1 -- "
    async with (
        server_setting(mysql, "sql_mode", "ANSI,NO_BACKSLASH_ESCAPES"),
        opened(mysql.address) as source,
    ):
        table = await source.query("""SELECT "a" AS a, 'b\\\\' AS b, :c AS c""", {"c": typed})
    assert table.rows == [["a", "b\\", typed.rstrip()]]


async def test_function_cannot_write(mysql):
    await mysql.create("marks", "n int", [])
    await mysql.run("DROP FUNCTION IF EXISTS mark")
    body = "BEGIN INSERT INTO marks VALUES (1); RETURN 1; END"
    await mysql.run(f"CREATE FUNCTION mark() RETURNS int DETERMINISTIC {body}")
    assert "error 1792" in (await failure(mysql.address, "SELECT mark() AS n")).message


@pytest.mark.parametrize("column", ["id int", "id int PRIMARY KEY"])
@pytest.mark.parametrize("test", ["id = :id", "id IN (:id, '9')"])
@pytest.mark.parametrize("typed", ["5x", "abc"])
async def test_text_is_not_taken_for_the_number_that_it_starts_with(mysql, column, test, typed):
    await mysql.create("sellers", column, [(0,), (5,)])
    error = await failure(mysql.address, f"SELECT id FROM sellers WHERE {test}", {"id": typed})
    assert error.code == ErrorCode.SOURCE_FAILED


async def test_report_neither_waits_for_a_writer_nor_holds_one_up(mysql):
    await mysql.create("stock", "id int PRIMARY KEY, n int", [(1, 10), (2, 20)])
    [(level, _), *_] = await mysql.run("SHOW VARIABLES LIKE 't%_isolation'")

    async def is_reading():
        return await mysql.run(
            "SELECT 1 FROM information_schema.processlist WHERE state = 'User sleep'"
        )

    async with server_setting(mysql, level, "SERIALIZABLE"), opened(mysql.address) as source:
        with mysql.connect() as erp, erp.cursor() as cursor:
            erp.begin()
            cursor.execute("SET innodb_lock_wait_timeout = 1")
            cursor.execute("UPDATE stock SET n = 21 WHERE id = 2")
            report = asyncio.create_task(
                source.query("SELECT n, SLEEP(2) FROM stock ORDER BY id", {})
            )
            await eventually(is_reading)
            await asyncio.to_thread(cursor.execute, "UPDATE stock SET n = 11 WHERE id = 1")
            assert (await report).rows == [[10, 0], [20, 0]]
            erp.commit()
        # It would wait for a transaction that had read the table and was still open.
        await mysql.run("ALTER TABLE stock ADD COLUMN added int")


async def test_locked_table_is_given_up(mysql):
    await mysql.create("busy", "n int", [])
    with mysql.connect() as erp, erp.cursor() as cursor:
        cursor.execute("LOCK TABLES busy WRITE")
        error = await failure(mysql.address, "SELECT n FROM busy")
    assert (error.code, "come first" in error.message) == (ErrorCode.SOURCE_TIMEOUT, True)


async def test_certificate_is_checked_when_encryption_is_asked_for(mysql):
    if mysql.ca_file is None:
        pytest.skip("it needs the server's own authority")
    checking = replace(mysql.address, encrypt=True)
    assert "certificate is not trusted" in explain(await failure(checking, "SELECT 1"))
    assert "TLS" in (await failure(replace(checking, ca_file="/absent.pem"), "SELECT 1")).message
    cipher = "SELECT variable_value FROM information_schema.session_status "
    cipher += "WHERE variable_name = 'SSL_CIPHER'"
    for address, is_encrypted in [
        (mysql.address, True),
        (replace(checking, ca_file=mysql.ca_file), True),
        (replace(checking, trusts_certificate=True), True),
        (replace(checking, encrypt=False), False),
    ]:
        async with opened(address) as source:
            assert bool((await source.query(cipher, {})).rows[0][0]) == is_encrypted


async def test_script_for_a_login_that_can_write_makes_one_that_only_reads(mysql):
    await mysql.create("`order lines`", "n int", [(1,)])
    await mysql.create("old", "n int", [(1,)])
    await mysql.run("ALTER TABLE old ENGINE = MyISAM")
    await mysql.run(f"DROP USER IF EXISTS {READER}")
    await mysql.run("DROP ROLE IF EXISTS clerk")
    statement = "SELECT COUNT(*) FROM `order lines` l JOIN old o ON l.n = o.n"

    async def concerns(address):
        async with opened(address) as source:
            assert (await source.query(statement, {})).rows == [[1]]
            return await review_login(source, [statement, "SELECT 1 FROM absent"])

    writing, locking = await concerns(mysql.address)
    assert "can write to any table" in writing.text
    for line in [*writing.script, *locking.script]:
        await mysql.run(line.replace("<password>", "sênha@#/?"))
    reader = replace(mysql.address, user=READER, password="sênha@#/?")
    assert await concerns(reader) == []

    await mysql.run(f"GRANT DELETE ON `order lines` TO {READER}")
    for line in ["CREATE ROLE clerk", "GRANT UPDATE ON old TO clerk", f"GRANT clerk TO {READER}"]:
        await mysql.run(line)
    [(version,)] = await mysql.run("SELECT VERSION()")
    await mysql.run(f"SET DEFAULT ROLE clerk {'FOR' if 'Maria' in version else 'TO'} {READER}")
    [writing] = await concerns(reader)
    assert "can write to old, order lines." in writing.text
