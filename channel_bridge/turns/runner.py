"""One turn: a claimed message becomes a stored reply."""

import asyncio
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

import structlog
from pydantic import ValidationError

from channel_bridge.assistant.answer import answer
from channel_bridge.assistant.masks import Masks
from channel_bridge.assistant.memory import Memory
from channel_bridge.assistant.turn import Turn
from channel_bridge.channel import ChannelError, Channels, PushChannel, Receipts
from channel_bridge.clients.llm import ChatModels
from channel_bridge.clients.mcp import Signer, ToolClient
from channel_bridge.clients.waiting import turn_deadline, waiting_outside
from channel_bridge.language import phrases
from channel_bridge.messages import Inbound, Outbound, Reply
from channel_bridge.operations.meter import Meter
from channel_bridge.settings import BridgeSettings
from channel_bridge.speech.voice_notes import UnheardError, VoiceNotes
from channel_bridge.store.inbox import Claimed, Closing, Inbox
from channel_bridge.store.leases import Lease, LeaseLostError
from channel_bridge.trace import Trace
from channel_bridge.turns.routing import Routing, explain_refusal
from shared.db.database import retry_through_outage
from shared.db.keyring import Keyring
from shared.tenants.tenant import Tenant
from shared.web.sender_tokens import Sender, sign_sender

log = structlog.get_logger()

_MAX_ATTEMPTS = 5


@dataclass(frozen=True, kw_only=True)
class TurnRunner:
    settings: BridgeSettings
    keyring: Keyring
    inbox: Inbox
    tools: ToolClient
    models: ChatModels
    voice_notes: VoiceNotes
    channels: Channels
    routing: Routing
    meter: Meter
    receipts: set[asyncio.Task[None]] = field(default_factory=set)

    async def take(self, lease: Lease, tenant: Tenant, claimed: Claimed) -> None:
        channel = self.channels.pushing(lease.channel)
        closing = self._decline(tenant, claimed, channel)
        if closing is None:
            closing = await self._attempt(lease, tenant, claimed, channel)
        if closing:
            # Giving up would run the whole turn again.
            await retry_through_outage(
                lambda: self.inbox.close(lease, claimed, closing, must_send=channel is not None)
            )
            log.info("turn_closed", state=closing.state)

    def _decline(
        self, tenant: Tenant, claimed: Claimed, channel: PushChannel | None
    ) -> Closing | None:
        """For a message that gets no turn."""
        if claimed.attempts > _MAX_ATTEMPTS:
            return _unanswered(claimed, channel, phrases.FAILED, state="failed", error=None)
        if claimed.is_retried:
            return None
        if claimed.taken_last_minute >= self.settings.sender_messages_per_minute:
            text = phrases.SLOW_DOWN
            return _unanswered(claimed, channel, text, state="throttled", error="throttled")
        sent_at = claimed.message.sent_at
        if sent_at is None or claimed.is_with_person:
            return None
        # "hoje" meant another day, and "sim" answered something long past.
        if datetime.now(UTC) - sent_at > timedelta(milliseconds=self.settings.late_message_ms):
            text = phrases.late(sent_at.astimezone(tenant.zone))
            return _unanswered(claimed, channel, text, state="failed", error="late")
        return None

    async def _attempt(
        self, lease: Lease, tenant: Tenant, claimed: Claimed, channel: PushChannel | None
    ) -> Closing | None:
        """`None` if it failed, and the message waits for another attempt."""
        if channel and channel.receipts and claimed.attempts == 1 and not claimed.is_with_person:
            self._mark_read(channel.receipts, tenant, claimed)
        trace = Trace()
        try:
            async with turn_deadline(self.settings.turn_timeout_seconds):
                served = await self.meter.within_budget(tenant)
                return await self._answer(lease, served, claimed, channel, trace)
        except LeaseLostError:
            raise
        except Exception as error:
            log.exception("turn_failed", attempt=claimed.attempts)
            # After the last attempt only the apology is left, which need not wait.
            factor = 2 ** (claimed.attempts - 1) if claimed.attempts < _MAX_ATTEMPTS else 0
            delay = timedelta(milliseconds=self.settings.retry_delay_ms * factor)
            await self.inbox.postpone(lease, claimed, delay, type(error).__name__)
            return None
        finally:
            await self.meter.count_turn(tenant, trace.events)

    async def _answer(
        self,
        lease: Lease,
        tenant: Tenant,
        claimed: Claimed,
        channel: PushChannel | None,
        trace: Trace,
    ) -> Closing:
        message = claimed.message
        memory = _memory_of(claimed)
        sender = Sender(
            tenant_id=tenant.tenant_id,
            channel=lease.channel,
            user_ids=claimed.user_ids,
            credential_id=message.credential_id,
            conversation_id=str(lease.conversation_id),
            message_id=claimed.id,
            trace_id=claimed.trace_id,
        )
        media = channel.media if channel else None
        has_attendants = tenant.handoff.attendants and lease.channel in self.channels.attended
        heard = None

        def token(confirmed: str | None) -> str:
            claims = sender.model_copy(update={"confirmed": confirmed})
            return sign_sender(claims, self.keyring.sender_token_key)

        async def hear() -> str:
            nonlocal heard
            if heard is None:
                with waiting_outside():
                    heard = await self.voice_notes.hear(tenant, media, message, trace)
            return heard

        async with self.tools.session(token) as session:
            turn = Turn(
                message=message,
                message_id=claimed.id,
                follows=claimed.follows,
                tenant=tenant,
                channel=lease.channel,
                has_attendants=has_attendants,
                session=session,
                memory=memory,
                masks=Masks(memory),
                trace=trace,
                now=datetime.now(tenant.zone),
                hear=hear,
                save_memory=lambda: retry_through_outage(
                    lambda: self.inbox.remember(lease, memory.model_dump(mode="json"))
                ),
            )
            reply = await self._reply(lease, claimed, turn, token, channel)
        parts = _parts(claimed, channel, reply) if reply else []
        if reply and heard and media:
            with waiting_outside():
                voice_id = await self.voice_notes.speak(tenant, media, reply, trace)
            if voice_id:
                parts = [Outbound(to=message.sender, reply=reply, voice_id=voice_id)]
        closing = Closing("done", parts, memory=memory.model_dump(mode="json"), events=trace.events)
        return _masked(closing, message, turn.masks)

    async def _reply(
        self, lease: Lease, claimed: Claimed, turn: Turn, token: Signer, channel: PushChannel | None
    ) -> Reply | None:
        if claimed.is_with_person:
            return await self.routing.while_with_attendant(lease, turn)
        try:
            reply = await self.routing.receive(lease, claimed, turn, token, channel)
            if reply is None:
                reply = await answer(turn, self.settings, self.models)
        except UnheardError as error:
            return Reply(text=str(error))
        return explain_refusal(reply, claimed, channel)

    def _mark_read(self, receipts: Receipts, tenant: Tenant, claimed: Claimed) -> None:
        """In the background: the reply neither waits for the receipt nor fails with it."""

        async def send() -> None:
            try:
                await receipts.mark_read(tenant, claimed.message.provider_id)
            except ChannelError as error:
                log.info("receipt_not_sent", reason=error.reason)

        task = asyncio.create_task(send())
        self.receipts.add(task)
        task.add_done_callback(self.receipts.discard)


