import pytest

from tests.support.model_server import says

IDENTITY = "Eu sou a Ariane WMS, assistente operacional oficial da Cliente Demo."


@pytest.mark.parametrize("mode", ["rule-engine", "llm-basic", "llm-mcp"])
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
    model.script(says("Sim, os 24 produtos estão bem."))
    assert await chat.ask("você acha isso bom?") == "Sim, os 24 produtos estão bem."
    [request] = model.requests
    assert "tools" not in request
    assert request["messages"][2]["content"].startswith("*Estoque*")


async def test_disabled_provider_leaves_the_rule_engine(world, model):
    llm = model.settings(provider="disabled")
    chat = await (await world.company(orchestration={"mode": "llm-mcp"}, llm=llm)).chat()
    assert (await chat.ask("estoque")).startswith("*Estoque*")
    assert model.requests == []
