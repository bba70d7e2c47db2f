"""An Oracle to test on: the one at TEST_ORACLE_URL, else an emulator of its protocol.

The emulator runs PostgreSQL underneath. It exercises the real driver, not Oracle's SQL.
"""

import asyncio
import os
import re
import socket
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

import oracledb
import pytest

from guarita.data_dir import open_data_dir
from guarita.embedded.postgres import start_postgres
from guarita.supervisor import Program, open_supervisor
from shared.sql.settings import OracleAddress
from tests.support.stores import public_folder, run_sql
from tests.support.warehouse import SAMPLE, TABLES, Warehouse

_TYPES = {r"\btext\b": "VARCHAR2(200)", r"\bnumeric\b": "NUMBER", r"\btimestamp\b": "DATE"}


class Oracle:
    def __init__(self, address, emulator_url=None):
        self.address = address
        self.emulator_url = emulator_url
        self.is_emulated = emulator_url is not None

    @property
    def source(self):
        return {
            "type": "oracle",
            "oracleConnectString": self.address.connect_string,
            "oracleUser": self.address.user,
            "oraclePassword": self.address.password,
        }

    async def create(self, table, columns, rows):
        """`columns` is in Oracle's types, and `rows` are tuples."""
        if not self.is_emulated:
            await asyncio.to_thread(self._create, table, columns, rows)
            return
        for oracle, postgres in [
            ("VARCHAR2", "varchar"),
            ("NUMBER", "numeric"),
            ("DATE", "timestamp(0)"),
        ]:
            columns = columns.replace(oracle, postgres)
        await run_sql(
            self.emulator_url, f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} ({columns})"
        )
        for row in rows:
            await run_sql(
                self.emulator_url,
                f"INSERT INTO {table} VALUES ({','.join(['%s'] * len(row))})",
                row,
            )

    async def load(self, *batches):
        if self.is_emulated:
            await Warehouse(self.emulator_url).load(*batches)
            return
        for table in TABLES:
            [columns] = re.findall(rf"CREATE TABLE {table} \((.*?)\);", SAMPLE.schema, re.S)
            for postgres, oracle in _TYPES.items():
                columns = re.sub(postgres, oracle, columns)
            names = re.findall(r"^    ([a-z_]+) ", columns, re.M)
            rows = [
                tuple(row[name] for name in names)
                for batch in batches
                for row in batch.get(table, ())
            ]
            if rows:
                await self.create(table, columns, rows)

    def _create(self, table, columns, rows):
        address = self.address
        with oracledb.connect(
            dsn=address.connect_string, user=address.user, password=address.password
        ) as db:
            cursor = db.cursor()
            with suppress(oracledb.DatabaseError):
                cursor.execute(f"DROP TABLE {table}")
            cursor.execute(f"CREATE TABLE {table} ({columns})")
            binds = ", ".join(f":{n + 1}" for n in range(len(rows[0])))
            cursor.executemany(f"INSERT INTO {table} VALUES ({binds})", rows)
            db.commit()


class _DebiansPostgres:
    def __init__(self, major):
        self._major = major

    async def postgres_folder(self):
        return Path(f"/usr/lib/postgresql/{self._major}/bin")


@asynccontextmanager
async def open_oracle():
    given = os.environ.get("TEST_ORACLE_URL")
    if given:
        url = urlsplit(given)
        location = f"{url.hostname}:{url.port or 1521}{url.path}"
        yield Oracle(OracleAddress(location, unquote(url.username), unquote(url.password)))
        return
    orafce = next(Path("/usr/share/postgresql").glob("*/extension/orafce.control"), None)
    if orafce is None:
        pytest.skip("no TEST_ORACLE_URL, and the emulator needs Debian's postgresql-*-orafce")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    async def listens():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with public_folder() as path:
        async with (
            open_data_dir(path) as data_dir,
            open_supervisor(
                lock_fd=data_dir.lock_fd, remove_on_death=data_dir.stack_file
            ) as parent,
        ):
            url = await start_postgres(data_dir, _DebiansPostgres(orafce.parts[-3]), parent)
            # If the emulator loads orafce itself, it then sets a parameter that this version lacks.
            await run_sql(url, "CREATE EXTENSION orafce")
            command = [
                Path(sys.executable).with_name("seerdb-mirror"),
                "--host",
                "127.0.0.1",
                "--port",
                str(port),
            ]
            command += ["--encryption", "accepted", "postgres", url, "--presents", "12.1"]
            options = {"env": {**os.environ, "MIRROR_USERS": "WMS:wms"}}
            parent.start(
                Program("emulator", command, data_dir.log_path("emulator"), options=options)
            )
            await parent.wait_until("emulator", listens)
            dsn = f"127.0.0.1:{port}/wms"
            # It sets itself up during the first login, which is then slower than a source allows.
            first = await asyncio.to_thread(oracledb.connect, dsn=dsn, user="WMS", password="wms")
            first.close()
            yield Oracle(OracleAddress(dsn, "WMS", "wms"), url)
