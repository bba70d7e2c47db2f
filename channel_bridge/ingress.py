"""Ingress: the routes by which messages come in, and the pages on which attendants read them."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from channel_bridge.channel import ChannelFactory, ChannelResources, Channels
from channel_bridge.channels.registry import CHANNELS
from channel_bridge.clients.mcp import open_tool_client
from channel_bridge.handoff.pages import ConversationPages
from channel_bridge.intake.arrivals import open_intake
from channel_bridge.operations.metrics import ingress_probes
from channel_bridge.settings import BridgeSettings
from shared.db.store import StoreOpener, open_store
from shared.web.clients import http_client
from shared.web.requests import Routes

_HTTP_TIMEOUT_SECONDS = 10


@asynccontextmanager
async def open_ingress(
    settings: BridgeSettings,
    *,
    channels: Sequence[ChannelFactory] = CHANNELS,
    open_store: StoreOpener = open_store,
) -> AsyncIterator[Routes]:
    async with (
        open_intake(settings, open_store=open_store) as intake,
        open_tool_client(settings.mcp_server_url) as tools,
        http_client(timeout_seconds=_HTTP_TIMEOUT_SECONDS) as http,
    ):
        registered = Channels(channels, ChannelResources(settings, http))
        yield [
            *registered.routes(intake, tools),
            *ConversationPages(settings, intake, registered).routes,
            *ingress_probes(settings, intake.store),
        ]
