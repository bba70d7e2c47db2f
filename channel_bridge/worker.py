"""The worker. `guarita worker` and `arq channel_bridge.worker.WorkerSettings` both start it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from datetime import timedelta
from typing import Any

import structlog

from channel_bridge.channels.whatsapp.graph import Graph
from channel_bridge.channels.whatsapp.media import Media
from channel_bridge.clients.llm import ChatModels
from channel_bridge.clients.mcp import open_tool_client
from channel_bridge.clients.openai_sdk import OpenAIClients
from channel_bridge.clients.speech import SpeechProviders
from channel_bridge.handoff.handoffs import Handoffs
from channel_bridge.intake import jobs
from channel_bridge.operations.meter import Meter
from channel_bridge.operations.periodic import running_periodic_jobs
from channel_bridge.settings import BridgeSettings
from channel_bridge.speech.voice_notes import VoiceNotes
from channel_bridge.store.inbox import Inbox
from channel_bridge.store.leases import Leases
from channel_bridge.turns.delivery import Delivery
from channel_bridge.turns.dispatcher import Dispatcher
from channel_bridge.turns.routing import Routing
from channel_bridge.turns.runner import TurnRunner
from shared.db.store import StoreOpener, open_store
from shared.process.logs import configure_logs
from shared.process.settings import load_settings
from shared.process.system import allow_open_files
from shared.process.tracing import configure_tracing
from shared.web.clients import http_client

log = structlog.get_logger()

_GRAPH_TIMEOUT_SECONDS = 10


@asynccontextmanager
async def open_worker(
    settings: BridgeSettings, *, open_store: StoreOpener = open_store
) -> AsyncIterator[None]:
    """Work during the block. Turns in hand finish before it ends."""
    redis_url = settings.require("redis_url")
    async with (
        open_store(settings) as store,
        open_tool_client(settings.mcp_server_url) as tools,
        http_client(timeout_seconds=_GRAPH_TIMEOUT_SECONDS) as http,
    ):
        inbox, graph = Inbox(store), Graph(http, settings)
        clients = OpenAIClients(http)
        speech = SpeechProviders(clients, timeout_seconds=settings.audio_timeout_ms / 1000)
        voice_notes = VoiceNotes(settings, Media(graph, http, settings), speech)
        meter = Meter(store, settings)
        routing = Routing(Handoffs(store, settings), http, settings.mcp_server_url)
        dispatcher = Dispatcher(
            settings,
            tenants=store.tenants,
            leases=Leases(store.db, duration=timedelta(milliseconds=settings.lease_ms)),
            inbox=inbox,
            turns=TurnRunner(
                settings,
                store.keyring,
                inbox,
                tools,
                ChatModels(clients),
                voice_notes,
                graph,
                routing,
                meter,
            ),
            delivery=Delivery(store, graph, meter, settings),
        )
        async with (
            aclosing(speech),
            running_periodic_jobs(store, http, settings),
            dispatcher.running(),
            jobs.taking_wake_ups(redis_url, dispatcher.wake),
        ):
            log.info("worker_started")
            yield


def __getattr__(name: str) -> dict[str, Any]:
    # Built when arq asks for it, so that importing this module reads no settings.
    if name != "WorkerSettings":
        raise AttributeError(name)
    settings = load_settings(BridgeSettings)

    async def work() -> None:
        # The `arq` command sets up logging of its own after it has read these options.
        configure_logs(settings, process="worker")
        configure_tracing(settings, process="worker")
        allow_open_files()
        async with open_worker(settings):
            await asyncio.Future()

    return jobs.hosted_by_arq(settings.require("redis_url"), work)
