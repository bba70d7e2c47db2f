"""The lease that gives one worker a conversation.

It is a row, not a lock, so no connection is held while a model thinks. Each holder gets a higher
fence, and every write names its fence: a worker that wakes after losing its lease writes nothing.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from shared.db.database import Connection, Database, retry_through_outage
from shared.db.deadlines import Pace, at_pace

HELD = "SELECT FROM conversations WHERE id = %(conversation)s AND fence = %(fence)s FOR SHARE"
"""For `EXISTS (…)` in a fenced statement. Nobody can take over until that statement commits."""

_HAS_MESSAGES = """EXISTS (
    SELECT FROM inbox WHERE conversation_id = %(conversation)s AND state = 'open'
)"""
_HAS_REPLIES = """EXISTS (
    SELECT FROM outbox WHERE conversation_id = %(conversation)s AND state IN ('pending', 'sending')
)"""
_RENEWALS_PER_LEASE = 3
# More than a worker gets through between two sweeps. Reading a whole flood would stall its loop.
_MAX_DUE_PER_TENANT = 500
_MAX_DUE = 2000


class LeaseLostError(Exception):
    """Another worker has the conversation now."""


@dataclass(frozen=True)
class Lease:
    conversation_id: UUID
    fence: int
    tenant_id: str
    channel: str
    has_replies: bool
    """Some were waiting to be sent when the lease was taken."""

    @property
    def params(self) -> dict[str, object]:
        return {"conversation": self.conversation_id, "fence": self.fence}


@asynccontextmanager
async def fenced_transaction(db: Database, lease: Lease) -> AsyncIterator[Connection]:
    async with db.connection() as connection, connection.transaction():
        # The fence is a lock here, which a frozen worker would otherwise keep.
        await connection.execute("SET LOCAL idle_in_transaction_session_timeout = '3s'")
        if not (await connection.execute(HELD, lease.params)).rowcount:
            raise LeaseLostError
        yield connection


class Leases:
    def __init__(self, db: Database, *, duration: timedelta) -> None:
        self._db = db
        self._duration = duration
        self._held: set[Lease] = set()
        self.renewal_seconds = duration.total_seconds() / _RENEWALS_PER_LEASE

    @asynccontextmanager
    async def hold(
        self, conversation_id: UUID, *, if_still_due: Callable[[Lease], None] = lambda _: None
    ) -> AsyncIterator[Lease | None]:
        """The lease for the length of the block. `None` if it is taken, or there is no work.

        The sweep and a wake-up often name the same message, and the later of them finds it done.
        """
        # A lease that runs out in an outage may have a living holder, who gets to renew first.
        may_take_over = not self._db.has_failed_within(self._duration.total_seconds() / 2)
        rows = await self._db.all(
            f"""
            UPDATE conversations SET fence = fence + 1, leased_until = now() + %(duration)s
            WHERE id = %(conversation)s AND leased_until < now()
              AND (leased_until = 'epoch' OR %(may_take_over)s)
              AND ({_HAS_MESSAGES} OR {_HAS_REPLIES})
            RETURNING id AS conversation_id, fence, tenant_id, channel,
                      {_HAS_REPLIES} AS has_replies
            """,  # noqa: S608 - constants only
            {
                "conversation": conversation_id,
                "duration": self._duration,
                "may_take_over": may_take_over,
            },
        )
        if not rows:
            yield None
            return
        lease = Lease(**rows[0])
        self._held.add(lease)
        try:
            yield lease
        finally:
            self._held.discard(lease)
            has_work = await self._release(lease)
        if has_work and await self._is_due(conversation_id):
            if_still_due(lease)

    async def renew(self) -> None:
        """Extend every lease in hand. Call it each `renewal_seconds`."""
        with at_pace(Pace.URGENT):
            await retry_through_outage(self._extend)

    async def due(self) -> dict[UUID, str]:
        """Each with its tenant, whose longest waiting come first. Of a backlog, only the front."""
        rows = await self._db.all(
            """
            SELECT id, tenant_id FROM (
                SELECT id, tenant_id, since,
                       row_number() OVER (PARTITION BY tenant_id ORDER BY since) AS place
                FROM due_conversations
            ) AS due
            WHERE place <= %(per_tenant)s ORDER BY place, since LIMIT %(limit)s
            """,
            {"per_tenant": _MAX_DUE_PER_TENANT, "limit": _MAX_DUE},
        )
        return {row["id"]: row["tenant_id"] for row in rows}

    async def _extend(self) -> None:
        if not self._held:
            return
        await self._db.execute(
            """
            UPDATE conversations SET leased_until = now() + %(duration)s
            FROM unnest(%(ids)s::uuid[], %(fences)s::bigint[]) AS held(id, fence)
            WHERE conversations.id = held.id AND conversations.fence = held.fence
            """,
            {
                "duration": self._duration,
                "ids": [lease.conversation_id for lease in self._held],
                "fences": [lease.fence for lease in self._held],
            },
        )

    async def _release(self, lease: Lease) -> bool:
        """True if a message or a reply is left, though perhaps not due yet."""
        # The fence moves on, so that a renewal already on its way cannot revive the lease.
        row = await self._db.one(
            f"""
            UPDATE conversations SET fence = fence + 1, leased_until = 'epoch'
            WHERE id = %(conversation)s AND fence = %(fence)s
            RETURNING {_HAS_REPLIES} OR {_HAS_MESSAGES} AS has_work
            """,  # noqa: S608 - constants only
            lease.params,
        )
        return bool(row and row["has_work"])

    async def _is_due(self, conversation_id: UUID) -> bool:
        sql = "SELECT id FROM due_conversations WHERE id = %(id)s"
        return await self._db.one(sql, {"id": conversation_id}) is not None
