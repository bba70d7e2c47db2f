"""Bringing a database up to this code's schema."""

import asyncio
import hashlib
from dataclasses import dataclass
from pathlib import Path

import psycopg
import structlog

from shared.db.database import Connection
from shared.errors import SetupError

log = structlog.get_logger()

MIGRATIONS = Path(__file__).with_name("migrations")

_LOCK = "hashtext('guarita.migrations')"
# Longer than PostgreSQL's deadlock_timeout, after which an autovacuum gives way.
_TABLE_WAIT = "1500ms"
_PAUSE_SECONDS = 2


@dataclass(frozen=True)
class _Migration:
    version: int
    name: str
    sql: bytes

    @property
    def checksum(self) -> str:
        return hashlib.sha256(self.sql).hexdigest()


async def migrate(connection: Connection, folder: Path = MIGRATIONS) -> None:
    """Apply what is missing, each file in one transaction. Safe to run from many processes."""
    migrations = _read(folder)
    await connection.execute(f"SELECT pg_advisory_lock({_LOCK})")
    try:
        applied = await _applied(connection)
        _refuse_foreign_schema(applied, migrations)
        for migration in migrations:
            if migration.version not in applied:
                await _apply_when_free(connection, migration)
    except psycopg.Error as error:
        reason = error.diag.message_primary or type(error).__name__
        raise SetupError(f"Cannot migrate the database: {reason}.") from error
    finally:
        if not connection.broken:
            await connection.execute(f"SELECT pg_advisory_unlock({_LOCK})")


async def pending_migrations(connection: Connection) -> list[str]:
    """The names of the files that `migrate` would apply. Refuses what it would refuse."""
    migrations = _read(MIGRATIONS)
    applied = await _applied(connection)
    _refuse_foreign_schema(applied, migrations)
    return [migration.name for migration in migrations if migration.version not in applied]


def latest_version() -> int:
    return _read(MIGRATIONS)[-1].version


def _read(folder: Path) -> list[_Migration]:
    return [
        _Migration(
            version=int(path.name.partition("_")[0]),
            name=path.name,
            # Read as text, so that a checkout with CRLF line ends has the same checksums.
            sql=path.read_text("utf-8").encode(),
        )
        for path in sorted(folder.glob("[0-9]*.sql"))
    ]


async def _applied(connection: Connection) -> dict[int, str]:
    await connection.execute(
        """
        CREATE TABLE IF NOT EXISTS schema_migrations (
            version integer PRIMARY KEY,
            checksum text NOT NULL,
            applied_at timestamptz NOT NULL DEFAULT now()
        )
        """
    )
    cursor = await connection.execute("SELECT version, checksum FROM schema_migrations")
    return {row["version"]: row["checksum"] async for row in cursor}


def _refuse_foreign_schema(applied: dict[int, str], migrations: list[_Migration]) -> None:
    found = max(applied, default=0)
    known = migrations[-1].version
    if found > known:
        raise SetupError(
            f"The database is newer than this Guarita (schema {found}, code {known}). "
            "Upgrade Guarita, or restore a backup made before the upgrade."
        )
    for migration in migrations:
        if migration.version in applied and applied[migration.version] != migration.checksum:
            raise SetupError(
                f"Migration {migration.name} changed after it was applied. "
                "Restore the file and put the change in a new one."
            )


async def _apply_when_free(connection: Connection, migration: _Migration) -> None:
    """Traffic queues behind a migration that waits for a table, so it waits in short spells."""
    while True:
        try:
            await _apply(connection, migration)
        except (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
            log.warning("migration_waiting", migration=migration.name)
            await asyncio.sleep(_PAUSE_SECONDS)
        else:
            return


async def _apply(connection: Connection, migration: _Migration) -> None:
    async with connection.transaction():
        await connection.execute("SELECT set_config('lock_timeout', %s, true)", [_TABLE_WAIT])
        await connection.execute(migration.sql)
        await connection.execute(
            "INSERT INTO schema_migrations (version, checksum) VALUES (%s, %s)",
            (migration.version, migration.checksum),
        )
