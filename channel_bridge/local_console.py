"""Chatting with one pack over stdio: the worker's assistant, with no stack behind it."""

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

from channel_bridge.assistant.assistant import answer
from channel_bridge.assistant.chat_models import ChatModels
from channel_bridge.assistant.masks import Masks
from channel_bridge.assistant.memory import Memory
from channel_bridge.assistant.turn import Turn
from channel_bridge.console import CHANNEL, MAX_TEXT, Answer
from channel_bridge.messages import Address, Inbound
from channel_bridge.openai_clients import OpenAIClients
from channel_bridge.settings import BridgeSettings
from channel_bridge.tool_client import PROTOCOL, Result, ServerUnavailableError, ToolSession
from channel_bridge.trace import Trace
from shared.errors import SetupError
from shared.tenants.tenant import Tenant
from shared.text.words import clean
from shared.web.clients import http_client
from shared.wire import CONFIRMATION_ID

_STOPPED = "The pack's server stopped."


class _LocalSession(ToolSession):
    """With no token to sign a confirmation into, it goes as any person's client sends it."""

    async def call(
        self, name: str, arguments: Mapping[str, Any], confirmed: str | None = None
    ) -> Result:
        return await super().call(
            name, {**arguments, **({CONFIRMATION_ID: confirmed} if confirmed else {})}
        )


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
        started, trace, text = time.perf_counter(), Trace(), clean(text[:MAX_TEXT])
        message = Inbound(
            provider_id=secrets.token_hex(16),
            sender=Address(),
            kind="text",
            text=text,
            name=self.name,
        )
        turn = Turn(
            message=message,
            message_id=self.asked,
            follows=self.asked - 1,
            tenant=self.tenant,
            channel=CHANNEL,
            session=self.session,
            memory=self.memory,
            masks=Masks(self.memory),
            trace=trace,
            now=datetime.now(self.tenant.zone),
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
    mode = settings.orchestration_mode_default or ("llm-mcp" if settings.llm_model else None)
    tenant = Tenant.model_validate(
        {"tenantId": "local", "name": "Guarita", "orchestration": {"mode": mode}}
    )
    async with _server(stdio_flags) as session, http_client(timeout_seconds=10) as http:
        yield LocalConsole(settings, tenant, session, ChatModels(OpenAIClients(http)), name)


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
    ready, done = asyncio.Future[ToolSession](), asyncio.Event()

    async def hold() -> None:
        async with Client(stdio_client(program), mode=PROTOCOL, cache=None) as client:
            await client.list_tools()
            ready.set_result(_LocalSession(client, {}))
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
