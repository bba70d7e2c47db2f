"""Starting the runs that are due: a few at a time, tenant by tenant, and behind live questions."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import Context
from functools import partial
from uuid import UUID

import structlog
from structlog.contextvars import bind_contextvars

from channel_bridge.clients.waiting import SET_BUSY
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.subscriptions import Claim, Subscriptions
from shared.errors import DatabaseUnavailableError
from shared.process.periodic import PeriodicJob, running_periodically

log = structlog.get_logger()

_RENEWALS_PER_LEASE = 3


class Pacer:
    def __init__(
        self,
        settings: BridgeSettings,
        subscriptions: Subscriptions,
        *,
        run: Callable[[Claim], Awaitable[None]],
        must_yield: Callable[[], bool],
    ) -> None:
        self._settings = settings
        self._subscriptions = subscriptions
        self._run = run
        self._must_yield = must_yield
        self._waiting: dict[str, deque[UUID]] = {}
        self._in_hand = Counter[str]()
        self._tasks: set[asyncio.Task[None]] = set()
        self._busy: set[UUID] = set()
        """Those in hand that are not waiting for a slow source."""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """A run that the end of the block cuts short has stored nothing, and is made again."""
        renewal_seconds = self._settings.lease_ms / 1000 / _RENEWALS_PER_LEASE
        try:
            async with running_periodically(
                PeriodicJob("subscriptions", self._look, self._settings.sweep_interval_ms / 1000),
                PeriodicJob("claims", self._subscriptions.renew, renewal_seconds),
            ):
                yield
        finally:
            self._waiting = {}
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _look(self) -> None:
        due = await self._subscriptions.due()
        # Tenants that were waiting keep their places in the line.
        tenant_ids = [each for each in dict.fromkeys([*self._waiting, *due]) if each in due]
        self._waiting = {tenant_id: deque(due[tenant_id]) for tenant_id in tenant_ids}
        self._fill_slots()

    def _fill_slots(self) -> None:
        slots = 1 if self._must_yield() else self._settings.subscription_runs_at_once
        most = self._settings.subscription_runs_per_tenant
        while len(self._busy) < slots:
            tenant_id = next((each for each in self._waiting if self._in_hand[each] < most), None)
            if tenant_id is None:
                return
            queue = self._waiting.pop(tenant_id)
            self._start(tenant_id, queue.popleft())
            if queue:
                self._waiting[tenant_id] = queue

    def _start(self, tenant_id: str, id_: UUID) -> None:
        self._in_hand[tenant_id] += 1
        self._busy.add(id_)
        # A context of its own, or it would log as the run whose slot it took.
        context = Context()
        context.run(SET_BUSY.set, partial(self._set_busy, id_))
        task = asyncio.create_task(self._take(tenant_id, id_), context=context)
        self._tasks.add(task)
        task.add_done_callback(partial(self._finish, tenant_id, id_))

    def _set_busy(self, id_: UUID, is_busy: bool) -> None:
        if is_busy:
            self._busy.add(id_)
        else:
            self._busy.discard(id_)
            self._fill_slots()

    def _finish(self, tenant_id: str, id_: UUID, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        self._in_hand[tenant_id] -= 1
        self._set_busy(id_, False)

    async def _take(self, tenant_id: str, id_: UUID) -> None:
        bind_contextvars(tenant=tenant_id, subscription=str(id_))
        try:
            async with self._subscriptions.claim(id_) as claim:
                if claim:
                    await self._run(claim)
        except DatabaseUnavailableError:
            log.warning("run_interrupted")
        except Exception:
            log.exception("run_not_stored")
