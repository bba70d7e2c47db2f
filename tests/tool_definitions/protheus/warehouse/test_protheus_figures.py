"""The generated files on each engine. Every figure is worked out from the rows above it."""

from datetime import date

from tests.support.protheus import (
    BRANCH,
    FREE_RETURN,
    NOVEMBER,
    TRANSFER,
    Erp,
    in_days,
)

BILLED = "get_billed_orders_count"
TOTALS = {"measures": ["faturamento", "devolucoes", "liquido", "pedidos"], **NOVEMBER}
# One set of files serves every case about an option.
OTHER_WAYS = {
    "sharing": {"SA1": "company", "SA3": "company", "SF4": "all", "SE1": "all", "SB1": "branch"},
    "warehouses": ("01", "02"),
    "reserved": ("B2_RESERVA", "B2_QPEDVEN"),
    "reorder_point": "BZ_EMIN",
    "revenue": "D2_VALBRUT",
    "picking": "handhelds",
    "inbound": "purchase-orders",
    "look_back_days": 90,
}


def november_sales():
    erp = Erp()
    erp.invoice(1, 600, 400, seller="000005")
    erp.invoice(1, 999, seller="000005", deleted=True)
    erp.invoice(2, 300, tes=TRANSFER)
    erp.invoice(3, 200, tipo="D")
    erp.returned(110, of=1, valdesc=10, emissao=date(2025, 10, 31), dtdigit=date(2025, 11, 3))
    return erp


def cells(result, *names):
    return [tuple(row[name] for name in names) for row in result["rows"]]


async def test_only_live_sales_that_make_a_bill_are_revenue(protheus):
    ask = await protheus(november_sales())
    assert await ask.metrics(BILLED, **NOVEMBER) == {"billedOrders": 1, "billedAmount": 1000}
    totals = await ask.metrics("query_sales", **TOTALS)
    assert totals == {"faturamento": 1000, "devolucoes": 100, "liquido": 900, "pedidos": 1}


async def test_return_counts_when_it_is_entered_and_only_if_it_makes_a_bill(protheus):
    erp = november_sales()
    erp.returned(70, tes=FREE_RETURN)
    erp.returned(80, tipo="N")
    erp.returned(90, deleted=True)
    ask = await protheus(erp)
    october = {"initialDate": "2025-10-01", "finalDate": "2025-10-31"}
    for period, returns in [(october, 0), (NOVEMBER, 100)]:
        found = await ask.metrics("query_sales", measures=["devolucoes"], **period)
        assert found == {"devolucoes": returns}


async def test_period_has_its_first_and_last_day_and_cents_add_up(protheus):
    erp = Erp()
    erp.invoice(1, 1000, emissao=date(2025, 10, 31))
    erp.invoice(2, 0.1, 0.2, emissao=date(2025, 11, 1))
    erp.invoice(3, 20, emissao=date(2025, 11, 30), pedido="000002")
    erp.invoice(4, 3, emissao=date(2025, 11, 30), pedido=" ")
    erp.invoice(5, 1000, emissao=date(2025, 12, 1))
    ask = await protheus(erp)
    assert await ask.metrics(BILLED, **NOVEMBER) == {"billedOrders": 1, "billedAmount": 23.3}
    totals = await ask.metrics(
        "query_sales", measures=["faturamento", "pedidos", "notas"], **NOVEMBER
    )
    assert totals == {"faturamento": 23.3, "pedidos": 1, "notas": 3}


async def test_operation_is_read_in_the_sales_own_branch(protheus):
    erp = Erp(operations_in=["0101", "0201"])
    erp.add("SF4", filial="0102", codigo="501", duplic="N")
    erp.add("SF4", filial="0101", codigo="501", duplic="S", deleted=True)
    erp.invoice(1, 600, 400)
    erp.invoice(1, 50, branch="0102")
    erp.invoice(1, 7, branch="0201")
    ask = await protheus(erp)
    assert (await ask.metrics(BILLED, **NOVEMBER))["billedAmount"] == 1000
    totals = await ask.metrics("query_sales", branchId="*", **TOTALS)
    assert (totals["faturamento"], totals["pedidos"]) == (1007, 2)


