import asyncio

import pytest

from guarita.settings import StackSettings
from shared.db.database import connect
from shared.db.migrate import migrate
from shared.db.store import open_store
from shared.errors import SetupError
from tests.support.stores import run_sql
from tests.support.waiting import eventually

AWAITED_LOCKS = """
    SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'
"""


@pytest.fixture
async def url(stores):
    return await stores.new_database_url()


@pytest.fixture
def migrate_to(url, tmp_path):
    async def migrate_to(*scripts):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        for number, script in enumerate(scripts, 1):
            (folder / f"{number:04}_step.sql").write_text(script)
        async with await connect(url) as connection:
            await migrate(connection, folder)

    return migrate_to


async def test_simultaneous_starts_apply_each_file_once(migrate_to, url):
    scripts = "CREATE TABLE t (x text); SELECT pg_sleep(0.1)", "INSERT INTO t VALUES ('100%')"
    await asyncio.gather(*(migrate_to(*scripts) for _ in range(4)))
    assert await run_sql(url, "SELECT x FROM t") == [("100%",)]


async def test_failing_file_leaves_nothing_of_itself(migrate_to, url):
    with pytest.raises(SetupError, match="division by zero"):
        await migrate_to("CREATE TABLE t (x int)", "INSERT INTO t VALUES (1); SELECT 1/0")
    assert await run_sql(url, "SELECT count(*) FROM t") == [(0,)]
    assert await run_sql(url, "SELECT version FROM schema_migrations") == [(1,)]


async def until_a_lock_is_awaited(url):
    async def is_awaited():
        return await run_sql(url, AWAITED_LOCKS)

    await eventually(is_awaited)


async def test_traffic_passes_a_migration_that_waits_for_a_backup(migrate_to, url):
    first = "CREATE TABLE t (x int)"
    await migrate_to(first)
    async with await connect(url) as backup, backup.transaction():
        await backup.execute("TABLE t")
        migration = asyncio.create_task(migrate_to(first, "ALTER TABLE t ADD y int DEFAULT 2"))
        await until_a_lock_is_awaited(url)
        await run_sql(url, "INSERT INTO t VALUES (1)")
        assert not migration.done()
    await migration
    assert await run_sql(url, "TABLE t") == [(1, 2)]


async def test_migration_that_loses_a_deadlock_is_tried_again(migrate_to, url):
    first = "CREATE TABLE a (x int); CREATE TABLE b (x int)"
    await migrate_to(first)
    async with await connect(url) as turn, turn.transaction():
        # Whoever looks for the deadlock first is the one that fails.
        await turn.execute("SET deadlock_timeout = '1h'")
        await turn.execute("INSERT INTO b VALUES (1)")
        second = "ALTER TABLE a ADD y int DEFAULT 2; ALTER TABLE b ADD y int DEFAULT 2"
        migration = asyncio.create_task(migrate_to(first, second))
        await until_a_lock_is_awaited(url)
        await turn.execute("INSERT INTO a VALUES (1)")
    await migration
    assert await run_sql(url, "TABLE a UNION ALL TABLE b") == [(1, 2), (1, 2)]


async def test_newer_database_and_edited_file_are_refused(migrate_to):
    await migrate_to("SELECT 1", "SELECT 2")
    with pytest.raises(SetupError, match=r"newer than this Guarita \(schema 2, code 1\)"):
        await migrate_to("SELECT 1")
    with pytest.raises(SetupError, match=r"0002_step\.sql changed"):
        await migrate_to("SELECT 1", "SELECT 3")


async def test_wrong_secret_key_is_noticed_at_start(url):
    async with open_store(StackSettings(database_url=url, guarita_secret_key="a" * 32)):
        pass
    with pytest.raises(SetupError, match="GUARITA_SECRET_KEY is not the key"):
        async with open_store(StackSettings(database_url=url, guarita_secret_key="b" * 32)):
            pass


@pytest.mark.parametrize("bad", ["senha@sem-esquema", "postgresql://u:senha@127.0.0.1:1/x"])
async def test_bad_address_is_reported_without_its_password(bad):
    with pytest.raises(SetupError, match="DATABASE_URL") as raised:
        await connect(bad)
    assert "senha" not in str(raised.value)


async def test_database_that_is_not_utf8_is_refused(url):
    options = "TEMPLATE template0 ENCODING SQL_ASCII LOCALE_PROVIDER libc LOCALE 'C'"
    await run_sql(url, f"CREATE DATABASE ascii {options}")
    with pytest.raises(SetupError, match="is SQL_ASCII"):
        await connect(f"{url.rpartition('/')[0]}/ascii")
