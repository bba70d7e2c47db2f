"""What the bridge's tables say is wrong at this moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from shared.db.database import Database
from shared.db.history.contents import open_object
from shared.db.store import Store

WORKER_SILENCE = timedelta(seconds=15)
"""A worker whose last heartbeat is older than this is gone."""

_LAST_MESSAGES = 20


@dataclass(frozen=True)
class FailedRound:
    tenant_id: str
    at: datetime
    trace_id: str


async def has_living_worker(db: Database) -> bool:
    sql = "SELECT 1 FROM workers WHERE seen_at > now() - %(silence)s LIMIT 1"
    return await db.one(sql, {"silence": WORKER_SILENCE}) is not None


async def count_late_messages(
    db: Database, tenant_ids: Sequence[str], *, after: timedelta
) -> dict[str, int]:
    rows = await db.all(
        """
        SELECT tenant_id, count(*) FROM inbox
        WHERE tenant_id = ANY(%(tenants)s) AND state = 'open' AND received_at < now() - %(after)s
        GROUP BY tenant_id
        """,
        {"tenants": list(tenant_ids), "after": after},
    )
    return {row["tenant_id"]: row["count"] for row in rows}


async def read_holds(db: Database, tenant_ids: Sequence[str]) -> dict[str, str]:
    """For each tenant whose replies wait for its provider, the reason."""
    rows = await db.all(
        """
        SELECT tenant_id, held_for FROM channel_accounts
        WHERE tenant_id = ANY(%(tenants)s) AND held_for IS NOT NULL
        """,
        {"tenants": list(tenant_ids)},
    )
    return {row["tenant_id"]: row["held_for"] for row in rows}


async def failed_last_rounds(
    store: Store, tenant_ids: Sequence[str], *, within: timedelta
) -> list[FailedRound]:
    """Of the tenants whose latest request to their model got no answer."""
    rows = await store.db.all(
        """
        SELECT tenant_id, at, trace_id, detail
        FROM unnest(%(tenants)s::text[]) AS tenant(tenant_id), LATERAL (
            SELECT at, trace_id, detail FROM trace_events
            WHERE kind = 'model' AND trace_id = ANY(ARRAY(
                SELECT trace_id FROM inbox
                WHERE tenant_id = tenant.tenant_id AND received_at > now() - %(within)s
                ORDER BY received_at DESC LIMIT %(messages)s))
            ORDER BY id DESC LIMIT 1
        ) AS latest
        """,
        {"tenants": list(tenant_ids), "within": within, "messages": _LAST_MESSAGES},
    )
    return [
        FailedRound(row["tenant_id"], row["at"], row["trace_id"])
        for row in rows
        if "error" in open_object(store.keyring, row["detail"], row["tenant_id"])
    ]


async def has_answered(db: Database, tenant_id: str) -> bool:
    """Whether a reply of the tenant's has ever left."""
    sql = """
        SELECT 1 FROM outbox
        WHERE tenant_id = %(id)s AND state NOT IN ('pending', 'sending', 'failed') LIMIT 1
        """
    return await db.one(sql, {"id": tenant_id}) is not None
