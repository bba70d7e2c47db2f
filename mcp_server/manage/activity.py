"""What tenants did from a first day on, and whether their edge agents are there."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from shared.db.database import Database
from shared.db.history.counts import FailedReplies, TurnCounts, count_failed_replies, count_turns
from shared.db.history.search import TENANTS, tenant_params
from shared.tenants.tenant import Tenant


@dataclass(frozen=True)
class Agents:
    online: int
    seen_at: datetime


@dataclass(frozen=True)
class Activity:
    turns: TurnCounts
    failed: FailedReplies
    calls_by_tenant: dict[str, int]
    agents_by_tenant: dict[str, Agents]


async def read_activity(db: Database, tenants: Sequence[Tenant], first: date) -> Activity:
    return Activity(
        turns=await count_turns(db, tenants, first),
        failed=await count_failed_replies(db, tenants, first),
        calls_by_tenant=await _count_calls(db, tenants, first),
        agents_by_tenant=await _read_agents(db, tenants),
    )


async def _count_calls(db: Database, tenants: Sequence[Tenant], first: date) -> dict[str, int]:
    rows = await db.all(
        f"""
        SELECT tenant_id, count(*) FROM {TENANTS} JOIN audit_log USING (tenant_id)
        WHERE at >= %(first)s::timestamp AT TIME ZONE zone AND tool <> 'whoami' GROUP BY 1
        """,  # noqa: S608 - constants only
        tenant_params(tenants) | {"first": first},
    )
    return {row["tenant_id"]: row["count"] for row in rows}


async def _read_agents(db: Database, tenants: Sequence[Tenant]) -> dict[str, Agents]:
    rows = await db.all(
        """
        SELECT tenant_id, count(*) FILTER (WHERE alive_until > now()) AS online,
               max(seen_at) AS seen_at
        FROM edge_agents WHERE tenant_id = ANY(%(tenants)s) GROUP BY tenant_id
        """,
        tenant_params(tenants),
    )
    return {row["tenant_id"]: Agents(row["online"], row["seen_at"]) for row in rows}
