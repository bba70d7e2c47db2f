"""A stand-in for SQL Server, to which the real driver connects.

Each statement goes through Microsoft's parser, is translated, and runs on PostgreSQL. As in SQL
Server, nothing here stops a write. It has no plans or row locks, and its text compares by case.
"""

import asyncio
import re
import secrets
import ssl
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psycopg
import trustme
from sqlglot.errors import SqlglotError

from tests.support.sqlserver import tds
from tests.support.sqlserver.parser import syntax_error
from tests.support.sqlserver.translation import SqlServerError, translate
from tests.support.stores import run_sql

_MOST_ARGUMENTS = 2100
_ROWS_AT_ONCE = 100
_SETTING = re.compile(
    r"SET (LOCK_TIMEOUT|DEADLOCK_PRIORITY|DATEFORMAT|TRANSACTION ISOLATION LEVEL) (.*)"
)
_TRANSACTIONS = {
    "BEGIN TRANSACTION": "BEGIN",
    "IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION": "ROLLBACK",
}
_NUMBERS = {
    "42P01": 208,
    "42703": 207,
    "42702": 209,
    "42501": 229,
    "42803": 8120,
    "42883": 195,
    "22P02": 245,
    "22007": 241,
    "22008": 241,
    "22003": 8115,
    "22012": 8134,
    "55P03": 1222,
    "40P01": 1205,
}


@dataclass
class Session:
    login: tds.Login
    is_encrypted: bool
    database: psycopg.AsyncConnection
    settings: dict = field(default_factory=dict)
    prepared: set = field(default_factory=set)
    rows_sent: int = 0
    cancels: int = 0

    @property
    def is_in_transaction(self):
        return self.database.info.transaction_status != psycopg.pq.TransactionStatus.IDLE


@dataclass(frozen=True)
class Call:
    statement: str
    types: dict
    binds: dict


