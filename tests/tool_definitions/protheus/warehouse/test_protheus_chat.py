"""The demo's company, behind an agent, asked in ordinary words with no model."""

import pytest

from guarita.demo.protheus.company import generate
from tests.support.commands import guarita
from tests.support.edge import GUARITA_EDGE, agent, variables_for
from tests.support.protheus import BRANCH, in_days, write_files
from tests.support.stores import run_sql
from tests.support.world import in_own_task


@pytest.fixture(scope="module")
def agent_settings(world, on_postgres):
    folder = world.settings.tool_definitions_dir
    return {"postgres_url": on_postgres.url, "tool_definitions_dir": folder}


@pytest.fixture(scope="module")
async def company(world, on_postgres, agent_settings):
    await on_postgres.load(generate([BRANCH, "0102"], in_days(0)))
    company = await world.company(
        packs=["wms", "analises"], wms={"type": "edge-agent"}, edgeAgent={"token": "x" * 40}
    )
    write_files(company)
    async with in_own_task(agent(company, **agent_settings)):
        yield company


@pytest.fixture
async def chat(company):
    return await company.chat(scopes=["*"], branchIds=[BRANCH])


@pytest.mark.parametrize(
    ("question", "reading"),
    [
        ("vendas líquidas por vendedor", "Vendas líquidas de devoluções por vendedor"),
        ("top 3 clientes do mês passado", "Faturamento bruto (mercadorias) por cliente"),
        ("devoluções", "*Devoluções, "),
        ("quantas devoluções tivemos este mês", "*Notas de devolução, "),
        ("títulos vencidos", "por título, os 10 maiores, só vencidos"),
        ("quantos títulos vencidos", "*Número de títulos, só vencidos"),
        ("quanto temos a receber", "*Saldo a receber, "),
        ("o que tem para receber hoje", "só com vencimento hoje"),
        ("maiores devedores", "Saldo a receber por cliente"),
        ("contas a receber por faixa de atraso", "• A vencer: R$"),
        ("pedidos bloqueados por crédito", "só bloqueados por crédito"),
        ("carteira por cliente", "Valor a faturar por cliente"),
        ("produtos sem estoque", "REGISTRO DE GAVETA"),
        ("estoque por armazém", "• PÁTIO"),
        ("pedido 4410", "Número: 004410\nSituação: bloqueado por crédito"),
        ("tem tinta acrilica?", "TINTA ACRÍLICA BRANCA 18L"),
    ],
)
async def test_question_is_understood(chat, question, reading):
    assert reading in await chat.ask(question)


async def test_salespersons_revenue_is_that_of_their_invoices(company, on_postgres):
    [(expected,)] = await run_sql(
        on_postgres.url,
        """SELECT ROUND(SUM(d2_total)::numeric, 2) FROM sd2010
           WHERE d2_filial = '0101' AND d2_tes = '501' AND d2_cliente IN ('000110', '000152')""",
    )
    vera = await company.chat(scopes=["*"], branchIds=[BRANCH], only={"vendedor": ["000005"]})
    in_reais = f"{expected:,}".translate(str.maketrans(",.", ".,"))
    assert f"R$ {in_reais}" in await vera.ask("faturamento dos últimos 200 dias")


async def test_analyses_of_other_tables_are_not_offered(company):
    names = await company.world.tool_names(await company.person_token(scopes=["*"]))
    assert "query_sales" in names
    assert not [name for name in names if name.startswith("analyze_")]


async def test_agents_check_finds_nothing_wrong(company, agent_settings):
    done = await guarita(
        "check", program=GUARITA_EDGE, env=variables_for(company, **agent_settings)
    )
    assert done.returncode == 0, done.stdout
    assert "query_receivables" in done.stdout
    assert "warning" not in done.stdout
