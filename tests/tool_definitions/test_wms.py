"""The warehouse tools through a real client, against figures worked out here in Python."""

from collections import defaultdict
from contextlib import AsyncExitStack
from datetime import datetime, timedelta

import pytest

from shared.text.words import fold
from tests.support.edge import agent, legacy_agent
from tests.support.engines import ENGINES, ON_EACH_ENGINE, open_engine
from tests.support.oracle import open_oracle
from tests.support.warehouse import SAMPLE, Warehouse, local_now, order, stock

BRANCHES = ["SP01", "RJ02"]


class Sampled:
    """A tenant whose source holds the sample data, and that data as Python rows."""

    def __init__(self, world, token, tables, now):
        self._world, self._token, self._tables, self.now = world, token, tables, now

    def rows(self, table, branch="SP01"):
        return self._tables[branch][table]

    async def call(self, tool, branchId="SP01", **arguments):  # noqa: N803
        branch = {"branchId": branchId} if branchId else {}
        result = await self._world.call(self._token, tool, **branch, **arguments)
        if local_now().hour != self.now.hour:
            pytest.skip("the hour turned, and the mock source with it")
        return result


@pytest.fixture(
    scope="module", params=["postgres", "mock", "edge", "legacy edge", "oracle", *ON_EACH_ENGINE]
)
async def sampled(request, world, stores):
    """The same cases run on every kind of source."""
    kind, warehouse = request.param, Warehouse(await stores.new_database_url())
    async with AsyncExitStack() as stack:
        if kind == "oracle":
            warehouse = await stack.enter_async_context(open_oracle())
        if kind in ENGINES:
            warehouse = await stack.enter_async_context(open_engine(kind, stores))
        source = {"type": "mock"} if kind == "mock" else warehouse.source
        company = await world.company(branches=BRANCHES, wms=source)
        now = local_now().replace(minute=0, second=0)
        tables = {branch: SAMPLE.generate(company.id, branch, now) for branch in BRANCHES}
        await warehouse.load(*tables.values())
        if kind.endswith("edge"):
            start = legacy_agent if kind == "legacy edge" else agent
            await stack.enter_async_context(start(company, postgres_url=warehouse.url))
        yield Sampled(world, await company.integrator(), tables, now)


def latest_stock(sampled, branch="SP01"):
    rows = sampled.rows("stock_daily_summary", branch)
    return [row for row in rows if row["summary_date"] == sampled.now.date()]


def total(rows, column):
    return float(sum(row[column] for row in rows))


def between(rows, column, first, last):
    return [row for row in rows if row[column] and first <= row[column].date() <= last]


async def test_stock_is_the_latest_day(sampled):
    rows = latest_stock(sampled)
    result = await sampled.call("get_stock_summary")
    assert result["metricas"] == {
        "skus": len(rows),
        "onHand": total(rows, "on_hand_qty"),
        "reserved": total(rows, "reserved_qty"),
        "available": total(rows, "on_hand_qty") - total(rows, "reserved_qty"),
        "stockValue": total(rows, "stock_value"),
    }


async def test_integrator_naming_no_branch_gets_the_total(sampled):
    rows = [*latest_stock(sampled, "SP01"), *latest_stock(sampled, "RJ02")]
    result = await sampled.call("get_stock_summary", branchId=None)
    assert (result["branchId"], result["branchIds"]) == (None, BRANCHES)
    assert result["metricas"]["onHand"] == total(rows, "on_hand_qty")
    assert result["metricas"]["stockValue"] == total(rows, "stock_value")


@pytest.mark.parametrize("query", ["parafuso sextavado", "LAMPADA", "óculos", "cim-0050", "d'água"])
async def test_product_is_found_by_code_or_name(sampled, query):
    wanted = {
        row["product_code"]: row["on_hand_qty"] - row["reserved_qty"]
        for row in latest_stock(sampled)
        if fold(query) in fold(f"{row['product_code']} {row['product_name']}")
    }
    result = await sampled.call("find_product", query=query)
    assert {row["productCode"]: row["available"] for row in result["rows"]} == wanted
    assert result["metricas"] == {"matches": len(wanted)}


async def test_product_is_found_as_people_ask(sampled):
    """Each query's codes, in order, and whether they come as near names only."""
    cases = {
        "sextavados parafusos": (["PAR-0840", "PAR-1050"], False),
        "parafuso m8x40": (["PAR-0840"], False),
        "cimento 50kg cp2": (["CIM-0050"], False),
        "cabos flexíveis de 2.5mm": (["CAB-0025"], False),
        "rolo": (["ROL-0023", "CAB-0025"], False),
        "prego com cabeça": (["PRG-1727"], False),
        "simento": (["CIM-0050"], True),
        "furadera": (["FUR-0650"], True),
        "30 latas de tinta branca": (["TIN-0018"], True),
        "paraf sext": (["PAR-0840", "PAR-1050"], True),
        "cimento 25 kg": ([], False),
        "tinta azul": ([], False),
    }
    found = {}
    for query in cases:
        result = await sampled.call("find_product", query=query)
        found[query] = ([row["productCode"] for row in result["rows"]], "message" in result)
        assert result["metricas"]["matches"] == (len(result["rows"]) or None)
    assert found == cases


