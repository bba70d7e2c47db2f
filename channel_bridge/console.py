"""Asking the running worker a question as an operator, who holds the database and its key."""

import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from channel_bridge.front_desk import FrontDesk, open_front_desk
from channel_bridge.messages import Address, Inbound, Reply
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.inbox import Arrival
from channel_bridge.trace import Event
from shared.errors import SetupError
from shared.tenants.tenant import Tenant
from shared.text.words import clean

CHANNEL = "cli"

MAX_TEXT = 4096


@dataclass(frozen=True)
class Answer:
    reply: Reply | None
    """`None` for a message over the sender's rate."""
    events: list[Event]
    seconds: float


@dataclass(frozen=True)
class Console:
    desk: FrontDesk
    tenant: Tenant
    user_id: str
    name: str | None
    wait_seconds: float

    async def ask(self, text: str, *, thread: str | None = None) -> Answer:
        """`thread` names a conversation apart from the user's usual one."""
        message = Inbound(
            provider_id=secrets.token_hex(16),
            sender=Address(user_id=self.user_id),
            kind="text",
            text=clean(text[:MAX_TEXT]),
            name=self.name,
            thread=thread,
        )
        started, answers = time.perf_counter(), self.desk.answers
        trace_id = await self.desk.submit(Arrival(self.tenant.tenant_id, CHANNEL, message))
        asked = await answers.find(trace_id, wait_seconds=self.wait_seconds)
        seconds = time.perf_counter() - started
        if asked is None or asked.state == "open":
            raise SetupError(
                f"No answer in {seconds:.0f} s. Is a worker running? (trace {trace_id})"
            )
        return Answer(asked.reply, await answers.events(asked), seconds)


@asynccontextmanager
async def open_console(
    settings: BridgeSettings, tenant_id: str, user_id: str, name: str | None = None
) -> AsyncIterator[Console]:
    async with open_front_desk(settings) as desk:
        tenant = await desk.store.tenants.require(tenant_id)
        yield Console(desk, tenant, user_id, name, settings.turn_timeout_seconds)
