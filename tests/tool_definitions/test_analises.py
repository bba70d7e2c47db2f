"""The analysis pack on every kind of source, against the fixed tools and plain Python."""

from collections import Counter, defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import mean

import pytest

from tests.support.edge import agent
from tests.support.engines import ENGINES, ON_EACH_ENGINE, open_engine
from tests.support.oracle import open_oracle
from tests.support.stores import run_sql
from tests.support.warehouse import SAMPLE, Warehouse, local_now, order
from tests.support.world import in_own_task

BRANCHES = ["SP01", "RJ02"]
PACKS = ["wms", "analises"]
WEEKDAYS = ["segunda", "terça", "quarta", "quinta", "sexta", "sábado", "domingo"]
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)


@dataclass
class Sampled:
    """A tenant whose source holds the sample data, and that data as Python rows."""

    client: object
    tables: list
    now: datetime

    @property
    def period(self):
        today = self.now.date()
        return {"initialDate": str(today - 20 * DAY), "finalDate": str(today - DAY)}

    def rows(self, table):
        return [row for tables in self.tables for row in tables[table]]

    def in_period(self, table, column, days=20):
        today = self.now.date()
        dated = [row for row in self.rows(table) if row[column]]
        return [row for row in dated if today - days * DAY <= row[column].date() < today]

    def sold(self, days=20):
        orders = self.in_period("orders", "billed_at", days)
        billed = {key_of(row) for row in orders if not row["cancelled_at"]}
        return [row for row in self.rows("order_items") if key_of(row) in billed]

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, {"branchId": "*", **arguments})
        if local_now().hour != self.now.hour:
            pytest.skip("the hour turned, and the mock source with it")
        assert not result.is_error, result.structured_content
        return result.structured_content

    async def totals(self, tool, **arguments):
        return (await self.call(tool, **arguments))["metricas"]

    async def each(self, tool, measure, by, **arguments):
        result = await self.call(tool, measures=[measure], by=[by], limit=200, **arguments)
        return {row[by]: row[measure] for row in result["rows"]}


def key_of(row):
    return row["branch_id"], row["order_id"]


def sums(rows, by, column):
    totals = defaultdict(int)
    for row in rows:
        totals[row[by]] += row[column]
    return {name: float(total) for name, total in totals.items()}


@asynccontextmanager
async def open_sampled(world, stores, kind):
    warehouse = Warehouse(await stores.new_database_url())
    async with AsyncExitStack() as stack:
        if kind == "oracle":
            warehouse = await stack.enter_async_context(open_oracle())
        if kind in ENGINES:
            warehouse = await stack.enter_async_context(open_engine(kind, stores))
        source = {"type": "mock"} if kind == "mock" else warehouse.source
        company = await world.company(branches=BRANCHES, packs=PACKS, wms=source)
        now = local_now().replace(minute=0, second=0)
        tables = [SAMPLE.generate(company.id, branch, now) for branch in BRANCHES]
        if kind != "mock":
            await warehouse.load(*tables)
        if kind == "edge":
            await stack.enter_async_context(agent(company, postgres_url=warehouse.url))
        client = await stack.enter_async_context(world.mcp(await company.integrator()))
        yield Sampled(client, tables, now)


@pytest.fixture(scope="module", params=["postgres", "mock", "edge", "oracle", *ON_EACH_ENGINE])
async def sampled(request, world, stores):
    async with in_own_task(open_sampled(world, stores, request.param)) as opened:
        yield opened


async def test_every_member_runs(sampled, world):
    tools = [tool for tool in world.catalog.of(None).values() if tool.pack == "analises"]
    assert tools
    for tool in tools:
        name = tool.definition.name
        dataset = tool.definition.dataset
        period = sampled.period if dataset.time else {}
        for dimension in dataset.dimensions:
            arguments = {"measures": list(dataset.measures), "by": [dimension], "limit": 1}
            assert (await sampled.call(name, **arguments, **period))["rows"], (name, dimension)
        if dataset.segments:
            await sampled.call(name, segments=list(dataset.segments))


