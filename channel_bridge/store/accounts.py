"""A tenant's account on a channel: its rate of sending, and the hold on its replies."""

from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from shared.db.keyring import Keyring
from shared.db.store import Store


@dataclass(frozen=True)
class Account:
    tenant_id: str
    channel: str
    credentials: str | None = field(repr=False)

    def key(self, keyring: Keyring) -> bytes:
        """Stands for the credentials wherever they would be stored."""
        return keyring.fingerprint(self.credentials or self.channel, tenant_id=self.tenant_id)


@dataclass(frozen=True)
class Booking:
    wait: timedelta
    held_for: str | None
    """A refusal of the present credentials, or an outage, if nothing was taken since."""
    trial: UUID | None
    """The reference of the one reply that may be sent during an outage."""
    follows_unanswered: bool
    """The last send got no answer."""


@dataclass(frozen=True)
class Hold:
    tenant_id: str
    channel: str
    held_key: bytes
    """The `Account.key` of the credentials that were refused."""


class Accounts:
    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._keyring = store.keyring

    async def book(self, account: Account, *, gap: timedelta) -> Booking:
        """The next free moment to send, among all workers. The one after it is `gap` later."""
        [row] = await self._db.all(
            """
            INSERT INTO channel_accounts (tenant_id, channel, free_at)
            VALUES (%(tenant)s, %(channel)s, now() + %(gap)s)
            ON CONFLICT (tenant_id, channel) DO UPDATE
                SET free_at = greatest(channel_accounts.free_at, now()) + %(gap)s
            RETURNING free_at - %(gap)s - now() AS wait,
                      CASE WHEN held_key = %(key)s THEN held_for END AS held_for,
                      trial, unanswered IS NOT NULL AS follows_unanswered
            """,
            {**self._params(account), "gap": gap},
        )
        return Booking(**row)

    async def hold(self, account: Account, reason: str, *, probe_in: timedelta) -> None:
        await self._db.execute(
            """
            UPDATE channel_accounts
            SET held_for = %(reason)s, held_key = %(key)s, probe_at = now() + %(probe_in)s,
                passed_probes = 0
            WHERE tenant_id = %(tenant)s AND channel = %(channel)s
            """,
            {**self._params(account), "reason": reason, "probe_in": probe_in},
        )

    async def may_probe(self, account: Account, *, every: timedelta) -> bool:
        """A fault may be mended at the provider, so now and then one reply tries a held account."""
        changed = await self._db.execute(
            """
            UPDATE channel_accounts SET probe_at = now() + %(every)s
            WHERE tenant_id = %(tenant)s AND channel = %(channel)s AND probe_at <= now()
            """,
            {**self._params(account), "every": every},
        )
        return changed > 0

    async def is_held(self, account: Account) -> bool:
        row = await self._db.one(
            """
            SELECT held_for FROM channel_accounts
            WHERE tenant_id = %(tenant)s AND channel = %(channel)s AND held_key = %(key)s
            """,
            self._params(account),
        )
        return row is not None

    async def holds(self) -> list[Hold]:
        rows = await self._db.all(
            "SELECT tenant_id, channel, held_key FROM channel_accounts WHERE held_key IS NOT NULL"
        )
        return [Hold(**row) for row in rows]

    async def release(self, tenant_id: str, channel: str) -> None:
        """End the hold, and make the replies that waited for it due."""
        await self._db.execute(
            """
            WITH released AS (
                UPDATE channel_accounts
                SET held_for = NULL, held_key = NULL, unanswered = NULL, trial = NULL
                WHERE tenant_id = %(tenant)s AND channel = %(channel)s
            )
            UPDATE outbox SET not_before = 'epoch' FROM conversations
            WHERE outbox.tenant_id = %(tenant)s AND state = 'pending'
              AND conversations.id = conversation_id AND channel = %(channel)s
            """,
            {"tenant": tenant_id, "channel": channel},
        )

    def _params(self, account: Account) -> dict[str, object]:
        return {
            "tenant": account.tenant_id,
            "channel": account.channel,
            "key": account.key(self._keyring),
        }
