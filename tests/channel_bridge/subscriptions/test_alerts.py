"""An alert, from a change in the customer's database to the phone."""

import pytest

from tests.support.stores import run_sql
from tests.support.subscriptions import opted_in, subscriber
from tests.support.warehouse import local_now, order, stock

ORDER = {"tool": "get_order", "arguments": {"orderId": "12345"}}


@pytest.fixture
def set_stock(warehouse):
    async def change(quantity, code="C1"):
        sql = f"SET on_hand_qty = {quantity} WHERE product_code = '{code}'"
        await run_sql(warehouse.url, f"UPDATE stock_daily_summary {sql}")

    return change


def opening(text):
    return text.partition("\n\n")[0]


async def test_alert_speaks_when_it_becomes_true_and_when_it_recovers(ana, set_stock):
    alert = await ana.alert()
    assert await ana.check(alert) == []
    await set_stock(150)
    [text] = await ana.check(alert, times=3)
    assert text.startswith(
        "*Alerta: “Em estoque” está abaixo de 200 un*\n• C1 · Cimento CP II: 150 un\n\n"
        "Produto “cimento”, na filial SP01 · São Paulo\n\n_Consultado em "
    )
    await set_stock(500)
    assert await ana.check(alert) == []
    [text] = await ana.check(alert, times=2)
    assert opening(text) == (
        "*Fim do alerta: “Em estoque” não está mais abaixo de 200 un*\n• C1 · Cimento CP II: 500 un"
    )


async def test_condition_that_already_holds_is_told_at_once(ana, set_stock):
    await set_stock(0)
    await ana.alert()
    assert "0 un" in await ana.chat.reply()


async def test_unknown_is_neither_zero_nor_a_recovery(ana, company, warehouse, set_stock):
    alert = await ana.alert()
    await set_stock("NULL")
    assert await ana.check(alert, times=2) == []
    await set_stock(150)
    assert len(await ana.check(alert)) == 1
    await set_stock("NULL")
    assert await ana.check(alert, times=2) == []

    await company.update(wms={"type": "edge-agent"}, edgeAgent={"token": company.id * 4})
    assert await ana.check(alert, times=4) == []
    [told] = await ana.check(alert, times=3)
    assert told.startswith("Não consegui conferir o seu alerta: o sistema da empresa não responde.")

    await set_stock(150)
    await company.update(wms=warehouse.source)
    assert await ana.check(alert, times=2) == []
    assert "failure" not in (await ana.listed())[0]


async def test_order_that_leaves_is_told_once_and_the_alert_ends(ana, warehouse):
    await warehouse.load(orders=[order(12345, customer="Bar *do* Zé", billed_at=local_now())])
    condition = {"field": "status", "op": "in", "values": ["expedido"]}
    alert = await ana.alert(**ORDER, condition=condition, once=True)
    assert await ana.check(alert) == []
    await run_sql(warehouse.url, "UPDATE orders SET shipped_at = now()")
    [text] = await ana.check(alert)
    assert text.startswith(
        "*Alerta: “Situação” passou a “expedido”*\n• 12345 · Bar `*do*` Zé: expedido"
    )
    assert text.endswith("Este alerta termina aqui_")
    assert await ana.listed() == []


async def test_each_change_of_state_is_told(ana, warehouse):
    await warehouse.load(orders=[order(12345)])
    alert = await ana.alert(**ORDER, condition={"field": "status", "op": "changes"})
    assert await ana.check(alert) == []
    await run_sql(warehouse.url, "UPDATE orders SET billed_at = now()")
    [text] = await ana.check(alert, times=2)
    assert "12345 · Cliente: faturado (antes, aguardando separação)" in text


async def test_rows_are_watched_one_by_one_even_in_a_list_that_is_cut(ana, warehouse, set_stock):
    products = [stock(code=f"P{n}", name=f"Item {n}", on_hand=1000 + n) for n in range(250)]
    await warehouse.load(stock_daily_summary=products)
    alert = await ana.alert(
        tool="analyze_stock",
        arguments={"by": ["produto"]},
        condition={"field": "quantidade", "op": "lt", "value": 200},
    )
    await set_stock(5, "P249")
    [text] = await ana.check(alert)
    assert opening(text).endswith("*\n• Item 249: 5 un")
    await set_stock(7, "P3")
    await set_stock(9000, "P249")
    fired, gone = await ana.check(alert, times=2)
    assert opening(fired).endswith("*\n• Item 3: 7 un")
    assert opening(gone).endswith("*\n• Item 249: saiu da lista")


async def test_total_is_watched_and_can_come_with_a_chart(ana):
    await ana.alert(
        tool="analyze_billing",
        arguments={},
        period={"unit": "dia", "count": 7},
        condition={"field": "faturamento", "op": "gt", "value": 2000},
        form="chart",
    )
    caption = (await ana.chat.receive())["image"]["caption"]
    assert (
        opening(caption) == "*Alerta: “Faturamento” está acima de R$ 2.000,00*\nAgora: R$ 3.000,00"
    )


async def test_figure_that_the_owner_may_no_longer_see_is_not_watched(ana, company, warehouse):
    alert = await ana.alert(condition={"field": "stockValue", "op": "gt", "value": 100})
    await ana.settled(alert)
    await company.update_person(ana.user_id, maxInfoLevel=1)
    await run_sql(warehouse.url, "UPDATE stock_daily_summary SET stock_value = 777")
    [text] = await ana.check(alert, times=2)
    assert "a consulta não traz mais o valor acompanhado" in text
    assert "777" not in text


async def test_alert_sent_now_shows_how_things_stand(ana):
    await ana.change(await ana.alert(), "send_now")
    text = await ana.chat.reply()
    assert text.startswith("_Situação atual do seu alerta_\nProduto “cimento”\n\n")
    assert "340 un" in text


async def test_rows_of_an_http_tool_are_watched(world):
    company = await opted_in(world, packs=["crm"], sources={"crm": {"type": "mock"}})
    ana = await subscriber(company, scopes=["crm"], email="ana@example.com")
    await ana.chat.ask("oi")
    await ana.alert(
        tool="search_orders",
        arguments={"customer_id": "42", "status": "open"},
        condition={"field": "total", "op": "gt", "value": 4000},
    )
    assert (await ana.chat.reply()).startswith(
        "*Alerta: “Total” está acima de R$ 4.000,00*\n• 1098 · em aberto: R$ 4.120,75\n\n"
        "Pedidos do cliente (Código do cliente: 42; Situação: “em aberto”)"
    )
