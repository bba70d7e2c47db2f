"""The server's figures for Prometheus: calls, their latency, and edge agents."""

import time
from dataclasses import dataclass
from functools import cache, partial

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric

from mcp_server.audit import Audit, Entry
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.tools.catalog import Catalog
from shared.db.readiness import Readiness
from shared.db.store import Store
from shared.subscriptions.wire import SUBSCRIPTION_TOOLS
from shared.tenants.tenant import Tenant
from shared.web.probes import LATENCY_BUCKETS, gauge, probe_routes
from shared.web.requests import Routes
from shared.wire import WHOAMI, ErrorCode

_ERRORS = frozenset(ErrorCode)
_COUNTED = CollectorRegistry()
# No series names both tenant and tool: a thousand tenants with 500 tools would make half a million.
_CALLS = Counter(
    "guarita_calls", "Tool calls and refusals.", ["tenant", "pack", "result"], registry=_COUNTED
)
_CALL_SECONDS = Histogram(
    "guarita_call_seconds",
    "From the gate to the committed audit row.",
    ["tool", "result"],
    buckets=LATENCY_BUCKETS,
    registry=_COUNTED,
)
# Finding a series takes longer than adding to it.
_calls_of = cache(_CALLS.labels)
_seconds_of = cache(_CALL_SECONDS.labels)


@dataclass(frozen=True)
class CountedAudit:
    """Every call and refusal is audited, so this is where they are counted."""

    audit: Audit
    catalog: Catalog

    async def record(self, entry: Entry, result: str) -> None:
        try:
            await self.audit.record(entry, result)
        except Exception:
            result = ErrorCode.UNAVAILABLE
            raise
        finally:
            tenant = entry.tenant_id or ""
            tool = self.catalog.of(tenant).get(entry.tool or "")
            _calls_of(tenant, tool.pack if tool else "", result).inc()
            # A name that the caller made up would be a new series each time.
            if tool or entry.tool in (WHOAMI, *SUBSCRIPTION_TOOLS):
                seconds = _seconds_of(entry.tool, "error" if result in _ERRORS else "ok")
                seconds.observe(time.perf_counter() - entry.started)


def server_probes(settings: ServerSettings, store: Store) -> Routes:
    readiness = Readiness(settings, store.db)
    return probe_routes(
        settings, readiness.obstacle, _COUNTED, partial(_read_agents, settings, store)
    )


async def _read_agents(settings: ServerSettings, store: Store) -> list[Metric]:
    expected = [t.tenant_id for t in await store.tenants.all() if _expects_agent(t, settings)]
    rows = await store.db.all(
        """
        SELECT tenant, count(*) FILTER (WHERE alive_until > now()) AS online,
               extract(epoch FROM max(seen_at)) AS seen_at
        FROM unnest(%(tenants)s::text[]) AS tenant LEFT JOIN edge_agents ON tenant_id = tenant
        GROUP BY tenant
        """,
        {"tenants": expected},
    )
    last_seen = "guarita_edge_last_seen_timestamp_seconds"
    return [
        gauge("guarita_edge_agents", "Edge agents that are connected.", rows, "online", "tenant"),
        gauge(last_seen, "When an agent's latest poll began.", rows, "seen_at", "tenant"),
    ]


def _expects_agent(tenant: Tenant, settings: ServerSettings) -> bool:
    if not tenant.active or (tenant.edge_agent and tenant.edge_agent.mode == "legacy-server"):
        return False
    return any(source_type(tenant, pack, settings) == "edge-agent" for pack in tenant.packs)
