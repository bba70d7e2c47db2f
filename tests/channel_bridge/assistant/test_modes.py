import pytest
from starlette.responses import Response

from tests.support.model_server import call, calls, says

IDENTITY = "Eu sou a Ariane WMS, assistente operacional oficial da Cliente Demo."


@pytest.mark.parametrize("mode", ["rule-engine", "llm-basic", "llm-mcp", "rules-first"])
async def test_who_are_you_gets_the_official_text_and_commands_go_by_rule(world, model, mode):
    llm = model.settings(assistantIdentity=IDENTITY)
    chat = await (await world.company(orchestration={"mode": mode}, llm=llm)).chat()
    for text in [
        *("Quem é você?", "quem e vc", "Oi, qual seu nome?", "Qual é o seu nome?", "quem fala"),
        *("como você se chama", "Com quem eu falo?", "você é um robô?", "se apresente"),
    ]:
        assert await chat.ask(text) == IDENTITY
    assert "Você pode me pedir" in await chat.ask("ajuda por favor")
    assert "só à filial" in await chat.ask("quais são minhas filiais?")
    assert model.requests == []


async def test_identity_falls_back_on_the_name_then_the_global_text(new_world):
    world = await new_world(llm_assistant_identity="Sou a Global.")
    for llm, expected in [
        ({}, "Sou a Global."),
        ({"assistantName": "Lia"}, "Sou Lia, assistente virtual de Ferragens"),
    ]:
        assert (await (await (await world.company(llm=llm)).chat()).ask("quem é você")).startswith(
            expected
        )


async def test_llm_basic_answers_commands_by_rule_and_free_text_without_tools(world, model):
    chat = await (
        await world.company(orchestration={"mode": "llm-basic"}, llm=model.settings())
    ).chat()
    assert (await chat.ask("estoque")).startswith("*Estoque*")
    assert model.requests == []
    model.script(says("Sim, parece bom."))
    assert await chat.ask("você acha isso bom?") == "Sim, parece bom."
    [request] = model.requests
    assert "tools" not in request
    assert request["messages"][2]["content"].startswith("*Estoque*")


async def test_rules_first_puts_to_the_model_only_what_it_cannot_read_whole(world, model):
    company = await world.company(orchestration={"mode": "rules-first"}, llm=model.settings())
    chat = await company.chat()
    for text in ("como tá o estoque?", "faturamento de ontem", "e anteontem?"):
        await chat.ask(text)
        assert len(await chat.calls()) == 1
    assert model.requests == []

    model.script(calls(call("get_stock_summary")), says("Não vejo validades."))
    assert await chat.ask("o estoque aguenta uma greve?") == "Não vejo validades."
    assert "tools" in model.requests[0]
    assert "anteontem" in str(model.requests[0]["messages"])


async def test_rules_first_answers_as_the_rule_engine_when_the_model_fails(world, model):
    replies = []
    for mode in ("rules-first", "rule-engine"):
        company = await world.company(orchestration={"mode": mode}, llm=model.settings())
        model.script(Response(status_code=500))
        replies.append(await (await company.chat()).ask("faturamento do dia dos pais"))
    assert replies[0] == replies[1]
    assert len(model.requests) == 1


async def test_disabled_provider_leaves_the_rule_engine(world, model):
    llm = model.settings(provider="disabled")
    chat = await (await world.company(orchestration={"mode": "llm-mcp"}, llm=llm)).chat()
    assert (await chat.ask("estoque")).startswith("*Estoque*")
    assert model.requests == []
