"""Where every channel's messages enter: committed to the inbox, then announced to a worker."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from uuid import UUID

from channel_bridge.intake.commits import Commits
from channel_bridge.intake.jobs import WakeUps, open_wake_ups
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.answers import Answers
from channel_bridge.store.inbox import Arrival, Inbox
from channel_bridge.store.statistics import analyze_if_outgrown
from shared.db.store import Store, StoreOpener, open_store
from shared.wire import CallError, ErrorCode

_COUNT_EVERY_SECONDS = 1
_RETRY_AFTER_SECONDS = 30


class Intake:
    def __init__(self, store: Store, wake_ups: WakeUps, *, max_waiting: int) -> None:
        self.store = store
        self.answers = Answers(store)
        self._inbox = Inbox(store)
        self._wake_ups = wake_ups
        self._commits = Commits(self._write, write_batch=self._write_batch)
        self._max_waiting = max_waiting
        self._full = set[str]()
        self._counted_until = 0.0

    async def accept(self, *arrivals: Arrival) -> None:
        """Raises for a tenant whose backlog is full, once the others' messages are committed."""
        full = await self._full_tenants()
        admitted = [arrival for arrival in arrivals if arrival.tenant_id not in full]
        if admitted:
            await self._commits.submit(admitted)
        if len(admitted) < len(arrivals):
            message = f"This tenant has {self._max_waiting} messages waiting. Try again later."
            details = {"retryAfterSeconds": _RETRY_AFTER_SECONDS}
            raise CallError(ErrorCode.RATE_LIMITED, message, details)

    async def submit(self, arrival: Arrival) -> str:
        """For a sender who waits on the line, and finds the reply in `answers`.

        Returns the turn's trace id: the first one's, if the message was seen before.
        """
        await self.accept(replace(arrival, entry="interaction"))
        return await self.answers.trace_id_of(arrival.tenant_id, arrival.message.provider_id)

    def wake(self, conversation_id: UUID, tenant_id: str) -> None:
        """For a conversation that gained a reply from outside a turn."""
        self._wake_ups.send({conversation_id: tenant_id})

    async def _full_tenants(self) -> set[str]:
        if time.monotonic() >= self._counted_until:
            self._counted_until = time.monotonic() + _COUNT_EVERY_SECONDS
            self._full = await self._inbox.tenants_with(waiting=self._max_waiting)
        return self._full

    async def _write(self, arrivals: list[Arrival]) -> None:
        self._wake_ups.send(await self._inbox.accept(arrivals))

    async def _write_batch(self, arrivals: list[Arrival]) -> None:
        """The sweep finds these. Their wake-ups would queue in front of everyone else's."""
        await self._inbox.accept(arrivals)
        await analyze_if_outgrown(self.store.db)


@asynccontextmanager
async def open_intake(
    settings: BridgeSettings, *, open_store: StoreOpener = open_store
) -> AsyncIterator[Intake]:
    async with (
        open_store(settings) as store,
        open_wake_ups(settings.require("redis_url")) as wake_ups,
    ):
        yield Intake(store, wake_ups, max_waiting=settings.max_waiting_messages)
