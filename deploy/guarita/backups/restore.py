"""Restoring a backup. Whatever was there is set aside, never deleted."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import psycopg
from psycopg.conninfo import make_conninfo
from psycopg.sql import SQL, Identifier

from guarita.backups import archive, dumps
from guarita.backups.backup import database_of
from guarita.data_dir import Secrets, open_data_dir
from guarita.demo.ownership import warehouse_name
from guarita.embedded.postgres import create_database
from guarita.secret_key import KEY, NEXT_KEY
from guarita.settings import StackSettings
from guarita.stack import RAN_UP
from shared.db.database import Connection, connect
from shared.db.migrate import latest_version, migrate
from shared.errors import SetupError
from shared.fields import reveal

_HOLD_UNFINISHED_WORK = """
    WITH messages AS (
        UPDATE inbox SET state = 'failed', error = 'restored' WHERE state = 'open' RETURNING id
    ), replies AS (
        UPDATE outbox SET state = 'failed', error = 'restored', as_voice = false, as_file = false
        WHERE state IN ('pending', 'sending') RETURNING id
    ), reports AS (
        UPDATE subscriptions SET done_until = now(), asked_at = NULL
    )
    SELECT id FROM messages UNION ALL SELECT id FROM replies
"""


@dataclass(frozen=True)
class _Database:
    name: str
    postgres_major: int
    is_empty: bool


async def restore(settings: StackSettings, path: Path, *, replace: bool) -> list[str]:
    """Returns what to tell the operator."""
    stamp = f"{datetime.now(UTC):%Y%m%d%H%M%S}"
    with archive.reading(path) as (zipped, manifest):
        key = _key_for(manifest, settings)
        if manifest.schema_version > latest_version():
            raise SetupError(
                f"A newer Guarita ({manifest.guarita_version}) made it. Upgrade first."
            )
        async with (
            open_data_dir(settings.guarita_data_dir) as data_dir,
            database_of(settings, data_dir) as url,
        ):
            existing = await _describe_database(url)
            if not (existing.is_empty or replace):
                raise SetupError("The database is not empty. Add --replace to set it aside.")
            aside = None if existing.is_empty else f"{existing.name[:40]}_before_{stamp}"
            major = max(existing.postgres_major, manifest.postgres_major)
            tools = await dumps.find_tools(settings, major)
            async with _empty_database(url, existing.name, aside) as target:
                with zipped.open(archive.DUMP) as source:
                    dumps.load(tools, target, source)
                held = await _migrate_and_hold(target, manifest)
            if not settings.guarita_secret_key:
                _adopt_key(data_dir, key, stamp)
            data_dir.remember(RAN_UP, not manifest.is_demo)
            if manifest.is_demo:
                # The demo knows its database by this one, which it fills at each start.
                with suppress(psycopg.errors.InsufficientPrivilege):
                    await create_database(url, warehouse_name(url))
            archive.extract_pack_files(zipped, data_dir.path)
    return list(_report(manifest, held, aside))


def _key_for(manifest: archive.Manifest, settings: StackSettings) -> str:
    kept = Secrets(settings.guarita_data_dir).remembered(KEY)
    key = reveal(settings.guarita_secret_key) or manifest.secret_key or kept
    if key and archive.key_check(key) == manifest.key_check:
        return key
    where = f"`secretKey` in its {archive.MANIFEST}" if manifest.secret_key else "not in the file"
    raise SetupError(f"Set GUARITA_SECRET_KEY to the key of this backup, which is {where}.")


def _adopt_key(kept: Secrets, key: str, stamp: str) -> None:
    previous = kept.remembered(KEY)
    if previous not in (None, key):
        kept.remember(f"{KEY}Before{stamp}", previous)
    kept.remember(KEY, key)
    kept.remember(NEXT_KEY, None)


async def _describe_database(url: str) -> _Database:
    async with await connect(url) as connection:
        tables = await connection.execute("SELECT FROM pg_stat_user_tables")
        return _Database(
            name=connection.info.dbname,
            postgres_major=connection.info.server_version // 10_000,
            is_empty=tables.rowcount == 0,
        )


@asynccontextmanager
async def _empty_database(url: str, name: str, aside: str | None) -> AsyncIterator[str]:
    """With `aside`, a new database that takes the old one's name once the block has succeeded."""
    if aside is None:
        yield url
        return
    draft = f"{name[:40]}_restoring"
    old = Identifier(name)
    new = Identifier(draft)
    rename = SQL("ALTER DATABASE {} RENAME TO {}")
    drop = SQL("DROP DATABASE IF EXISTS {}")
    async with await connect(make_conninfo(url, dbname="postgres")) as admin:
        await _execute(admin, drop.format(new))
        await _execute(admin, SQL("CREATE DATABASE {} TEMPLATE template0").format(new))
        try:
            yield make_conninfo(url, dbname=draft)
            async with admin.transaction():
                await _execute(admin, rename.format(old, Identifier(aside)))
                await _execute(admin, rename.format(new, old))
        finally:
            await _execute(admin, drop.format(new))


async def _execute(admin: Connection, statement: psycopg.sql.Composed) -> None:
    try:
        await admin.execute(statement)
    except psycopg.errors.ObjectInUse as error:
        raise SetupError("The database is in use. Stop Guarita, then restore.") from error
    except psycopg.Error as error:
        raise SetupError(
            f"Cannot replace the database: {error.diag.message_primary}. "
            "Point DATABASE_URL at an empty one."
        ) from error


async def _migrate_and_hold(url: str, manifest: archive.Manifest) -> int:
    """Returns how many messages and replies were held for the operator.

    Workers that outlived the backup probably finished what it shows as unfinished, and doing that
    work again would answer people twice.
    """
    async with await connect(url) as connection:
        await migrate(connection)
        await connection.execute("ANALYZE")
        if not manifest.had_workers:
            return 0
        held = await connection.execute(_HOLD_UNFINISHED_WORK)
        return held.rowcount


def _report(manifest: archive.Manifest, held: int, aside: str | None) -> Iterator[str]:
    yield f"Restored the backup of {manifest.made_at:%Y-%m-%d %H:%M} UTC."
    if aside:
        yield f"The previous database is kept as {aside}. Drop it when you no longer need it."
    if held:
        yield f"Unfinished messages and replies ({held}) wait for you at /conversations/queue."
    yield "Repeat any erasure or revocation made since then."
