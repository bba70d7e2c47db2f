import json

import pytest

from channel_bridge.assistant.model.toolbox import likely_tools
from tests.support.model_server import call, calls, says, tool_results
from tests.support.reading import tools_of
from tests.support.world import in_own_task, open_world


@pytest.fixture(scope="module")
async def world(stores):
    variables = await stores.new_variables()
    async with in_own_task(open_world(variables, llm_max_tools=5)) as opened:
        yield opened


@pytest.fixture
async def company(world, model):
    llm = model.settings(mcpOrchestratorMaxToolRounds=1)
    return await world.company(orchestration={"mode": "llm-mcp"}, llm=llm)


def offered(request):
    return [tool["function"]["name"] for tool in request["tools"]]


async def test_likely_tools_are_offered_and_stay_while_the_subject_does(chat, model):
    for text in ("a separação está atrasada?", "e agora?", "como vai o picking?", "e o estoque?"):
        model.script(says("Certo."))
        await chat.ask(text)
    first, second, third, fourth = map(offered, model.requests)
    assert first[:2] == ["open_tools", "get_picking_status"]
    assert first == second == third
    assert "get_stock_summary" in set(fourth) - set(first)
    assert len(fourth) <= 6


async def test_model_opens_any_other_tool_without_spending_a_round(chat, model):
    opening = calls(call("open_tools", {"names": ["get_inbound_status", "nenhuma"]}))
    model.script(opening, calls(call("get_inbound_status")), says("Vem sim."))
    assert await chat.ask("e aquilo, vem?") == "Vem sim."
    assert "get_inbound_status (Recebimento)" in str(model.requests[0]["tools"])
    assert offered(model.requests[0]) == ["open_tools", "find_product", "get_order"]
    assert offered(model.requests[1]) == [*offered(model.requests[0]), "get_inbound_status"]
    assert tool_results(model.requests[2])[-1]["outcome"] == "ok"


async def test_tool_that_is_not_the_senders_cannot_be_opened(company, model):
    scopes = ["stock_summary", "receiving_status", "orders_flow"]
    chat = await company.chat(scopes=scopes)
    model.script(calls(call("open_tools", {"names": ["get_picking_status"]})), says("Não posso."))
    await chat.ask("vem caminhão?")
    assert tool_results(model.requests[1])[0]["code"] == "INVALID_ARGUMENTS"
    assert "get_picking_status" not in str(model.requests[1]["tools"])


@pytest.mark.parametrize(
    ("text", "tool"),
    [
        ("ranking de vendedores do mês", "analyze_sales"),
        ("ticket médio da semana", "analyze_billing"),
        ("produtos zerados", "analyze_stock"),
        ("recebimento por fornecedor", "analyze_receiving"),
        ("falta muita coisa pra separar?", "get_picking_status"),
        ("pedidos de hoje", "get_orders_flow_by_date"),
        ("acabou a trena?", "find_product"),
        ("o cliente tá cobrando o 10877", "get_order"),
    ],
)
def test_tool_that_answers_is_likely_among_datasets(text, tool):
    likely = likely_tools(text, tools_of("wms", "analises", "calculadora"))
    assert tool in [*likely.named, *likely.searches]


async def test_large_definitions_take_several_places(company, model):
    await company.update(packs=["wms", "analises"])
    chat = await company.chat(scopes=["billed_orders"])
    model.script(says("Certo."))
    await chat.ask("ranking de vendedores por faturamento")
    assert offered(model.requests[0])[:2] == ["open_tools", "analyze_sales"]
    assert "analyze_billing" not in offered(model.requests[0])
    assert len(json.dumps(model.requests[0]["tools"][1:], ensure_ascii=False)) < 5 * 1200
