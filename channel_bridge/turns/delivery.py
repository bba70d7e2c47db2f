"""Sending a conversation's stored replies, in order and within its channel's rates."""

import asyncio
import time
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from functools import partial

import structlog

from channel_bridge.channel import ChannelError, Channels, PushChannel, Rates, Remedy, Templates
from channel_bridge.clients.waiting import waiting_outside
from channel_bridge.counters import SENDS
from channel_bridge.messages import Headline, Outbound
from channel_bridge.operations.meter import Meter
from channel_bridge.operations.refusals import account_of, report_refusal
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.accounts import Account, Accounts, Booking
from channel_bridge.store.leases import Lease
from channel_bridge.store.outbox import Outbox, Queued
from channel_bridge.store.reasons import OUTAGE
from channel_bridge.turns.headlines import Headlines
from channel_bridge.turns.outages import Outages
from shared.db.database import retry_through_outage
from shared.db.store import Store
from shared.process.tracing import resume_trace
from shared.tenants.tenant import Tenant

log = structlog.get_logger()

_MAX_UNCONFIRMED = 2
_MAX_BACKOFF_FACTOR = 60
_PROBE_FACTOR = 5
# For a channel that has no window to end the retries.
_RETRY_FOR = timedelta(hours=24)


@dataclass(frozen=True, kw_only=True)
class _Attempt:
    """One try at sending one reply."""

    lease: Lease
    tenant: Tenant
    channel: PushChannel
    rates: Rates | None
    queued: Queued
    outbound: Outbound
    templates: Templates | None = None
    """Set when the reply's headline goes in its place."""

    async def send(self, outbound: Outbound) -> str:
        headline = outbound.headline
        reference = self.queued.reference
        if self.templates and headline:
            to = outbound.to
            return await self.templates.send(self.tenant, to, headline, reference=reference)
        return await self.channel.send(self.tenant, outbound, reference=reference)

    @property
    def gap(self) -> timedelta:
        """How long the tenant's next send has to wait for this one."""
        if self.rates is None:
            return timedelta()
        return timedelta(seconds=1 / self.rates.messages_per_second)

    @property
    def allowance_used(self) -> timedelta:
        """A reply draws on its recipient's allowance once, however often it is tried."""
        if self.rates is None or self.queued.attempts:
            return timedelta()
        return self.rates.recipient_interval

    @property
    def wait_for_allowance(self) -> timedelta:
        """Zero unless the recipient's burst is spent."""
        if self.rates is None or self.queued.attempts:
            return timedelta()
        burst = self.rates.recipient_interval * (self.rates.recipient_burst - 1)
        return max(self.queued.paced_for - burst, timedelta())


