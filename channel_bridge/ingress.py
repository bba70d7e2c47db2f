"""Ingress: the routes by which messages come in, and the pages on which attendants read them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from channel_bridge.front_desk import open_front_desk
from channel_bridge.handoff.pages import ConversationPages
from channel_bridge.interactions import Interactions
from channel_bridge.operations.metrics import ingress_probes
from channel_bridge.settings import BridgeSettings
from channel_bridge.tool_client import open_tool_client
from channel_bridge.whatsapp.routes import Webhook
from shared.web.requests import Routes


@asynccontextmanager
async def open_ingress(settings: BridgeSettings) -> AsyncIterator[Routes]:
    async with (
        open_front_desk(settings) as desk,
        open_tool_client(settings.mcp_server_url) as tools,
    ):
        yield [
            *Webhook(settings, desk).routes,
            *Interactions(settings, desk, tools).routes,
            *ConversationPages(settings, desk).routes,
            *ingress_probes(settings, desk.store),
        ]
