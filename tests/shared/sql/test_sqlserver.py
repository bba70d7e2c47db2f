"""What the real driver sends to the stand-in for SQL Server, and makes of its answers."""

import asyncio
import sys
from dataclasses import replace

import psycopg
import pytest

from shared.sql.datasets.probe import explain
from shared.sql.engines.sqlserver.calls import MOST_BINDS
from shared.sql.rights.review import READER, review_login
from shared.wire import CallError, ErrorCode
from tests.support.sources import opened
from tests.support.sqlserver.parser import syntax_error
from tests.support.stores import run_sql
from tests.support.waiting import eventually

ONE = "SELECT 1 AS n"
READ_AND_EXIT = """
import asyncio, sys
from shared.sql.direct import SourceOpener
from shared.sql.settings import SqlSettings, address_at

async def main():
    address = address_at(sys.argv[1])
    source = SourceOpener(SqlSettings()).open(address, tenant_id="a", timezone="UTC")
    await asyncio.gather(*(source.query("SELECT 1", {}) for _ in range(8)), return_exceptions=True)
    await source.close()

asyncio.run(main())
"""


@pytest.fixture
async def stand_in(sqlserver):
    if sqlserver.stand_in is None:
        pytest.skip("it looks inside the stand-in")
    yield sqlserver.stand_in
    sqlserver.stand_in.offers_encryption = True
    await keep_versions(sqlserver.stand_in, by_default=False, on_request=False)


async def keep_versions(stand_in, *, by_default, on_request):
    change = "is_read_committed_snapshot_on = %s, snapshot_isolation_state = %s"
    await run_sql(stand_in.url, f"UPDATE sys.databases SET {change}", [by_default, int(on_request)])


async def failure(address, statement=ONE, binds=None):
    async with opened(address) as source:
        with pytest.raises(CallError) as raised:
            await source.query(statement, binds or {})
    return raised.value


@pytest.mark.parametrize(
    ("by_default", "on_request", "dirty_reads", "level"),
    [
        (True, True, True, "READ COMMITTED"),
        (False, True, True, "SNAPSHOT"),
        (False, False, True, "READ UNCOMMITTED"),
        (False, False, False, "READ COMMITTED"),
    ],
)
async def test_session_gives_way_to_the_erp(
    sqlserver, stand_in, by_default, on_request, dirty_reads, level
):
    await keep_versions(stand_in, by_default=by_default, on_request=on_request)
    async with opened(replace(sqlserver.address, dirty_reads=dirty_reads)) as source:
        await source.query(ONE, {})
    assert stand_in.sessions[-1].settings == {
        "LOCK_TIMEOUT": "2000",
        "DEADLOCK_PRIORITY": "LOW",
        "DATEFORMAT": "ymd",
        "TRANSACTION ISOLATION LEVEL": level,
    }


async def test_hidden_write_is_rolled_back_and_nothing_is_left_open(sqlserver, stand_in):
    await sqlserver.create("marks", "n int", [])
    writes = "INSERT INTO marks VALUES (1) RETURNING n"
    await run_sql(
        stand_in.url, f"CREATE FUNCTION tsql.mark() RETURNS int AS '{writes}' LANGUAGE sql"
    )
    async with opened(sqlserver.address) as source:
        assert (await source.query("SELECT mark() AS n", {})).rows == [[1]]
        with pytest.raises(CallError):
            await source.query("SELECT n FROM absent WHERE n = :n", {"n": 1})
        session = stand_in.sessions[-1]
        assert (session.is_in_transaction, session.prepared) == (False, set())
    assert await sqlserver.run("SELECT n FROM marks") == []


async def test_locked_table_is_given_up(sqlserver, stand_in):
    await sqlserver.create("busy", "n int", [])
    async with await psycopg.AsyncConnection.connect(stand_in.url) as erp:
        await erp.execute("LOCK busy")
        error = await failure(sqlserver.address, "SELECT n FROM busy")
    assert (error.code, "come first" in error.message) == (ErrorCode.SOURCE_TIMEOUT, True)


async def test_query_that_nobody_waits_for_is_cancelled(sqlserver, stand_in):
    statement = "SELECT stand_in_sleep(60) AS n"
    async with opened(sqlserver.address, sql_timeout_ms=60_000) as source:
        query = asyncio.create_task(source.query(statement, {}))
        await eventually(lambda: stand_in.calls and stand_in.calls[-1].statement == statement)
        query.cancel()
        await eventually(lambda: stand_in.sessions[-1].cancels)


async def test_rows_past_the_limit_are_not_waited_for(sqlserver, stand_in):
    await sqlserver.create("digits", "n int", [(n,) for n in range(500)])
    statement = "SELECT a.n, SPACE(200) AS padding FROM digits a, digits b"
    async with opened(sqlserver.address, sql_timeout_ms=60_000) as source:
        assert (await source.query(statement, {})).truncated
        session = stand_in.sessions[-1]
        assert session.rows_sent < 500 * 500 / 2
        assert (await source.query(ONE, {})).rows == [[1]]


