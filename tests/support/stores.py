"""The real PostgreSQL and Valkey that the whole run shares."""

import itertools
import os
import secrets
import shutil
import signal
import tempfile
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import psycopg
from cryptography.exceptions import InvalidTag
from redis.asyncio import Redis

from guarita.embedded.postgres import create_database
from tests.support.waiting import eventually

_MEMORY = Path("/dev/shm")


@contextmanager
def public_folder(*, in_memory=False):
    """Unlike `tmp_path`, one that the servers' account can enter when tests run as root."""
    fits = in_memory and _MEMORY.is_dir() and shutil.disk_usage(_MEMORY).free > 4 * 2**30
    path = Path(tempfile.mkdtemp(prefix="guarita-test-", dir=_MEMORY if fits else "/tmp"))
    path.chmod(0o755)
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


class Stores:
    def __init__(self, variables):
        self._variables = variables
        self._redis_numbers = itertools.cycle(range(1, 16))

    async def new_redis_url(self, number=None):
        """Redis has few databases, so each is emptied of what an earlier test left there."""
        server = self._variables["REDIS_URL"].removesuffix("/0")
        url = f"{server}/{next(self._redis_numbers) if number is None else number}"
        async with Redis.from_url(url) as redis:
            await redis.flushdb()
        return url

    async def new_database_url(self):
        name = f"test_{secrets.token_hex(4)}"
        url = self._variables["DATABASE_URL"]
        await create_database(url, name)
        return f"{url.rpartition('/')[0]}/{name}"

    async def new_variables(self, *, redis_number=None):
        return {
            "DATABASE_URL": await self.new_database_url(),
            "REDIS_URL": await self.new_redis_url(redis_number),
            "GUARITA_SECRET_KEY": secrets.token_hex(16),
        }

    async def set_reachable(self, url, reachable):
        """Have a database refuse connections and end those that it has, or accept them again."""
        name = url.rpartition("/")[2]
        await run_sql(
            self._variables["DATABASE_URL"], f"ALTER DATABASE {name} ALLOW_CONNECTIONS {reachable}"
        )
        if not reachable:
            await run_sql(
                self._variables["DATABASE_URL"],
                "SELECT pg_terminate_backend(pid, 2000) FROM pg_stat_activity WHERE datname = %s",
                [name],
            )


@asynccontextmanager
async def read_only_server(url):
    """The whole server takes no writes during the block, and keeps its connections."""

    async def reload(expected):
        async def has_reloaded():
            return await run_sql(url, "SHOW transaction_read_only") == [(expected,)]

        await admin.execute("SELECT pg_reload_conf()")
        await eventually(has_reloaded)

    async with await psycopg.AsyncConnection.connect(url, autocommit=True) as admin:
        await admin.execute("SET default_transaction_read_only = off")
        await admin.execute("ALTER SYSTEM SET default_transaction_read_only = on")
        try:
            await reload("on")
            yield
        finally:
            await admin.execute("ALTER SYSTEM RESET default_transaction_read_only")
            await reload("off")


@contextmanager
def frozen(*pids):
    """Stop backends of a server that the tests started."""
    try:
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        yield
    finally:
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)


@asynccontextmanager
async def frozen_audit_write(url, cause_write=lambda: None):
    """Freeze a backend in the middle of the next write to the audit."""

    async def waiting():
        sql = """SELECT pid FROM pg_locks WHERE relation = 'audit_log'::regclass AND NOT granted
                 AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""
        return await run_sql(url, sql)

    async with await psycopg.AsyncConnection.connect(url) as blocker:
        await blocker.execute("LOCK audit_log IN SHARE MODE")
        cause_write()
        [(pid,), *_] = await eventually(waiting, seconds=30)
        with frozen(pid):
            await blocker.close()
            yield


async def run_sql(url, sql, params=None):
    async with await psycopg.AsyncConnection.connect(url, autocommit=True) as connection:
        cursor = await connection.execute(sql, params)
        return await cursor.fetchall() if cursor.description else None


async def dump(url):
    """Every row of every table as text, with bytes readable."""
    tables = await run_sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return repr([await run_sql(url, f"SELECT * FROM {name}") for (name,) in tables])


async def everything_held(world, tenant_id):
    """Both stores as text, with all that is encrypted opened."""

    def opened(value):
        with suppress(InvalidTag, ValueError):
            if isinstance(value, bytes):
                return world.store.keyring.unseal(value, tenant_id=tenant_id)
        return value

    url = world.database_url
    held = []
    for (table,) in await run_sql(url, "SELECT tablename FROM pg_tables WHERE schemaname='public'"):
        held += [(table, *map(opened, row)) for row in await run_sql(url, f"TABLE {table}")]
    async with Redis.from_url(world.settings.require("redis_url")) as redis:
        held += [(key, await redis.dump(key)) async for key in redis.scan_iter()]
    return repr(held).lower()
