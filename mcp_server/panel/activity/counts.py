"""What tenants did over some days, counted from the trace. Each day is the tenant's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from shared.db.database import Database
from shared.tenants.tenant import Tenant

TENANTS = "unnest(%(tenants)s::text[], %(zones)s::text[]) AS tenant(tenant_id, zone)"
"""A table to join, which takes what `tenant_params` gives."""


@dataclass(frozen=True)
class Turns:
    count: int = 0
    median_ms: float | None = None
    slow_ms: float | None = None
    """The 95th percentile of the time from a message to its stored reply."""


@dataclass(frozen=True)
class Activity:
    total: Turns
    by_day: dict[date, Turns]
    by_tenant: dict[str, Turns]
    failed_by_day: dict[date, int]
    failed_by_tenant: dict[str, int]
    calls_by_tenant: dict[str, int]


@dataclass(frozen=True)
class Agents:
    online: int
    seen_at: datetime


def tenant_params(tenants: Sequence[Tenant]) -> dict[str, Any]:
    return {"tenants": [t.tenant_id for t in tenants], "zones": [t.timezone for t in tenants]}


async def read_activity(db: Database, tenants: Sequence[Tenant], first: date) -> Activity:
    params = tenant_params(tenants) | {"first": first}
    turns = await db.all(
        f"""
        SELECT day, tenant_id, count(*),
               percentile_cont(ARRAY[0.5, 0.95]) WITHIN GROUP (ORDER BY took_ms) AS ms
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
        ) AS turn
        GROUP BY GROUPING SETS (day, tenant_id, ())
        """,  # noqa: S608 - constants only
        params,
    )
    failed = await db.all(
        f"""
        SELECT (created_at AT TIME ZONE zone)::date AS day, tenant_id, count(*)
        FROM {TENANTS} JOIN outbox USING (tenant_id)
        WHERE state = 'failed' AND created_at >= %(first)s::timestamp AT TIME ZONE zone
        GROUP BY GROUPING SETS (1, 2)
        """,  # noqa: S608 - constants only
        params,
    )
    calls = await db.all(
        f"""
        SELECT tenant_id, count(*) FROM {TENANTS} JOIN audit_log USING (tenant_id)
        WHERE at >= %(first)s::timestamp AT TIME ZONE zone AND tool <> 'whoami' GROUP BY 1
        """,  # noqa: S608 - constants only
        params,
    )
    groups = {(r["day"], r["tenant_id"]): Turns(r["count"], *(r["ms"] or ())) for r in turns}
    return Activity(
        total=groups[None, None],
        by_day={day: each for (day, _), each in groups.items() if day},
        by_tenant={tenant_id: each for (_, tenant_id), each in groups.items() if tenant_id},
        failed_by_day={row["day"]: row["count"] for row in failed if row["day"]},
        failed_by_tenant={row["tenant_id"]: row["count"] for row in failed if row["tenant_id"]},
        calls_by_tenant={row["tenant_id"]: row["count"] for row in calls},
    )


async def read_agents(db: Database, tenants: Sequence[Tenant]) -> dict[str, Agents]:
    rows = await db.all(
        """
        SELECT tenant_id, count(*) FILTER (WHERE alive_until > now()) AS online, max(seen_at)
        FROM edge_agents WHERE tenant_id = ANY(%(tenants)s) GROUP BY tenant_id
        """,
        tenant_params(tenants),
    )
    return {row["tenant_id"]: Agents(row["online"], row["max"]) for row in rows}
