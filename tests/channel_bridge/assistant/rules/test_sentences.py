"""Everyday Portuguese, with no model."""

import re
from datetime import timedelta

import pytest

from channel_bridge.assistant.subscribing import wording
from channel_bridge.language import phrases
from tests.support.warehouse import local_now

BRANCHES = [
    {"code": "SP01", "description": "São Paulo"},
    {"code": "RJ02", "description": "Rio de Janeiro"},
    {"code": "MG03", "description": "Belo Horizonte"},
]
STOCK, BILLED, FLOW = "get_stock_summary", "get_billed_orders_count", "get_orders_flow_by_date"


def days(first_age, last_age=None):
    ages = {"initialDate": first_age, "finalDate": first_age if last_age is None else last_age}
    return {name: str(local_now().date() - timedelta(days=age)) for name, age in ages.items()}


@pytest.fixture(scope="module")
async def company(world):
    return await world.company(packs=["wms", "calculadora"])


@pytest.fixture
async def chat(company):
    """Someone with three branches, who has chosen MG03."""
    chat = await company.chat(branchIds=BRANCHES)
    await chat.ask("MG03")
    return chat


@pytest.mark.parametrize(
    ("text", "tool", "arguments"),
    [
        ("como tá o estoque do Rio?", STOCK, {"branchId": "RJ02"}),
        ("estoqe", STOCK, {}),
        ("Bom dia! Qual o estoque atual de São Paulo?", STOCK, {"branchId": "SP01"}),
        ("estoque de hoje em SP01", STOCK, {"branchId": "SP01"}),
        ("resumo do estoque do galpão", STOCK, {}),
        ("pedido dez quatro três dois", "get_order", {"orderId": "10432"}),
        ("quantas notas faturamos ontem, por gentileza?", BILLED, days(1)),
        ("sp estoque", STOCK, {"branchId": "SP01"}),
        ("quanto temos em estoque", STOCK, {}),
        ("recebimento RJ02 por favor", "get_inbound_status", {"branchId": "RJ02"}),
        ("pedidos em separação", "get_picking_status", {}),
        ("tem pedido atrasado?", "get_picking_status", {}),
        ("quantos pedidos faturamos ontem", BILLED, days(1)),
        ("faturamneto do rio de janeiro", BILLED, {"branchId": "RJ02"}),
        (
            "faturamento dos últimos sete dias em SP zero um",
            BILLED,
            {**days(6, 0), "branchId": "SP01"},
        ),
        ("quantos pedidos entraram anteontem?", FLOW, days(2)),
        (
            "pedidos de 4 a 22 de março de 2026",
            FLOW,
            {"initialDate": "2026-03-04", "finalDate": "2026-03-22"},
        ),
        ("cadê o pedido 10432", "get_order", {"orderId": "10432"}),
        ("pedido RJ02 10.432", "get_order", {"orderId": "10432", "branchId": "RJ02"}),
        ("o pedido 2025 já foi faturado?", "get_order", {"orderId": "2025"}),
        ("pedido dez mil quatrocentos e trinta e dois", "get_order", {"orderId": "10432"}),
        ("pedido um zero quatro três dois", "get_order", {"orderId": "10432"}),
        ("produtos do protocolo 8841", "get_inbound_products", {"protocolId": "8841"}),
        ("tem parafuso sextavado?", "find_product", {"query": "parafuso sextavado"}),
        (
            "ainda tem registro 3/4 em estoque no Rio?",
            "find_product",
            {"query": "registro 3/4", "branchId": "RJ02"},
        ),
        ("estoque do produto tubo de PVC", "find_product", {"query": "tubo de PVC"}),
        (
            "produto parafuso 4 x 32 RJ02",
            "find_product",
            {"query": "parafuso 4 x 32", "branchId": "RJ02"},
        ),
        ("tem cimento sobrando?", "find_product", {"query": "cimento"}),
        ("quantas luvas temos?", "find_product", {"query": "luvas"}),
    ],
)
async def test_sentence_becomes_one_call(chat, text, tool, arguments):
    await chat.ask(text)
    assert await chat.calls() == [(tool, {"branchId": "MG03", **arguments})]


async def test_plural_finds_the_product(chat):
    assert "Produtos encontrados: 2" in await chat.ask("tem parafusos sextavados?")


async def test_follow_ups_change_one_thing_and_keep_the_rest(chat):
    for text, tool, arguments in [
        ("faturamento do Rio", BILLED, {"branchId": "RJ02"}),
        ("e ontem?", BILLED, {"branchId": "RJ02", **days(1)}),
        ("e em SP01?", BILLED, {"branchId": "SP01", **days(1)}),
        ("e os pedidos?", FLOW, {"branchId": "SP01", **days(1)}),
        (
            "5/3/26",
            FLOW,
            {"branchId": "SP01", "initialDate": "2026-03-05", "finalDate": "2026-03-05"},
        ),
        ("faturamento", BILLED, {"branchId": "SP01"}),
        ("tem cimento?", "find_product", {"branchId": "SP01", "query": "cimento"}),
        ("e argamassa?", "find_product", {"branchId": "SP01", "query": "argamassa"}),
        ("e BH?", "find_product", {"branchId": "MG03", "query": "argamassa"}),
    ]:
        await chat.ask(text)
        assert await chat.calls() == [(tool, arguments)], text


