"""The worker. `guarita worker` and `arq channel_bridge.worker.WorkerSettings` both start it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from datetime import timedelta
from functools import partial
from typing import Any

import httpx2
import structlog

from channel_bridge.channel import ChannelFactory, ChannelResources, Channels
from channel_bridge.channels.registry import CHANNELS
from channel_bridge.clients.llm import ChatModels
from channel_bridge.clients.mcp import ToolClient, open_tool_client
from channel_bridge.clients.openai_sdk import OpenAIClients
from channel_bridge.clients.speech import SpeechProviders
from channel_bridge.handoff.handoffs import Handoffs
from channel_bridge.intake import jobs
from channel_bridge.operations.heartbeat import sending_heartbeats
from channel_bridge.operations.meter import Meter
from channel_bridge.operations.notifier import Notifier
from channel_bridge.operations.retention import enforce_retention
from channel_bridge.settings import BridgeSettings
from channel_bridge.speech.voice_notes import VoiceNotes
from channel_bridge.store.inbox import Inbox
from channel_bridge.store.leases import Leases
from channel_bridge.store.recipients import Recipients
from channel_bridge.store.subscriptions import Subscriptions
from channel_bridge.subscriptions.pacer import Pacer
from channel_bridge.subscriptions.runner import Runner
from channel_bridge.turns.delivery import Delivery
from channel_bridge.turns.dispatcher import Dispatcher
from channel_bridge.turns.routing import Routing
from channel_bridge.turns.runner import TurnRunner
from channel_bridge.turns.strangers import Strangers
from shared.db.store import Store, StoreOpener, open_store
from shared.process.logs import configure_logs
from shared.process.periodic import PeriodicJob, running_periodically
from shared.process.settings import load_settings
from shared.process.system import allow_open_files
from shared.process.tracing import configure_tracing
from shared.web.clients import http_client

log = structlog.get_logger()

_HTTP_TIMEOUT_SECONDS = 10


@asynccontextmanager
async def open_worker(
    settings: BridgeSettings,
    *,
    channels: Sequence[ChannelFactory] = CHANNELS,
    open_store: StoreOpener = open_store,
) -> AsyncIterator[None]:
    """Work during the block. Turns in hand finish before it ends."""
    redis_url = settings.require("redis_url")
    async with (
        open_store(settings) as store,
        open_tool_client(settings.mcp_server_url) as tools,
        http_client(timeout_seconds=_HTTP_TIMEOUT_SECONDS) as http,
    ):
        registered = Channels(channels, ChannelResources(settings, http))
        inbox = Inbox(store)
        clients = OpenAIClients(http)
        speech = SpeechProviders(clients, timeout_seconds=settings.audio_timeout_ms / 1000)
        meter = Meter(store, settings)
        handoffs = Handoffs(store, settings, registered.windows)
        delivery = Delivery(store, registered, meter, settings)
        turns = TurnRunner(
            settings=settings,
            keyring=store.keyring,
            inbox=inbox,
            tools=tools,
            models=ChatModels(clients),
            voice_notes=VoiceNotes(settings, speech),
            channels=registered,
            routing=Routing(handoffs, http, settings.mcp_server_url),
            strangers=Strangers(store, settings),
            meter=meter,
        )
        dispatcher = Dispatcher(
            settings,
            tenants=store.tenants,
            leases=Leases(store.db, duration=timedelta(milliseconds=settings.lease_ms)),
            inbox=inbox,
            turns=turns,
            delivery=delivery,
        )
        pacer = _pace_subscriptions(settings, store, tools, registered, dispatcher)
        async with (
            aclosing(speech),
            sending_heartbeats(store.db, settings),
            running_periodically(*_periodic_jobs(settings, store, http, handoffs, delivery)),
            dispatcher.running(),
            pacer.running(),
            jobs.taking_wake_ups(redis_url, dispatcher.wake),
        ):
            log.info("worker_started")
            yield


def _pace_subscriptions(
    settings: BridgeSettings,
    store: Store,
    tools: ToolClient,
    channels: Channels,
    dispatcher: Dispatcher,
) -> Pacer:
    subscriptions = Subscriptions(store, lease=timedelta(milliseconds=settings.lease_ms))
    runner = Runner(
        settings=settings,
        store=store,
        subscriptions=subscriptions,
        recipients=Recipients(store),
        tools=tools,
        channels=channels,
        wake=dispatcher.wake,
    )
    return Pacer(settings, subscriptions, run=runner.run, must_yield=dispatcher.is_busy)


def _periodic_jobs(
    settings: BridgeSettings,
    store: Store,
    http: httpx2.AsyncClient,
    handoffs: Handoffs,
    delivery: Delivery,
) -> list[PeriodicJob]:
    sweep_seconds = settings.sweep_interval_ms / 1000
    retention_seconds = settings.retention_interval_ms / 1000
    return [
        PeriodicJob("handoffs", handoffs.end_overdue, sweep_seconds),
        PeriodicJob("holds", delivery.release_replaced_holds, sweep_seconds),
        PeriodicJob("outages", delivery.outages.probe_due, sweep_seconds),
        PeriodicJob("headlines", delivery.headlines.follow_up_failures, sweep_seconds),
        PeriodicJob("notices", Notifier(store, http, settings).send_due, sweep_seconds),
        PeriodicJob("retention", partial(enforce_retention, store), retention_seconds),
    ]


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
