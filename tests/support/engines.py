"""SQL Server and MySQL to test on, with one interface.

TEST_SQLSERVER_URL and TEST_MYSQL_URL name scratch databases on real servers, whose tables are
replaced. Without them, SQL Server is a stand-in, and MySQL is Debian's MariaDB.
"""

import asyncio
import os
import re
import secrets
import socket
import subprocess
from contextlib import asynccontextmanager, closing
from pathlib import Path

import mssql_python
import psycopg
import pymysql
import pytest
import trustme

from guarita.embedded.isolation import popen_options
from shared.database_urls import read_mysql_url, read_sqlserver_url
from tests.support.sqlserver.stand_in import open_stand_in
from tests.support.sqlserver.translation import translate
from tests.support.stores import public_folder, run_sql
from tests.support.waiting import eventually
from tests.support.warehouse import SAMPLE, TABLES

ENGINES = ("sqlserver", "mysql")
ON_EACH_ENGINE = [pytest.param(each, marks=pytest.mark.engines) for each in ENGINES]
"""Parameters whose tests run in `make test-engines`."""

_MARIADB = Path("/usr/sbin/mariadbd")


class _Engine:
    def __init__(self, url):
        self.url = url

    @property
    def source(self):
        """For a tenant."""
        return {"type": self.dialect, "url": self.url}

    @property
    def agent_settings(self):
        return {"edge_data_backend": self.dialect, f"{self.dialect}_url": self.url}

    async def create(self, table, columns, rows):
        """`columns` is in the engine's types, and `rows` are tuples."""
        await self.run(f"DROP TABLE IF EXISTS {table}")
        await self.run(f"CREATE TABLE {table} ({columns})")
        if rows:
            marks = ", ".join([self.mark] * len(rows[0]))
            await self.run(f"INSERT INTO {table} VALUES ({marks})", rows)

    async def load(self, *batches, **tables):
        """The warehouse's tables, with these rows."""
        for table in TABLES:
            [columns] = re.findall(rf"CREATE TABLE {table} \((.*?)\);", SAMPLE.schema, re.S)
            for postgres, own in self.warehouse_types.items():
                columns = re.sub(postgres, own, columns)
            names = re.findall(r"^    ([a-z_]+) ", columns, re.M)
            rows = [row for batch in (*batches, tables) for row in batch.get(table, ())]
            await self.create(table, columns, [tuple(row[name] for name in names) for row in rows])


class SqlServer(_Engine):
    dialect = "sqlserver"
    mark = "?"
    warehouse_types = {  # noqa: RUF012
        r"\btext\b": "varchar(100)",
        r"\bnumeric\b(?!\()": "decimal(18, 3)",
        r"\btimestamp\b": "datetime2",
    }

    def __init__(self, url, stand_in=None):
        super().__init__(url)
        self.address = read_sqlserver_url(url)
        self.stand_in = stand_in

    async def create(self, table, columns, rows):
        if self.stand_in is None:
            await super().create(table, columns, rows)
            return
        created = translate(f"CREATE TABLE {table} ({columns})", {})
        table = re.sub(r"[][]", '"', table.lower())
        await run_sql(self.stand_in.url, f"DROP TABLE IF EXISTS {table}; {created}")
        async with (
            await psycopg.AsyncConnection.connect(self.stand_in.url) as connection,
            connection.cursor().copy(f"COPY {table} FROM STDIN") as copy,
        ):
            for row in rows:
                await copy.write_row(row)
        await run_sql(self.stand_in.url, f"ANALYZE {table}")

    async def run(self, sql, rows=None):
        """As the database's owner, and committed."""
        return await asyncio.to_thread(self._run, sql, rows)

    def _run(self, sql, rows):
        address = self.address
        connection = mssql_python.connect(
            Server=address.server,
            Database=address.database,
            UID=address.user,
            PWD=address.password,
            Encrypt="yes" if address.encrypt else "no",
            TrustServerCertificate="yes",
            autocommit=True,
        )
        with closing(connection), connection.cursor() as cursor:
            cursor.executemany(sql, rows) if rows else cursor.execute(sql)
            return list(map(tuple, cursor.fetchall())) if cursor.description else None


