"""Sharing a worker between tenants: which waiting conversation starts next."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID

_SHORT_QUEUE = 2
_BACKLOG_SHARE_BESIDE_OTHERS = 0.25


@dataclass(eq=False)
class Slot:
    conversation_id: UUID
    tenant_id: str
    is_from_backlog: bool
    is_busy: bool = False


class Scheduler:
    """Says which waiting conversation starts next: one of the tenant with the fewest in hand.

    A tenant can take at most half of the slots that other tenants are not using, so its dead model
    cannot block them. It starts no other conversation while `max_busy` of its own are working,
    and while twice that many are working in all, only a tenant with none at work starts one.

    Whatever is at work shares one processor, so a backlog would slow everyone's turns. Tenants with
    one therefore share `max_busy` between them, and a quarter of it while anyone else is at work.
    """

    def __init__(self, count: int, *, max_busy: int) -> None:
        self._free = count
        self._max_busy = max_busy
        self._in_hand = Counter[str]()
        self._busy = Counter[str]()
        self._busy_in_all = 0
        self._busy_from_backlogs = 0
        # Each tenant's queue is a dictionary, which keeps order and holds no conversation twice.
        self._waiting: dict[str, dict[UUID, None]] = {}

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    def add(self, waiting: Mapping[UUID, str]) -> None:
        for conversation_id, tenant_id in waiting.items():
            self._waiting.setdefault(tenant_id, {})[conversation_id] = None

    def take(self) -> Slot | None:
        backlogged = self._backlogged()
        held_back = set() if self._has_room_for_backlogs() else backlogged
        max_busy = self._max_busy if self._busy_in_all < 2 * self._max_busy else 1
        ready = (
            tenant
            for tenant in self._waiting
            if tenant not in held_back and self._busy[tenant] < max_busy
        )
        tenant_id = min(ready, key=lambda tenant: self._in_hand[tenant], default=None)
        if tenant_id is None or self._in_hand[tenant_id] >= self._free:
            return None
        queue = self._waiting.pop(tenant_id)
        slot = Slot(next(iter(queue)), tenant_id, is_from_backlog=tenant_id in backlogged)
        del queue[slot.conversation_id]
        if queue:
            # At the back, so that tenants with equal shares take turns.
            self._waiting[tenant_id] = queue
        self._free -= 1
        self._in_hand[tenant_id] += 1
        self.set_busy(slot, True)
        return slot

    def set_busy(self, slot: Slot, is_busy: bool) -> None:
        if is_busy == slot.is_busy:
            return
        change = 1 if is_busy else -1
        self._busy[slot.tenant_id] += change
        self._busy_in_all += change
        if slot.is_from_backlog:
            self._busy_from_backlogs += change
        slot.is_busy = is_busy

    def give_back(self, slot: Slot) -> None:
        self.set_busy(slot, False)
        self._free += 1
        self._in_hand[slot.tenant_id] -= 1

    def _backlogged(self) -> set[str]:
        """Nobody is, while all that waits would soon be done."""
        if sum(map(len, self._waiting.values())) <= 2 * self._max_busy:
            return set()
        return {tenant for tenant, queue in self._waiting.items() if len(queue) > _SHORT_QUEUE}

    def _has_room_for_backlogs(self) -> bool:
        are_others_at_work = self._busy_in_all > self._busy_from_backlogs
        share = _BACKLOG_SHARE_BESIDE_OTHERS if are_others_at_work else 1
        return self._busy_from_backlogs < share * self._max_busy
