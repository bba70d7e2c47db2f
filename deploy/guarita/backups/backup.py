"""Making a backup, whether or not the product is running."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

import psycopg

from guarita.backups import archive, dumps
from guarita.data_dir import DataDir, Secrets, open_data_dir
from guarita.demo.ownership import belongs_to_the_demo
from guarita.embedded.postgres import data_major, start_postgres
from guarita.embedded.programs import Programs
from guarita.secret_key import KEY
from guarita.settings import StackSettings
from guarita.supervisor import open_supervisor
from mcp_server.kinds.registry import load_catalog
from shared import __version__
from shared.db.database import connect
from shared.db.keyring import open_keyring
from shared.errors import SetupError
from shared.fields import reveal


async def back_up(settings: StackSettings, path: Path, *, with_key: bool) -> archive.Manifest:
    """Only a key that the data folder generated goes in. The operator keeps their own."""
    folder = Secrets(settings.guarita_data_dir)
    generated = folder.remembered(KEY)
    async with _database(settings) as url:
        key = (
            reveal(settings.guarita_secret_key)
            or generated
            or settings.require("guarita_secret_key")
        )
        # A folder in which no stack has run cannot tell whether `up` has served the database.
        is_demo = folder.secrets_file.exists() and await belongs_to_the_demo(url, folder)
        holds_key = with_key and key == generated
        manifest = await _describe(url, key, holds_key=holds_key, is_demo=is_demo)
        tools = await dumps.find_tools(settings, manifest.postgres_major)
        with archive.writing(path) as zipped:
            zipped.writestr(archive.MANIFEST, manifest.model_dump_json(by_alias=True, indent=2))
            with zipped.open(archive.DUMP, "w", force_zip64=True) as target:
                dumps.dump(tools, url, target)
            archive.add_pack_files(
                zipped, settings.guarita_data_dir, set(load_catalog(settings).packs)
            )
    return manifest


@asynccontextmanager
async def database_of(settings: StackSettings, data_dir: DataDir) -> AsyncIterator[str]:
    """`DATABASE_URL`, else the embedded server, started for the block."""
    if settings.database_url:
        yield settings.database_url.get_secret_value()
        return
    async with open_supervisor(
        lock_fd=data_dir.lock_fd, remove_on_death=data_dir.stack_file
    ) as supervisor:
        programs = Programs(settings, supervisor, data_major(data_dir))
        yield await start_postgres(data_dir, programs, supervisor)


@asynccontextmanager
async def _database(settings: StackSettings) -> AsyncIterator[str]:
    if settings.database_url:
        yield settings.database_url.get_secret_value()
    elif (settings.guarita_data_dir / "postgres").exists():
        async with (
            open_data_dir(settings.guarita_data_dir) as data_dir,
            database_of(settings, data_dir) as url,
        ):
            yield url
    else:
        raise SetupError(
            f"{settings.guarita_data_dir} holds no database. "
            "Name the right folder with --data-dir, or set DATABASE_URL."
        )


async def _describe(url: str, key: str, *, holds_key: bool, is_demo: bool) -> archive.Manifest:
    """Migrates nothing: this may be the backup before an upgrade."""
    async with await connect(url) as connection:
        try:
            cursor = await connection.execute(
                """
                SELECT max(version) AS schema_version,
                       EXISTS (SELECT FROM workers WHERE seen_at > now() - interval '1 minute')
                           AS had_workers
                FROM schema_migrations
                """
            )
        except psycopg.errors.UndefinedTable as error:
            raise SetupError("Guarita has never run on this database.") from error
        [facts] = await cursor.fetchall()
        await open_keyring(connection, key)
        return archive.Manifest(
            made_at=datetime.now(UTC),
            guarita_version=__version__,
            postgres_major=connection.info.server_version // 10_000,
            key_check=archive.key_check(key),
            secret_key=key if holds_key else None,
            is_demo=is_demo,
            **facts,
        )