class MySql(_Engine):
    dialect = "mysql"
    mark = "%s"
    warehouse_types = {  # noqa: RUF012
        r"\btext\b": "varchar(100)",
        r"\bnumeric\b(?!\()": "decimal(18, 3)",
        r"\btimestamp\b": "datetime",
    }

    def __init__(self, url):
        super().__init__(url)
        self.address = read_mysql_url(url)
        self.ca_file = None

    async def create(self, table, columns, rows):
        await super().create(table, columns, rows)
        # InnoDB counts rows in the background, and a plan made halfway can run past the timeout.
        await self.run(f"ANALYZE TABLE {table}")

    async def run(self, sql, rows=None):
        """As the database's owner, and committed."""
        return await asyncio.to_thread(self._run, sql, rows)

    def connect(self):
        address = self.address
        return pymysql.connect(
            host=address.host,
            port=address.port,
            database=address.database,
            user=address.user,
            password=address.password,
            autocommit=True,
            sql_mode="",
        )

    def _run(self, sql, rows):
        with self.connect() as connection, connection.cursor() as cursor:
            cursor.executemany(sql, rows) if rows else cursor.execute(sql)
            return list(cursor.fetchall())


@asynccontextmanager
async def open_sqlserver(stores):
    mssql_python.pooling(enabled=False)
    given = os.environ.get("TEST_SQLSERVER_URL")
    if given:
        yield SqlServer(given)
        return
    async with open_stand_in(await stores.new_database_url()) as stand_in:
        place = f"127.0.0.1:{stand_in.port}/{stand_in.database}?trustServerCertificate=yes"
        server = SqlServer(f"sqlserver://sa:{stand_in.passwords['sa']}@{place}", stand_in)
        # The driver loads its libraries at the first login, which is slower than a source allows.
        await server.run("SELECT 1")
        yield server


@asynccontextmanager
async def open_mysql():
    given = os.environ.get("TEST_MYSQL_URL")
    if given:
        yield MySql(given)
        return
    if not _MARIADB.exists():
        pytest.skip("no TEST_MYSQL_URL, and Debian's mariadb-server-core is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    password = secrets.token_hex(8)
    server = MySql(f"mysql://owner:{password}@127.0.0.1:{port}/erp")

    async def answers():
        try:
            return await server.run("SELECT 1")
        except pymysql.OperationalError:
            return False

    with public_folder(in_memory=True) as folder:
        folder.chmod(0o777)
        (folder / "start.sql").write_text(
            "CREATE DATABASE erp CHARACTER SET utf8mb4;\n"
            f"CREATE USER owner IDENTIFIED BY '{password}';\n"
            "GRANT ALL ON *.* TO owner WITH GRANT OPTION;\n"
        )
        options = ["--no-defaults", f"--datadir={folder / 'data'}", "--innodb-log-file-size=8M"]
        run = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **popen_options()}
        install = ["mariadb-install-db", *options, "--skip-test-db"]
        await asyncio.to_thread(subprocess.run, install, check=True, **run)
        options += [f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder / 'socket'}"]
        options += [f"--init-file={folder / 'start.sql'}", "--skip-name-resolve"]
        options += [f"--ssl-cert={folder / 'tls.pem'}", f"--ssl-key={folder / 'tls.pem'}"]
        authority = trustme.CA()
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
            folder / "tls.pem"
        )
        server.ca_file = str(folder / "authority.pem")
        authority.cert_pem.write_to_path(server.ca_file)
        process = await asyncio.to_thread(subprocess.Popen, [_MARIADB, *options], **run)
        try:
            await eventually(answers, seconds=60)
            yield server
        finally:
            process.kill()
            process.wait()


def open_engine(dialect, stores):
    return open_sqlserver(stores) if dialect == "sqlserver" else open_mysql()
