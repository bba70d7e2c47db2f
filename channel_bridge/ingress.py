"""Ingress: the routes by which messages come in, and the pages on which attendants read them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from channel_bridge.channels.http import Interactions
from channel_bridge.channels.whatsapp.routes import Webhook
from channel_bridge.clients.mcp import open_tool_client
from channel_bridge.handoff.pages import ConversationPages
from channel_bridge.intake.arrivals import open_intake
from channel_bridge.operations.metrics import ingress_probes
from channel_bridge.settings import BridgeSettings
from shared.db.store import StoreOpener, open_store
from shared.web.requests import Routes


@asynccontextmanager
async def open_ingress(
    settings: BridgeSettings, *, open_store: StoreOpener = open_store
) -> AsyncIterator[Routes]:
    async with (
        open_intake(settings, open_store=open_store) as intake,
        open_tool_client(settings.mcp_server_url) as tools,
    ):
        yield [
            *Webhook(settings, intake).routes,
            *Interactions(settings, intake, tools).routes,
            *ConversationPages(settings, intake).routes,
            *ingress_probes(settings, intake.store),
        ]
