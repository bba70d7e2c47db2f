"""The overview, of every tenant within reach or of one: what needs attention, and the charts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

from starlette.responses import Response

from mcp_server.manage.activity import Activity, Agents, read_activity
from mcp_server.panel.activity.charts import chart
from mcp_server.panel.activity.problems import Problem, find_problems
from mcp_server.panel.tenants.lookup import by_name, tenant_in_path, tenant_url
from mcp_server.panel.tenants.source_fields import SOURCE_TYPES
from mcp_server.services import Services
from mcp_server.sources.configuration import source_type
from shared.db.history.counts import TurnCount
from shared.db.history.usage import month_spend, usage_by_day
from shared.pages.sessions import Operator
from shared.pages.visits import OperatorVisit
from shared.tenants.tenant import Tenant

_PERIODS = ("7", "14", "30")


@dataclass(frozen=True)
class Health:
    tenant: Tenant
    source: str | None
    awaits_agent: bool
    """Whether an edge agent should be polling for this tenant."""
    calls_agent: bool
    """Whether its agent waits to be called instead."""
    agents: Agents | None
    turns: TurnCount
    calls: int
    failed: int
    spend: Decimal
    """This month's."""

    @property
    def is_offline(self) -> bool:
        return self.awaits_agent and not (self.agents and self.agents.online)

    @property
    def is_over_budget(self) -> bool:
        return self.tenant.monthly_budget is not None and self.spend >= self.tenant.monthly_budget

    def problems(self, operator: Operator) -> Iterator[Problem]:
        tenant = self.tenant
        if self.is_offline:
            text = "O agente de borda está fora do ar, e as consultas falham."
            yield Problem(text, "Testar conexão", tenant_url(tenant.tenant_id, "setup"), tenant)
        if tenant.active and self.is_over_budget:
            text = "O orçamento do mês acabou, e o assistente responde só por regras e texto."
            if operator.is_platform:
                url = tenant_url(tenant.tenant_id, "settings?section=costs")
                yield Problem(text, "Mudar o orçamento", url, tenant, tone="warn")
            else:
                yield Problem(text, "Ver os custos", "/admin/costs", tenant, tone="warn")


async def show(services: Services, visit: OperatorVisit) -> Response:
    db = services.store.db
    tenant = await tenant_in_path(visit)
    tenants = [tenant] if tenant else by_name(await visit.tenants())
    period = visit.query("days") if visit.query("days") in _PERIODS else "14"
    today = max((datetime.now(each.zone).date() for each in tenants), default=date.today())
    days = [today - timedelta(days=ago) for ago in reversed(range(int(period)))]

    activity = await read_activity(db, tenants, days[0])
    spend: dict[date, float] = defaultdict(float)
    for used in await usage_by_day(db, [each.tenant_id for each in tenants], days[0], today):
        if used.cost is not None:
            spend[used.day] += float(used.cost)
    by_day = activity.turns.by_day.items()
    health = [await _health(services, each, activity) for each in tenants]
    problems = await find_problems(services, visit.operator, tenants)
    problems += [problem for each in health for problem in each.problems(visit.operator)]
    return visit.render(
        "overview.html",
        tenant=tenant,
        period=period,
        periods=_PERIODS,
        health=health,
        problems=problems,
        total=activity.turns.total,
        failed=sum(activity.failed.by_tenant.values()),
        spent=sum(spend.values()) if spend else None,
        volume=chart(days, {day: turns.count for day, turns in by_day}, activity.failed.by_day),
        latency=chart(
            days,
            {day: turns.slow_ms for day, turns in by_day},
            {day: turns.median_ms for day, turns in by_day},
        ),
        spend=chart(days, spend),
    )


async def _health(services: Services, tenant: Tenant, activity: Activity) -> Health:
    kinds = {source_type(tenant, name, services.settings) for name in tenant.packs}
    polls = not tenant.edge_agent or tenant.edge_agent.mode == "reverse-client"
    labels = sorted(SOURCE_TYPES.get(kind, kind) for kind in kinds if kind)
    return Health(
        tenant=tenant,
        source=", ".join(labels) or None,
        awaits_agent=tenant.active and polls and "edge-agent" in kinds,
        calls_agent=not polls and "edge-agent" in kinds,
        agents=activity.agents_by_tenant.get(tenant.tenant_id),
        turns=activity.turns.by_tenant.get(tenant.tenant_id, TurnCount()),
        calls=activity.calls_by_tenant.get(tenant.tenant_id, 0),
        failed=activity.failed.by_tenant.get(tenant.tenant_id, 0),
        spend=await month_spend(services.store.db, tenant),
    )