class StandIn:
    def __init__(self, url):
        self.url = url
        """Of the PostgreSQL database underneath."""
        self.database = url.rpartition("/")[2]
        self.port = None
        self.passwords = {"sa": secrets.token_hex(8)}
        """Each login but `sa` runs as PostgreSQL's role of its name."""
        self.logins = []
        self.sessions = []
        self.calls = []
        self.offers_encryption = True
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.maximum_version = ssl.TLSVersion.TLSv1_2
        trustme.CA().issue_cert("127.0.0.1").configure_cert(self._tls)

    async def serve(self, reader, writer):
        link = tds.Link(reader, writer)
        try:
            with suppress(EOFError, OSError):
                session = await self._log_in(link)
                if session:
                    async with session.database:
                        await self._answer(link, session)
        finally:
            writer.close()

    async def _log_in(self, link):
        _, prelogin = await link.receive()
        is_encrypted = self.offers_encryption and tds.wants_encryption(prelogin)
        await link.send(tds.prelogin_reply(tds.ENCRYPTED if is_encrypted else tds.NOT_ENCRYPTED))
        if is_encrypted:
            await link.start_tls(self._tls)
        login = tds.read_login((await link.receive())[1])
        self.logins.append(login)
        refusal = tds.error(18456, f"Login failed for user '{login.user}'.")
        if self.passwords.get(login.user) != login.password:
            await link.send(refusal + tds.done(status=tds.FAILED))
            return None
        if login.database != self.database:
            unknown = tds.error(4060, f'Cannot open database "{login.database}".')
            await link.send(unknown + refusal + tds.done(status=tds.FAILED))
            return None
        role = "" if login.user == "sa" else f" -c role={login.user}"
        database = await psycopg.AsyncConnection.connect(
            self.url, autocommit=True, options=f"-c search_path=public,tsql -c jit=off{role}"
        )
        await link.send(tds.login_reply(self.database))
        self.sessions.append(Session(login, is_encrypted, database))
        return self.sessions[-1]

    async def _answer(self, link, session):
        """The next message is awaited while a reply is worked out, since it may cancel that."""
        reply = None
        try:
            while True:
                kind, payload = await link.receive()
                if reply:
                    if kind == tds.CANCEL:
                        reply.cancel()
                    await asyncio.wait([reply])
                    if not reply.cancelled():
                        reply.result()
                reply = asyncio.create_task(self._reply(link, session, kind, payload))
        finally:
            if reply:
                reply.cancel()
                await asyncio.gather(reply, return_exceptions=True)
            # Leaving its block would commit.
            await session.database.close()

    async def _reply(self, link, session, kind, payload):
        if kind == tds.CANCEL:
            session.cancels += 1
            await link.send(tds.done(status=tds.CANCELLED))
            return
        try:
            if kind == tds.CALL:
                await self._answer_call(link, session, *tds.read_call(payload))
            else:
                cursor = await self._run_batch(session, tds.read_batch(payload))
                await self._send_rows(link, session, cursor, tds.DONE, b"")
        except SqlServerError as error:
            end = tds.DONE_PROC if kind == tds.CALL else tds.DONE
            await link.send(tds.error(error.number, str(error)) + tds.done(end, tds.FAILED))

    async def _send_rows(self, link, session, cursor, token, after):
        more = tds.MORE if after else 0
        if not (cursor and cursor.description):
            await link.send(tds.done(token, more) + after)
            return
        rows = await cursor.fetchall()
        types = session.database.adapters.types
        columns = [(each.name, types[each.type_code].name) for each in cursor.description]
        waiting = b""
        for count, row in enumerate(tds.result(columns, rows)):
            waiting += row
            if count and count % _ROWS_AT_ONCE == 0:
                await link.send(waiting, is_whole=False)
                await asyncio.sleep(0)
                session.rows_sent += _ROWS_AT_ONCE
                waiting = b""
        await link.send(waiting + tds.done(token, tds.COUNTED | more, len(rows)) + after)

    async def _answer_call(self, link, session, procedure, arguments):
        if procedure == tds.UNPREPARE:
            session.prepared.discard(arguments[0])
            await link.send(tds.procedure_end())
            return
        if len(arguments) > _MOST_ARGUMENTS:
            raise SqlServerError(8003, "The incoming request has too many parameters.")
        if procedure != tds.PREPARE_AND_RUN or not arguments[2].startswith("EXEC sp_executesql "):
            raise SqlServerError(50000, "The stand-in takes binds only through sp_executesql.")
        _, _, outer, *inner = arguments
        await self._parse(outer)
        cursor = await self._execute_sql(session, *inner)
        handle = len(self.calls)
        session.prepared.add(handle)
        end = tds.procedure_end(handle=handle)
        await self._send_rows(link, session, cursor, tds.DONE_IN_PROC, end)

    async def _execute_sql(self, session, statement, declared="", *values):
        if declared:
            await self._parse(f"DECLARE {declared}")
        types = dict(re.findall(r"@(\w+) ([\w()]+)", declared))
        binds = dict(zip(types, values, strict=True))
        self.calls.append(Call(statement, types, binds))
        await self._parse(statement)
        return await self._run(session, statement, binds)

    async def _run_batch(self, session, batch):
        await self._parse(batch)
        cursor = None
        for statement in filter(None, map(str.strip, batch.split(";"))):
            if setting := _SETTING.fullmatch(statement):
                session.settings[setting[1]] = setting[2]
                if setting[1] == "LOCK_TIMEOUT":
                    await session.database.execute(f"SET lock_timeout = {int(setting[2])}")
            elif statement in _TRANSACTIONS:
                await session.database.execute(_TRANSACTIONS[statement])
            else:
                cursor = await self._run(session, statement, {})
        return cursor

    async def _parse(self, batch):
        complaint = await asyncio.to_thread(syntax_error, batch)
        if complaint:
            raise SqlServerError(102, complaint)

    async def _run(self, session, statement, binds):
        try:
            translated = await asyncio.to_thread(translate, statement, binds)
            return await session.database.execute(translated, prepare=False)
        except SqlglotError as error:
            raise SqlServerError(50000, f"The stand-in cannot translate this: {error}") from error
        except psycopg.Error as error:
            raise SqlServerError(_NUMBERS.get(error.sqlstate, 50000), str(error)) from error


@asynccontextmanager
async def open_stand_in(url):
    """`url` is that of an empty PostgreSQL database."""
    await run_sql(url, Path(__file__).with_name("functions.sql").read_text())
    stand_in = StandIn(url)
    serving = []
    server = await asyncio.start_server(
        lambda *ends: serving.append(asyncio.create_task(stand_in.serve(*ends))), "127.0.0.1", 0
    )
    stand_in.port = server.sockets[0].getsockname()[1]
    try:
        yield stand_in
    finally:
        server.close()
        for task in serving:
            task.cancel()
        ended = await asyncio.gather(*serving, return_exceptions=True)
    assert [each for each in ended if isinstance(each, Exception)] == []
