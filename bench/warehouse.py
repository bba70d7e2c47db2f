"""The warehouse tools on a large database, before and after the indexes that they want."""

import json
import statistics
import time
from datetime import date, timedelta
from typing import NamedTuple

from bench.calls import call_tool, headers_for
from bench.lab import Lab
from bench.load import Link, WrongReplyError
from bench.results import IndexEffect
from bench.sites import new_site, tenant, token_of
from shared.definitions.library import built_in_folder
from tests.support.stores import run_sql

# Enough for the driver to prepare the statement, and PostgreSQL to settle on a plan for it.
_CALLS = 15


class _Timed(NamedTuple):
    median_ms: float
    answer: object


def _questions() -> dict[str, tuple[str, dict[str, str]]]:
    def last(days: int) -> dict[str, str]:
        end = date.today() - timedelta(days=2)
        return {"initialDate": str(end - timedelta(days=days - 1)), "finalDate": str(end)}

    return {
        "`get_order`": ("get_order", {"orderId": "777"}),
        "`get_orders_flow_by_date`, a day": ("get_orders_flow_by_date", last(1)),
        "`get_orders_flow_by_date`, 30 days": ("get_orders_flow_by_date", last(30)),
        "`get_orders_flow_by_date`, 366 days": ("get_orders_flow_by_date", last(366)),
        "`get_billed_orders_count`, 30 days": ("get_billed_orders_count", last(30)),
        "`get_picking_status`": ("get_picking_status", {}),
        "`get_inbound_status`": ("get_inbound_status", {}),
        "`get_inbound_products`, one protocol": ("get_inbound_products", {"protocolId": "7"}),
        "`get_inbound_products`, all open": ("get_inbound_products", {}),
        "`get_stock_summary`": ("get_stock_summary", {}),
        "`find_product`": ("find_product", {"query": "parafuso 12"}),
    }


async def time_tools(lab: Lab, url: str) -> dict[str, IndexEffect]:
    """Each question's median in ms, without and with `indexes.sql`. The answers must agree."""
    site = await new_site(lab, "reports", [tenant(0, url)], people=1)
    server = await site.serve("server")
    link = await Link.to(server.port)
    before = {name: await _time(link, *question) for name, question in _questions().items()}
    await run_sql(url, (built_in_folder() / "wms/indexes.sql").read_text() + "ANALYZE")
    after = {name: await _time(link, *question) for name, question in _questions().items()}
    link.writer.close()
    changed = [name for name in before if before[name].answer != after[name].answer]
    if changed:
        raise WrongReplyError(f"The indexes changed the answer of {changed}.")
    return {name: IndexEffect(before[name].median_ms, after[name].median_ms) for name in before}


async def _time(link: Link, tool: str, arguments: dict[str, str]) -> _Timed:
    times = []
    for _ in range(_CALLS):
        started = time.perf_counter()
        result = json.loads(await call_tool(link, headers_for(token_of(0, 0)), tool, arguments))
        times.append(1000 * (time.perf_counter() - started))
        if result["outcome"] != "ok":
            raise WrongReplyError(f"{tool} answered {result}")
    return _Timed(statistics.median(times), answer=[result["metricas"], result["rows"]])