async def test_sales_rank_by_each_dimension(protheus):
    erp = Erp()
    erp.add("SA1", cod="000001", loja="01", nome="REDE AZUL", est="PR")
    erp.add("SA1", cod="000001", loja="02", nome="REDE AZUL", est="SC")
    erp.add("SA1", cod="000002", loja="01", nome="ANTIGO NOME", deleted=True)
    erp.add("SA1", cod="000002", loja="01", nome="CASA VERDE", est="SC")
    erp.add("SA3", cod="000005", nome="VERA")
    erp.add("SB1", cod="A1", desc="CIMENTO", grupo="0001")
    erp.add("SB1", cod="B2", desc="TINTA", grupo="0002")
    for branch in ("0101", "0102"):
        erp.add("SBM", filial=branch, grupo="0001", desc="BASICOS")
        erp.add("SBM", filial=branch, grupo="0002", desc="PINTURA")
    erp.invoice(1, 100, 200, seller="000005", est="PR")
    erp.invoice(2, 250, seller="000005", loja="02", est="SC", cod="B2", branch="0102")
    erp.invoice(3, 400, customer="000002", est="SC")
    erp.returned(30, of=1)
    erp.returned(5, of=99, customer="000002")
    ask = await protheus(erp)
    expected = {
        "cliente": [("REDE AZUL", 520), ("CASA VERDE", 395)],
        "vendedor": [("VERA", 520), (None, 395)],
        "produto": [("CIMENTO", 665), ("TINTA", 250)],
        "grupo": [("BASICOS", 665), ("PINTURA", 250)],
        "estado": [("SC", 645), ("PR", 270)],
    }
    for by, rows in expected.items():
        assert await ask.ranking("query_sales", "liquido", by, branchId="*", **NOVEMBER) == rows
    named = [{"field": "cliente", "values": ["rede azul"]}, {"field": "vendedor", "values": ["5"]}]
    found = await ask.metrics("query_sales", filters=named, branchId="*", **NOVEMBER)
    assert found == {"faturamento": 550}


async def test_each_company_has_its_own_customer_of_one_code(protheus):
    erp = Erp(operations_in=[" "])
    erp.add("SA1", filial="01", cod="000001", loja="01", nome="DA PRIMEIRA")
    erp.add("SA1", filial="02", cod="000001", loja="01", nome="DA SEGUNDA")
    erp.invoice(1, 1000, valbrut=1100, seller="000005")
    erp.invoice(1, 50, valbrut=55, branch="0102")
    erp.invoice(1, 7, valbrut=8, branch="0201")
    erp.order("000001", {})
    ask = await protheus(erp, **OTHER_WAYS)
    ranking = ("query_sales", "faturamento", "cliente")
    assert await ask.ranking(*ranking, **NOVEMBER) == [("DA PRIMEIRA", 1100)]
    everywhere = await ask.ranking(*ranking, branchId="*", **NOVEMBER)
    assert everywhere == [("DA PRIMEIRA", 1155), ("DA SEGUNDA", 8)]
    assert cells(await ask("get_order", orderId="1"), "customer") == [("DA PRIMEIRA",)]
    vera = await ask.restricted(vendedor=["000005"])
    assert await vera.ranking(*ranking, branchId="*", **NOVEMBER) == [("DA PRIMEIRA", 1100)]
    billed = await vera(BILLED, **NOVEMBER)
    assert billed["metricas"]["billedAmount"] == 1100
    assert billed["labels"]["billedAmount"] == "Valor faturado (com impostos e frete)"


def stock():
    erp = Erp()
    erp.add("SB1", cod="A1", desc="CIMENTO ÁGUIA 50KG", codbar="7891000000014", emin=12)
    erp.add("SB1", cod="A1", desc="CIMENTO VELHO", deleted=True)
    erp.add("SB1", cod="000077", desc="CAL", emin=4)
    erp.add("SB1", cod="C3", desc="AREIA")
    erp.balance("A1", 10, reserva=3, vatu1=100.1, qpedven=1)
    erp.balance("A1", 5, local="02", qemp=2, vatu1=50.2)
    erp.balance("A1", 900, deleted=True)
    erp.balance("A1", 70, filial="0102")
    erp.balance("000077", 0)
    return erp


