"""The embedded PostgreSQL server."""

import shutil
import signal
from pathlib import Path

import psycopg
from psycopg import sql

from guarita.data_dir import DataDir
from guarita.embedded.isolation import (
    LOOPBACK,
    keep_port,
    popen_options,
    server_file,
    server_folder,
)
from guarita.embedded.programs import Programs
from guarita.supervisor import Program, Supervisor
from shared.errors import SetupError

_NAME = "guarita"
_PASSWORD = "postgresPassword"  # noqa: S105 - the key that it is kept under


def data_major(data_dir: DataDir) -> int | None:
    version_file = data_dir.path / "postgres" / "data" / "PG_VERSION"
    return int(version_file.read_text()) if version_file.exists() else None


async def start_postgres(data_dir: DataDir, programs: Programs, supervisor: Supervisor) -> str:
    """Returns the address of Guarita's database."""
    data = server_folder(data_dir, "postgres") / "data"
    if data.exists() and not data_dir.remembered(_PASSWORD):
        raise SetupError(
            f"{data_dir.secrets_file} is gone, and {data} cannot be opened without it."
        )
    folder = await programs.postgres_folder()
    password = data_dir.secret(_PASSWORD)
    log_path = data_dir.log_path("postgres")
    if not data.exists():
        await _initialize(folder / "initdb", data, password, log_path, supervisor)

    port = keep_port(data_dir, "postgresPort")
    options = {
        "listen_addresses": LOOPBACK,
        "port": port,
        # A socket's path may not pass 107 bytes, which a data folder's easily does.
        "unix_socket_directories": "",
        # Statements and error details quote people's data.
        "log_error_verbosity": "terse",
        "log_min_error_statement": "panic",
        "log_checkpoints": "off",
    }
    command = [
        str(folder / "postgres"),
        "-D",
        str(data),
        *(f"--{name}={value}" for name, value in options.items()),
    ]
    supervisor.start(
        Program("postgres", command, log_path, stop_signal=signal.SIGINT, options=popen_options())
    )
    server = f"postgresql://{_NAME}:{password}@{LOOPBACK}:{port}"
    await supervisor.wait_until("postgres", lambda: _answers(f"{server}/postgres"))
    await create_database(f"{server}/postgres", _NAME)
    return f"{server}/{_NAME}"


async def database_exists(url: str, name: str) -> bool:
    async with await psycopg.AsyncConnection.connect(url) as connection:
        found = await connection.execute("SELECT FROM pg_database WHERE datname = %s", (name,))
        return found.rowcount > 0


async def create_database(url: str, name: str) -> None:
    if not await database_exists(url, name):
        async with await psycopg.AsyncConnection.connect(url, autocommit=True) as connection:
            await connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))


async def _initialize(
    initdb: Path, data: Path, password: str, log_path: Path, supervisor: Supervisor
) -> None:
    # Built aside and renamed, so that an interrupted first start leaves nothing half made.
    draft = data.with_name("data.new")
    shutil.rmtree(draft, ignore_errors=True)
    password_file = server_file(data.with_name("password"), password)
    command = [
        str(initdb),
        f"--pgdata={draft}",
        f"--username={_NAME}",
        f"--pwfile={password_file}",
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--locale=C",
        "--locale-provider=icu",
        "--icu-locale=pt-BR",
    ]
    program = Program("initdb", command, log_path, options=popen_options())
    try:
        if not await supervisor.run(program):
            reason = program.last_log_line()
            raise SetupError(f"Cannot create the database: {reason} (see {log_path})")
    finally:
        password_file.unlink()
    draft.rename(data)


async def _answers(url: str) -> bool:
    try:
        connection = await psycopg.AsyncConnection.connect(url, connect_timeout=2)
    except psycopg.OperationalError:
        return False
    await connection.close()
    return True
