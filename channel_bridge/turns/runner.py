"""One turn: a claimed message becomes a stored reply."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

import structlog
from pydantic import ValidationError

from channel_bridge.assistant.answer import answer
from channel_bridge.assistant.conversation.masks import Masks
from channel_bridge.assistant.conversation.memory import Memory
from channel_bridge.assistant.conversation.repeats import Effect
from channel_bridge.assistant.conversation.turn import Turn
from channel_bridge.assistant.replies.forms import SPREADSHEETS_AT_ONCE
from channel_bridge.channel import ChannelError, Channels, PushChannel, Receipts
from channel_bridge.clients.llm import ChatModels
from channel_bridge.clients.mcp import Signer, ToolClient, Tools
from channel_bridge.clients.waiting import turn_deadline, waiting_outside
from channel_bridge.counters import SILENCED
from channel_bridge.language import phrases
from channel_bridge.messages import Inbound, Outbound, Reply
from channel_bridge.operations.meter import Meter
from channel_bridge.settings import BridgeSettings
from channel_bridge.speech.shares import Shares
from channel_bridge.speech.voice_notes import UnheardError, VoiceNotes
from channel_bridge.store.inbox import Claimed, Closing, Inbox, Neighbour
from channel_bridge.store.leases import Lease, LeaseLostError
from channel_bridge.store.reasons import SILENCES
from channel_bridge.trace import Trace
from channel_bridge.turns.bursts import Burst, Merger, album_of
from channel_bridge.turns.declining import (
    IN_A_LOOP,
    NOT_REFUSED_AGAIN,
    Declined,
    continues_loop,
    decline_untimely,
    give_up,
)
from channel_bridge.turns.follow_ups import follow_run
from channel_bridge.turns.parts import split_reply
from channel_bridge.turns.quotes import digest_rights, follow_quote, make_bookmark
from channel_bridge.turns.routing import LINKED, Routing, link_code_in, refusal_for
from channel_bridge.turns.strangers import Strangers
from shared.db.database import retry_through_outage
from shared.db.keyring import Keyring
from shared.tenants.tenant import Tenant
from shared.web.sender_tokens import Sender, sign_sender
from shared.wire import CallError, ErrorCode

log = structlog.get_logger()

_MAX_ATTEMPTS = 5


@dataclass(frozen=True, kw_only=True)
class _Job:
    """One attempt at one message."""

    lease: Lease
    tenant: Tenant
    claimed: Claimed
    channel: PushChannel | None
    memory: Memory
    max_parts: int

    @property
    def is_out_of_attempts(self) -> bool:
        return self.claimed.attempts > _MAX_ATTEMPTS


@dataclass(frozen=True)
class _Outcome:
    reply: Reply | Declined | None
    """`None` is silence."""
    burst: Burst
    """What was answered."""
    bookmark: dict[str, Any] | None = None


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
    strangers: Strangers
    meter: Meter
    receipts: set[asyncio.Task[None]] = field(default_factory=set)
    spreadsheets: Shares = field(default_factory=lambda: Shares(SPREADSHEETS_AT_ONCE))

    async def take(self, lease: Lease, tenant: Tenant, claimed: Claimed) -> None:
        channel = self.channels.pushing(lease.channel)
        job = _Job(
            lease=lease,
            tenant=tenant,
            claimed=claimed,
            channel=channel,
            memory=_memory_of(claimed),
            max_parts=self.settings.max_reply_messages,
        )
        declined = self._decline(job)
        closing: Closing | None
        if declined and not _needs_server(job, declined):
            closing = _unanswered(job, declined, Burst(claimed.message))
        else:
            closing = await self._join_album(job) or await self._attempt(job, declined)
        if closing is None:
            return
        # Giving up would run the whole turn again.
        await retry_through_outage(
            lambda: self.inbox.close(lease, claimed, closing, must_send=channel is not None)
        )
        log.info("turn_closed", state=closing.state)
        if closing.error in SILENCES:
            SILENCED.labels(tenant.tenant_id, closing.error).inc()
            log.warning("message_silenced", reason=closing.error)

    def _decline(self, job: _Job) -> Declined | None:
        # A sender who waits on the line costs no message, and may ask the same all day.
        if job.channel and continues_loop(job.claimed, job.memory.repeats, self.settings):
            return IN_A_LOOP
        if job.is_out_of_attempts:
            return give_up(job.tenant, job.memory)
        return decline_untimely(job.claimed, job.tenant, self.settings)

    async def _join_album(self, job: _Job) -> Closing | None:
        """`None` unless the message is a file that needs no reply of its own."""
        if job.claimed.message.kind != "attachment":
            return None
        before = await self.inbox.answered_before(job.lease, job.claimed)
        other = album_of(job.claimed.message, before, await self._waiting_behind(job))
        return Closing("done", [], joined_to=other.id) if other else None

    async def _waiting_behind(self, job: _Job) -> Sequence[Neighbour]:
        # A sender who waits on the line is owed a reply to each message.
        if job.channel is None or job.claimed.is_last:
            return []
        return await self.inbox.waiting_behind(job.lease, job.claimed)

    async def _attempt(self, job: _Job, declined: Declined | None) -> Closing | None:
        """`None` if it failed, and the message waits for another attempt."""
        claimed = job.claimed
        trace = Trace()
        try:
            async with turn_deadline(self.settings.turn_timeout_seconds):
                served = await self.meter.within_budget(job.tenant)
                if served is not job.tenant:
                    trace.note("fallback", reason="budget")
                return await self._answer(replace(job, tenant=served), declined, trace)
        except LeaseLostError:
            raise
        except Exception as error:
            log.exception("turn_failed", attempt=claimed.attempts)
            # After the last attempt only the apology is left, which need not wait.
            factor = 2 ** (claimed.attempts - 1) if claimed.attempts < _MAX_ATTEMPTS else 0
            delay = timedelta(milliseconds=self.settings.retry_delay_ms * factor)
            await self.inbox.postpone(job.lease, claimed, delay, type(error).__name__)
            return None
        finally:
            await self.meter.count_turn(job.tenant, trace.events)

    async def _answer(self, job: _Job, declined: Declined | None, trace: Trace) -> Closing:
        lease = job.lease
        tenant = job.tenant
        claimed = job.claimed
        memory = job.memory
        message = claimed.message
        now = datetime.now(tenant.zone)
        written_at = min(message.sent_at or now, now).astimezone(tenant.zone)
        sender = Sender(
            tenant_id=tenant.tenant_id,
            channel=lease.channel,
            user_ids=claimed.user_ids,
            credential_id=message.credential_id,
            conversation_id=str(lease.conversation_id),
            message_id=claimed.id,
            trace_id=claimed.trace_id,
            written_on=written_at.date(),
        )
        media = job.channel.media if job.channel else None
        has_attendants = tenant.handoff.attendants and lease.channel in self.channels.attended
        branch_before = memory.branch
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
                takes_files=job.channel is None or job.channel.uploads is not None,
                session=session,
                memory=memory,
                masks=Masks(memory, is_with_person=claimed.is_with_person),
                trace=trace,
                now=now,
                written_at=written_at,
                hear=hear,
                room_for_spreadsheet=lambda: self.spreadsheets.take(tenant.tenant_id, 1),
                save_memory=lambda: retry_through_outage(
                    lambda: self.inbox.remember(lease, memory.model_dump(mode="json"))
                ),
            )
            outcome = await self._reply(job, declined, turn, token)
        reply = outcome.reply
        burst = outcome.burst
        if isinstance(reply, Declined):
            return _unanswered(job, reply, burst)
        parts = _parts(job, reply) if reply else []
        if reply and heard and media and not reply.file:
            with waiting_outside():
                voice_id = await self.voice_notes.speak(tenant, media, reply, trace)
            if voice_id:
                parts = [Outbound(to=message.sender, reply=reply, voice_id=voice_id)]
        has_called = any(event.kind == "tool" for event in trace.events)
        effect = Effect(
            words=heard or burst.message.text,
            may_be_request=has_called or memory.branch != branch_before or bool(message.option_id),
            answered=turn.answered,
        )
        _count_round(job, burst.message, effect)
        closing = Closing(
            "done",
            parts,
            memory=memory.model_dump(mode="json"),
            events=trace.events,
            joined=burst.joined,
            bookmark=outcome.bookmark,
        )
        return _masked(closing, message, turn.masks)

    async def _reply(
        self, job: _Job, declined: Declined | None, turn: Turn, token: Signer
    ) -> _Outcome:
        # A headline goes out during a handoff too, so its button has to work.
        if job.claimed.is_with_person and not turn.message.headline_id:
            reply = declined or await self.routing.while_with_attendant(job.lease, turn)
            return _Outcome(reply, Burst(turn.message))
        admitted = await self._admit(job, declined, turn, token)
        if isinstance(admitted, Reply | Declined):
            return _Outcome(admitted, Burst(turn.message))
        return await self._serve(job, turn, admitted)

    async def _admit(
        self, job: _Job, declined: Declined | None, turn: Turn, token: Signer
    ) -> Tools | Reply | Declined:
        """The sender's tools, if the message is one for the assistant.

        `declined` stands unless the message links its sender, or the sender has no access.
        """
        code = link_code_in(job.claimed, job.channel)
        about_code = await self.routing.redeem(code, token(None)) if code else None
        if about_code == LINKED:
            job.memory.refused_on = None
            return Reply(text=LINKED)
        try:
            await turn.identify()
            tools = await turn.session.tools()
        except CallError as error:
            # The server refused our own signature, which is no fault of the sender's.
            if error.code is ErrorCode.UNAUTHENTICATED:
                raise
            if error.code is ErrorCode.ACCESS_DENIED:
                return await self._refuse(job, about_code or refusal_for(job.claimed, job.channel))
            return declined or Reply(text=phrases.for_error(error.code))
        job.memory.refused_on = None
        if declined:
            return declined
        if about_code:
            return Reply(text=about_code)
        return tools

    async def _refuse(self, job: _Job, refusal: str) -> Reply | Declined:
        if job.channel and not await self.strangers.take_refusal(job.tenant, job.memory):
            return NOT_REFUSED_AGAIN
        return Reply(text=refusal)

    async def _serve(self, job: _Job, turn: Turn, tools: Tools) -> _Outcome:
        if job.channel is None:
            return _Outcome(await self._ask_assistant(job, turn), Burst(turn.message))
        identity = await turn.identify()
        rights = digest_rights(identity, tools)
        lifetime = timedelta(milliseconds=self.settings.user_branch_context_ttl_ms)
        if turn.message.quoted_id:
            quoted = await self.inbox.find_quoted(job.lease, turn.message.quoted_id)
            turn = follow_quote(turn, quoted, rights=rights, branch_lifetime=lifetime)
        if job.tenant.subscriptions.enabled:
            topic = await self.inbox.find_topic(job.lease, job.claimed)
            if turn.message.headline_id:
                turn = replace(turn, details=topic)
            elif topic:
                turn = follow_run(turn, topic, identity, branch_lifetime=lifetime)
        burst = await self._gather(job, turn, tools)
        if burst.joined and job.memory.repeats.silences(burst.message):
            return _Outcome(IN_A_LOOP, burst)
        if job.channel.receipts and job.claimed.attempts == 1:
            self._mark_read(job.channel.receipts, job.tenant, burst.last_id)
        reply = await self._ask_assistant(job, replace(turn, message=burst.message))
        return _Outcome(reply, burst, make_bookmark(job.memory, tools, rights))

    async def _gather(self, job: _Job, turn: Turn, tools: Tools) -> Burst:
        behind = await self._waiting_behind(job)
        if not behind:
            return Burst(turn.message)
        # A question that has expired is no reason to keep the pieces apart.
        job.memory.start_turn(turn.now)
        identity = await turn.identify()
        merger = Merger(tools.values(), identity.branches, turn.written_at.date())
        return merger.merge(turn.message, behind, job.memory)

    async def _ask_assistant(self, job: _Job, turn: Turn) -> Reply:
        try:
            reply = await self.routing.call_attendant_if_asked(job.lease, job.claimed, turn)
            return reply or await answer(turn, self.settings, self.models)
        except UnheardError as error:
            return Reply(text=str(error))

    def _mark_read(self, receipts: Receipts, tenant: Tenant, provider_id: str) -> None:
        """In the background: the reply neither waits for the receipt nor fails with it."""

        async def send() -> None:
            try:
                await receipts.mark_read(tenant, provider_id)
            except ChannelError as error:
                log.info("receipt_not_sent", reason=error.reason)

        task = asyncio.create_task(send())
        self.receipts.add(task)
        task.add_done_callback(self.receipts.discard)


def _needs_server(job: _Job, declined: Declined) -> bool:
    """A stranger is owed no apology, and a right link code works whatever came before it."""
    if job.is_out_of_attempts:
        return False
    has_billed_apology = job.channel is not None and declined.apology is not None
    return has_billed_apology or link_code_in(job.claimed, job.channel) is not None


def _unanswered(job: _Job, declined: Declined, burst: Burst) -> Closing:
    message = job.claimed.message
    parts = []
    if declined.apology:
        parts = _parts(job, Reply(text=declined.apology))
        _count_round(job, message, Effect(words=message.text, may_be_request=True))
    memory = job.memory.model_dump(mode="json")
    closing = Closing(
        declined.state, parts, memory=memory, error=declined.error, joined=burst.joined
    )
    masks = Masks(job.memory, is_with_person=job.claimed.is_with_person)
    return _masked(closing, message, masks)


def _count_round(job: _Job, message: Inbound, effect: Effect) -> None:
    if job.channel:
        job.memory.repeats.add(message, effect)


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

    def hide(said: Inbound) -> Inbound:
        return said.model_copy(update={"text": masks.hide(said.text)})

    kept = hide(message)
    joined = [replace(piece, message=hide(piece.message)) for piece in closing.joined]
    return replace(closing, message=None if kept == message else kept, joined=joined)


def _parts(job: _Job, reply: Reply) -> list[Outbound]:
    parts = [reply]
    if job.channel:
        parts = split_reply(reply, job.channel, job.memory, most=job.max_parts)
    return [Outbound(to=job.claimed.message.sender, reply=part) for part in parts]
