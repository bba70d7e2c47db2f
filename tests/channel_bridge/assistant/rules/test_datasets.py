"""Datasets in the chat: names that are looked up, and the figures that are shown."""

import re
from datetime import timedelta

import pytest

from channel_bridge.language import phrases
from shared.text.formats import format_value
from shared.wire import ErrorCode
from tests.support.reading import TRADES
from tests.support.stores import run_sql
from tests.support.warehouse import Warehouse, local_now, order, stock
from tests.support.world import in_own_task, open_world

BRANCHES = [
    {"code": "SP01", "description": "São Paulo"},
    {"code": "RJ02", "description": "Rio de Janeiro"},
]
YESTERDAY = (local_now() - timedelta(days=1)).replace(hour=9, minute=0, second=0)


def billed(number, customer, amount, *, branch="SP01", at=YESTERDAY):
    return order(number, branch, amount, customer, created_at=at, billed_at=at)


def item(number, product, quantity, amount):
    return {
        "branch_id": "SP01",
        "order_id": str(number),
        "line_number": 1,
        "product_code": product[:3].upper(),
        "product_name": product,
        "seller_id": "1",
        "seller": "Vera Luz",
        "quantity": quantity,
        "amount": amount,
    }


@pytest.fixture(scope="module")
async def world(stores):
    variables = await stores.new_variables(redis_number=0)
    async with in_own_task(open_world(variables, tool_definitions_dir=TRADES)) as opened:
        yield opened


@pytest.fixture(scope="module")
async def database(stores):
    warehouse = Warehouse(await stores.new_database_url())
    await warehouse.load(
        orders=[
            billed(1001, "Mercado Silva", 700),
            billed(1002, "Padaria Central", 200, at=YESTERDAY.replace(hour=15)),
            billed(1003, "Padaria Central", 100),
            billed(1004, "Bar do Zeca", 50, branch="RJ02"),
            *(
                billed(2000 + n, f"Obra {n:02}", n, at=YESTERDAY.replace(year=2025))
                for n in range(1, 13)
            ),
        ],
        order_items=[
            item(1001, "Cimento CP II", 20, 700),
            item(1002, "Trena", 4, 200),
            item(1003, "Trena", 2, 100),
        ],
        stock_daily_summary=[stock(code="CIM", name="Cimento CP II", on_hand=80, reserved=5)],
    )
    await run_sql(warehouse.url, (TRADES / "tables.sql").read_text())
    return warehouse


@pytest.fixture(scope="module")
async def company(world, database):
    return await world.company(packs=["wms", "analises"], wms=database.source)


@pytest.fixture
async def chat(company):
    chat = await company.chat(branchIds=BRANCHES)
    await chat.ask("SP01")
    return chat


