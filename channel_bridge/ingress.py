"""Ingress: takes messages in, commits them and wakes a worker."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from channel_bridge.jobs import open_wake_ups
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.inbox import Arrival, Inbox
from channel_bridge.store.outbox import Outbox
from channel_bridge.whatsapp.routes import Webhook
from shared.group_commit import GroupCommit
from shared.store import open_store
from shared.web import Routes


@asynccontextmanager
async def open_ingress(settings: BridgeSettings) -> AsyncIterator[Routes]:
    async with (
        open_store(settings) as store,
        open_wake_ups(settings.require("redis_url")) as wake_ups,
    ):
        inbox = Inbox(store)

        async def accept(arrivals: list[Arrival]) -> None:
            wake_ups.send(await inbox.accept(arrivals))

        webhook = Webhook(
            settings,
            store.tenants,
            accept=GroupCommit(accept).submit,
            record=GroupCommit(Outbox(store).record).submit,
        )
        yield webhook.routes
