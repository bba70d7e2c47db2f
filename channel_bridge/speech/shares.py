"""Sharing something scarce, such as memory for audio, between tenants."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from channel_bridge.clients.waiting import deadline_paused


@dataclass(eq=False)
class Share:
    tenant_id: str
    amount: int
    granted: asyncio.Event = field(default_factory=asyncio.Event)


class Shares:
    """The tenant that holds least goes first, and tenants that hold the same take turns.

    Beyond its first share, a tenant gets at most half of what the others leave, so its flood or its
    dead provider leaves room for them.
    """

    def __init__(self, capacity: int) -> None:
        self._free = capacity
        self._held = Counter[str]()
        self._waiting: dict[str, deque[Share]] = {}

    @asynccontextmanager
    async def take(
        self, tenant_id: str, amount: int, *, is_urgent: bool = False
    ) -> AsyncIterator[Share]:
        """`amount` is at most the capacity. The wait does not count against the turn's deadline.

        An urgent share goes before the others of its own tenant.
        """
        share = Share(tenant_id, amount)
        queue = self._waiting.setdefault(tenant_id, deque())
        if is_urgent:
            queue.appendleft(share)
        else:
            queue.append(share)
        self._grant()
        try:
            with deadline_paused():
                await share.granted.wait()
            yield share
        finally:
            if share.granted.is_set():
                self.resize(share, to=0)
            else:
                self._withdraw(share)

    def resize(self, share: Share, *, to: int) -> None:
        """Set it to what is really in use. This never waits, even for a share that grows."""
        spare = share.amount - to
        share.amount = to
        self._held[share.tenant_id] -= spare
        self._free += spare
        self._grant()

    def _withdraw(self, share: Share) -> None:
        queue = self._waiting[share.tenant_id]
        queue.remove(share)
        if not queue:
            del self._waiting[share.tenant_id]
        self._grant()

    def _grant(self) -> None:
        while self._waiting:
            tenant_id = min(self._waiting, key=lambda tenant: self._held[tenant])
            share = self._waiting[tenant_id][0]
            if self._held[tenant_id] + share.amount > self._free:
                return
            queue = self._waiting.pop(tenant_id)
            queue.popleft()
            if queue:
                self._waiting[tenant_id] = queue
            self._held[tenant_id] += share.amount
            self._free -= share.amount
            share.granted.set()