async def test_process_that_is_still_closing_its_connections_exits_cleanly(sqlserver):
    command = [sys.executable, "-c", READ_AND_EXIT, sqlserver.url]
    processes = [await asyncio.create_subprocess_exec(*command) for _ in range(3)]
    assert [await each.wait() for each in processes] == [0] * 3


async def test_code_is_bound_once_and_as_varchar(sqlserver, stand_in):
    async with opened(sqlserver.address) as source:
        binds = {"code": "0101", "name": "São", "unused": 1}
        await source.query("SELECT :code AS a, :code AS b, :name AS c", binds)
    assert stand_in.calls[-1].types == {"code": "varchar(4000)", "name": "nvarchar(4000)"}


async def test_as_many_binds_as_it_takes_run_and_more_are_refused(sqlserver):
    def among(count):
        binds = {f"v{n}": n for n in range(count)}
        return f"SELECT 1 AS n WHERE 7 IN (:{', :'.join(binds)})", binds

    async with opened(sqlserver.address, sql_timeout_ms=60_000) as source:
        assert (await source.query(*among(MOST_BINDS))).rows == [[1]]
    error = await failure(sqlserver.address, *among(MOST_BINDS + 1))
    assert error.code == ErrorCode.INVALID_ARGUMENTS


async def test_certificate_is_checked_unless_the_address_says_otherwise(sqlserver, stand_in):
    logins = len(stand_in.logins)
    checking = replace(sqlserver.address, trusts_certificate=False)
    assert "?trustServerCertificate=yes" in explain(await failure(checking))
    stand_in.offers_encryption = False
    assert "?encrypt=no" in (await failure(sqlserver.address)).message
    assert len(stand_in.logins) == logins
    async with opened(replace(checking, encrypt=False, reads_replica=True)) as source:
        await source.query(ONE, {})
    assert stand_in.logins[-1].is_read_only


async def test_missing_driver_names_its_extra(sqlserver, monkeypatch):
    monkeypatch.setitem(sys.modules, "mssql_python", None)
    assert "`sqlserver` extra" in (await failure(sqlserver.address)).message


async def test_password_stays_a_password(sqlserver, stand_in):
    password = " a;Encrypt=no;b}{é'\"= "
    await failure(replace(sqlserver.address, password=password))
    assert stand_in.logins[-1].password == password


async def test_database_that_cannot_be_opened_is_a_refused_login(sqlserver):
    error = await failure(replace(sqlserver.address, database="restoring"))
    assert "refused the login" in error.message


async def test_login_that_can_write_gets_a_script_for_one_that_cannot(sqlserver, stand_in):
    await sqlserver.create("SB2010", "n int", [])
    await sqlserver.create("[Sales Line]", "n int", [])
    statements = ["SELECT 1 FROM SB2010 b, dbo.[Sales Line] l JOIN absent a ON 1 = 1"]

    async def concerns(user):
        address = replace(sqlserver.address, user=user, password=stand_in.passwords[user])
        async with opened(address) as source:
            return await review_login(source, statements)

    writing, locking = await concerns("sa")
    assert "is a sysadmin" in writing.text
    assert writing.script[-2:] == [
        f"GRANT SELECT ON SB2010 TO {READER};",
        f"GRANT SELECT ON dbo.[Sales Line] TO {READER};",
    ]
    assert syntax_error("\n".join([*writing.script, *locking.script])) is None

    user = f"clerk_{stand_in.port}"
    stand_in.passwords[user] = "password"
    await keep_versions(stand_in, by_default=False, on_request=True)
    await run_sql(
        stand_in.url, f'CREATE ROLE {user}; GRANT SELECT ON sb2010, "sales line" TO {user}'
    )
    assert await concerns(user) == []
    await run_sql(stand_in.url, f"GRANT DELETE ON sb2010 TO {user}")
    [writing] = await concerns(user)
    assert "can write to SB2010." in writing.text


@pytest.mark.parametrize(
    ("statement", "number"),
    [
        ("SELECT 'a' || 'b' AS n", 102),
        ("SELECT LENGTH('a') AS n", 195),
        ("SELECT n FROM (SELECT 1 AS n ORDER BY 1) s", 102),
        ("SELECT 1 AS n FROM (SELECT 1 + 1) s", 8155),
        ("SELECT SUM(n) AS n FROM (VALUES (2000000000), (2000000000)) s (n)", 8115),
    ],
)
async def test_what_sql_server_refuses_fails_here_too(sqlserver, statement, number):
    assert f"error {number}" in (await failure(sqlserver.address, statement)).message
