"""What one tool has written for one customer, whichever journey or caller asked for it.

A write is recorded before it is sent, so that one whose answer is lost can be sent again as it was.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from mcp_server.call_state.records import Content, Key, Record, Records, update
from shared.models import WireModel


class Summary(WireModel):
    upstream_key: str
    origin: str
    """The journey that it belongs to or, outside one, its caller's key."""
    owner: str
    """With the next two, it is how an export or an erasure finds this record."""
    customer_ref: Any = None
    phone: Any = None
    terms: str
    """Equal in two writes that ask for the same thing."""
    notice: str
    """What the customer is told when they ask for it again."""


class Pending(WireModel):
    """A write that the API may or may not have made."""

    summary: Summary
    values: dict[str, Any]
    """All that its request is filled from, with the consent."""
    running_until: float = 0
    is_lost: bool = False
    """An attempt ended with no answer, so whoever asked for it believes that it failed."""


class Made(WireModel):
    summary: Summary
    fields: dict[str, Any]
    facts: dict[str, Any]
    """Those that it established in its journey."""


class History(WireModel):
    made: tuple[Made, ...] = ()
    """The latest is last."""
    pending: Pending | None = None

    @property
    def latest(self) -> Made | None:
        return self.made[-1] if self.made else None

    def with_pending(self, pending: Pending | None) -> "History":
        return History(made=self.made, pending=pending)

    def with_made(self, made: Made) -> "History":
        key = made.summary.upstream_key
        others = [other for other in self.made if other.summary.upstream_key != key]
        return History(made=(*others, made), pending=self.pending).without_pending(key)

    def without_pending(self, upstream_key: str) -> "History":
        return self.with_pending(None) if self._pending_under(upstream_key) else self

    def with_answer_lost(self, upstream_key: str) -> "History":
        pending = self._pending_under(upstream_key)
        if pending is None:
            return self
        return self.with_pending(pending.model_copy(update={"running_until": 0, "is_lost": True}))

    def _pending_under(self, upstream_key: str) -> Pending | None:
        if self.pending and self.pending.summary.upstream_key == upstream_key:
            return self.pending
        return None


def customer_key(tenant_id: str, tool: str, customer: object) -> Key:
    return Key(tenant_id, "writes", None, f"{tool}\n{customer}")


@dataclass(frozen=True)
class StoredHistory:
    records: Records
    key: Key
    lifetime: timedelta
    """From its last change."""

    async def read(self) -> tuple[Record | None, History]:
        record = await self.records.get(self.key)
        return record, History.model_validate(record.content if record else {})

    async def swap(self, seen: Record | None, history: History) -> bool:
        return bool(await self.records.swap(self.key, seen, history.to_wire(), self.lifetime))

    async def change(self, decide: Callable[[History], History]) -> None:
        def apply(content: Content | None) -> tuple[Content, timedelta]:
            history = decide(History.model_validate(content or {}))
            is_empty = not history.made and history.pending is None
            return history.to_wire(), timedelta(0) if is_empty else self.lifetime

        await update(self.records, self.key, apply)
