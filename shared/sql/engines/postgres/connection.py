"""Each query in a read-only transaction of its own, in one round trip.

Nothing is set or prepared for the session, which behind a pooler is the next client's too.
"""

import re
from collections.abc import Callable
from functools import lru_cache

import psycopg
from psycopg import pq
from psycopg.pq.abc import PGresult

from shared.definitions.statements import number_binds
from shared.sql.engines.logins import LoginRefusedError
from shared.sql.engines.pool import LinkLostError
from shared.sql.engines.postgres.encodings import LATIN_BYTES, Encoding, encoding_of
from shared.sql.engines.postgres.pipeline import Pipeline
from shared.sql.engines.postgres.types import column_type, reader_for, to_parameter
from shared.sql.source import (
    CONNECT_TIMEOUT_SECONDS,
    Binds,
    SqlLimits,
    failed,
    timed_out,
    unreachable,
)
from shared.sql.tables import Heading, Table, TableBuilder, Wanted

BEGIN = "BEGIN READ ONLY"
LOCAL_SETTINGS = """\
SELECT 1::money, set_config('statement_timeout', $1, true), set_config('TimeZone', $2, true),
  set_config('client_encoding', $3, true), set_config('DateStyle', 'ISO', true),
  set_config('IntervalStyle', 'postgres', true), set_config('bytea_output', 'hex', true),
  set_config('extra_float_digits', '1', true),
  set_config('standard_conforming_strings', 'on', true)"""
CAPPED = "SELECT * FROM (\n{statement}\n) AS result LIMIT {rows}"
END = "ROLLBACK"

# libpq gives no code for a failed connection, only the server's words, in the server's language.
_LOGIN_REFUSED = re.compile(
    r"auth?enti|pg_hba|no password|no such user|not permitted to log in|role +does not exist",
    re.IGNORECASE,
)
_QUOTED_NAME = re.compile(r'"[^"]*"')
_LINK_LOST_STATES = ("08", "57P")


async def connect(url: str, *, timezone: str, limits: SqlLimits) -> "PostgresConnection":
    try:
        connection = await psycopg.AsyncConnection.connect(
            url, client_encoding="utf8", connect_timeout=CONNECT_TIMEOUT_SECONDS
        )
    except psycopg.Error as error:
        if _LOGIN_REFUSED.search(_QUOTED_NAME.sub("", str(error))):
            raise LoginRefusedError(str(error)) from error
        raise unreachable() from error
    return PostgresConnection(connection, timezone=timezone, limits=limits)


class PostgresConnection:
    def __init__(
        self, connection: psycopg.AsyncConnection, *, timezone: str, limits: SqlLimits
    ) -> None:
        self._connection = connection
        self._pipeline = Pipeline(connection.pgconn)
        self._limits = limits
        self._encoding = encoding_of(connection.info.parameter_status("server_encoding") or "UTF8")
        settings = [str(round(limits.timeout_seconds * 1000)), timezone, self._encoding.name]
        self._settings = [to_parameter(value, self._encoding) for value in settings]
        self.is_reusable = True

    async def query(
        self,
        statement: str,
        binds: Binds,
        wanted: Wanted,
        on_answer: Callable[[], None],
    ) -> Table:
        try:
            table = await self._run(statement, binds, wanted, self._encoding, on_answer)
            if self._encoding.is_undeclared and self._may_be_latin(table, statement, binds):
                return await self._run(statement, binds, wanted, LATIN_BYTES, on_answer)
        except psycopg.errors.QueryCanceled as error:
            raise timed_out(self._limits) from error
        except psycopg.Error as error:
            if error.sqlstate is None or error.sqlstate.startswith(_LINK_LOST_STATES):
                raise LinkLostError(str(error)) from error
            lacks_table = isinstance(error, psycopg.errors.UndefinedTable)
            raise failed(type(error).__name__, lacks_table=lacks_table) from error
        return table

    def close(self) -> None:
        self._connection.pgconn.finish()

    def _may_be_latin(self, table: Table, statement: str, binds: Binds) -> bool:
        """Nothing was found with an accent spelt in UTF-8: no row, or only nulls and zeros."""
        if table.truncated or any(any(row) for row in table.rows):
            return False
        sql, names = _capped(statement, self._limits.table.max_rows, self._encoding)
        return not sql.isascii() or not all(str(binds[name]).isascii() for name in names)

    async def _run(
        self,
        statement: str,
        binds: Binds,
        wanted: Wanted,
        sent_as: Encoding,
        on_answer: Callable[[], None],
    ) -> Table:
        sql, names = _capped(statement, wanted.limits.max_rows, sent_as)
        parameters = [to_parameter(binds[name], sent_as) for name in names]
        pipeline = self._pipeline
        self.is_reusable = False
        pipeline.add(BEGIN.encode())
        pipeline.add(LOCAL_SETTINGS.encode(), self._settings)
        pipeline.ask_for_results_so_far()
        pipeline.add(sql, parameters)
        pipeline.add(END.encode())
        await pipeline.send()

        await self._result()
        one_in_money = (await self._result()).get_value(0, 0) or b""
        on_answer()
        return await self._read_table(wanted, self._encoding.decode(one_in_money))

    async def _read_table(self, wanted: Wanted, one_in_money: str) -> Table:
        decode = self._encoding.decode
        self._pipeline.expect_rows()
        result = await self._result()
        columns = range(result.nfields)
        headings = [
            Heading(decode(result.fname(each) or b""), column_type(result.ftype(each)))
            for each in columns
        ]
        readers = [reader_for(result.ftype(each), one_in_money=one_in_money) for each in columns]
        builder = TableBuilder(headings, wanted.fields, wanted.limits)
        while result.ntuples:
            if builder.is_truncated:
                # There may be gigabytes to come. Closing the connection is what stops them.
                return builder.table
            row = []
            for column, read in enumerate(readers):
                data = result.get_value(0, column)
                row.append(None if data is None else read(decode(data)))
            builder.add(row)
            result = await self._result()
        await self._pipeline.finish()
        self.is_reusable = True
        return builder.table

    async def _result(self) -> PGresult:
        """Raises the statement's error, once its transaction has been ended."""
        result = await self._pipeline.result()
        if result.status != pq.ExecStatus.FATAL_ERROR:
            return result
        # After an error the server skips the rest of a pipeline, and with it the ROLLBACK.
        await self._pipeline.finish()
        self._pipeline.add(END.encode())
        await self._pipeline.send()
        await self._pipeline.finish()
        self.is_reusable = True
        raise self._error_of(result)

    def _error_of(self, result: PGresult) -> psycopg.Error:
        state = result.error_field(pq.DiagnosticField.SQLSTATE) or b""
        message = result.error_field(pq.DiagnosticField.MESSAGE_PRIMARY) or b""
        try:
            kind = psycopg.errors.lookup(state.decode())
        except KeyError:
            kind = psycopg.DatabaseError
        error = kind(self._encoding.decode(message))
        error.sqlstate = state.decode() or None
        return error


@lru_cache(maxsize=2048)
def _capped(statement: str, max_rows: int, encoding: Encoding) -> tuple[bytes, list[str]]:
    """The statement with a limit on its rows, and the names of its binds in their order."""
    text, names = number_binds(statement)
    # One row over the limit is how we know that there were more.
    return encoding.encode_statement(CAPPED.format(statement=text, rows=max_rows + 1)), names
