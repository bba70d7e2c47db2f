"""Where every channel's messages enter: committed to the inbox, then announced to a worker."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import UUID

from channel_bridge.jobs import WakeUps, open_wake_ups
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.answers import Answers
from channel_bridge.store.inbox import Arrival, Inbox
from shared.group_commit import GroupCommit
from shared.store import Store, open_store


class FrontDesk:
    def __init__(self, store: Store, wake_ups: WakeUps) -> None:
        self.store, self.answers = store, Answers(store)
        self._inbox, self._wake_ups = Inbox(store), wake_ups
        self._commit = GroupCommit(self._write)

    async def accept(self, *arrivals: Arrival) -> None:
        await self._commit.submit(*arrivals)

    async def submit(self, arrival: Arrival) -> str:
        """Returns the turn's trace id: the first one's, if the message was seen before."""
        await self.accept(arrival)
        return await self.answers.trace_id_of(arrival.tenant_id, arrival.message.provider_id)

    def wake(self, conversation_id: UUID) -> None:
        """For a conversation that gained a reply from outside a turn."""
        self._wake_ups.send([conversation_id])

    async def _write(self, arrivals: list[Arrival]) -> None:
        self._wake_ups.send(await self._inbox.accept(arrivals))


@asynccontextmanager
async def open_front_desk(settings: BridgeSettings) -> AsyncIterator[FrontDesk]:
    async with (
        open_store(settings) as store,
        open_wake_ups(settings.require("redis_url")) as wake_ups,
    ):
        yield FrontDesk(store, wake_ups)
