"""Teaching words on the panel, and what the assistant then makes of them."""

import pytest
import yaml

from channel_bridge.cli.evaluation import read_questions
from mcp_server.manage.privacy.requests import erase
from mcp_server.manage.privacy.subjects import find_subject
from shared.wire import HINTS_KEY
from tests.support.panel import changes_of, errors_in, last_trace, sign_in

STOCK = "get_stock_summary"


@pytest.fixture
def teach(world, admin, at):
    async def teach(word, meaning):
        response = await admin.post(f"{at}/words/new", word=word, meaning=meaning)
        await world.settle()
        return response

    return teach


async def tools_called(chat, text):
    """But for the product search, in which any unknown word may be looked up."""
    await chat.ask(text)
    return [tool for tool, _ in await chat.calls() if tool != "find_product"]


async def test_word_is_listed_taught_understood_and_removed(world, company, admin, at, teach):
    chat, colleague = await company.chat(), await company.chat()
    stranger = await (await world.company()).chat()
    for sender, text in [
        (chat, "quero ver Muamba"),
        (chat, "cadê a muamba?"),
        (colleague, "e a muâmba"),
    ]:
        assert await tools_called(sender, text) == []
    await chat.ask("treco")
    await stranger.ask("muamba")
    page = await admin.read(f"{at}/words")
    assert page.index("muâmba 3 mensagens em 2 conversas") < page.index("treco 1 mensagem em 1")
    assert "e a muâmba" in page

    assert (await teach("Muamba", STOCK)).status_code == 303
    await company.update(name="Outro Nome")
    assert await tools_called(chat, "cadê a muamba?") == [STOCK]
    assert await tools_called(stranger, "muamba") == []
    page = await admin.read(f"{at}/words")
    assert "3 mensagens" not in page
    assert "muamba Estoque operadora" in page

    await admin.post(f"{at}/words/remove", word="muamba", meaning=STOCK)
    await world.settle()
    assert await tools_called(chat, "cadê a muamba?") == []
    assert await changes_of(company) == [("Ensinou uma palavra",), ("Removeu uma palavra",)]


async def test_filler_no_longer_stops_an_answer(company, teach):
    chat = await company.chat()
    assert await tools_called(chat, "faturamento de ontem xará") == []
    await teach("xará", "-")
    assert await tools_called(chat, "faturamento de ontem xará") == ["get_billed_orders_count"]


async def test_word_of_a_tool_reaches_only_those_who_may_use_it(world, company, teach):
    await teach("muamba", STOCK)

    async def is_told(scopes):
        async with world.mcp(await company.person_token(scopes=scopes)) as client:
            tools = (await client.list_tools()).tools
        return any("muamba" in str(tool.meta[HINTS_KEY]) for tool in tools)

    assert (await is_told(["stock_summary"]), await is_told(["picking_status"])) == (True, False)


async def test_word_that_would_mislead_or_repeat_is_refused(company, teach):
    await teach("muamba", STOCK)
    refusals = {
        ("não", "-"): "muda a pergunta",
        ("estoque", "-"): "faz parte de como se pede",
        ("meu rei", "-"): "uma palavra de cada vez",
        ("muamba", "-"): "Remova-a antes",
        ("MUAMBA", STOCK): "já foi ensinada",
        ("estoque", STOCK): "já conhece",
        ("cpf 52998224725", STOCK): "não um número",
        ("a*", STOCK): "sem sinais",
        ("x" * 41, STOCK): "40 letras",
    }
    for (word, meaning), reason in refusals.items():
        assert reason in errors_in(await teach(word, meaning))["word"]
    assert "meaning" in errors_in(await teach("treco", "soma"))
    assert await changes_of(company) == [("Ensinou uma palavra",)]


async def test_erased_senders_words_leave_the_list(world, company, admin, at):
    user_id = await company.person()
    await company.phone(user_id).ask("zebedeu")
    assert "zebedeu" in await admin.read(f"{at}/words")
    await erase(world.store, await find_subject(world.store, company.id, user_id))
    assert "zebedeu" not in await admin.read(f"{at}/words")


async def test_trace_becomes_a_case_that_eval_reads(world, company, admin, tmp_path):
    chat = await company.chat()
    await chat.ask("faturamento de hoje")
    await chat.ask("e ontem?")
    path = f"/admin/traces/{await last_trace(company)}"
    assert 'value="get_billed_orders_count" selected' in (await admin.get(path)).text
    case = await admin.get(f"{path}/export", tool="get_billed_orders_count")
    (tmp_path / "case.yaml").write_text(case.text)
    [question] = read_questions(tmp_path / "case.yaml")
    assert (question.after, question.question) == (("faturamento de hoje",), "e ontem?")
    assert set(question.arguments.values()) == {"today-1"}

    other = await admin.get(f"{path}/export", tool=STOCK)
    assert yaml.safe_load(other.text)[0].keys() == {"question", "after", "tool"}
    assert await changes_of(company) == [("Exportou um caso de teste",)] * 2
    outsider = await sign_in(world, (await world.company()).id)
    assert (await outsider.get(f"{path}/export")).status_code == 404
