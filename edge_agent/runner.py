"""Taking commands in: a few run at once, a bounded number wait, and each is logged."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

import structlog

from edge_agent.operations import Operations
from edge_agent.settings import EdgeSettings
from shared.sql.connection_faults import unreached
from shared.sql.datasets.requests import Lookup, Request, Selection
from shared.sql.edge_wire import Command, Outcome
from shared.sql.fingerprints import fingerprint_of
from shared.sql.source import failed
from shared.sql.tables import Table
from shared.wire import CallError, ErrorCode

log = structlog.get_logger()


class Runner:
    def __init__(self, operations: Operations, settings: EdgeSettings) -> None:
        self.operations = operations
        self._slots = asyncio.Semaphore(settings.edge_agent_concurrency)
        self._room = settings.edge_agent_concurrency + settings.edge_agent_max_queue_size
        self.is_stopping = False

    async def run(self, command: Command) -> Outcome:
        query = command.query
        started = time.monotonic()
        found: Table | CallError
        fingerprint = None
        try:
            async with self._slot(command):
                operation = self.operations.find(query.operation)
                fingerprint = fingerprint_of(operation, self.operations.dialect)
                found = await self.operations.run(operation, query)
        except CallError as error:
            found = error
        except Exception:
            log.exception("command_failed", command=str(command.id))
            found = failed("a fault in the edge agent")
        # The arguments' values are left out: they are what someone typed.
        log.info(
            "command",
            command=str(command.id),
            operation=query.operation,
            branch=query.branch_id,
            period=[day.isoformat() for day in query.period] if query.period else None,
            arguments=sorted(query.arguments),
            only=sorted(query.only) if query.only else None,
            **_dataset_fields(query.dataset),
            result=found.code if isinstance(found, CallError) else f"{len(found.rows)} rows",
            why=unreached(found) if isinstance(found, CallError) else None,
            duration_ms=round((time.monotonic() - started) * 1000),
        )
        return Outcome.of(found, applied=query.only or (), fingerprint=fingerprint)

    @asynccontextmanager
    async def _slot(self, command: Command) -> AsyncIterator[None]:
        if self.is_stopping or self._room == 0:
            raise CallError(ErrorCode.AGENT_BUSY, "The edge agent is busy. Try again shortly.")
        expires = time.monotonic() + command.ttl_ms / 1000
        self._room -= 1
        try:
            async with self._slots:
                if time.monotonic() >= expires:
                    message = "The command expired in the edge agent's queue, and was not run."
                    raise CallError(ErrorCode.SOURCE_TIMEOUT, message)
                yield
        finally:
            self._room += 1


def _dataset_fields(request: Request | None) -> dict[str, object]:
    """The members that it names. Keys, names and thresholds are values, and are left out."""
    match request:
        case Lookup():
            return {"branches": request.branches, "lookup": request.dimension}
        case Selection():
            filters = [each.dimension for each in request.filters]
            filters += [each.measure for each in request.thresholds]
            return {
                "branches": request.branches,
                "measures": request.measures,
                "by": request.by,
                "columns": request.columns,
                "filters": filters,
                "segments": request.segments,
                "order": [each.field for each in request.order],
            }
    return {}


@asynccontextmanager
async def open_runner(settings: EdgeSettings) -> AsyncIterator[Runner]:
    # Each command that may run at once needs a connection.
    settings = settings.model_copy(update={"source_pool_size": settings.edge_agent_concurrency})
    async with aclosing(Operations(settings)) as operations:
        # For its error: a missing setting should stop the start, and not the first command.
        operations.address()
        operations.load_driver()
        if settings.has_short_token:
            log.warning("token_too_short")
        async with operations.library.watching():
            yield Runner(operations, settings)
