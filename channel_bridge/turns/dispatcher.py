"""Working through conversations: many at once, each one's messages in order."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import Context
from functools import partial

import structlog
from structlog.contextvars import bind_contextvars, bound_contextvars

from channel_bridge.clients.waiting import SET_BUSY
from channel_bridge.counters import TURN_SECONDS
from channel_bridge.intake.jobs import Waiting
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.inbox import Inbox
from channel_bridge.store.leases import Lease, LeaseLostError, Leases
from channel_bridge.turns.delivery import Delivery
from channel_bridge.turns.runner import TurnRunner
from channel_bridge.turns.scheduler import Scheduler, Slot
from shared.db.tenants import Tenants
from shared.errors import DatabaseUnavailableError
from shared.process.periodic import PeriodicJob, running_periodically
from shared.process.tracing import resume_trace

log = structlog.get_logger()

_SHUTDOWN_GRACE_SECONDS = 20
# Then a conversation goes to the back of the line, so that a backlog starves none.
_TURNS_IN_A_ROW = 3


class Dispatcher:
    def __init__(
        self,
        settings: BridgeSettings,
        *,
        tenants: Tenants,
        leases: Leases,
        inbox: Inbox,
        turns: TurnRunner,
        delivery: Delivery,
    ) -> None:
        self._tenants = tenants
        self._leases = leases
        self._inbox = inbox
        self._turns = turns
        self._delivery = delivery
        self._sweep_seconds = settings.sweep_interval_ms / 1000
        self._scheduler = Scheduler(
            settings.worker_concurrency, max_busy=settings.worker_busy_per_tenant
        )
        self._tasks: set[asyncio.Task[None]] = set()
        self._answering: set[Slot] = set()
        """Those that have a message in hand, and do not only send."""
        self._stopping = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Sweep and renew leases during the block. Turns in hand finish before it ends."""
        async with running_periodically(
            PeriodicJob("sweep", self._sweep, self._sweep_seconds),
            PeriodicJob("leases", self._leases.renew, self._leases.renewal_seconds),
        ):
            try:
                yield
            finally:
                await self._stop()

    def wake(self, waiting: Waiting) -> None:
        self._scheduler.add(waiting)
        self._fill_slots()

    def is_busy(self) -> bool:
        """Whether a turn is at work, or a conversation is waiting for room."""
        return self._scheduler.has_waiting or any(slot.is_busy for slot in self._answering)

    async def _stop(self) -> None:
        self._stopping = True
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_SHUTDOWN_GRACE_SECONDS)
        unfinished = [*self._tasks, *self._turns.receipts]
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)

    def _fill_slots(self) -> None:
        while not self._stopping and (slot := self._scheduler.take()):
            # A context of its own, or it would log as the conversation whose slot it took.
            context = Context()
            context.run(SET_BUSY.set, partial(self._set_busy, slot))
            task = asyncio.create_task(self._drain(slot), context=context)
            self._tasks.add(task)
            task.add_done_callback(partial(self._finish, slot))

    def _set_busy(self, slot: Slot, is_busy: bool) -> None:
        self._scheduler.set_busy(slot, is_busy)
        self._fill_slots()

    def _finish(self, slot: Slot, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        self._answering.discard(slot)
        self._scheduler.give_back(slot)
        self._fill_slots()

    async def _sweep(self) -> None:
        """Picks up what no wake-up will: lost jobs, dead workers' leases and waits that ended."""
        self.wake(await self._leases.due())

    async def _drain(self, slot: Slot) -> None:
        conversation_id = slot.conversation_id
        bind_contextvars(conversation=str(conversation_id))
        try:
            async with self._leases.hold(conversation_id, if_still_due=self._wake_again) as lease:
                if lease:
                    await self._work(slot, lease)
        except LeaseLostError:
            log.warning("lease_lost")
        except DatabaseUnavailableError:
            log.warning("drain_interrupted")
        except Exception:
            log.exception("drain_failed")

    def _wake_again(self, lease: Lease) -> None:
        """A message that came in during the last turn had its wake-up turned away."""
        self.wake({lease.conversation_id: lease.tenant_id})

    async def _work(self, slot: Slot, lease: Lease) -> None:
        bind_contextvars(tenant=lease.tenant_id)
        if lease.has_replies and not await self._flush(lease):
            return
        for _ in range(_TURNS_IN_A_ROW):
            tenant = await self._tenants.get(lease.tenant_id)
            if tenant is None or self._stopping:
                return
            claimed = await self._inbox.claim(lease)
            if claimed is None:
                return
            self._answering.add(slot)
            with (
                bound_contextvars(trace_id=claimed.trace_id),
                resume_trace("turn", claimed.trace_id, tenant=lease.tenant_id),
                TURN_SECONDS.time(),
            ):
                await self._turns.take(lease, tenant, claimed)
            if not await self._flush(lease) or claimed.is_last:
                return

    async def _flush(self, lease: Lease) -> bool:
        tenant = await self._tenants.get(lease.tenant_id)
        return tenant is not None and await self._delivery.flush(lease, tenant)
