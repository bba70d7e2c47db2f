"""Replies stored before they are sent, and what became of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from uuid import UUID

from channel_bridge.messages import Outbound
from channel_bridge.store.leases import HELD, Lease, LeaseLostError
from channel_bridge.store.sealed import read_sealed, with_file
from shared.db.store import Store

# Statuses arrive in any order, and a reply only moves forward along this list.
_PROGRESS = ["pending", "sending", "sent", "failed", "delivered", "read", "played"]


@dataclass(frozen=True)
class Queued:
    id: int
    reference: UUID
    trace_id: str
    outbound: Outbound | None
    """`None` if what was stored cannot be read."""
    attempts: int
    unconfirmed: int
    age: timedelta
    is_due: bool
    is_last: bool
    paced_for: timedelta
    """How long the recipient's allowance needs to fill up again."""
    is_withdrawn: bool
    """A report or an alert that is too late, has a newer one behind it, or was stopped."""
    is_window_checked: bool
    as_headline: bool


@dataclass(frozen=True)
class Status:
    """What a provider reports of a reply that it took."""

    tenant_id: str
    provider_id: str
    status: str
    reference: UUID | None
    error_code: int | None


class Outbox:
    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._keyring = store.keyring

    async def head(self, lease: Lease) -> Queued | None:
        """The conversation's oldest reply that its provider is not known to have."""
        row = await self._db.one(
            """
            SELECT id, reference, trace_id, content, as_voice, attempts, unconfirmed,
                   CASE WHEN as_file AND not_before <= now() THEN file END AS file,
                   EXISTS (SELECT FROM subscription_runs AS run
                           WHERE run.id = run_id AND expires_at <= now()) AS is_withdrawn,
                   window_error IS NOT NULL AS is_window_checked, as_headline,
                   now() - created_at AS age, not_before <= now() AS is_due,
                   count(*) OVER () = 1 AS is_last,
                   (SELECT paced_until FROM conversations WHERE id = %(conversation)s) - now()
                       AS paced_for
            FROM outbox WHERE conversation_id = %(conversation)s AND state IN ('pending', 'sending')
            ORDER BY id LIMIT 1
            """,
            lease.params,
        )
        if row is None:
            return None
        outbound = read_sealed(Outbound, row.pop("content"), self._keyring, lease.tenant_id)
        if not row.pop("as_voice") and outbound:
            outbound = outbound.model_copy(update={"voice_id": None})
        file = row.pop("file")
        if outbound and outbound.reply.file:
            reply = with_file(outbound.reply, file, self._keyring, lease.tenant_id)
            outbound = outbound.model_copy(update={"reply": reply})
        return Queued(outbound=outbound, **row)

    async def start(
        self, lease: Lease, queued: Queued, *, wait: timedelta, pace: timedelta
    ) -> None:
        """Record the intent to send. If no outcome follows, the reply is due again after `wait`."""
        changed = await self._db.execute(
            """
            WITH held AS (
                UPDATE conversations SET paced_until = greatest(paced_until, now()) + %(pace)s
                WHERE id = %(conversation)s AND fence = %(fence)s RETURNING id
            )
            UPDATE outbox SET state = 'sending', attempts = attempts + 1, started_at = now(),
                unconfirmed = unconfirmed + 1, not_before = now() + %(wait)s
            WHERE id = %(id)s AND state IN ('pending', 'sending') AND EXISTS (SELECT FROM held)
            """,
            {**lease.params, "id": queued.id, "wait": wait, "pace": pace},
        )
        if not changed:
            raise LeaseLostError

    async def postpone(self, lease: Lease, queued: Queued, delay: timedelta) -> None:
        # By reference, which changes when a failed voice note or file is queued again as text.
        changed = await self._db.execute(
            f"""
            UPDATE outbox SET not_before = now() + %(delay)s
            WHERE reference = %(reference)s AND EXISTS ({HELD})
            """,  # noqa: S608 - constants only
            {**lease.params, "reference": queued.reference, "delay": delay},
        )
        if not changed:
            raise LeaseLostError

    async def excuse(self, queued: Queued, error: str) -> None:
        """The attempt just made does not count as unconfirmed. The reply still awaits a status."""
        await self._db.execute(
            """
            UPDATE outbox SET unconfirmed = %(unconfirmed)s, error = %(error)s
            WHERE reference = %(reference)s AND state = 'sending' AND attempts = %(attempts)s + 1
            """,
            {
                "reference": queued.reference,
                "attempts": queued.attempts,
                "unconfirmed": queued.unconfirmed,
                "error": error,
            },
        )

    async def sent(
        self, lease: Lease, queued: Queued, provider_id: str, *, cost: Decimal | None
    ) -> None:
        # Not fenced: that the provider took the message is true whoever holds the conversation now.
        await self._db.execute(
            """
            UPDATE outbox SET provider_key = %(key)s, unconfirmed = %(unconfirmed)s,
                cost = %(cost)s,
                state = CASE WHEN state = 'sending' THEN 'sent' ELSE state END,
                error = CASE WHEN state = 'failed' THEN error END
            WHERE reference = %(reference)s
            """,
            {
                "reference": queued.reference,
                "cost": cost,
                "unconfirmed": queued.unconfirmed,
                "key": self._key(provider_id, lease.tenant_id),
            },
        )

    async def not_sent(
        self, lease: Lease, queued: Queued, error: str, *, retry_in: timedelta | None
    ) -> None:
        """Queue the reply again after `retry_in`, or with `None` give it up."""
        changed = await self._db.execute(
            f"""
            UPDATE outbox SET state = %(state)s, error = %(error)s, unconfirmed = %(unconfirmed)s,
                not_before = now() + %(delay)s
            WHERE id = %(id)s AND state IN ('pending', 'sending') AND EXISTS ({HELD})
            """,  # noqa: S608 - constants only
            {
                **lease.params,
                "id": queued.id,
                "state": "failed" if retry_in is None else "pending",
                "error": error,
                "unconfirmed": queued.unconfirmed,
                "delay": retry_in or timedelta(),
            },
        )
        if not changed:
            raise LeaseLostError

    async def record(self, statuses: Sequence[Status]) -> None:
        await self._db.execute(
            """
            WITH report AS (
                SELECT * FROM unnest(%(tenants)s::text[], %(keys)s::bytea[], %(statuses)s::text[],
                                     %(references)s::uuid[], %(codes)s::integer[])
                    AS report(tenant_id, provider_key, status, reference, error_code)
            ), kept AS (
                INSERT INTO delivery_statuses (tenant_id, provider_key, status, error_code)
                SELECT tenant_id, provider_key, status, error_code FROM report
                ON CONFLICT DO NOTHING
            ), furthest AS (
                -- Two look-ups by key. With an OR, or with the tenant in sight, the planner may
                -- compare every status with every reply of the tenant. OFFSET hides the tenant.
                SELECT DISTINCT ON (reply.id) reply.id, report.*
                FROM report, LATERAL (
                    SELECT id, tenant_id FROM outbox WHERE reference = report.reference
                    UNION ALL
                    SELECT id, tenant_id FROM outbox WHERE provider_key = report.provider_key
                    OFFSET 0
                ) AS reply
                WHERE reply.tenant_id = report.tenant_id
                ORDER BY reply.id, array_position(%(progress)s::text[], status) DESC
            )
            UPDATE outbox
            SET state = status, provider_key = furthest.provider_key, error = error_code::text
            FROM furthest
            WHERE outbox.id = furthest.id AND array_position(%(progress)s::text[], status)
                > array_position(%(progress)s::text[], state)
            """,
            {
                "tenants": [status.tenant_id for status in statuses],
                "keys": [self._key(status.provider_id, status.tenant_id) for status in statuses],
                "statuses": [status.status for status in statuses],
                "references": [status.reference for status in statuses],
                "codes": [status.error_code for status in statuses],
                "progress": _PROGRESS,
            },
        )

    def _key(self, provider_id: str, tenant_id: str) -> bytes:
        return self._keyring.fingerprint(provider_id, tenant_id=tenant_id)
