"""The outbox's replies that go as their headline."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from channel_bridge.messages import Outbound
from channel_bridge.store.leases import HELD, Lease, LeaseLostError
from channel_bridge.store.outbox import Queued
from channel_bridge.store.sealed import read_sealed
from channel_bridge.store.windows import IS_WINDOW_OPEN, window_params
from shared.db.store import Store

_AT_ONCE = 100


@dataclass(frozen=True)
class FailedHeadline:
    id: int
    tenant_id: str
    channel: str
    conversation_id: UUID
    outbound: Outbound | None
    error: str | None


class HeadlineRows:
    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._keyring = store.keyring

    async def choose(self, lease: Lease, queued: Queued, *, window: timedelta, error: str) -> None:
        """Settle whether the reply or its headline is tried first.

        If the reply later fails with `error`, a trigger queues the headline.
        """
        changed = await self._db.execute(
            f"""
            UPDATE outbox
            SET window_error = %(error)s, as_headline = NOT is_open, as_file = as_file AND is_open
            FROM (SELECT {IS_WINDOW_OPEN} AS is_open FROM conversations
                  WHERE id = %(conversation)s AND fence = %(fence)s) AS held
            WHERE id = %(id)s
            """,  # noqa: S608 - constants only
            {
                **lease.params,
                **window_params({lease.channel: window}),
                "id": queued.id,
                "error": error,
            },
        )
        if not changed:
            raise LeaseLostError

    async def drop_if_covered(self, lease: Lease, queued: Queued) -> bool:
        """True if another part of the same long reply went as the headline, which covers all."""
        dropped = await self._db.execute(
            f"""
            DELETE FROM outbox WHERE id = %(id)s AND state = 'pending' AND EXISTS ({HELD})
            AND EXISTS (
                SELECT FROM outbox AS part
                WHERE part.conversation_id = %(conversation)s AND part.trace_id = outbox.trace_id
                  AND part.id <> outbox.id AND part.as_headline AND part.state <> 'pending')
            """,  # noqa: S608 - constants only
            {**lease.params, "id": queued.id},
        )
        return dropped > 0

    async def failed(self) -> list[FailedHeadline]:
        """Those that are not yet followed up."""
        rows = await self._db.all(
            """
            SELECT outbox.id, outbox.tenant_id, channel, conversation_id, content, error
            FROM outbox JOIN conversations ON conversations.id = conversation_id
            WHERE as_headline AND state = 'failed' AND NOT is_followed_up
            ORDER BY outbox.id LIMIT %(limit)s
            """,
            {"limit": _AT_ONCE},
        )
        failures = []
        for row in rows:
            outbound = read_sealed(Outbound, row.pop("content"), self._keyring, row["tenant_id"])
            failures.append(FailedHeadline(outbound=outbound, **row))
        return failures

    async def pause_owner(self, failure: FailedHeadline) -> None:
        """All of its owner's reports and alerts, until an operator resumes them."""
        await self._db.execute(
            """
            UPDATE subscriptions
            SET paused_by = 'operator', wake_at = NULL, asked_at = NULL, fence = fence + 1
            WHERE paused_by IS NULL AND ended_at IS NULL AND (tenant_id, person_id) = (
                SELECT own.tenant_id, own.person_id FROM outbox
                JOIN subscription_runs AS run ON run.id = outbox.run_id
                JOIN subscriptions AS own ON own.id = run.subscription_id
                WHERE outbox.id = %(id)s)
            """,
            {"id": failure.id},
        )

    async def mark_followed_up(self, failure: FailedHeadline) -> None:
        await self._db.execute(
            "UPDATE outbox SET is_followed_up = true WHERE id = %(id)s", {"id": failure.id}
        )