def _unanswered(
    claimed: Claimed,
    channel: PushChannel | None,
    text: str,
    *,
    state: Literal["throttled", "failed"],
    error: str | None,
) -> Closing:
    # Saying so to each of a run of such messages would be a flood of our own.
    was_said = error is not None and error in claimed.refused_last_minute
    parts = [] if was_said else _parts(claimed, channel, Reply(text=text))
    return _masked(Closing(state, parts, error=error), claimed.message, Masks(_memory_of(claimed)))


def _memory_of(claimed: Claimed) -> Memory:
    """One that cannot be read would otherwise fail every later message too."""
    try:
        return Memory.model_validate(claimed.memory)
    except ValidationError:
        log.warning("memory_dropped")
        return Memory()


def _masked(closing: Closing, message: Inbound, masks: Masks) -> Closing:
    """What is kept of a message, and of its transcript, holds no CPF."""
    for event in closing.events:
        if event.kind == "transcription" and "text" in event.detail:
            event.detail["text"] = masks.hide(event.detail["text"])
    text = masks.hide(message.text)
    if text == message.text:
        return closing
    return replace(closing, message=message.model_copy(update={"text": text}))


def _parts(claimed: Claimed, channel: PushChannel | None, reply: Reply) -> list[Outbound]:
    parts = channel.split(reply) if channel else [reply]
    return [Outbound(to=claimed.message.sender, reply=part) for part in parts]
