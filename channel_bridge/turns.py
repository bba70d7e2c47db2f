"""One turn: a claimed message becomes a stored reply."""

import asyncio
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal

import structlog

from channel_bridge.assistant import phrases
from channel_bridge.assistant.assistant import Assistant
from channel_bridge.assistant.memory import Memory
from channel_bridge.messages import Outbound, Reply
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.inbox import Claimed, Inbox
from channel_bridge.store.leases import Lease
from channel_bridge.tool_client import ToolClient
from channel_bridge.whatsapp.graph import Graph, GraphError
from channel_bridge.whatsapp.payloads import split_reply
from shared.keyring import Keyring
from shared.sender_tokens import Sender, sign_sender
from shared.tenants import Tenant

log = structlog.get_logger()

_MAX_ATTEMPTS = 5


@dataclass(frozen=True)
class Turns:
    settings: BridgeSettings
    keyring: Keyring
    inbox: Inbox
    tools: ToolClient
    assistant: Assistant
    graph: Graph
    receipts: set[asyncio.Task[None]] = field(default_factory=set)

    async def take(self, lease: Lease, tenant: Tenant, claimed: Claimed) -> None:
        if claimed.taken_last_minute >= self.settings.sender_messages_per_minute:
            # Answering each one would be the flood all over again.
            warning = None if claimed.warned_last_minute else Reply(text=phrases.SLOW_DOWN)
            await self._close(lease, claimed, warning, state="throttled")
        elif claimed.attempts > _MAX_ATTEMPTS:
            await self._close(lease, claimed, Reply(text=phrases.FAILED), state="failed")
        else:
            await self._attempt(lease, tenant, claimed)

    async def _attempt(self, lease: Lease, tenant: Tenant, claimed: Claimed) -> None:
        if claimed.attempts == 1:
            self._mark_read(tenant, claimed)
        try:
            memory = Memory.model_validate(claimed.memory)
            async with asyncio.timeout(self.settings.turn_timeout_ms / 1000):
                reply = await self._answer(lease, tenant, claimed, memory)
        except Exception as error:
            log.exception("turn_failed", attempt=claimed.attempts)
            factor = 1 << (claimed.attempts - 1) if claimed.attempts < _MAX_ATTEMPTS else 0
            delay = timedelta(milliseconds=self.settings.retry_delay_ms * factor)
            await self.inbox.postpone(lease, claimed, delay, type(error).__name__)
        else:
            await self._close(lease, claimed, reply, memory=memory.model_dump(mode="json"))

    async def _answer(
        self, lease: Lease, tenant: Tenant, claimed: Claimed, memory: Memory
    ) -> Reply:
        sender = Sender(
            tenant_id=tenant.tenant_id,
            channel=lease.channel,
            user_ids=claimed.user_ids,
            conversation_id=str(lease.conversation_id),
            message_id=claimed.id,
            trace_id=claimed.trace_id,
        )
        async with self.tools.session(sign_sender(sender, self.keyring)) as session:
            return await self.assistant.answer(
                claimed.message,
                session,
                tenant=tenant,
                channel=lease.channel,
                memory=memory,
                now=datetime.now(tenant.zone),
            )

    async def _close(
        self,
        lease: Lease,
        claimed: Claimed,
        reply: Reply | None,
        *,
        state: Literal["done", "throttled", "failed"] = "done",
        memory: dict[str, Any] | None = None,
    ) -> None:
        parts = split_reply(reply) if reply else []
        outbound = [Outbound(to=claimed.message.sender, reply=part) for part in parts]
        await self.inbox.close(lease, claimed, outbound, state=state, memory=memory)
        log.info("turn_closed", state=state)

    def _mark_read(self, tenant: Tenant, claimed: Claimed) -> None:
        """In the background: the reply neither waits for the receipt nor fails with it."""

        async def send() -> None:
            try:
                await self.graph.mark_read(tenant, claimed.message.provider_id)
            except GraphError as error:
                log.info("receipt_not_sent", reason=error.reason)

        task = asyncio.create_task(send())
        self.receipts.add(task)
        task.add_done_callback(self.receipts.discard)
