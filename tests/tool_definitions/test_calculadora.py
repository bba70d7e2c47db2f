import pytest
from mcp import MCPError

from tests.support.model_server import call, calls, says, tool_results

QUESTIONS = [
    ("Quanto é 15 mais 7?", "soma", 15, 7, "15 + 7 = *22*"),
    ("Subtraia 5 de 20", "subtracao", 20, 5, "20 - 5 = *15*"),
    ("Multiplique 8 por 6", "multiplicacao", 8, 6, "8 × 6 = *48*"),
    ("Divida 100 por 4", "divisao", 100, 4, "100 ÷ 4 = *25*"),
    ("Divida 10 por 0", "divisao", 10, 0, "Divisão por zero não é permitida"),
    ("Calcule 5 elevado ao quadrado", "potencia", 5, 2, "Desculpe"),
    ("Eu tenho 25 maçãs e ganhei mais 13, quantas tenho agora?", "soma", 25, 13, "38"),
    ("Se eu tinha 50 reais e gastei 18, quanto sobrou?", "subtracao", 50, 18, "32"),
]


@pytest.fixture
async def company(world):
    return await world.company(packs=["calculadora"], wms=None)


@pytest.mark.parametrize(
    ("tool", "first", "second", "fields"),
    [
        ("soma", 15, 7, {"resultado": 22, "expressao": "15 + 7 = 22"}),
        ("soma", 15.0, 7, {"resultado": 22, "expressao": "15 + 7 = 22"}),
        ("subtracao", 20, 5, {"resultado": 15, "expressao": "20 - 5 = 15"}),
        ("multiplicacao", 8, 6, {"resultado": 48, "expressao": "8 × 6 = 48"}),
        (
            "divisao",
            100,
            4,
            {"resultado": 25.0, "resultado_inteiro": 25, "resto": 0, "expressao": "100 ÷ 4 = 25.0"},
        ),
        ("divisao", 10, 0, {"error": "Divisão por zero não é permitida", "outcome": "needs_input"}),
    ],
)
async def test_results(world, company, tool, first, second, fields):
    result = await world.call(await company.person_token(), tool, numero1=first, numero2=second)
    assert (
        result.items() >= {"operacao": tool, "numero1": first, "numero2": second, **fields}.items()
    )


async def test_needs_two_integers_and_no_tenant(world, company):
    token = await world.credential(allowedTenantIds=[company.id, (await world.company()).id])
    assert (await world.call(token, "soma", numero1=1, numero2=2))["resultado"] == 3
    for arguments in (
        {"numero1": 1},
        {"numero1": 1, "numero2": "dois"},
        {"numero1": 1, "numero2": 10**400},
    ):
        assert "numero2" in (await world.call(token, "soma", **arguments))["message"]


async def test_unknown_operation_lists_the_known_ones(world, company):
    with pytest.raises(MCPError, match="Use one of: divisao, multiplicacao, soma, subtracao"):
        await world.call(await company.person_token(), "potencia")


@pytest.mark.parametrize(("question", "tool", "first", "second", "expected"), QUESTIONS)
async def test_sample_questions_through_the_loop(
    world, model, question, tool, first, second, expected
):
    def explain(request):
        [result] = tool_results(request)
        if "code" in result:
            return says(f"Desculpe, só sei: {result['message'].partition('of: ')[2]}")
        return says(result.get("error") or f"Dá {result['resultado']:g}.")

    company = await world.company(
        packs=["calculadora"], orchestration={"mode": "llm-mcp"}, llm=model.settings()
    )
    model.script(calls(call(tool, {"numero1": first, "numero2": second})), explain)
    reply = await (await company.chat()).ask(question)
    assert expected.rpartition("= ")[2].strip("*") in reply
    assert reply.startswith(("Dá", "Divisão", "Desculpe, só sei: divisao"))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        *((question, expected) for question, *_, expected in QUESTIONS[:6]),
        ("quanto é quinze mais sete", "15 + 7 = *22*"),
        ("calcule um menos dois", "1 - 2 = *-1*"),
        ("1.000x3", "1.000 × 3 = *3.000*"),
        ("10/4", "10 ÷ 4 = *2,5*"),
        ("20-5", "20 - 5 = *15*"),
        ("2 mais 3 vezes 4", "Não entendi"),
        ("2,5 mais 1", "Não consegui usar esses dados"),
    ],
)
async def test_named_operations_need_no_model(chat, question, expected):
    assert (await chat.ask(question)).startswith(expected)


async def test_division_by_zero_asks_for_another_number(chat):
    await chat.ask("Divida 10 por 0")
    assert await chat.ask("por dois") == "10 ÷ 2 = *5*"
