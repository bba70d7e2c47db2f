"""The real PostgreSQL and Valkey that the whole run shares."""

import itertools
import secrets
import shutil
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
from cryptography.exceptions import InvalidTag
from redis.asyncio import Redis

from guarita.embedded.postgres import create_database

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

    @property
    def shared_redis_url(self):
        return self._variables["REDIS_URL"]

    def new_redis_url(self):
        return f"{self.shared_redis_url.removesuffix('/0')}/{next(self._redis_numbers)}"

    async def new_database_url(self):
        name = f"test_{secrets.token_hex(4)}"
        url = self._variables["DATABASE_URL"]
        await create_database(url, name)
        return f"{url.rpartition('/')[0]}/{name}"

    async def new_variables(self):
        return {
            "DATABASE_URL": await self.new_database_url(),
            "REDIS_URL": self.new_redis_url(),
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
