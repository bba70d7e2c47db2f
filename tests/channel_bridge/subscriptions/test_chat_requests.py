"""What a message asks the server to subscribe to, or why it asks for nothing."""

from datetime import timedelta

import pytest

from channel_bridge.assistant.subscribing import wording
from tests.support.subscriptions import opted_in
from tests.support.warehouse import Warehouse, local_now, order, stock

ORDER = "get_order", {"orderId": "12345"}
STOCK = "get_stock_summary", {}
CEMENT = "find_product", {"query": "cimento"}


@pytest.fixture(scope="module")
async def company(world, stores):
    warehouse = Warehouse(await stores.new_database_url())
    await warehouse.load(
        stock_daily_summary=[stock(code="C1", name="Cimento CP II", on_hand=340)],
        orders=[order(12345), order(2, billed_at=local_now() - timedelta(days=1))],
    )
    return await opted_in(world, warehouse)


async def asked_for(chat, messages):
    """The arguments of the create call whose terms are now waiting."""
    for text in messages.split(" // "):
        await chat.say(text)
        await chat.receive()
    assert chat.titles == ["Confirmar", "Cancelar"], chat.last
    *_, (tool, arguments) = await chat.calls()
    assert tool in ("create_report", "create_alert")
    assert arguments["arguments"].pop("branchId") == "SP01"
    return arguments


@pytest.mark.parametrize(
    ("words", "period"),
    [
        ("de ontem", {"unit": "dia", "offset": -1}),
        ("de hoje", {"unit": "dia"}),
        ("da semana", {"unit": "semana"}),
        ("da semana passada", {"unit": "semana", "offset": -1}),
        ("do mês anterior", {"unit": "mes", "offset": -1}),
        ("dos últimos 7 dias", {"unit": "dia", "count": 7}),
        ("do ano", {"unit": "ano"}),
        ("do último dia útil", {"unit": "dia_util", "offset": -1}),
        ("de sexta", {"unit": "dia", "offset": -3}),
        ("de março de 2025", None),
    ],
)
async def test_period_moves_with_each_run_unless_it_is_fixed(chat, words, period):
    asked = await asked_for(chat, f"toda segunda às 8h me manda o faturamento {words}")
    dates = {"initialDate": "2025-03-01", "finalDate": "2025-03-31"}
    assert (asked.get("period"), asked["arguments"]) == (period, {} if period else dates)
    assert asked["schedule"] == {"times": ["08:00"], "weekdays": ["mon"]}


@pytest.mark.parametrize(
    "messages",
    [
        "nos dias úteis às 7 e meia me manda o faturamento de ontem",
        "nos dias úteis me manda o faturamento de ontem // 7 e meia",
        "agenda o faturamento de ontem // Dias úteis // 7h30",
        "me manda nos dias úteis às 7:30 // o faturamento de ontem",
        "faturamento de ontem // me manda isso todo dia útil às 7h30",
        "faturamento de hoje // e ontem? // quero receber nos dias úteis // às sete e meia",
        "todo dia às 8 me manda o faturamento // não, às 7 e meia // só dia útil // de ontem",
    ],
)
async def test_request_may_take_several_messages(chat, messages):
    assert await asked_for(chat, messages) == {
        "tool": "get_billed_orders_count",
        "arguments": {},
        "period": {"unit": "dia", "offset": -1},
        "schedule": {"times": ["07:30"], "workingDays": True},
    }


@pytest.mark.parametrize(
    ("messages", "form", "limit"),
    [
        ("todo dia às 8 me manda o gráfico do faturamento do mês", "chart", None),
        ("faturamento do mês // todo dia às 8 me manda isso em gráfico", "chart", None),
        ("todo dia às 8 me manda o faturamento por cliente em excel", "spreadsheet", None),
        ("5 maiores clientes do mês // manda isso em gráfico todo dia às 8", "chart", 5),
        ("todo dia às 8 me manda a planilha dos 5 maiores clientes do mês", "spreadsheet", 5),
    ],
)
async def test_chart_or_spreadsheet_comes_from_a_dataset(chat, messages, form, limit):
    asked = await asked_for(chat, messages)
    assert (asked["tool"], asked["form"]) == ("analyze_billing", form)
    assert asked["arguments"].get("limit") == limit


