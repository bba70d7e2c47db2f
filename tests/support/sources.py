"""Customers' databases, and what stands in front of them."""

import asyncio
import secrets
import socket
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from psycopg.conninfo import conninfo_to_dict

from guarita.embedded.isolation import popen_options
from shared.sql.direct import SourceOpener
from shared.sql.settings import PostgresAddress, SqlSettings
from tests.support.stores import public_folder, run_sql
from tests.support.waiting import eventually

_PGBOUNCER = Path("/usr/sbin/pgbouncer")


@asynccontextmanager
async def opened(address, **settings):
    """The source at `address`, which may be a PostgreSQL's URL."""
    if isinstance(address, str):
        address = PostgresAddress(address)
    opener = SourceOpener(SqlSettings(**settings))
    source = opener.open(address, tenant_id="test", timezone="America/Sao_Paulo")
    try:
        yield source
    finally:
        await source.close()


async def database_in(encoding, *, beside):
    name = f"test_{secrets.token_hex(4)}"
    options = f"ENCODING '{encoding}' LOCALE_PROVIDER libc LOCALE 'C' TEMPLATE template0"
    await run_sql(beside, f"CREATE DATABASE {name} {options}")
    return f"{beside.rpartition('/')[0]}/{name}"


@asynccontextmanager
async def pgbouncer(url):
    """The address of `url` behind a pooler in transaction mode, with one server connection."""
    if not _PGBOUNCER.exists():
        pytest.skip("needs Debian's pgbouncer")
    parts = conninfo_to_dict(url)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def listens():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with public_folder() as folder:
        (folder / "users").write_text(f'"{parts["user"]}" "{parts["password"]}"\n')
        lines = [
            "[databases]",
            f"* = host=127.0.0.1 port={parts['port']}",
            "[pgbouncer]",
            "listen_addr = 127.0.0.1",
            f"listen_port = {port}",
            "unix_socket_dir =",
            "auth_type = scram-sha-256",
            f"auth_file = {folder / 'users'}",
            "pool_mode = transaction",
            "default_pool_size = 1",
        ]
        (folder / "pgbouncer.ini").write_text("\n".join(lines))
        command = [_PGBOUNCER, "--quiet", folder / "pgbouncer.ini"]
        process = await asyncio.to_thread(subprocess.Popen, command, **popen_options())
        try:
            await eventually(listens)
            yield url.replace(f":{parts['port']}/", f":{port}/")
        finally:
            process.kill()
            process.wait()