@pytest.mark.parametrize("query", ["%", "_", "(.*", "!", "' OR 1=1 --", ":branch_id", "$1", "\\"])
async def test_search_text_stays_text(sampled, query):
    result = await sampled.call("find_product", query=query)
    assert (result["outcome"], result["rows"]) == ("not_found", [])


async def test_inbound_status_counts_protocols(sampled):
    protocols = defaultdict(list)
    for task in sampled.rows("inbound_tasks"):
        protocols[task["protocol_id"]].append(task)
    statuses = {id_: {task["status"] for task in tasks} for id_, tasks in protocols.items()}
    still_open = [id_ for id_ in protocols if statuses[id_] != {"done"}]
    open_tasks = [task for id_ in still_open for task in protocols[id_]]
    pending = sum(statuses[id_] == {"pending"} for id_ in still_open)
    today = [
        id_ for id_, ts in protocols.items() if ts[0]["created_at"].date() == sampled.now.date()
    ]

    result = await sampled.call("get_inbound_status")
    assert result["metricas"] == {
        "pending": pending,
        "inProgress": len(still_open) - pending,
        "doneToday": len(set(today) - set(still_open)),
        "expectedQty": total(open_tasks, "expected_qty"),
        "receivedQty": total(open_tasks, "received_qty"),
    }
    assert [row["protocolId"] for row in result["rows"]] == still_open


async def test_inbound_products_of_a_protocol_or_all_that_are_open(sampled):
    tasks = sampled.rows("inbound_tasks")
    mine = [task for task in tasks if task["protocol_id"] == "8741"]
    result = await sampled.call("get_inbound_products", protocolId="8741")
    assert {row["productCode"]: row["expected"] for row in result["rows"]} == {
        task["product_code"]: task["expected_qty"] for task in mine
    }
    assert result["metricas"]["receivedQty"] == total(mine, "received_qty") > 0

    result = await sampled.call("get_inbound_products")
    assert len(result["rows"]) == sum(task["status"] != "done" for task in tasks)


async def test_picking_status(sampled):
    rows = sampled.rows("picking_orders")
    still_open = [row for row in rows if row["status"] != "done"]
    today = between(rows, "created_at", sampled.now.date(), sampled.now.date())
    before = sum(row["due_at"] < local_now() for row in still_open)
    metrics = (await sampled.call("get_picking_status"))["metricas"]
    assert before <= metrics.pop("overdue") <= sum(r["due_at"] < local_now() for r in still_open)
    assert metrics == {
        "pending": sum(row["status"] == "pending" for row in rows),
        "inProgress": sum(row["status"] == "in_progress" for row in rows),
        "doneToday": sum(row["status"] == "done" for row in today),
    }


@pytest.mark.parametrize(("first_age", "last_age"), [(0, 0), (1, 1), (20, 7), (120, 0)])
async def test_orders_in_a_period(sampled, first_age, last_age):
    first, last = (sampled.now.date() - timedelta(days=age) for age in (first_age, last_age))
    orders = sampled.rows("orders")
    billed = [row for row in between(orders, "billed_at", first, last) if not row["cancelled_at"]]
    period = {"initialDate": str(first), "finalDate": str(last)}

    assert (await sampled.call("get_orders_flow_by_date", **period))["metricas"] == {
        "createdOrders": len(between(orders, "created_at", first, last)),
        "billedOrders": len(billed),
        "shippedOrders": len(between(orders, "shipped_at", first, last)),
        "cancelledOrders": len(between(orders, "cancelled_at", first, last)),
    }
    result = await sampled.call("get_billed_orders_count", **period)
    assert result["period"] == {"from": str(first), "to": str(last)}
    assert result["metricas"] == {
        "billedOrders": len(billed),
        "billedAmount": total(billed, "amount"),
    }


async def test_order_by_number(sampled):
    row = next(row for row in sampled.rows("orders") if row["shipped_at"])
    [found] = (await sampled.call("get_order", orderId=row["order_id"]))["rows"]
    assert (found["status"], found["customer"]) == ("shipped", row["customer"])
    assert found["amount"] == float(row["amount"])
    assert found["shippedAt"] == f"{row['shipped_at'].isoformat()}-03:00"
    assert (await sampled.call("get_order", orderId="1"))["outcome"] == "not_found"