async def test_product_is_one_sku_over_its_warehouses(protheus):
    ask = await protheus(stock())
    summary = await ask("get_stock_summary")
    assert summary["dataDate"] == in_days(0).isoformat()
    figures = {"onHand": 15, "reserved": 5, "available": 10, "stockValue": 150.3}
    assert summary["metricas"] == {"skus": 1, **figures}
    product = {"productCode": "A1", "productName": "CIMENTO ÁGUIA 50KG", **figures}
    for query in ("aguia cimento", "a1", "7891000000014"):
        assert (await ask("find_product", query=query))["rows"] == [product]
    assert cells(await ask("find_product", query="77"), "productCode") == [("000077",)]
    assert cells(await ask("find_product", query="areia"), "onHand") == [(0,)]
    assert (await ask("find_product", query="velho"))["outcome"] == "not_found"
    assert (await ask("get_stock_summary", branchId="0201"))["outcome"] == "not_found"


async def test_reorder_point_is_compared_with_the_products_total(protheus):
    erp = stock()
    erp.add("NNR", filial=BRANCH, codigo="01", descri="LOJA")
    erp.add("NNR", filial=BRANCH, codigo="02", descri="PATIO")
    ask = await protheus(erp)
    low = await ask.ranking("query_stock", "quantidade", "produto", segments=["abaixo_do_ponto"])
    assert low == [("CAL", 0)]
    assert await ask.ranking("query_stock", "valor", "armazem") == [
        ("LOJA", 100.1),
        ("PATIO", 50.2),
    ]


async def test_company_chooses_its_warehouses_and_what_is_reserved(protheus):
    erp = stock()
    erp.add("SB1", filial=BRANCH, cod="A1", desc="CIMENTO DA FILIAL", emin=12)
    erp.add("SBZ", filial=BRANCH, cod="A1", emin=20)
    erp.balance("A1", 40, local="99")
    erp.balance("C3", -2)
    ask = await protheus(erp, **OTHER_WAYS)
    summary = await ask.metrics("get_stock_summary")
    assert (summary["skus"], summary["onHand"], summary["available"]) == (2, 13, 9)
    assert cells(await ask("find_product", query="cimento"), "available") == [(11,)]
    low = await ask.ranking("query_stock", "disponivel", "produto", segments=["abaixo_do_ponto"])
    assert low == [("CIMENTO DA FILIAL", 11)]


async def test_credits_and_paid_bills_are_not_overdue(protheus):
    erp = Erp()
    due = date(2025, 11, 1)
    erp.bill(1, 500, due)
    erp.bill(2, 80, due, tipo="NCC")
    erp.bill(3, 50, due, tipo="RA")
    erp.bill(4, 0, due, valor=700)
    erp.bill(5, 60, due, tipo="PR")
    erp.bill(6, 40, due, moeda=2)
    erp.bill(7, 30, due, deleted=True)
    erp.bill(8, 20, " ")
    erp.bill(9, 10, in_days(0))
    ask = await protheus(erp)
    overdue = await ask.metrics(
        "query_receivables", measures=["saldo", "contagem"], segments=["vencidos"]
    )
    assert overdue == {"saldo": 500, "contagem": 1}
    totals = await ask.metrics("query_receivables", measures=["saldo", "saldo_vencido"])
    assert totals == {"saldo": 530, "saldo_vencido": 500}


