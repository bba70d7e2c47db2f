"""Several statements in one round trip, with their results read as they arrive.

This uses `psycopg.pq`, psycopg's layer over libpq. Its own `pipeline()` holds every row in memory,
and waits ten seconds for a silent server before it lets itself be cancelled.
"""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from psycopg import OperationalError, pq
from psycopg.pq.abc import PGconn, PGresult

_NO_END_FOLLOWS = (pq.ExecStatus.SINGLE_TUPLE, pq.ExecStatus.PIPELINE_SYNC)


class Parameter(NamedTuple):
    oid: int
    """Of its type, or 0 for the server to infer one."""
    text: bytes | None


class Pipeline:
    """Its methods raise `psycopg.OperationalError` if the connection is lost."""

    def __init__(self, pgconn: PGconn) -> None:
        self._pgconn = pgconn
        self._socket = pgconn.socket
        pgconn.enter_pipeline_mode()

    def add(self, sql: bytes, parameters: Sequence[Parameter] = ()) -> None:
        """Unnamed, so that nothing stays prepared on the server."""
        texts = [parameter.text for parameter in parameters]
        oids = [parameter.oid for parameter in parameters]
        self._pgconn.send_query_params(sql, texts, oids)

    def ask_for_results_so_far(self) -> None:
        self._pgconn.send_flush_request()

    async def send(self) -> None:
        self._pgconn.pipeline_sync()
        while self._pgconn.flush():
            await self._wait(also_to_write=True)

    async def result(self) -> PGresult:
        """The next statement's, or after `expect_rows` its next row. A last one has no row."""
        while self._pgconn.is_busy():
            await self._wait()
        result = self._pgconn.get_result()
        if result is None:
            raise OperationalError("the server left a statement unanswered")
        if result.status not in _NO_END_FOLLOWS:
            # libpq marks the end of each statement with a null result.
            while self._pgconn.is_busy():
                await self._wait()
            self._pgconn.get_result()
        return result

    def expect_rows(self) -> None:
        """Have the next statement's rows come one at a time."""
        self._pgconn.set_single_row_mode()

    async def finish(self) -> None:
        """Pass over the results that are left."""
        result = await self.result()
        while result.status != pq.ExecStatus.PIPELINE_SYNC:
            result = await self.result()

    async def _wait(self, *, also_to_write: bool = False) -> None:
        loop = asyncio.get_running_loop()
        ready = asyncio.Event()
        loop.add_reader(self._socket, ready.set)
        if also_to_write:
            loop.add_writer(self._socket, ready.set)
        try:
            await ready.wait()
        finally:
            loop.remove_reader(self._socket)
            if also_to_write:
                loop.remove_writer(self._socket)
        self._pgconn.consume_input()
