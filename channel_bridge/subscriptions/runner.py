"""One run: a claimed subscription becomes stored replies, or silence, and its next time."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

import structlog
from structlog.contextvars import bound_contextvars

from channel_bridge.assistant.conversation.memory import Memory
from channel_bridge.assistant.replies.forms import SPREADSHEETS_AT_ONCE
from channel_bridge.channel import Channels, PushChannel
from channel_bridge.clients.mcp import ServerUnavailableError, ToolClient
from channel_bridge.counters import RUNS
from channel_bridge.intake.jobs import Waiting
from channel_bridge.messages import Headline, Outbound, Reply
from channel_bridge.settings import BridgeSettings
from channel_bridge.speech.shares import Shares
from channel_bridge.store.recipients import Recipient, Recipients
from channel_bridge.store.subscriptions import Claim, Progress, Spoken, Subscriptions
from channel_bridge.subscriptions import wording
from channel_bridge.subscriptions.asking import Answer, Asker, RunFailedError
from channel_bridge.trace import Trace
from channel_bridge.turns.parts import split_reply
from shared.db.store import Store
from shared.identities import WHATSAPP
from shared.process.tracing import begin_trace
from shared.subscriptions.calendars import Calendar
from shared.subscriptions.failures import is_lasting
from shared.subscriptions.saved import Saved, SavedAlert, SavedReport
from shared.subscriptions.schedules import latest_due, next_due
from shared.tenants.tenant import Tenant
from shared.web.sender_tokens import Run, Sender, sign_sender
from shared.wire import CallError, ErrorCode, new_trace_id

log = structlog.get_logger()

_RUN_TIMEOUT_SECONDS = 120
_SERVER_RETRY_FACTOR = 5
_REPORT_RETRY_FACTOR = 30
_MOST_DOUBLINGS = 10
# An alert says each thing once, so its news waits for as long as any reply does.
_NEWS_LIFETIME = timedelta(hours=24)


@dataclass(frozen=True, kw_only=True)
class _Job:
    claim: Claim
    saved: Saved
    tenant: Tenant
    due_at: datetime
    trace_id: str
    trace: Trace

    @property
    def is_asked(self) -> bool:
        """Someone said "send it now"."""
        return self.claim.asked_at is not None

    @property
    def is_check(self) -> bool:
        return isinstance(self.saved, SavedAlert) and not self.is_asked


@dataclass(frozen=True)
class _Outcome:
    result: str
    """For the log and the counter."""
    progress: Progress
    answer: Answer | None = None
    retry_in: timedelta | None = None


@dataclass(frozen=True, kw_only=True)
class Runner:
    settings: BridgeSettings
    store: Store
    subscriptions: Subscriptions
    recipients: Recipients
    tools: ToolClient
    channels: Channels
    wake: Callable[[Waiting], None]
    spreadsheets: Shares = field(default_factory=lambda: Shares(SPREADSHEETS_AT_ONCE))

    @property
    def _grace(self) -> timedelta:
        return timedelta(milliseconds=self.settings.report_grace_ms)

    @property
    def _check_interval(self) -> timedelta:
        return timedelta(milliseconds=self.settings.alert_check_interval_ms)

    async def run(self, claim: Claim) -> None:
        tenant = await self.store.tenants.require(claim.tenant_id)
        saved = claim.saved
        if saved is None:
            log.error("subscription_unreadable")
            progress = replace(claim.progress, ended_at=claim.now)
            await self.subscriptions.finish(claim, progress, wake_at=None, spoken=None)
            return
        due_at = _due_time(claim, saved, Calendar.of(tenant))
        job = _Job(
            claim=claim,
            saved=saved,
            tenant=tenant,
            due_at=due_at or claim.now,
            trace_id=new_trace_id(),
            trace=Trace(),
        )
        if due_at is None:
            await self._finish(job, _Outcome("not_due", claim.progress))
        elif not (tenant.active and tenant.subscriptions.enabled):
            await self._finish(job, _Outcome("off", _dealt_with(job, claim.progress)))
        elif claim.now - due_at > self._grace:
            await self._finish(job, _Outcome("missed", _dealt_with(job, claim.progress)))
        else:
            with bound_contextvars(trace_id=job.trace_id), begin_trace("run", job.trace_id):
                await self._attempt(job)

    async def _attempt(self, job: _Job) -> None:
        claim = job.claim
        recipient = await self.recipients.find(
            claim.tenant_id, claim.person_id, prefer=job.saved.user_key
        )
        if recipient is None:
            await self._finish(job, self._failed(job, ErrorCode.NO_WHATSAPP))
            return
        try:
            async with asyncio.timeout(_RUN_TIMEOUT_SECONDS):
                outcome = await self._ask(job, recipient)
        except ServerUnavailableError:
            # Our own outage says nothing of this subscription.
            log.warning("run_postponed")
            delay = timedelta(milliseconds=self.settings.retry_delay_ms * _SERVER_RETRY_FACTOR)
            await self.subscriptions.put_off(claim, delay)
            return
        except CallError as error:
            outcome = self._failed(job, error.code)
        except RunFailedError as error:
            outcome = self._failed(job, error.failure)
        except Exception:
            log.exception("run_failed")
            outcome = self._failed(job, ErrorCode.INTERNAL)
        await self._finish(job, outcome, recipient)

    async def _ask(self, job: _Job, recipient: Recipient) -> _Outcome:
        claim = job.claim
        saved = job.saved
        zone = job.tenant.zone
        today = job.due_at.astimezone(zone).date()
        address = recipient.address
        sender = Sender(
            tenant_id=claim.tenant_id,
            channel=WHATSAPP,
            user_ids=tuple(filter(None, [address.user_id, address.scoped_id])),
            credential_id=claim.credential_id,
            conversation_id=str(recipient.conversation_id or claim.id),
            message_id=0,
            trace_id=job.trace_id,
            written_on=today,
            run=Run(subscription_id=claim.id, owner_id=claim.person_id),
        )
        key = self.store.keyring.sender_token_key
        progress = replace(claim.progress, failures=0, last_failure=None, failing_since=None)
        async with self.tools.session(lambda _: sign_sender(sender, key)) as session:
            asker = Asker(
                session=session,
                trace=job.trace,
                calendar=Calendar.of(job.tenant),
                room_for_spreadsheet=lambda: self.spreadsheets.take(claim.tenant_id, 1),
                today=today,
                now=claim.now.astimezone(zone),
            )
            if isinstance(saved, SavedAlert) and job.is_check:
                state, news, fetched = await asker.check(saved, progress.alert_state)
                progress = replace(progress, alert_state=state)
                if not news:
                    return _Outcome("quiet", progress)
                answer = await asker.tell(saved, news, fetched)
                progress = replace(progress, ended_at=claim.now if saved.once else None)
            else:
                answer = await asker.answer(saved)
        return _Outcome("sent", replace(_dealt_with(job, progress), last_sent_at=claim.now), answer)

    def _failed(self, job: _Job, failure: str) -> _Outcome:
        """Its owner is told once, when it starts to count as failing, or if they just asked."""
        before = job.claim.progress
        progress = replace(before, failures=before.failures + 1, last_failure=failure)
        has_failed_often = progress.failures >= self.settings.subscription_max_failures
        is_news = before.failing_since is None and (has_failed_often or is_lasting(failure))
        if is_news:
            progress = replace(progress, failing_since=job.claim.now)
        answer = None
        # Someone who has left is sent nothing at all.
        if (is_news or job.is_asked) and failure != ErrorCode.ACCESS_DENIED:
            text = wording.tell_failure(job.saved, failure)
            answer = Answer(Reply(text=text), figure=wording.NO_FIGURE)
        if job.is_asked or job.is_check or is_lasting(failure):
            return _Outcome("failed", _dealt_with(job, progress), answer)
        factor = _REPORT_RETRY_FACTOR * 2 ** min(before.failures, _MOST_DOUBLINGS)
        retry_in = timedelta(milliseconds=self.settings.retry_delay_ms * factor)
        return _Outcome("failed", progress, answer, retry_in=min(retry_in, self._check_interval))

    async def _finish(
        self, job: _Job, outcome: _Outcome, recipient: Recipient | None = None
    ) -> None:
        claim = job.claim
        channel = self.channels.pushing(WHATSAPP)
        spoken = None
        if outcome.answer and recipient and channel:
            spoken = await self._spoken(job, outcome, outcome.answer, recipient, channel)
        wake_at = self._wake_time(job, outcome)
        if not await self.subscriptions.finish(
            claim, outcome.progress, wake_at=wake_at, spoken=spoken
        ):
            log.info("run_overtaken")
            return
        if spoken:
            self.wake({spoken.conversation_id: claim.tenant_id})
        RUNS.labels(job.saved.kind, outcome.result).inc()
        if outcome.result in ("sent", "failed", "missed"):
            log.info("run_finished", result=outcome.result, failure=outcome.progress.last_failure)

    async def _spoken(
        self,
        job: _Job,
        outcome: _Outcome,
        answer: Answer,
        recipient: Recipient,
        channel: PushChannel,
    ) -> Spoken:
        claim = job.claim
        headline = Headline(
            kind=job.saved.kind,
            id=job.trace_id,
            subject=wording.subject_of(job.saved),
            branch=answer.branch,
            at=claim.now.astimezone(job.tenant.zone),
            figure=answer.figure,
        )
        parts = split_reply(answer.reply, channel, Memory(), most=self.settings.max_reply_messages)
        is_report = isinstance(job.saved, SavedReport) and outcome.result == "sent"
        return Spoken(
            # Word of a failure must not use up the due time, whose report may still come.
            due_at=job.due_at if outcome.result == "sent" else claim.now,
            expires_at=job.due_at + self._grace if is_report else claim.now + _NEWS_LIFETIME,
            trace_id=job.trace_id,
            recipient=recipient,
            conversation_id=await self.recipients.conversation_with(claim.tenant_id, recipient),
            parts=[Outbound(to=recipient.address, reply=part, headline=headline) for part in parts],
            events=job.trace.events,
            topic=answer.topic,
            supersedes=is_report,
        )

    def _wake_time(self, job: _Job, outcome: _Outcome) -> datetime | None:
        claim = job.claim
        if claim.is_paused or outcome.progress.ended_at:
            return None
        if isinstance(job.saved, SavedAlert):
            return claim.now + self._check_interval
        if outcome.retry_in:
            return claim.now + outcome.retry_in
        done_until = outcome.progress.done_until
        return next_due(job.saved.schedule, Calendar.of(job.tenant), after=done_until)


def _due_time(claim: Claim, saved: Saved, calendar: Calendar) -> datetime | None:
    """Of several that have passed, only the latest."""
    if claim.asked_at or claim.is_paused:
        return claim.asked_at
    if isinstance(saved, SavedAlert):
        return claim.now
    return latest_due(saved.schedule, calendar, after=claim.progress.done_until, until=claim.now)


def _dealt_with(job: _Job, progress: Progress) -> Progress:
    """Sending one now leaves the schedule as it was."""
    return progress if job.is_asked else replace(progress, done_until=job.due_at)
