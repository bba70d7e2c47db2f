"""Sending a conversation's stored replies, in order and within Meta's rates."""

import asyncio
import time
from datetime import timedelta
from functools import partial

import structlog

from channel_bridge.channels.whatsapp.graph import Graph, GraphError, Remedy
from channel_bridge.clients.waiting import waiting_outside
from channel_bridge.counters import SENDS
from channel_bridge.messages import Outbound
from channel_bridge.operations.alerts import alert_refused
from channel_bridge.operations.meter import Meter
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.leases import Lease
from channel_bridge.store.numbers import Numbers
from channel_bridge.store.outbox import SERVICE_WINDOW, Outbox, Queued
from shared.db.database import retry_through_outage
from shared.db.store import Store
from shared.process.tracing import resume_trace
from shared.tenants.tenant import Tenant

log = structlog.get_logger()

_MAX_UNCONFIRMED = 2
_MAX_BACKOFF_FACTOR = 60
_PROBE_FACTOR = 5


class Delivery:
    def __init__(self, store: Store, graph: Graph, meter: Meter, settings: BridgeSettings) -> None:
        self._store, self._outbox, self._numbers = store, Outbox(store), Numbers(store)
        self._graph, self._meter = graph, meter
        self._lease_seconds = settings.lease_ms / 1000
        self._status_wait = timedelta(milliseconds=settings.send_status_wait_ms)
        self._retry_delay = timedelta(milliseconds=settings.retry_delay_ms)
        self._interval = timedelta(milliseconds=settings.recipient_interval_ms)
        self._credit = self._interval * (settings.recipient_burst - 1)

    async def flush(self, lease: Lease, tenant: Tenant) -> bool:
        """False if a reply has to wait. Later ones then wait behind it."""
        while queued := await self._outbox.head(lease):
            if not queued.is_due:
                return False
            with structlog.contextvars.bound_contextvars(trace_id=queued.trace_id):
                if await self._advance(lease, tenant, queued) and queued.is_last:
                    break
        return True

    async def _advance(self, lease: Lease, tenant: Tenant, queued: Queued) -> bool:
        """True if Meta took the reply."""
        if queued.outbound is None or queued.unconfirmed >= _MAX_UNCONFIRMED:
            reason = "unconfirmed" if queued.outbound else "unreadable"
            log.error("reply_failed", reason=reason)
            await self._outbox.not_sent(lease, queued, reason, retry_in=None)
        elif queued.attempts == 0 and queued.paced_for > self._credit:
            await self._outbox.rest(lease, queued, queued.paced_for - self._credit)
        else:
            return await self._book(lease, tenant, queued, queued.outbound)
        return False

    async def _book(self, lease: Lease, tenant: Tenant, queued: Queued, outbound: Outbound) -> bool:
        booking, probe_in = await self._numbers.book(tenant), self._retry_delay * _PROBE_FACTOR
        if booking.held_for and not await self._numbers.may_probe(tenant, every=probe_in):
            retry_in = self._retry_in(queued, factor=_MAX_BACKOFF_FACTOR)
            await self._outbox.not_sent(lease, queued, booking.held_for, retry_in=retry_in)
            return False
        if booking.wait:
            with waiting_outside():
                await asyncio.sleep(booking.wait.total_seconds())
        try:
            provider_id = await self._send(lease, tenant, queued, outbound)
        except GraphError as error:
            SENDS.labels(lease.tenant_id, error.reason).inc()
            log.warning("reply_not_sent", reason=error.reason, remedy=error.remedy.name)
            await self._remedy(lease, tenant, queued, error)
            return False
        # An outcome that is not written down would be guessed at, and the reply perhaps repeated.
        cost = self._meter.message_cost(tenant)
        await retry_through_outage(
            partial(self._outbox.sent, lease, queued, provider_id, cost=cost)
        )
        SENDS.labels(lease.tenant_id, "sent").inc()
        log.info("reply_sent")
        await self._meter.count_message(tenant)
        if booking.held_for:
            await self._numbers.release(tenant.tenant_id)
        return True

    async def _send(self, lease: Lease, tenant: Tenant, queued: Queued, outbound: Outbound) -> str:
        began = time.monotonic()
        pace = timedelta() if queued.attempts else self._interval
        await self._outbox.start(lease, queued, wait=self._status_wait, pace=pace)
        if time.monotonic() - began > self._lease_seconds:
            # Frozen since the fenced update: another worker may have sent the reply by now.
            raise GraphError(Remedy.RETRY, "worker_paused")
        with resume_trace("send", queued.trace_id, tenant=lease.tenant_id), waiting_outside():
            return await self._graph.send(tenant, outbound, reference=queued.reference)

    async def _remedy(
        self, lease: Lease, tenant: Tenant, queued: Queued, error: GraphError
    ) -> None:
        if error.remedy is Remedy.AWAIT_STATUS:
            # Meta may have taken it, and then bills it.
            await self._meter.count_message(tenant)
            await self._outbox.rest(lease, queued, self._status_wait)
            return
        retry_in = None
        if error.remedy is not Remedy.GIVE_UP:
            retry_in = self._retry_in(queued, factor=1 << queued.attempts)
        await retry_through_outage(
            partial(self._outbox.not_sent, lease, queued, error.reason, retry_in=retry_in)
        )
        if error.remedy is Remedy.FIX_TENANT:
            probe_in = self._retry_delay * _PROBE_FACTOR
            await self._numbers.hold(tenant, error.reason, probe_in=probe_in)
            await alert_refused(self._store, tenant, error.reason)

    def _retry_in(self, queued: Queued, *, factor: int) -> timedelta | None:
        if queued.age > SERVICE_WINDOW:
            return None
        return self._retry_delay * min(factor, _MAX_BACKOFF_FACTOR)