@pytest.mark.parametrize(
    ("messages", "call", "condition"),
    [
        ("me avisa quando o estoque de cimento ficar abaixo de 200", CEMENT, "onHand lt 200"),
        ("se o cimento baixar de duzentos me dá um toque", CEMENT, "onHand lt 200"),
        ("alerta de estoque disponível de cimento <= 50", CEMENT, "available lte 50"),
        ("avise se o valor do estoque passar de 5k", STOCK, "stockValue gt 5000"),
        ("me avisa quando o estoque de cimento chegar a 100", CEMENT, "onHand lte 100"),
        ("me avisa quando o estoque de cimento chegar a 900", CEMENT, "onHand gte 900"),
        ("me avisa quando o cimento acabar", CEMENT, "onHand lte 0"),
        ("me avisa quando o estoque de cimento ficar baixo // 200", CEMENT, "onHand lt 200"),
        ("me avisa quando o estoque de cimento ficar abaixo // 200", CEMENT, "onHand lt 200"),
        ("me avisa quando o estoque de cimento ficar abaixo de // 200", CEMENT, "onHand lt 200"),
        ("me avisa quando o estoque de cimento ficar acima // 900", CEMENT, "onHand gt 900"),
        ("estoque de cimento // me avisa se cair para 200 sacos", CEMENT, "onHand lte 200"),
        (
            "me avisa quando a gente vender mais de R$ 1,5 milhão",
            ("get_billed_orders_count", {}),
            "billedAmount gt 1500000",
        ),
        ("me avisa quando faltar menos de 30 sacos de cimento", CEMENT, "onHand lt 30"),
        ("me avisa quando a fila de separação zerar", ("get_picking_status", {}), "pending lte 0"),
        ("me avisa se o pedido 12345 for expedido em São Paulo", ORDER, "status in shipped once"),
        ("me avisa se tiver pedido atrasado", ("get_picking_status", {}), "overdue gt 0"),
        (
            "me avisa quando o estoque de algum produto ficar abaixo de 100 unidades",
            ("analyze_stock", {"measures": ["quantidade"], "by": ["produto"]}),
            "quantidade lt 100",
        ),
        (
            "me avisa se o faturamento do mês cair 10% em relação ao mês passado",
            ("analyze_billing", {"measures": ["faturamento"], "compare": "previous"}),
            "changes.faturamento.percent lte -10",
        ),
        ("me avisa quando o pedido 12345 sair", ORDER, "status in shipped once"),
        ("pedido 12345 // me avisa quando ele for despachado", ORDER, "status in shipped once"),
        ("me avisa quando o pedido sair // 12345", ORDER, "status in shipped once"),
        ("me fala quando a nota do pedido 12345 sair", ORDER, "status in billed shipped once"),
        (
            "quando o pedido 12345 sair ou for cancelado me avisa",
            ORDER,
            "status in shipped cancelled once",
        ),
        ("me avisa sempre que o pedido 12345 mudar de status", ORDER, "status changes"),
    ],
)
async def test_alert_watches_the_field_that_was_named(chat, messages, call, condition):
    asked = await asked_for(chat, messages)
    watched = asked["condition"]
    operands = [f"{watched['value']:.0f}"] if "value" in watched else watched.get("values", [])
    once = ["once"] if asked.get("once") else []
    assert (asked["tool"], asked["arguments"]) == call
    assert " ".join([watched["field"], watched["op"], *operands, *once]) == condition


@pytest.mark.parametrize(
    ("words", "by"), [("todas as filiais", None), ("alguma filial", ["filial"])]
)
async def test_limit_is_on_the_total_of_all_branches_or_on_each(chat, words, by):
    await chat.ask(f"me avisa quando o faturamento de hoje de {words} passar de 100 mil")
    *_, (_, asked) = await chat.calls()
    assert (asked["arguments"]["branchId"], asked["arguments"].get("by")) == ("*", by)


async def test_figure_that_was_not_named_is_asked_for(chat):
    assert await chat.ask("me avisa quando o fluxo passar de 50") == wording.WHICH_FIGURE
    assert "“Expedidos” ficar acima de 50" in await chat.tap("Expedidos")
    assert await chat.ask("me avisa quando algum produto zerar") == wording.WHICH_FIGURE
    assert "Valor do estoque" in chat.titles


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("todo dia às 8h me manda o faturamento líquido", "“líquido”"),
        ("todo dia às 8h me manda o estoque de jabuticaba", "Não achei"),
        ("todo dia às 8h me manda o faturamento e o estoque", wording.ONE_QUERY),
        ("todo dia às 8h me manda o resumo do dia", wording.NO_SUMMARY),
        ("todo dia às 8h me manda o estoque em PDF", wording.NO_PDF),
        ("todo dia 32 às 8h me manda o estoque", wording.NO_SUCH_DAY),
        ("a cada 15 dias às 8h me manda o estoque", wording.OUT_OF_REACH),
        ("amanhã às 8h me manda o estoque", wording.ONLY_REPEATING),
        ("a cada 10 minutos me manda o estoque", "próximos demais"),
        ("me avisa se o pedido 12345 não sair", wording.NO_ABSENCE),
        ("me avisa quando o pedido 12345 for entregue", "cancelado, expedido"),
        ("me avisa quando o pedido 99999 sair", "Não achei esse pedido."),
        ("me avisa se o faturamento cair 10%", wording.COMPARED_WITH_WHAT),
        ("me avisa se o estoque ficar abaixo de 5 ou acima de 9", wording.ONE_LIMIT),
        ("todo dia às 8 me avisa se o estoque estiver abaixo de 5", wording.NOT_BOTH),
    ],
)
async def test_request_that_cannot_be_met_says_why_and_leaves_nothing_to_confirm(
    chat, text, reason
):
    assert reason in await chat.ask(text)
    await chat.ask("sim")
    assert "create" not in str(await chat.calls())