async def test_deduction_comes_off_its_own_bill(protheus):
    erp = Erp()
    erp.bill(1, 500, in_days(-5), parcela="A", vend1="000005")
    erp.bill(1, 400, in_days(25), parcela="B")
    erp.bill(1, 15, in_days(9), parcela="A", tipo="IR-")
    erp.bill(1, 5, in_days(9), parcela="A", tipo="AB-")
    erp.bill(1, 99, in_days(9), parcela="A", tipo="PI-", deleted=True)
    ask = await protheus(erp)
    listed = await ask("query_receivables", by=["titulo"])
    assert cells(listed, "titulo", "saldo", "vencimento") == [
        ("1-000000001 A", 480, in_days(-5).isoformat()),
        ("1-000000001 B", 400, in_days(25).isoformat()),
    ]
    vera = await ask.restricted(vendedor=["000005"])
    assert await vera.metrics("query_receivables") == {"saldo": 480}


async def test_ageing_bands_meet_without_a_gap(protheus):
    erp = Erp()
    for number, days in enumerate([8, 7, 0, -1, -30, -31, -60, -61, -90, -91]):
        erp.bill(number, 2**number, in_days(days))
    ask = await protheus(erp)
    assert await ask.ranking("query_receivables", "saldo", "faixa") == [
        ("A vencer", 1 + 2 + 4),
        ("1 a 30 dias", 8 + 16),
        ("31 a 60 dias", 32 + 64),
        ("61 a 90 dias", 128 + 256),
        ("Mais de 90 dias", 512),
    ]
    for segment, total in [("vencidos_60", 896), ("vencem_em_7", 6), ("vencem_hoje", 4)]:
        assert await ask.metrics("query_receivables", segments=[segment]) == {"saldo": total}


async def test_shared_receivables_stay_with_the_branch_that_issued_them(protheus):
    erp = Erp()
    erp.bill(1, 500, in_days(-1), filial=" ", filorig="0101")
    erp.bill(2, 70, in_days(-1), filial=" ", filorig="0102")
    ask = await protheus(erp, **OTHER_WAYS)
    assert await ask.metrics("query_receivables") == {"saldo": 500}
    assert await ask.metrics("query_receivables", branchId="*") == {"saldo": 570}


async def test_release_with_no_date_is_pending_and_not_overdue(protheus):
    erp = Erp()
    erp.release("000001")
    erp.release("000002", datent=in_days(-1))
    erp.release("000002", item="02")
    erp.release("000003", datent=in_days(0))
    erp.release("000004", datent=in_days(-1), blcred="01")
    erp.release("000005", datent=in_days(-1), blest="02")
    erp.release("000006", datent=in_days(-1), blcred="10", blest="10", nfiscal="000000001")
    erp.release("000007", deleted=True)
    ask = await protheus(erp)
    picking = await ask.metrics("get_picking_status")
    assert picking == {"pending": 3, "inProgress": None, "overdue": 1, "doneToday": None}


async def test_handhelds_tell_what_is_being_picked(protheus):
    erp = Erp()
    usual = {"filial": BRANCH, "origem": "1", "dtemis": in_days(-2)}
    erp.add("CB7", ordsep="000001", status="0", **usual)
    erp.add("CB7", ordsep="000002", status="1", pedido="000020", **usual)
    erp.add("CB7", ordsep="000003", status="2", dtfims=in_days(0), **usual)
    erp.add("CB7", ordsep="000004", status="9", dtfims=in_days(-1), **usual)
    erp.add("CB7", ordsep="000005", status="0", **usual | {"origem": "3"})
    erp.add("CB7", ordsep="000006", status="0", **usual | {"dtemis": in_days(-91)})
    erp.order("000020", {})
    erp.release("000010", ordsep="000001")
    for item in ("01", "02"):
        erp.release("000020", item=item, ordsep="000002", datent=in_days(-1))
    erp.release("000030", ordsep="000003", datent=in_days(-1))
    ask = await protheus(erp, **OTHER_WAYS)
    picking = await ask("get_picking_status")
    assert picking["metricas"] == {"pending": 1, "inProgress": 1, "overdue": 1, "doneToday": 1}
    assert picking["labels"]["pending"] == "Ordens aguardando (dos últimos 90 dias)"
    assert cells(await ask("get_order", orderId="20"), "status") == [("picking",)]


