"""What all workers know of a provider that leaves an account's sends unanswered."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from channel_bridge.store.accounts import Account
from channel_bridge.store.reasons import OUTAGE
from shared.db.database import Database

_OF_ACCOUNT = "tenant_id = %(tenant)s AND channel = %(channel)s"


@dataclass(frozen=True)
class Outage:
    tenant_id: str
    channel: str
    is_disproved: bool
    """A status has since confirmed the last send that got no answer."""


@dataclass(frozen=True)
class Candidate:
    """A reply that is first in its conversation, and so could be tried."""

    reference: UUID
    attempts: int
    awaits_status: bool


class OutageRecords:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def note_unanswered(self, account: Account, reference: UUID) -> bool:
        """True if the send before it, of another reply, is unanswered and unconfirmed too."""
        row = await self._db.one(
            f"""
            WITH before AS (SELECT unanswered FROM channel_accounts WHERE {_OF_ACCOUNT} FOR UPDATE)
            UPDATE channel_accounts SET unanswered = %(reference)s, trial = NULL
            FROM before WHERE {_OF_ACCOUNT}
            RETURNING EXISTS (
                SELECT FROM outbox WHERE reference = before.unanswered
                  AND reference <> %(reference)s AND state IN ('pending', 'sending')
            ) AS follows_another
            """,  # noqa: S608 - constants only
            {**_params(account), "reference": reference},
        )
        return bool(row and row["follows_another"])

    async def note_answered(self, account: Account) -> None:
        await self._db.execute(
            f"UPDATE channel_accounts SET unanswered = NULL WHERE {_OF_ACCOUNT}",  # noqa: S608
            _params(account),
        )

    async def claim_probes(self, *, every: timedelta) -> list[Outage]:
        """The outages that are due for a probe. No other worker gets them for `every`."""
        rows = await self._db.all(
            """
            UPDATE channel_accounts SET probe_at = now() + %(every)s
            WHERE held_for = %(outage)s AND probe_at <= now()
            RETURNING tenant_id, channel, EXISTS (
                SELECT FROM outbox
                WHERE reference = unanswered AND state IN ('sent', 'delivered', 'read', 'played')
            ) AS is_disproved
            """,
            {"every": every, "outage": OUTAGE},
        )
        return [Outage(**row) for row in rows]

    async def count_probe(self, account: Account, *, has_passed: bool) -> int:
        """How many have now passed in a row, since a reply was last tried."""
        row = await self._db.one(
            f"""
            UPDATE channel_accounts
            SET passed_probes = CASE WHEN %(has_passed)s THEN passed_probes + 1 ELSE 0 END
            WHERE {_OF_ACCOUNT} RETURNING passed_probes
            """,  # noqa: S608 - constants only
            {**_params(account), "has_passed": has_passed},
        )
        return row["passed_probes"] if row else 0

    async def next_candidate(self, account: Account) -> Candidate | None:
        """Replies take turns, those never tried first. `None` if none is waiting."""
        row = await self._db.one(
            """
            SELECT reference, attempts, awaits_status FROM (
                SELECT DISTINCT ON (conversation_id) outbox.id, reference, attempts, started_at,
                       state = 'sending' AND not_before > now() AS awaits_status
                FROM outbox JOIN conversations ON conversations.id = conversation_id
                WHERE outbox.tenant_id = %(tenant)s AND channel = %(channel)s
                  AND state IN ('pending', 'sending')
                ORDER BY conversation_id, outbox.id
            ) AS heads
            ORDER BY awaits_status, started_at NULLS FIRST, id LIMIT 1
            """,
            _params(account),
        )
        return Candidate(**row) if row else None

    async def start_trial(self, account: Account, reference: UUID) -> None:
        """Let this one reply through the hold, now."""
        await self._db.execute(
            f"""
            WITH chosen AS (
                UPDATE channel_accounts SET trial = %(reference)s, passed_probes = 0
                WHERE {_OF_ACCOUNT}
            )
            UPDATE outbox SET not_before = 'epoch'
            WHERE reference = %(reference)s AND state = 'pending'
            """,  # noqa: S608 - constants only
            {**_params(account), "reference": reference},
        )


def _params(account: Account) -> dict[str, object]:
    return {"tenant": account.tenant_id, "channel": account.channel}