@pytest.mark.parametrize(
    ("messages", "shown"),
    [
        ("faturamento do cliente silva ontem", ["só cliente Mercado Silva", ": R$ 700,00"]),
        ("quanto vendemos de cimento ontem", ["só produto Cimento CP II", "R$ 700,00", "20 un"]),
        ("compara o faturamento da padaria com o silva ontem", ["R$ 300,00", "R$ 700,00"]),
        ("faturamento consolidado de ontem", ["Filiais SP01, RJ02", "R$ 1.050,00"]),
        ("faturamento de ontem à tarde", ["só das 12h às 18h", "R$ 200,00"]),
        ("faturamento de ontem até as 10h", ["só hora 09h", "R$ 800,00"]),
        ("faturamento de ontem sem a padaria", ["exceto cliente Padaria Central", "R$ 700,00"]),
        ("pedidos da Padaria Central ontem", ["• 1002: R$ 200,00 · ", "• 1003: R$ 100,00 · "]),
        ("vendas da Vera pra padaria ontem", ["só vendedor Vera Luz, só cliente Pad", "R$ 300,00"]),
        ("o que a padaria comprou ontem", ["• Trena: R$ 300,00"]),
        ("pedidos 1001 e 1002", ["Número: 1001", "Número: 1002"]),
        ("faturamento de ontem > e de trena?", ["só produto Trena", "R$ 300,00"]),
        ("faturamento de ontem > por cliente > só da filial do Rio", ["• Bar do Zeca: R$ 50,00"]),
        ("maior cliente de ontem > quantos pedidos ele fez ontem?", ["só cliente Mercado Silva"]),
        ("maior cliente de ontem > quantas notas?", ["Silva: R$ 700,00 (70,0%) · Pedidos faturad"]),
        ("maior pedido de ontem > qual o vendedor?", ["só pedido 1001", "• Vera Luz: R$ 700,00"]),
        ("maior cliente de ontem > qual o fornecedor?", ["Não entendi “Mercado Silva”"]),
        ("tem cimento? > quanto vendemos dele ontem?", ["só produto Cimento CP II", "R$ 700,00"]),
        ("tem cimento? > quantos tão reservados?", ["Busca: cimento", "75 un disponíveis de 80"]),
        ("tem cimento? > e vendeu quanto ontem?", ["só produto Cimento CP II", "R$ 700,00"]),
        ("pedido 1001 > já foi faturado?", ["Número: 1001", "Situação: faturado"]),
        ("o segundo maior cliente de ontem", ["o 2º maior", "• Padaria Central: R$ 300,00"]),
        ("cimento x trena ontem", ["• Cimento CP II: R$ 700,00", "• Trena: R$ 300,00"]),
        ("vendeu mais cimento ou trena ontem?", ["• Cimento CP II: R$ 700,00", "• Trena: R$ 300"]),
        ("clientes do Rio ontem", ["na filial RJ02", "• Bar do Zeca: R$ 50,00"]),
        ("faturamento de ontem sem o silva e a padaria", ["exceto cliente Mercado Silva e Pad"]),
        ("faturamento de ontem sem silva, padaria", ["exceto cliente Mercado Silva e Padaria"]),
        ("faturamento de ontem > tira o silva > e a padaria também", ["exceto cliente Mercado"]),
        ("vendas de trena ontem > quem comprou?", ["só produto Trena", "• Padaria Central"]),
        ("vendas de ontem sem cimento e da Vera", ["só vendedor Vera Luz", "R$ 300,00"]),
        ("pedidos e faturamento da padaria ontem", ["Pedidos faturados: 2", "R$ 300,00"]),
        ("quantos pedidos tem trena ontem", ["só produto Trena", "Pedidos faturados: 2"]),
    ],
)
async def test_reply_states_its_reading_and_has_its_figures(chat, messages, shown):
    for text in messages.split(" > "):
        reply = await chat.ask(text)
    assert [text for text in shown if text not in reply] == [], reply


@pytest.mark.parametrize(
    "text",
    ["compara a Vera com cimento ontem", "pedidos sem trena ontem", "vendas sem a Vera de trena"],
)
async def test_names_that_no_filter_can_stand_for_get_no_figure(chat, text):
    reply = await chat.ask(text)
    assert "O mais próximo que eu tenho" in reply
    assert "R$" not in reply


@pytest.mark.parametrize("text", ["vendemos mais que o Rio ontem?", "vendas de ontem por filial"])
async def test_new_question_is_about_the_selected_branch_again(chat, text):
    reply = await chat.ask(text)
    assert "SP01 São Paulo: R$ 1.000,00" in reply
    assert "RJ02 Rio de Janeiro: R$ 50,00" in reply
    assert "na filial SP01" in await chat.ask("ticket médio de ontem")


async def test_only_branch_is_not_compared_with_another_day(company):
    chat = await company.chat(branchIds=BRANCHES[:1])
    assert "R$" not in await chat.ask("vendemos mais que SP ontem?")


async def test_ranking_has_its_total_shares_and_next_page(chat):
    reply = await chat.ask("faturamento por cliente em 2025")
    assert re.sub(r"\n\n_Consultado.*", "", reply).splitlines()[1:7] == [
        "",
        "Faturamento (total): R$ 78,00",
        "Na lista completa: 12",
        "",
        "• Obra 12: R$ 12,00 (15,4%)",
        "• Obra 11: R$ 11,00 (14,1%)",
    ]
    assert "… e mais 2 (outros: R$ 3,00). Mande *mais* para continuar." in reply
    assert re.findall(r"Obra \d+", await chat.ask("mais")) == ["Obra 02", "Obra 01"]
    assert await chat.ask("mais") == phrases.NO_MORE_ROWS


