"""The words that a tenant's assistant could not account for, read from its traces.

Nothing else stores them, so they go when their traces do: by retention, or by erasure.
"""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from shared.db.history.contents import open_object
from shared.db.history.steps import NotUnderstood, parse_step
from shared.db.store import Store


@dataclass(frozen=True)
class Miss:
    trace_id: str
    conversation_id: UUID
    at: datetime
    words: tuple[str, ...]
    """Empty if each word was known, and the whole was not."""


async def latest_misses(store: Store, tenant_id: str, *, limit: int) -> list[Miss]:
    """Newest first."""
    rows = await store.db.all(
        """
        SELECT trace_id, conversation_id, at, detail FROM trace_events
        WHERE tenant_id = %(tenant)s AND kind = 'not_understood'
        ORDER BY at DESC LIMIT %(limit)s
        """,
        {"tenant": tenant_id, "limit": limit},
    )
    misses = []
    for row in rows:
        detail = open_object(store.keyring, row["detail"], tenant_id)
        step = parse_step(NotUnderstood.kind, 0, detail)
        if isinstance(step, NotUnderstood):
            misses.append(Miss(row["trace_id"], row["conversation_id"], row["at"], step.words))
    return misses
