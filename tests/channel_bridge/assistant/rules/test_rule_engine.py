import asyncio
import re
from datetime import datetime, timedelta

import pytest

from channel_bridge.language import phrases
from tests.support.warehouse import local_now, order, stock

BRANCHES = [
    {"code": "SP01", "description": "São Paulo"},
    {"code": "RJ02", "description": "Rio de Janeiro"},
]


def without_time(reply):
    return re.sub(r"Consultado em \d\d/\d\d/\d{4} às \d\d:\d\d", "Consultado em …", reply)


@pytest.fixture
async def manager(company):
    return await company.chat(branchIds=BRANCHES)


async def test_stock_reply_names_branch_and_time_in_brazilian_format(world, warehouse):
    await warehouse.load(
        stock_daily_summary=[stock(on_hand=1240, reserved="200.5", value="15300.5")]
    )
    company = await world.company(wms=warehouse.source)
    reply = await (await company.chat()).ask("estoque")
    assert f"{local_now():%d/%m/%Y}" in reply
    assert without_time(reply) == (
        "*Estoque*\nFilial SP01 · São Paulo\n\n"
        "Produtos: 1\nEm estoque: 1.240 un\nReservado: 200,5 un\nDisponível: 1.039,5 un\n"
        "Valor do estoque: R$ 15.300,50\n\n_Consultado em …_"
    )
    assert "R$" not in await (await company.chat(maxInfoLevel=1)).ask("estoque")


async def test_old_or_unknown_figures_say_so(world, warehouse):
    day = local_now().date() - timedelta(days=3)
    await warehouse.load(stock_daily_summary=[stock(day=day, value=None)])
    reply = await (await (await world.company(wms=warehouse.source)).chat()).ask("estoque")
    assert f"Posição de {day:%d/%m/%Y}" in reply
    assert "Valor do estoque: não informado" in reply


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("ESTOQUE", "*Estoque*"),
        ("  Estoque?! ", "*Estoque*"),
        ("recebimento", "*Recebimento*"),
        ("separacao", "*Separação*"),
        ("SEPARAÇÃO", "*Separação*"),
        ("separac\u0327a\u0303o", "*Separação*"),
        ("pedidos", "*Fluxo de pedidos*"),
        ("pedidos faturados", "*Faturamento*"),
        ("protocolo 8741", "*Produtos a receber*"),
    ],
)
async def test_keywords_in_any_case_with_or_without_accents(chat, text, title):
    assert (await chat.ask(text)).startswith(f"{title}\nFilial SP01 · São Paulo")


async def test_help_lists_only_what_this_person_may_ask(company):
    chat = await company.chat(scopes=["picking_status"], branchIds=BRANCHES)
    assert await chat.ask("Ajuda") == (
        "Olá, Ana! Você pode me pedir:\n\n"
        "• *separação*: fila e atrasos\n"
        "• *minhas filiais*: onde você tem acesso\n"
        "• *trocar filial*: consultar outra filial"
    )
    assert await chat.ask("estoque") == phrases.NOT_UNDERSTOOD
    assert await (await company.chat(scopes=[])).ask("ajuda") == phrases.NOTHING_ALLOWED


async def test_missing_argument_is_asked_for(world, warehouse):
    await warehouse.load(orders=[order(77, amount="1234.5", billed_at=datetime(2026, 3, 5, 14, 7))])
    chat = await (await world.company(wms=warehouse.source)).chat()
    assert await chat.ask("pedido") == "Qual é o número do pedido?"
    assert without_time(await chat.ask("77")) == (
        "*Pedido*\nFilial SP01 · São Paulo\n\n"
        "Número: 77\nSituação: faturado\nCliente: Cliente\nValor: R$ 1.234,50\n"
        "Criado em: 01/01/2020 às 00:00\nFaturado em: 05/03/2026 às 14:07\n\n_Consultado em …_"
    )
    assert "Não achei esse pedido." in await chat.ask("pedido 78")