async def test_order_is_found_without_its_zeros_and_is_not_multiplied(protheus):
    erp = Erp()
    erp.add("SA1", cod="000001", loja="01", nome="REDE AZUL")
    erp.order("004410", {"qtdent": 10}, {"qtdent": 4, "valor": 70.5}, {"deleted": True})
    erp.order("004410", {}, filial="0102")
    erp.order("044100", {})
    for number, day in [(1, 7), (2, 9)]:
        erp.invoice(number, 10, 20, pedido="004410", emissao=date(2025, 11, day))
        erp.release("004410", blcred="10", blest="10")
    ask = await protheus(erp)
    assert (await ask("get_order", orderId="4410"))["rows"] == [
        {
            "orderId": "004410",
            "status": "partly_billed",
            "customer": "REDE AZUL",
            "amount": 120.5,
            "createdAt": "2025-11-05",
            "billedAt": "2025-11-09",
            "shippedAt": None,
            "cancelledAt": None,
        }
    ]
    assert (await ask("get_order", orderId="441"))["outcome"] == "not_found"
    assert await ask.metrics("get_orders_flow_by_date", **NOVEMBER) == {
        "createdOrders": 2,
        "billedOrders": 1,
        "shippedOrders": None,
        "cancelledOrders": None,
    }


def orders_in_every_state():
    erp = Erp()
    erp.order("000001", {"entreg": in_days(-1)})
    erp.order("000002", {}, liberok="S")
    erp.order("000003", {})
    erp.release("000003", blcred="01", blest="02")
    erp.order("000004", {})
    erp.release("000004", blest="02")
    erp.order("000005", {}, blq="1")
    erp.order("000006", {"qtdent": 4}, {"blq": "R"}, {"tes": TRANSFER})
    erp.order("000007", {"qtdent": 10}, nota="000000001")
    erp.order("000008", {"qtdent": 4, "blq": "R"}, nota="XXXXXXXXX")
    erp.order("000009", {"blq": "R"}, nota="XXXXXXXXX")
    return erp


async def test_order_has_each_state(protheus):
    ask = await protheus(orders_in_every_state())
    states = [(await ask("get_order", orderId=str(n)))["rows"][0]["status"] for n in range(1, 10)]
    assert states == [
        *("created", "released", "held_for_credit", "held_for_stock", "held"),
        *("partly_billed", "billed", "rest_cancelled", "cancelled"),
    ]


async def test_open_orders_are_what_is_left_to_invoice(protheus):
    ask = await protheus(orders_in_every_state())
    measures = ["valor", "pedidos_em_aberto"]
    totals = await ask.metrics("query_open_orders", measures=measures)
    assert totals == {"valor": 5 * 50 + 6 * 5, "pedidos_em_aberto": 6}
    for segment, numbers in [
        ("atrasados", [1]),
        ("bloqueados", [3, 4, 5]),
        ("bloqueio_de_credito", [3]),
    ]:
        found = await ask("query_open_orders", by=["pedido"], segments=[segment])
        assert [int(row["pedido"]) for row in found["rows"]] == numbers


async def test_other_currency_is_not_shown_as_reais_nor_a_supplier_as_a_customer(protheus):
    erp = Erp()
    erp.add("SA1", cod="000001", loja="01", nome="CLIENTE")
    erp.add("SA2", cod="000001", loja="01", nome="FORNECEDOR")
    erp.order("000001", {}, moeda=2)
    erp.order("000002", {}, tipo="D")
    erp.order("000003", {})
    ask = await protheus(erp)
    assert cells(await ask("get_order", orderId="1"), "customer", "amount") == [("CLIENTE", None)]
    assert cells(await ask("get_order", orderId="2"), "customer") == [("FORNECEDOR",)]
    assert await ask.metrics("query_open_orders") == {"valor": None}
    assert await ask.metrics("query_open_orders", segments=["em_reais"]) == {"valor": 50}
    customer = await ask.restricted(cliente=["000001"])
    assert (await customer("get_order", orderId="2"))["outcome"] == "not_found"
    assert (await customer("get_order", orderId="3"))["outcome"] == "ok"


