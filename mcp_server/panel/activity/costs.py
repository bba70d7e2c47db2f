"""A month's use and cost, by tenant and day, on a page or as a sheet."""

from calendar import monthrange
from contextlib import suppress
from datetime import date, datetime, timedelta

from starlette.responses import Response

from mcp_server.panel.tenants.lookup import by_name, chosen_tenants
from mcp_server.services import Services
from shared.db.history.usage import DayUsage, total_usage, usage_by_day, usage_csv
from shared.pages.formats import DEFAULT_ZONE
from shared.pages.visits import CSV, OperatorVisit
from shared.text.formats import MONTH_NAMES

_MONTHS_OFFERED = 24


async def show(services: Services, visit: OperatorVisit) -> Response:
    tenants = by_name(await chosen_tenants(visit))
    month = _month(visit)
    used = await _used(services, visit)
    by_tenant = [
        (tenant, total_usage([use for use in used if use.tenant_id == tenant.tenant_id]))
        for tenant in tenants
    ]
    days = sorted({use.day for use in used}, reverse=True)
    by_day = [(day, total_usage([use for use in used if use.day == day])) for day in days]
    return visit.render(
        "costs.html",
        tenants=by_name(await visit.tenants()),
        month=f"{month:%Y-%m}",
        months=_months(),
        total=total_usage(used),
        by_tenant=by_tenant,
        by_day=by_day,
    )


async def export(services: Services, visit: OperatorVisit) -> Response:
    sheet = usage_csv(await _used(services, visit), for_excel=True)
    return visit.download(sheet, name=f"custos-{_month(visit):%Y-%m}.csv", media_type=CSV)


async def _used(services: Services, visit: OperatorVisit) -> list[DayUsage]:
    first = _month(visit)
    tenant_ids = [tenant.tenant_id for tenant in await chosen_tenants(visit)]
    last = first.replace(day=monthrange(first.year, first.month)[1])
    return await usage_by_day(services.store.db, tenant_ids, first, last)


def _month(visit: OperatorVisit) -> date:
    with suppress(ValueError):
        return date.fromisoformat(f"{visit.query('month')}-01")
    return _this_month()


def _months() -> list[tuple[str, str]]:
    months = [_this_month()]
    while len(months) < _MONTHS_OFFERED:
        months.append((months[-1] - timedelta(days=1)).replace(day=1))
    return [
        (f"{first:%Y-%m}", f"{MONTH_NAMES[first.month - 1]} de {first.year}") for first in months
    ]


def _this_month() -> date:
    return datetime.now(DEFAULT_ZONE).date().replace(day=1)
