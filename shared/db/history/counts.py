"""Counts of turns, failed replies and waiting messages. A day is on its tenant's clock.

What was erased or has expired still counts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from psycopg.rows import DictRow

from shared.db.database import Database
from shared.db.history.search import TENANTS, tenant_params
from shared.tenants.tenant import Tenant


@dataclass(frozen=True)
class TurnCount:
    count: int = 0
    median_ms: float | None = None
    slow_ms: float | None = None
    """The 95th percentile of the time from a message to its stored reply."""


@dataclass(frozen=True)
class TurnCounts:
    total: TurnCount
    by_day: dict[date, TurnCount]
    by_tenant: dict[str, TurnCount]


@dataclass(frozen=True)
class FailedReplies:
    by_day: dict[date, int]
    by_tenant: dict[str, int]


async def count_turns(db: Database, tenants: Sequence[Tenant], first: date) -> TurnCounts:
    rows = await db.all(
        f"""
        SELECT day, tenant_id, count(*),
               percentile_cont(ARRAY[0.5, 0.95]) WITHIN GROUP (ORDER BY took_ms) AS percentiles
        FROM (
            SELECT tenant.tenant_id, (received_at AT TIME ZONE zone)::date AS day,
                   date_part('epoch', answered_at - received_at) * 1000 AS took_ms
            FROM {TENANTS}
            JOIN inbox ON inbox.tenant_id = tenant.tenant_id
                AND received_at >= %(first)s::timestamp AT TIME ZONE zone
            LEFT JOIN (
                SELECT inbox_id, min(created_at) AS answered_at FROM outbox
                WHERE tenant_id = ANY(%(tenants)s) AND created_at >= %(first)s::date - 1
                GROUP BY inbox_id
            ) AS reply ON inbox_id = inbox.id
            UNION ALL
            SELECT tenant_id, (at AT TIME ZONE zone)::date, took_ms
            FROM {TENANTS} JOIN deleted_counts USING (tenant_id)
            WHERE kind = 'turn' AND at >= %(first)s::timestamp AT TIME ZONE zone
        ) AS turn
        GROUP BY GROUPING SETS (day, tenant_id, ())
        """,  # noqa: S608 - constants only
        tenant_params(tenants) | {"first": first},
    )
    [total] = [row for row in rows if not row["day"] and not row["tenant_id"]]
    return TurnCounts(
        total=_turn_count(total),
        by_day={row["day"]: _turn_count(row) for row in rows if row["day"]},
        by_tenant={row["tenant_id"]: _turn_count(row) for row in rows if row["tenant_id"]},
    )


async def count_failed_replies(
    db: Database, tenants: Sequence[Tenant], first: date
) -> FailedReplies:
    rows = await db.all(
        f"""
        SELECT (at AT TIME ZONE zone)::date AS day, tenant_id, count(*)
        FROM {TENANTS} JOIN (
            SELECT tenant_id, created_at AS at FROM outbox WHERE state = 'failed'
            UNION ALL SELECT tenant_id, at FROM deleted_counts WHERE kind = 'failed_reply'
        ) AS failure USING (tenant_id)
        WHERE at >= %(first)s::timestamp AT TIME ZONE zone
        GROUP BY GROUPING SETS (1, 2)
        """,  # noqa: S608 - constants only
        tenant_params(tenants) | {"first": first},
    )
    return FailedReplies(
        by_day={row["day"]: row["count"] for row in rows if row["day"]},
        by_tenant={row["tenant_id"]: row["count"] for row in rows if row["tenant_id"]},
    )


async def count_waiting_messages(db: Database, *, longer_than_seconds: float) -> int:
    """Of every tenant."""
    [row] = await db.all(
        """
        SELECT count(*) FROM inbox
        WHERE state = 'open' AND received_at < now() - make_interval(secs => %(seconds)s)
        """,
        {"seconds": longer_than_seconds},
    )
    return int(row["count"])


def _turn_count(row: DictRow) -> TurnCount:
    median_ms, slow_ms = row["percentiles"] or (None, None)
    return TurnCount(row["count"], median_ms, slow_ms)
