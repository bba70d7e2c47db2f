"""Sharing a worker between tenants."""

from collections import Counter
from collections.abc import Mapping
from uuid import UUID


class Slots:
    """Says which waiting conversation starts next.

    The tenant with the fewest in hand goes first, and none may hold more slots than it leaves
    free. A flood or a dead model thus takes half of what is left, and never the last slot.
    """

    def __init__(self, count: int) -> None:
        self._free = count
        self._in_hand = Counter[str]()
        self._waiting: dict[str, dict[UUID, None]] = {}

    def add(self, waiting: Mapping[UUID, str]) -> None:
        for conversation_id, tenant_id in waiting.items():
            self._waiting.setdefault(tenant_id, {})[conversation_id] = None

    def take(self) -> tuple[UUID, str] | None:
        tenant_id = min(self._waiting, key=self._in_hand.__getitem__, default=None)
        if tenant_id is None or self._in_hand[tenant_id] >= self._free:
            return None
        queue = self._waiting.pop(tenant_id)
        del queue[conversation_id := next(iter(queue))]
        if queue:
            # At the back, so that tenants with equal shares take turns.
            self._waiting[tenant_id] = queue
        self._free -= 1
        self._in_hand[tenant_id] += 1
        return conversation_id, tenant_id

    def give_back(self, tenant_id: str) -> None:
        self._free += 1
        self._in_hand[tenant_id] -= 1
