"""Sending a conversation's stored replies, in order."""

from datetime import timedelta

import structlog

from channel_bridge.operations.counters import SENDS
from channel_bridge.operations.meter import Meter
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.leases import Lease
from channel_bridge.store.outbox import SERVICE_WINDOW, Outbox, Queued
from channel_bridge.whatsapp.graph import Graph, GraphError, Remedy
from shared.tenants import Tenant
from shared.tracing import resume_trace

log = structlog.get_logger()

_MAX_UNCONFIRMED = 2
_MAX_BACKOFF_FACTOR = 60


class Courier:
    def __init__(
        self, outbox: Outbox, graph: Graph, meter: Meter, settings: BridgeSettings
    ) -> None:
        self._outbox, self._graph, self._meter = outbox, graph, meter
        self._status_wait = timedelta(milliseconds=settings.send_status_wait_ms)
        self._retry_delay = timedelta(milliseconds=settings.retry_delay_ms)

    async def flush(self, lease: Lease, tenant: Tenant) -> bool:
        """False if a reply has to wait. Later ones then wait behind it."""
        while queued := await self._outbox.head(lease):
            if not queued.is_due:
                return False
            with structlog.contextvars.bound_contextvars(trace_id=queued.trace_id):
                await self._send(lease, tenant, queued)
        return True

    async def _send(self, lease: Lease, tenant: Tenant, queued: Queued) -> None:
        if queued.unconfirmed >= _MAX_UNCONFIRMED:
            log.error("reply_failed", reason="unconfirmed")
            await self._outbox.not_sent(lease, queued, "unconfirmed", retry_in=None)
            return
        await self._outbox.start(lease, queued, wait=self._status_wait)
        try:
            with resume_trace("send", queued.trace_id, tenant=lease.tenant_id):
                provider_id = await self._graph.send(
                    tenant, queued.outbound, reference=queued.reference
                )
        except GraphError as error:
            SENDS.labels(lease.tenant_id, error.reason).inc()
            log.warning("reply_not_sent", reason=error.reason, remedy=error.remedy.name)
            if error.remedy is not Remedy.AWAIT_STATUS:
                retry_in = self._retry_in(error.remedy, queued)
                await self._outbox.not_sent(lease, queued, error.reason, retry_in=retry_in)
                return
        else:
            SENDS.labels(lease.tenant_id, "sent").inc()
            cost = self._meter.message_cost(tenant)
            await self._outbox.sent(lease, queued, provider_id, cost=cost)
            log.info("reply_sent")
        # Meta took the message, or may have.
        await self._meter.count_message(tenant)

    def _retry_in(self, remedy: Remedy, queued: Queued) -> timedelta | None:
        if remedy is Remedy.GIVE_UP or queued.age > SERVICE_WINDOW:
            return None
        return self._retry_delay * min(1 << queued.attempts, _MAX_BACKOFF_FACTOR)