async def test_reply_states_the_period_used(chat):
    assert "\nDia 05/03/2026\n" in await chat.ask("faturamento de 5/3/26")
    assert "\nDe 01/02/2024 a 29/02/2024\n" in await chat.ask("e fevereiro de 2024?")
    assert f"\nDia {local_now():%d/%m/%Y}\n" in await chat.ask("faturamento")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("faturamento de 31/02", "“31/02” não existe no calendário"),
        ("vendas de amanhã", "“amanhã” ainda não chegou"),
    ],
)
async def test_impossible_date_gets_a_question_whose_answer_is_used(chat, text, reason):
    assert (await chat.ask(text)).startswith(reason)
    assert await chat.calls() == []
    await chat.tap("Ontem")
    assert await chat.calls() == [(BILLED, {"branchId": "MG03", **days(1)})]


async def test_impossible_follow_up_is_a_question_too(chat):
    await chat.ask("faturamento")
    for text in ("e 31/02?", "e dia 45", "e 30 de fevereiro?"):
        assert (await chat.ask(text)).endswith(phrases.WHICH_PERIOD)
        assert await chat.calls() == []


async def test_leftover_word_is_named_and_the_nearest_reading_is_a_button(chat):
    yesterday = f"{local_now() - timedelta(days=1):%d/%m/%Y}"
    assert await chat.ask("faturamento líquido de ontem") == (
        "Não entendi “líquido”.\n\n"
        f"O mais próximo que eu tenho: *Faturamento* (pedidos faturados), em {yesterday}."
    )
    assert await chat.calls() == []
    assert await chat.trace("not_understood") == [{"words": ["líquido"]}]
    offer = chat.last
    assert (await chat.tap("Ver assim")).startswith("*Faturamento*")
    assert await chat.calls() == [(BILLED, {"branchId": "MG03", **days(1)})]
    await chat.ask("separação do turno")
    assert (await chat.tap("Ver assim", on=offer)).startswith("*Faturamento*")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("pedidos da Padaria Central", "Não entendi “Padaria Central”."),
        ("faturamento por dia da semana passada", "Não sei aplicar “por dia” a *Faturamento*."),
        ("quantos pedidos não foram faturados ontem", "Não sei aplicar “não” a *Faturamento*."),
        ("me avisa quando o pedido 12345 sair", wording.NOT_ENABLED),
    ],
)
async def test_refusal_gives_its_true_reason(chat, text, reason):
    assert (await chat.ask(text)).partition("\n")[0] == reason
    assert await chat.calls() == []


async def test_each_question_of_a_message_is_answered_after_one_choice_of_branch(company):
    chat = await company.chat(branchIds=BRANCHES)
    assert await chat.ask("quanto faturou ontem e como tá o estoque?") == "De qual filial?"
    reply = await chat.ask("rio")
    assert reply.index("*Faturamento*") < reply.index("*Estoque*")
    assert await chat.calls() == [
        (BILLED, {"branchId": "RJ02", **days(1)}),
        (STOCK, {"branchId": "RJ02"}),
    ]


async def test_summary_has_each_report_that_the_person_may_see(company):
    chat = await company.chat(scopes=["picking_status", "billed_orders"])
    reply = await chat.ask("me dá um resumo geral do dia")
    assert reply.startswith(f"*Resumo*\nFilial SP01 · São Paulo\nDia {local_now():%d/%m/%Y}\n")
    assert re.findall(r"^\*(.+)\*$", reply, re.MULTILINE) == ["Resumo", "Faturamento", "Separação"]
    assert "Separação" not in await chat.ask("resumo de ontem")
    assert await chat.calls() == [(BILLED, {"branchId": "SP01", **days(1)})]


async def test_tool_without_dates_does_not_pass_today_off_as_another_day(chat):
    assert "só a posição de agora" in await chat.ask("estoque de ontem")
    assert await chat.calls() == []


@pytest.mark.parametrize(
    "text",
    [
        "estoque RJ02",
        "estoque no rio",
        "estoque do rio",
        "separação em bh",
        "recebimento rj",
        "estoque em jundiaí",
        "faturamento de ontem de Belo Horizonte",
        "como tá o estoque do Rio?",
        "faturamento de ontem da filial norte",
    ],
)
async def test_branch_that_the_person_lacks_is_not_answered_with_their_own(company, text):
    chat = await company.chat()
    assert "entre as suas filiais: SP01 · São Paulo." in await chat.ask(text)
    assert await chat.calls() == []


async def test_several_branches_are_added_up_or_shown_each_and_a_switch_may_name_one(chat):
    await chat.ask("faturamento consolidado de ontem")
    assert await chat.calls() == [(BILLED, {"branchId": "*", **days(1)})]
    await chat.ask("e anteontem?")
    assert await chat.calls() == [(BILLED, {"branchId": "*", **days(2)})]
    await chat.ask("estoque de SP01 e RJ02")
    assert await chat.calls() == [(STOCK, {"branchId": "SP01"}), (STOCK, {"branchId": "RJ02"})]
    assert await chat.ask("separação das 3 filiais") == phrases.ONE_BRANCH
    assert "Filial RJ02" in await chat.ask("rio")
    assert "agora estou na filial SP01" in await chat.ask("trocar para a filial São Paulo")


@pytest.mark.parametrize(
    "text",
    [
        *("quem ganhou o jogo ontem?", "vai chover amanhã em São Paulo?", "me conta uma piada"),
        *(
            "estou perdido",
            "tem como cancelar minha internet?",
            "quantos anos você tem?",
            "😀",
            "tem alguém aí?",
        ),
        "estoque " * 500,
    ],
    ids=lambda text: text[:30],
)
async def test_off_topic_gets_a_hint_and_calls_no_tool(chat, text):
    await chat.ask("faturamento")
    assert (await chat.ask(text), await chat.calls()) == (phrases.NOT_UNDERSTOOD, [])


async def test_small_talk_is_not_taken_for_an_answer(chat):
    assert "Qual produto?" in await chat.ask("produto")
    assert await chat.ask("obrigado") == phrases.WELCOME
    assert "Você pode me pedir" in await chat.ask("bom dia")
