"""Asking the assistant from a command: through the running worker, or with one pack."""

import asyncio
import os
import secrets
import sys
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from mcp import Client, StdioServerParameters, stdio_client

from channel_bridge.assistant.answer import answer
from channel_bridge.assistant.conversation.masks import Masks
from channel_bridge.assistant.conversation.memory import Memory
from channel_bridge.assistant.conversation.turn import Turn
from channel_bridge.clients.llm import ChatModels
from channel_bridge.clients.mcp import PROTOCOL, RemoteTool, ServerUnavailableError, ToolSession
from channel_bridge.clients.openai_sdk import OpenAIClients
from channel_bridge.clients.results import Result
from channel_bridge.intake.arrivals import Intake, open_intake
from channel_bridge.messages import Address, Inbound, Reply
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.inbox import Arrival
from channel_bridge.trace import Event, Trace
from shared.errors import SetupError
from shared.tenants.tenant import Tenant
from shared.text.words import clean
from shared.web.clients import http_client
from shared.wire import CONFIRMATION_ID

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
    intake: Intake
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
        answers = self.intake.answers
        started = time.perf_counter()
        trace_id = await self.intake.submit(Arrival(self.tenant.tenant_id, CHANNEL, message))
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
    async with open_intake(settings) as intake:
        tenant = await intake.store.tenants.require(tenant_id)
        yield Console(
            intake=intake,
            tenant=tenant,
            user_id=user_id,
            name=name,
            wait_seconds=settings.turn_timeout_seconds,
        )


_STOPPED = "The pack's server stopped."


class _LocalSession(ToolSession):
    """With no token to sign a confirmation into, it goes as any person's client sends it."""

    async def call(
        self,
        tool: RemoteTool,
        arguments: Mapping[str, Any],
        confirmed: str | None = None,
        *,
        for_spreadsheet: bool = False,
    ) -> Result:
        if confirmed:
            arguments = {**arguments, CONFIRMATION_ID: confirmed}
        return await super().call(tool, arguments, for_spreadsheet=for_spreadsheet)


@dataclass
class LocalConsole:
    settings: BridgeSettings
    tenant: Tenant
    session: ToolSession
    models: ChatModels
    name: str | None
    memory: Memory = field(default_factory=Memory)
    asked: int = 0

    async def ask(self, text: str) -> Answer:
        self.asked += 1
        started = time.perf_counter()
        trace = Trace()
        text = clean(text[:MAX_TEXT])
        message = Inbound(
            provider_id=secrets.token_hex(16),
            sender=Address(),
            kind="text",
            text=text,
            name=self.name,
        )
        now = datetime.now(self.tenant.zone)
        turn = Turn(
            message=message,
            message_id=self.asked,
            follows=self.asked - 1,
            tenant=self.tenant,
            channel=CHANNEL,
            takes_files=True,
            session=self.session,
            memory=self.memory,
            masks=Masks(self.memory),
            trace=trace,
            now=now,
            written_at=now,
            hear=lambda: asyncio.sleep(0, text),
            save_memory=lambda: asyncio.sleep(0),
        )
        try:
            reply = await answer(turn, self.settings, self.models)
        except ServerUnavailableError:
            raise SetupError(_STOPPED) from None
        return Answer(reply, trace.events, time.perf_counter() - started)


@asynccontextmanager
async def open_local_console(
    settings: BridgeSettings, stdio_flags: Sequence[str], name: str | None
) -> AsyncIterator[LocalConsole]:
    mode = settings.orchestration_mode_default
    if mode is None and settings.llm_model:
        mode = "llm-mcp"
    tenant = Tenant.model_validate(
        {"tenantId": "local", "name": "Guarita", "orchestration": {"mode": mode}}
    )
    async with _server(stdio_flags) as session, http_client(timeout_seconds=10) as http:
        models = ChatModels(OpenAIClients(http))
        yield LocalConsole(
            settings=settings, tenant=tenant, session=session, models=models, name=name
        )


@asynccontextmanager
async def _server(flags: Sequence[str]) -> AsyncIterator[ToolSession]:
    """The SDK's client lives in a task of its own, since each question is asked from a new one."""
    # The audit would interleave with the chat, unless it has a file to go to.
    quiet = {} if os.environ.get("LOG_FILE") else {"LOG_LEVEL": "warning"}
    program = StdioServerParameters(
        command=sys.executable,
        args=["-P", "-m", "guarita", "stdio", *flags],
        env={**quiet, **os.environ},
    )
    ready = asyncio.Future[ToolSession]()
    done = asyncio.Event()

    async def hold() -> None:
        async with Client(stdio_client(program), mode=PROTOCOL, cache=None) as client:
            await client.list_tools()
            ready.set_result(_LocalSession(client, {}, {}))
            await done.wait()

    task = asyncio.create_task(hold())
    try:
        either: list[asyncio.Future[Any]] = [task, ready]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not ready.done():
            raise SetupError(_STOPPED) from task.exception()
        yield ready.result()
    finally:
        done.set()
        await asyncio.wait([task])