async def test_long_results_come_a_page_at_a_time(world, warehouse):
    await warehouse.load(
        stock_daily_summary=[stock(code=f"P{n:02}", name="Broca") for n in range(30)]
    )
    chat = await (await world.company(wms=warehouse.source)).chat()
    reply = await chat.ask("produto broca")
    assert reply.count("•") == 8
    assert "• Broca · P07 · 10 un disponíveis de 10 un\n… e mais 22." in reply
    for first in ("P08", "P16", "P24"):
        assert f"\n\n• Broca · {first}" in await chat.ask("mais")
    assert await chat.ask("mais") == phrases.NO_MORE_ROWS


async def test_tapped_branch_answers_the_pending_question_and_is_kept(manager):
    assert await manager.ask("produto cimento") == "De qual filial?"
    assert manager.titles == ["SP01 São Paulo", "RJ02 Rio de Janeiro"]
    reply = await manager.tap("RJ02 Rio de Janeiro")
    assert "Filial RJ02 · Rio de Janeiro" in reply
    assert "Cimento CP II" in reply
    assert "Filial RJ02" in await manager.ask("estoque")
    assert "• RJ02 · Rio de Janeiro (em uso)" in await manager.ask("Minhas Filiais")


@pytest.mark.parametrize(
    "typed", ["SP01", "sp01", "sao paulo", "São Paulo.", "filial de são paulo"]
)
async def test_branch_may_be_typed_by_code_or_name(manager, typed):
    await manager.ask("estoque")
    assert (await manager.ask(typed)).startswith("*Estoque*\nFilial SP01")


async def test_wrong_branch_is_asked_again(manager):
    await manager.ask("estoque")
    assert await manager.ask("MG03") == "Não achei essa opção. De qual filial?"
    assert "Filial RJ02" in await manager.ask("rio")


async def test_switching_branch(manager):
    assert "Filial SP01" in await manager.ask("estoque SP01")
    assert await manager.ask("trocar filial") == phrases.WHICH_BRANCH
    buttons = manager.last
    assert "agora estou na filial RJ02" in await manager.ask("RJ02")
    assert "Filial RJ02" in await manager.ask("estoque")
    assert "agora estou na filial SP01" in await manager.tap("SP01 São Paulo", on=buttons)


async def test_one_branch_or_none_needs_no_choosing(company):
    assert "só à filial SP01" in await (await company.chat()).ask("trocar filial")
    nowhere = await company.chat(branchIds=[])
    assert (
        await nowhere.ask("estoque") == await nowhere.ask("minhas filiais") == phrases.NO_BRANCHES
    )


async def test_beyond_ten_branches_the_rest_can_be_typed(company):
    branches = [
        {"code": f"{n:04}", "description": f"Centro de Distribuição {n}"} for n in range(1, 15)
    ]
    chat = await company.chat(branchIds=branches)
    assert "0014 · Centro de Distribuição 14" in await chat.ask("estoque")
    assert len(chat.titles) == 10
    assert "Filial 0003" in await chat.tap(chat.titles[2])
    for typed, code in [("0014", "0014"), ("centro de distribuicao 12", "0012")]:
        await chat.ask("trocar filial")
        assert f"filial {code}" in await chat.ask(typed)


async def test_branch_choice_expires(new_world):
    world = await new_world(user_branch_context_ttl_ms=100)
    chat = await (await world.company()).chat(branchIds=BRANCHES)
    await chat.ask("estoque")
    assert "Filial RJ02" in await chat.ask("RJ02")
    await asyncio.sleep(0.1)
    assert await chat.ask("estoque") == "De qual filial?"


async def test_revoked_branch_is_no_longer_used_or_choosable(company, manager):
    await manager.ask("estoque")
    buttons = manager.last
    await manager.ask("RJ02")
    await company.update_person(manager.handset.wa_id, branchIds=["SP01"])
    assert "Filial SP01" in await manager.ask("estoque")
    assert await manager.tap("RJ02 Rio de Janeiro", on=buttons) == phrases.STALE_OPTION


async def test_failure_is_one_plain_sentence(world):
    chat = await (await world.company(wms=None)).chat()
    assert await chat.ask("estoque") == "Essa consulta ainda não foi ligada ao sistema da empresa."