class Delivery:
    def __init__(
        self, store: Store, channels: Channels, meter: Meter, settings: BridgeSettings
    ) -> None:
        self._store = store
        self._outbox = Outbox(store)
        self._accounts = Accounts(store)
        self._channels = channels
        self._meter = meter
        self._lease_seconds = settings.lease_ms / 1000
        self._status_wait = timedelta(milliseconds=settings.send_status_wait_ms)
        self._retry_delay = timedelta(milliseconds=settings.retry_delay_ms)
        self._probe_interval = self._retry_delay * _PROBE_FACTOR
        self.outages = Outages(store, channels, probe_interval=self._probe_interval)
        self.headlines = Headlines(store, channels)

    async def flush(self, lease: Lease, tenant: Tenant) -> bool:
        """False if a reply has to wait. Later ones then wait behind it."""
        while queued := await self._outbox.head(lease):
            if not queued.is_due:
                return False
            with structlog.contextvars.bound_contextvars(trace_id=queued.trace_id):
                was_taken = await self._advance(lease, tenant, queued)
            if was_taken and queued.is_last:
                break
        return True

    async def release_replaced_holds(self) -> None:
        """End each hold whose credentials the operator has since changed."""
        for hold in await self._accounts.holds():
            tenant = await self._store.tenants.get(hold.tenant_id)
            channel = self._channels.pushing(hold.channel)
            key = None
            if tenant and channel:
                key = account_of(tenant, channel).key(self._store.keyring)
            if key != hold.held_key:
                await self._accounts.release(hold.tenant_id, hold.channel)

    async def _advance(self, lease: Lease, tenant: Tenant, queued: Queued) -> bool:
        """True if the provider took the reply."""
        channel = self._channels.pushing(lease.channel)
        if channel is None:
            await self._give_up(lease, queued, "unknown_channel")
        elif queued.outbound is None:
            await self._give_up(lease, queued, "unreadable")
        elif queued.is_withdrawn:
            await self._give_up(lease, queued, "withdrawn")
        elif queued.unconfirmed >= _MAX_UNCONFIRMED:
            await self._give_up(lease, queued, "unconfirmed")
        else:
            attempt = _Attempt(
                lease=lease,
                tenant=tenant,
                channel=channel,
                rates=channel.rates(tenant),
                queued=queued,
                outbound=queued.outbound,
            )
            if queued.outbound.headline:
                return await self._send_unasked(attempt, queued.outbound.headline)
            return await self._send_when_allowed(attempt)
        return False

    async def _send_unasked(self, attempt: _Attempt, headline: Headline) -> bool:
        """A report or an alert: as it is inside the window, and as its headline outside."""
        lease = attempt.lease
        queued = attempt.queued
        channel = attempt.channel
        templates = channel.templates
        if templates is None or channel.window is None:
            return await self._send_when_allowed(attempt)
        rows = self.headlines.rows
        if not queued.is_window_checked:
            await rows.choose(lease, queued, window=channel.window, error=templates.window_error)
            return False
        if not queued.as_headline:
            return await self._send_when_allowed(attempt)
        if await rows.drop_if_covered(lease, queued):
            return False
        with waiting_outside():
            obstacle = await self.headlines.find_obstacle(
                attempt.tenant, channel, templates, headline.kind
            )
        if obstacle:
            await self._give_up(lease, queued, obstacle)
            return False
        return await self._send_when_allowed(replace(attempt, templates=templates))

    async def _give_up(self, lease: Lease, queued: Queued, reason: str) -> None:
        log.error("reply_failed", reason=reason)
        await self._outbox.not_sent(lease, queued, reason, retry_in=None)

    async def _send_when_allowed(self, attempt: _Attempt) -> bool:
        if attempt.wait_for_allowance:
            await self._outbox.postpone(attempt.lease, attempt.queued, attempt.wait_for_allowance)
            return False
        account = account_of(attempt.tenant, attempt.channel)
        booking = await self._accounts.book(account, gap=attempt.gap)
        if booking.held_for and not await self._may_pass_hold(attempt, account, booking):
            await self._keep_back(attempt, account, booking.held_for)
            return False
        if booking.wait:
            with waiting_outside():
                await asyncio.sleep(booking.wait.total_seconds())
        try:
            provider_id = await self._send(attempt)
        except ChannelError as error:
            await self._remedy(attempt, error)
            return False
        await self._record_sent(attempt, provider_id)
        if booking.held_for:
            await self._accounts.release(account.tenant_id, account.channel)
        elif booking.follows_unanswered:
            await self.outages.note_answered(account)
        return True

    async def _may_pass_hold(self, attempt: _Attempt, account: Account, booking: Booking) -> bool:
        if booking.held_for == OUTAGE:
            return booking.trial == attempt.queued.reference
        return await self._accounts.may_probe(account, every=self._probe_interval)

    async def _keep_back(self, attempt: _Attempt, account: Account, reason: str) -> None:
        retry_in = self._retry_in(attempt, factor=_MAX_BACKOFF_FACTOR)
        await self._outbox.not_sent(attempt.lease, attempt.queued, reason, retry_in=retry_in)
        # A hold that ended meanwhile could not make this reply due.
        if retry_in and not await self._accounts.is_held(account):
            await self._outbox.postpone(attempt.lease, attempt.queued, timedelta())

    async def _send(self, attempt: _Attempt) -> str:
        queued = attempt.queued
        tenant = attempt.tenant
        outbound = await _with_upload(attempt)
        began = time.monotonic()
        await self._outbox.start(
            attempt.lease, queued, wait=self._status_wait, pace=attempt.allowance_used
        )
        if time.monotonic() - began > self._lease_seconds:
            # Frozen since the fenced update: another worker may have sent the reply by now.
            raise ChannelError(Remedy.RETRY, "worker_paused")
        with resume_trace("send", queued.trace_id, tenant=tenant.tenant_id), waiting_outside():
            return await attempt.send(outbound)

    def _cost(self, attempt: _Attempt) -> Decimal | None:
        price_in = attempt.templates.price if attempt.templates else attempt.channel.message_price
        return self._meter.message_cost(attempt.tenant, price_in)

    async def _record_sent(self, attempt: _Attempt, provider_id: str) -> None:
        cost = self._cost(attempt)
        # An outcome that is not written down would be guessed at, and the reply perhaps repeated.
        await retry_through_outage(
            partial(self._outbox.sent, attempt.lease, attempt.queued, provider_id, cost=cost)
        )
        SENDS.labels(attempt.tenant.tenant_id, "sent").inc()
        log.info("reply_sent")
        await self._meter.count_message(attempt.tenant, cost)

    async def _remedy(self, attempt: _Attempt, error: ChannelError) -> None:
        SENDS.labels(attempt.tenant.tenant_id, error.reason).inc()
        log.warning("reply_not_sent", reason=error.reason, remedy=error.remedy.name)
        backoff = self._retry_in(attempt, factor=2**attempt.queued.attempts)
        match error.remedy:
            case Remedy.RETRY:
                await self._record_not_sent(attempt, error.reason, retry_in=backoff)
            case Remedy.FIX_TENANT:
                await self._record_not_sent(attempt, error.reason, retry_in=backoff)
                account = account_of(attempt.tenant, attempt.channel)
                await self._accounts.hold(account, error.reason, probe_in=self._probe_interval)
                await report_refusal(self._store, attempt.tenant, attempt.channel, error.reason)
            case Remedy.GIVE_UP:
                await self._record_not_sent(attempt, error.reason, retry_in=None)
            case Remedy.AWAIT_STATUS:
                # The provider may have taken it, and then bills it.
                await self._meter.count_message(attempt.tenant, self._cost(attempt))
                await self._outbox.postpone(attempt.lease, attempt.queued, self._status_wait)
                with waiting_outside():
                    is_down = await self.outages.hold_if_down(
                        attempt.tenant, attempt.channel, attempt.queued
                    )
                if is_down:
                    await self._outbox.excuse(attempt.queued, OUTAGE)

    async def _record_not_sent(
        self, attempt: _Attempt, reason: str, *, retry_in: timedelta | None
    ) -> None:
        await retry_through_outage(
            partial(self._outbox.not_sent, attempt.lease, attempt.queued, reason, retry_in=retry_in)
        )

    def _retry_in(self, attempt: _Attempt, *, factor: int) -> timedelta | None:
        """`None` for a reply that is too old to try again."""
        if attempt.queued.age > (attempt.channel.window or _RETRY_FOR):
            return None
        return self._retry_delay * min(factor, _MAX_BACKOFF_FACTOR)


async def _with_upload(attempt: _Attempt) -> Outbound:
    """Whatever stops the upload, the file is given up, which queues the reply's text instead."""
    file = attempt.outbound.reply.file
    uploads = attempt.channel.uploads
    if file is None or uploads is None:
        return attempt.outbound
    try:
        with waiting_outside():
            file_id = await uploads.upload_file(attempt.tenant, file)
    except ChannelError as error:
        raise ChannelError(Remedy.GIVE_UP, error.reason) from error
    return attempt.outbound.model_copy(update={"file_id": file_id})
