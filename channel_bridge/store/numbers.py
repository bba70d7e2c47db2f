"""Each business number's rate of sending, and the hold on one that Meta refuses."""

from dataclasses import dataclass
from datetime import timedelta

from shared.db.keyring import Keyring
from shared.db.store import Store
from shared.fields import reveal
from shared.tenants.tenant import Tenant


@dataclass(frozen=True)
class Booking:
    wait: timedelta
    held_for: str | None
    """Why Meta last refused the tenant's present credentials, if it has taken nothing since."""


class Numbers:
    def __init__(self, store: Store) -> None:
        self._db, self._keyring, self._tenants = store.db, store.keyring, store.tenants

    async def book(self, tenant: Tenant) -> Booking:
        """The next free moment to send, among all workers."""
        [row] = await self._db.all(
            """
            INSERT INTO numbers (tenant_id, free_at) VALUES (%(tenant)s, now() + %(gap)s)
            ON CONFLICT (tenant_id) DO UPDATE
                SET free_at = greatest(numbers.free_at, now()) + %(gap)s
            RETURNING free_at - %(gap)s - now() AS wait,
                      CASE WHEN held_key = %(key)s THEN held_for END AS held_for
            """,
            {**self._about(tenant), "gap": timedelta(seconds=1 / tenant.messages_per_second)},
        )
        return Booking(**row)

    async def hold(self, tenant: Tenant, reason: str, *, probe_in: timedelta) -> None:
        await self._db.execute(
            """
            UPDATE numbers
            SET held_for = %(reason)s, held_key = %(key)s, probe_at = now() + %(probe_in)s
            WHERE tenant_id = %(tenant)s
            """,
            {**self._about(tenant), "reason": reason, "probe_in": probe_in},
        )

    async def may_probe(self, tenant: Tenant, *, every: timedelta) -> bool:
        """A fault may be mended at Meta, so now and then one reply tries a held number."""
        return bool(
            await self._db.execute(
                """
                UPDATE numbers SET probe_at = now() + %(every)s
                WHERE tenant_id = %(tenant)s AND probe_at <= now()
                """,
                {"tenant": tenant.tenant_id, "every": every},
            )
        )

    async def release(self, tenant_id: str) -> None:
        await self._db.execute(
            """
            WITH released AS (
                UPDATE numbers SET held_for = NULL, held_key = NULL WHERE tenant_id = %(tenant)s
            )
            UPDATE outbox SET not_before = 'epoch'
            WHERE tenant_id = %(tenant)s AND state = 'pending'
            """,
            {"tenant": tenant_id},
        )

    async def release_replaced(self) -> None:
        """End each hold whose credentials the operator has since changed."""
        sql = "SELECT tenant_id, held_key FROM numbers WHERE held_key IS NOT NULL"
        for row in await self._db.all(sql):
            tenant = await self._tenants.get(row["tenant_id"])
            if tenant is None or self._about(tenant)["key"] != row["held_key"]:
                await self.release(row["tenant_id"])

    def _about(self, tenant: Tenant) -> dict[str, object]:
        return {"tenant": tenant.tenant_id, "key": credentials_key(self._keyring, tenant)}


def credentials_key(keyring: Keyring, tenant: Tenant) -> bytes:
    credentials = tenant.phone_number_id, reveal(tenant.access_token), tenant.graph_base_url
    return keyring.fingerprint(repr(credentials), tenant_id=tenant.tenant_id)