async def test_orders_agree_with_the_fixed_tools(sampled):
    period = sampled.period
    billed = await sampled.totals("get_billed_orders_count", **period)
    expected = [billed["billedAmount"], billed["billedOrders"]]
    for tool, value in [("analyze_billing", "faturamento"), ("analyze_sales", "vendas")]:
        totals = await sampled.totals(tool, measures=[value, "pedidos"], **period)
        assert list(totals.values()) == expected
    flow = await sampled.totals("get_orders_flow_by_date", **period)
    for tool, measure, metric in [
        ("analyze_orders", "pedidos", "createdOrders"),
        ("analyze_shipments", "expedidos", "shippedOrders"),
        ("analyze_cancellations", "cancelados", "cancelledOrders"),
    ]:
        assert await sampled.totals(tool, **period) == {measure: flow[metric]}


async def test_stock_agrees_with_the_fixed_tool(sampled):
    fixed = await sampled.totals("get_stock_summary", branchId="SP01")
    metrics = {
        "valor": "stockValue",
        "quantidade": "onHand",
        "reservado": "reserved",
        "disponivel": "available",
        "produtos": "skus",
    }
    totals = await sampled.totals("analyze_stock", measures=list(metrics), branchId="SP01")
    assert totals == {measure: fixed[metric] for measure, metric in metrics.items()}


async def test_open_protocols_agree_with_the_fixed_tool(sampled):
    fixed = await sampled.totals("get_inbound_status")
    still_open = {"segments": ["em_aberto"]}
    stages = await sampled.each("analyze_receiving", "protocolos", "situacao", **still_open)
    assert stages.get("pendente", 0) == fixed["pending"]
    assert stages.get("em conferência", 0) == fixed["inProgress"]
    measures = ["previsto", "recebido"]
    totals = await sampled.totals("analyze_receiving", measures=measures, **still_open)
    assert totals == {"previsto": fixed["expectedQty"], "recebido": fixed["receivedQty"]}


async def test_picking_agrees_with_the_fixed_tool(sampled):
    fixed = await sampled.totals("get_picking_status")
    stages = await sampled.each("analyze_picking", "separacoes", "situacao")
    assert stages.get("aguardando", 0) == fixed["pending"]
    assert stages.get("em separação", 0) == fixed["inProgress"]
    late = await sampled.totals("analyze_picking", segments=["atrasados"])
    # A task may fall due between two calls.
    later = await sampled.totals("get_picking_status")
    assert fixed["overdue"] <= late["separacoes"] <= later["overdue"]


async def test_hours_and_weekdays(sampled):
    created = [row["created_at"] for row in sampled.in_period("orders", "created_at")]
    hours = await sampled.each("analyze_orders", "pedidos", "hora", **sampled.period)
    assert list(hours.items()) == sorted(Counter(f"{each:%H}h" for each in created).items())
    days = await sampled.each("analyze_orders", "pedidos", "dia_da_semana", **sampled.period)
    assert days == Counter(WEEKDAYS[each.weekday()] for each in created)
    assert list(days) == WEEKDAYS


async def test_rates_and_the_time_between_stages(sampled):
    orders = sampled.in_period("orders", "created_at")
    billed = [row for row in orders if row["billed_at"] and not row["cancelled_at"]]
    measures = ["taxa_de_cancelamento", "horas_ate_faturar"]
    assert await sampled.totals("analyze_orders", measures=measures, **sampled.period) == {
        "taxa_de_cancelamento": pytest.approx(
            100 * mean(bool(row["cancelled_at"]) for row in orders), abs=0.01
        ),
        "horas_ate_faturar": pytest.approx(
            mean((row["billed_at"] - row["created_at"]) / HOUR for row in billed), abs=0.051
        ),
    }
    shipped = sampled.in_period("orders", "shipped_at")
    hours = mean((row["shipped_at"] - row["billed_at"]) / HOUR for row in shipped)
    measure = "horas_desde_o_faturamento"
    totals = await sampled.totals("analyze_shipments", measures=[measure], **sampled.period)
    assert totals[measure] == pytest.approx(hours, abs=0.051)