async def test_two_suppliers_invoices_of_one_number_stay_apart(protheus):
    erp = Erp()
    erp.add("SA2", cod="000001", loja="01", nome="ALFA")
    erp.add("SA2", cod="000002", loja="01", nome="BETA")
    erp.purchase(8841, "000001", (10, 0), (20, 0))
    erp.purchase(8841, "000002", (5, 4), (2, 0), statcon="3")
    erp.purchase(7, "000001", (100, 0), status="A", dtdigit=in_days(0))
    erp.purchase(8, "000001", (100, 0), status="A")
    erp.purchase(9, "000001", (100, 0), tipo="D")
    ask = await protheus(erp)
    status = await ask("get_inbound_status")
    counts = {"pending": 1, "inProgress": 1, "doneToday": 1}
    assert status["metricas"] == {**counts, "expectedQty": 37, "receivedQty": 4}
    assert cells(status, "supplier", "status") == [("ALFA", "pending"), ("BETA", "in_progress")]
    lines = [("ALFA", 10, None), ("ALFA", 20, None), ("BETA", 5, 4), ("BETA", 2, 0)]
    for arguments in ({}, {"protocolId": "8841"}):
        products = await ask("get_inbound_products", **arguments)
        assert cells(products, "supplier", "expected", "received") == lines
    classified = await ask("get_inbound_products", protocolId="8")
    assert classified["metricas"] == {"items": 1, "expectedQty": 100, "receivedQty": None}


async def test_purchase_orders_stand_in_for_pre_invoices(protheus):
    erp = Erp()
    usual = {"filial": BRANCH, "datprf": in_days(2), "quant": 10}
    erp.add("SC7", num="000001", **usual)
    erp.add("SC7", num="000002", item="0001", quje=10, **usual)
    erp.add("SC7", num="000002", item="0002", quje=3, **usual)
    erp.add("SC7", num="000003", quje=10, **usual)
    erp.add("SC7", num="000004", residuo="S", **usual)
    erp.add("SC7", num="000005", conapro="B", **usual)
    ask = await protheus(erp, **OTHER_WAYS)
    counts = {"pending": 1, "inProgress": 1, "doneToday": None}
    status = await ask.metrics("get_inbound_status")
    assert status == {**counts, "expectedQty": 20, "receivedQty": 3}
    assert cells(await ask("get_inbound_products"), "received") == [(0,), (3,)]
    one = await ask("get_inbound_products", protocolId="2")
    assert cells(one, "status") == [("done",), ("in_progress",)]


async def test_salesperson_sees_only_their_own_in_every_tool(protheus):
    erp = stock()
    for number, seller in [(1, "000005"), (2, "000006"), (3, " ")]:
        erp.invoice(number, 100 * number, seller=seller)
        erp.returned(number, of=number)
        erp.order(f"{number:06}", {"prcven": number}, vend1=seller)
        erp.release(f"{number:06}")
        erp.bill(number, 1000 * number, in_days(1), vend1=seller)
    vera = await (await protheus(erp)).restricted(vendedor=["000005"])
    assert await vera.metrics(BILLED, **NOVEMBER) == {"billedOrders": 1, "billedAmount": 100}
    assert (await vera.metrics("query_sales", **TOTALS))["liquido"] == 99
    flow = await vera.metrics("get_orders_flow_by_date", **NOVEMBER)
    assert (flow["createdOrders"], flow["billedOrders"]) == (1, 1)
    assert (await vera.metrics("get_picking_status"))["pending"] == 1
    assert await vera.metrics("query_open_orders") == {"valor": 10}
    assert await vera.metrics("query_receivables") == {"saldo": 1000}
    outcomes = [(await vera("get_order", orderId=number))["outcome"] for number in "123"]
    assert outcomes == ["ok", "not_found", "not_found"]
    assert (await vera.metrics("get_stock_summary"))["onHand"] == 15
    assert await vera.metrics("query_stock") == {"valor": 150.3}
