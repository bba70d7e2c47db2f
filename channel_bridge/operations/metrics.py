"""The bridge's figures that the stores know: queues, failures, use and workers."""

from functools import partial

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from redis import RedisError
from redis.asyncio import Redis

from channel_bridge.counters import AT_INGRESS, merge_reports
from channel_bridge.operations.heartbeat import living_workers
from channel_bridge.settings import BridgeSettings
from shared.db.database import Database
from shared.db.readiness import Readiness
from shared.db.store import Store
from shared.web.probes import gauge, probe_routes
from shared.web.requests import Routes

_TENANT_QUEUE = ("tenant", "queue")


def ingress_probes(settings: BridgeSettings, store: Store) -> Routes:
    readiness = Readiness(settings, store.db)
    return probe_routes(
        settings, readiness.obstacle, AT_INGRESS, partial(_read, settings, store.db)
    )


async def _read(settings: BridgeSettings, db: Database) -> list[Metric]:
    workers = await living_workers(db)
    redis_is_up = await _is_redis_up(settings.require("redis_url"))
    return [
        *await _queues(db),
        await _errors(db),
        *await _use(db),
        GaugeMetricFamily("guarita_redis_up", "Whether it answers.", redis_is_up),
        GaugeMetricFamily("guarita_workers", "Workers with a recent heartbeat.", len(workers)),
        *merge_reports(workers),
    ]


async def _queues(db: Database) -> list[Metric]:
    rows = await db.all(
        """
        SELECT tenant_id AS tenant, queue, count(since) AS waiting,
               coalesce(extract(epoch FROM now() - min(since)), 0) AS age
        FROM tenants CROSS JOIN unnest('{inbox,outbox}'::text[]) AS queue LEFT JOIN (
            SELECT tenant_id, 'inbox' AS queue, received_at AS since FROM inbox WHERE state = 'open'
            UNION ALL
            SELECT tenant_id, 'outbox', created_at FROM outbox WHERE state IN ('pending', 'sending')
        ) AS work USING (tenant_id, queue)
        GROUP BY tenant_id, queue
        """
    )
    return [
        gauge("guarita_queue_waiting", "Messages or replies.", rows, "waiting", *_TENANT_QUEUE),
        gauge("guarita_queue_age_seconds", "Of the oldest.", rows, "age", *_TENANT_QUEUE),
    ]


async def _errors(db: Database) -> Metric:
    """From the rows, since a send that a provider accepted can fail later, in a status."""
    rows = await db.all(
        """
        SELECT tenant_id AS tenant, queue, coalesce(error, '') AS reason, count(*),
               CASE state WHEN 'failed' THEN 'failed' ELSE 'retrying' END AS state
        FROM (
            SELECT tenant_id, 'inbox' AS queue, state, error, received_at AS since FROM inbox
            WHERE state IN ('open', 'failed')
            UNION ALL
            SELECT tenant_id, 'outbox', state, error, created_at FROM outbox
            WHERE state IN ('pending', 'sending', 'failed')
        ) AS work
        WHERE CASE state WHEN 'failed' THEN since > now() - interval '2 days'
                         ELSE error IS NOT NULL END
        GROUP BY 1, 2, 3, 5
        """
    )
    meaning = "Messages and replies that are being retried, or failed in the last two days."
    return gauge("guarita_queue_errors", meaning, rows, "count", *_TENANT_QUEUE, "state", "reason")


async def _use(db: Database) -> list[Metric]:
    tokens = CounterMetricFamily("guarita_model_tokens", "Tokens.", labels=["tenant", "direction"])
    cost = CounterMetricFamily("guarita_cost_reais", "At the tenant's prices.", labels=["tenant"])
    rows = await db.all(
        """
        SELECT tenant_id, sum(input_tokens) AS input, sum(output_tokens) AS output,
               coalesce(sum(cost), 0) AS cost
        FROM usage_days GROUP BY tenant_id
        """
    )
    for row in rows:
        cost.add_metric([row["tenant_id"]], float(row["cost"]))
        for direction in ("input", "output"):
            tokens.add_metric([row["tenant_id"], direction], float(row[direction]))
    return [tokens, cost]


async def _is_redis_up(redis_url: str) -> bool:
    try:
        async with Redis.from_url(redis_url, socket_timeout=1, socket_connect_timeout=1) as redis:
            return bool(await redis.ping())
    except (RedisError, OSError):
        return False