async def test_name_that_nobody_has_gets_that_reason_and_no_figure(chat):
    reply = await chat.ask("faturamento da Quitanda Nova ontem")
    assert reply.startswith("Não entendi “Quitanda Nova”. Também não achei cliente, ")
    assert "R$" not in reply
    assert "R$ 1.000,00" in await chat.tap("Ver assim")


async def test_refusal_says_what_the_dataset_can_do(chat):
    assert (await chat.ask("ticket médio por região")).split("\n\n")[:2] == [
        "Não entendi “região”.",
        "*Análise do faturamento* mostra: faturamento, pedidos faturados, ticket médio e clientes "
        "com faturamento, por cliente, pedido, hora ou dia da semana.",
    ]


@pytest.mark.parametrize(
    ("scope", "text", "unit", "sql"),
    [
        (
            "agenda",
            "quanto a dra Paula faturou nos últimos 30 dias",
            "BRL",
            "SUM(price) FROM visits WHERE unit_id = 'SP01' AND doctor = 'Paula Reis'"
            " AND starts_at > %(today)s - 30",
        ),
        (
            "fretes",
            "quantos kg o Rui levou pra Santos nos últimos 90 dias",
            "kg",
            "SUM(weight) FROM shipments WHERE branch_id = 'SP01' AND driver = 'Rui Sales'"
            " AND city = 'Santos' AND issued_at > %(today)s - 90",
        ),
        (
            "financeiro",
            "quanto a padaria central deve em atraso",
            "BRL",
            "SUM(balance) FROM bills WHERE branch_id = 'SP01' AND customer = 'Padaria Central'"
            " AND days_late > 0",
        ),
        (
            "secretaria",
            "quantos alunos à tarde nos últimos 10 dias",
            "count",
            "COUNT(DISTINCT student_id) FROM enrolments WHERE shift = 'Tarde'"
            " AND enrolled_at > %(today)s - 10",
        ),
        (
            "vendas",
            "qnt a carla vendeu nos últimos 7 dias",
            "BRL",
            "SUM(amount) FROM sales WHERE branch_id = 'SP01' AND seller = 'Carla Dias'"
            " AND billed_at > %(today)s - 7",
        ),
    ],
    ids=["clinic", "freight", "receivables", "school", "sales"],
)
async def test_another_trades_file_is_understood_with_no_code(
    company, database, scope, text, unit, sql
):
    [(figure,)] = await run_sql(database.url, f"SELECT {sql}", {"today": local_now().date()})
    chat = await company.chat(scopes=[scope])
    assert f": {format_value(figure, unit)}\n" in await chat.ask(text)


async def test_word_of_a_dimension_alone_asks_for_nothing(chat):
    assert await chat.ask("que horas são?") == phrases.NOT_UNDERSTOOD


async def test_follow_up_keeps_the_question_that_waited_for_a_branch(company):
    chat = await company.chat(branchIds=BRANCHES)
    assert await chat.ask("quantos pedidos atrasados?") == phrases.OF_WHICH_BRANCH
    await chat.ask("SP01")
    assert "só atrasados agora" in await chat.ask("quais são?")


async def test_real_word_is_no_slip_for_another(chat):
    assert (await chat.ask("estoque avariado")).startswith("Não entendi “avariado”.")


async def test_only_other_sales_stand_in_for_a_table_that_the_tenant_lacks(world, stores):
    warehouse = Warehouse(await stores.new_database_url())
    await warehouse.load(orders=[billed(1, "Mercado Silva", 700)], stock_daily_summary=[stock()])
    await run_sql(warehouse.url, "DROP TABLE order_items")
    company = await world.company(packs=["wms", "analises"], wms=warehouse.source)
    chat = await company.chat(branchIds=BRANCHES[:1])
    assert "R$ 700,00" in await chat.ask("vendas por cliente ontem")
    chat = await company.chat(branchIds=BRANCHES[:1])
    assert phrases.for_error(ErrorCode.SOURCE_NOT_CONFIGURED) in await chat.ask("top 5 produtos")