@pytest.fixture
async def ask(world, warehouse):
    token = await (await world.company(wms=warehouse.source)).person_token()
    return lambda tool, **arguments: world.call(token, tool, **arguments)


async def test_result_has_the_documented_shape(ask, warehouse):
    await warehouse.load(
        stock_daily_summary=[
            stock(code="A", on_hand=1000, reserved=150, value="15000.25"),
            stock(code="B", on_hand=240, reserved=50, value="300.25"),
        ]
    )
    result = await ask("get_stock_summary", traceId="minha-chamada")
    assert datetime.fromisoformat(result.pop("asOf")).utcoffset() == timedelta(hours=-3)
    assert result.pop("tenantId").startswith("t")
    assert result.pop("labels")["onHand"] == "Em estoque"
    assert result.pop("units").items() >= {"onHand": "un", "stockValue": "BRL"}.items()
    assert result == {
        "schemaVersion": "1.0",
        "outcome": "ok",
        "toolName": "get_stock_summary",
        "branchId": "SP01",
        "metricas": {
            "skus": 2,
            "onHand": 1240,
            "reserved": 200,
            "available": 1040,
            "stockValue": 15300.5,
        },
        "rows": [],
        "truncated": False,
        "dataDate": str(local_now().date()),
        "traceId": "minha-chamada",
    }


async def test_each_branch_has_its_own_latest_day(ask, warehouse):
    old = local_now().date() - timedelta(days=5)
    rows = [stock(on_hand=7, day=old), stock(day=old - timedelta(days=1)), stock("RJ02")]
    await warehouse.load(stock_daily_summary=rows)
    result = await ask("get_stock_summary")
    assert (result["metricas"]["onHand"], result["dataDate"]) == (7, str(old))


async def test_what_is_unknown_is_null_and_never_zero(ask, warehouse):
    result = await ask("get_stock_summary")
    assert (result["outcome"], set(result["metricas"].values())) == ("not_found", {None})

    await warehouse.load(
        stock_daily_summary=[stock(code="A", value=None), stock(code="B", value=5)],
        orders=[order(1, amount=None, billed_at=local_now()), order(2, billed_at=local_now())],
    )
    assert (await ask("get_stock_summary"))["metricas"]["stockValue"] is None
    billed = (await ask("get_billed_orders_count"))["metricas"]
    assert billed == {"billedOrders": 2, "billedAmount": None}


async def test_period_includes_both_ends_and_leaves_out_cancelled_orders(ask, warehouse):
    await warehouse.load(
        orders=[
            order(1, amount=1, billed_at=datetime(2026, 11, 30, 23, 59, 59)),
            order(2, amount="0.10", billed_at=datetime(2026, 12, 1)),
            order(3, amount="0.20", billed_at=datetime(2026, 12, 7, 23, 59, 59, 999999)),
            order(4, amount=8, billed_at=datetime(2026, 12, 8)),
            order(5, amount=16, billed_at=datetime(2026, 12, 3), cancelled_at=datetime(2027, 1, 1)),
        ]
    )
    result = await ask("get_billed_orders_count", initialDate="2026-12-01", finalDate="2026-12-07")
    assert result["metricas"] == {"billedOrders": 2, "billedAmount": 0.3}
    result = await ask("get_billed_orders_count", targetDate="2026-12-02")
    assert result["metricas"] == {"billedOrders": 0, "billedAmount": 0}


async def test_near_names_are_not_added_to_the_right_ones(world, warehouse):
    right = stock(code="A") | {"product_name": "Bucha"}
    near = stock(code="B") | {"product_name": "Buxa", "branch_id": "RJ02"}
    await warehouse.load(stock_daily_summary=[right, near])
    company = await world.company(branches=BRANCHES, wms=warehouse.source)
    result = await world.call(await company.integrator(), "find_product", query="bucha")
    assert (result["metricas"], "message" in result) == ({"matches": 1}, False)


async def test_metrics_cover_the_rows_that_were_cut(ask, warehouse):
    await warehouse.load(stock_daily_summary=[stock(code=f"P{n:03}") for n in range(250)])
    result = await ask("find_product", query="produto")
    assert (len(result["rows"]), result["truncated"]) == (200, True)
    assert result["metricas"] == {"matches": 250}


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
async def test_today_is_the_tenants(world, zone):
    token = await (await world.company(timezone=zone)).person_token()
    result = await world.call(token, "get_billed_orders_count")
    assert result["period"]["from"] == result["period"]["to"] == str(local_now(zone).date())


async def test_chat_says_when_it_shows_only_near_names(world):
    chat = await (await world.company()).chat()
    assert "parecidos" not in await chat.ask("produto cimento")
    reply = await chat.ask("produto simento")
    assert reply.index("parecidos") < reply.index("CIM-0050")
