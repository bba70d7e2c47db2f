"""`reverse-client` mode: poll the server for commands, and post each result. Nothing listens."""

import asyncio
import random
import time
from contextlib import aclosing
from uuid import UUID

import structlog

from edge_agent.link import Link, LinkError
from edge_agent.runner import Runner, open_runner
from edge_agent.settings import EdgeSettings
from shared.sql.edge_wire import Command, Outcome, Report
from shared.sql.source import failed

log = structlog.get_logger()

_MAX_BACKOFF_FACTOR = 15
_RESULT_RETRY_SECONDS = 0.3
_RESEND_SECONDS = 60


def reconnect_delay(base_seconds: float, failures: int) -> float:
    """Doubling, with jitter, so that a restarted server is not met by every agent at once."""
    doublings = min(failures - 1, _MAX_BACKOFF_FACTOR.bit_length())
    factor = min(2**doublings, _MAX_BACKOFF_FACTOR)
    return base_seconds * factor * random.uniform(0.5, 1)


class _Client:
    def __init__(self, link: Link, runner: Runner, settings: EdgeSettings) -> None:
        self._link = link
        self._runner = runner
        self._base_delay = settings.edge_agent_reconnect_delay_ms / 1000
        self._last_report: Report | None = None
        self._reported_at = 0.0
        self.in_hand: dict[UUID, asyncio.Task[None]] = {}

    async def keep_polling(self) -> None:
        failures = 0
        is_connected = False
        while True:
            try:
                # A probe answers at once, where a poll would leave the log silent while it waits.
                report = self._report_if_due() if is_connected else None
                answer = await self._link.poll(self.in_hand, probe=not is_connected, report=report)
            except Exception as error:
                failures += 1
                is_connected = False
                self._last_report = None
                if isinstance(error, LinkError):
                    log.warning("server_unreachable", reason=str(error))
                else:
                    log.exception("poll_failed")
                await asyncio.sleep(reconnect_delay(self._base_delay, failures))
                continue
            if is_connected:
                failures = 0
            else:
                is_connected = True
                log.info("connected", source=answer.source)
            for command in answer.commands:
                if command.id not in self.in_hand:
                    self.in_hand[command.id] = asyncio.create_task(self._handle(command))

    def _report_if_due(self) -> Report | None:
        """Also once in a while, for a server that was upgraded without the link breaking."""
        report = self._runner.operations.report()
        if report is self._last_report and time.monotonic() - self._reported_at < _RESEND_SECONDS:
            return None
        self._last_report = report
        self._reported_at = time.monotonic()
        return report

    async def _handle(self, command: Command) -> None:
        expires = time.monotonic() + command.ttl_ms / 1000
        try:
            await self._send_result(command.id, await self._runner.run(command), expires)
        finally:
            del self.in_hand[command.id]

    async def _send_result(self, command_id: UUID, outcome: Outcome, expires: float) -> None:
        while time.monotonic() < expires:
            try:
                await self._link.send_result(command_id, outcome)
                return
            except LinkError as error:
                log.warning("result_not_taken", command=str(command_id), reason=str(error))
                if error.status == 413 and not outcome.error:
                    outcome = Outcome.of(failed("its result is larger than the server takes"))
                elif error.status and error.status < 500:
                    return
                await asyncio.sleep(_RESULT_RETRY_SECONDS)


async def run_reverse_client(settings: EdgeSettings, stopping: asyncio.Event) -> None:
    async with open_runner(settings) as runner, aclosing(Link(settings)) as link:
        client = _Client(link, runner, settings)
        async with asyncio.TaskGroup() as group:
            polling = group.create_task(client.keep_polling())
            await stopping.wait()
            # The poll stays open meanwhile: hanging up would tell the server that we are gone.
            runner.is_stopping = True
            if client.in_hand:
                await asyncio.wait(client.in_hand.values())
            polling.cancel()
            # What came in meanwhile was only being refused.
            for refusal in client.in_hand.values():
                refusal.cancel()
