"""A month's use and cost, by tenant and day, on a page or as a sheet."""

from calendar import monthrange
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from datetime import date, datetime, timedelta
from typing import Any

from starlette.responses import Response

from mcp_server.panel.people.people_files import CSV
from mcp_server.panel.tenants.pages import by_name, chosen_tenants
from mcp_server.services import Services
from shared.db.history.usage import DayUsage, usage_by_day, usage_csv
from shared.pages.formats import DEFAULT_ZONE
from shared.pages.visits import OperatorVisit

_MONTHS = "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"
_MONTHS_OFFERED = 24


async def show(services: Services, visit: OperatorVisit) -> Response:
    tenants, month, used = (
        by_name(await chosen_tenants(visit)),
        _month(visit),
        await _used(services, visit),
    )
    days = sorted({each.day for each in used}, reverse=True)
    return visit.render(
        "costs.html",
        tenants=by_name(await visit.tenants()),
        month=f"{month:%Y-%m}",
        months=_months(),
        total=_add(used),
        by_tenant=[(t, _add([u for u in used if u.tenant_id == t.tenant_id])) for t in tenants],
        by_day=[(day, _add([each for each in used if each.day == day])) for day in days],
    )


async def export(services: Services, visit: OperatorVisit) -> Response:
    sheet = usage_csv(await _used(services, visit), for_excel=True)
    return visit.download(sheet, name=f"custos-{_month(visit):%Y-%m}.csv", media_type=CSV)


async def _used(services: Services, visit: OperatorVisit) -> list[DayUsage]:
    first, tenant_ids = _month(visit), [tenant.tenant_id for tenant in await chosen_tenants(visit)]
    last = first.replace(day=monthrange(first.year, first.month)[1])
    return await usage_by_day(services.store.db, tenant_ids, first, last)


def _add(used: Sequence[DayUsage]) -> dict[str, Any]:
    costs = [each.cost for each in used if each.cost is not None]
    counts = {field.name for field in fields(DayUsage)} - {"tenant_id", "day", "cost"}
    totals = {name: sum(getattr(each, name) for each in used) for name in counts}
    return totals | {"cost": sum(costs) if costs else None}


def _month(visit: OperatorVisit) -> date:
    with suppress(ValueError):
        return date.fromisoformat(f"{visit.query('month')}-01")
    return _this_month()


def _months() -> list[tuple[str, str]]:
    months = [_this_month()]
    while len(months) < _MONTHS_OFFERED:
        months.append((months[-1] - timedelta(days=1)).replace(day=1))
    return [(f"{m:%Y-%m}", f"{_MONTHS.split()[m.month - 1]} de {m.year}") for m in months]


def _this_month() -> date:
    return datetime.now(DEFAULT_ZONE).date().replace(day=1)