async def test_days_idle_count_from_the_last_purchase_in_any_branch(sampled):
    ages = defaultdict(list)
    for row in sampled.rows("orders"):
        if row["billed_at"] and not row["cancelled_at"]:
            ages[row["customer"]].append((sampled.now.date() - row["billed_at"].date()).days)
    idle = await sampled.each("analyze_customers", "dias_sem_comprar", "cliente")
    assert idle == {customer: min(days) for customer, days in ages.items()}


async def test_sales_by_salesperson(sampled):
    sales = await sampled.each("analyze_sales", "vendas", "vendedor", **sampled.period)
    assert sales == sums(sampled.sold(), "seller", "amount")


async def test_cover_is_what_is_available_over_the_pace_of_thirty_days(sampled):
    stock = sampled.rows("stock_daily_summary")
    latest = [row for row in stock if row["summary_date"] == sampled.now.date()]
    on_hand = sums(latest, "product_name", "on_hand_qty")
    reserved = sums(latest, "product_name", "reserved_qty")
    sold = sums(sampled.sold(days=30), "product_name", "quantity")
    expected = {
        name: (on_hand[name] - reserved[name]) / (sold[name] / 30) if name in sold else None
        for name in on_hand
    }
    cover = await sampled.each("analyze_stock_cover", "cobertura", "produto")
    assert cover == pytest.approx(expected, abs=0.051)


async def test_salesperson_has_only_their_own_sales(world):
    company = await world.company(packs=PACKS)
    token = await company.person_token(only={"vendedor": ["000005"]})
    names = {name for name in await world.tool_names(token) if name.startswith("analyze_")}
    assert names == {"analyze_sales", "analyze_stock", "analyze_receiving"}
    today = local_now().date()
    period = {"initialDate": str(today - 20 * DAY), "finalDate": str(today)}
    result = await world.call(token, "analyze_sales", by=["vendedor"], **period)
    assert [row["vendedorKey"] for row in result["rows"]] == ["000005"]


def test_no_member_that_reads_money_is_open_to_level_one(world):
    for tool in world.catalog.of(None).values():
        if tool.pack == "analises":
            members = tool.definition.seen_at(1).members()
            read = {column for member in members for column in member.columns_read}
            assert not read & {"amount", "stock_value"}


async def test_tenant_without_the_optional_table_loses_only_its_tools(world, stores):
    warehouse = Warehouse(await stores.new_database_url())
    await warehouse.load(orders=[order(1, amount=70, billed_at=datetime(2020, 1, 2))])
    await run_sql(warehouse.url, "DROP TABLE order_items")
    company = await world.company(packs=["analises"], wms=warehouse.source)
    token = await company.person_token()
    billed = await world.call(token, "analyze_billing", targetDate="2020-01-02")
    assert billed["metricas"] == {"faturamento": 70}
    codes = {
        name: (await world.call(token, name)).get("code") for name in await world.tool_names(token)
    }
    assert {name: code for name, code in codes.items() if code} == {
        "analyze_sales": "SOURCE_NOT_CONFIGURED",
        "analyze_stock_cover": "SOURCE_NOT_CONFIGURED",
    }


def test_sample_lines_add_up_to_their_order():
    tables = SAMPLE.generate("acme", "SP01", datetime(2026, 3, 10, 12), days=10)
    lines = sums(tables["order_items"], "order_id", "amount")
    assert lines == sums(tables["orders"], "order_id", "amount")


def test_longer_history_leaves_the_recent_days_as_they_are():
    now = datetime(2026, 3, 10, 12)
    longer = SAMPLE.generate("acme", "SP01", now, days=95)
    for table, rows in SAMPLE.generate("acme", "SP01", now).items():
        assert longer[table][-len(rows) :] == rows != longer[table]
    assert max(Counter(row["order_id"] for row in longer["orders"]).values()) == 1
