"""However much a tool or a model says, the sender gets a few messages, and the stores a little."""

import json

import pytest
from starlette.responses import JSONResponse

from channel_bridge.language import phrases
from tests.support.api import open_api
from tests.support.chat import options_of
from tests.support.definitions import Definitions
from tests.support.model_server import call, calls, says, tool_results
from tests.support.warehouse import stock
from tests.support.world import in_own_task, open_world

LINK = "https://erp.example/boleto?assinatura=" + "a1" * 600
READ = {
    "name": "ficha",
    "title": "Ficha",
    "description": "Lê a ficha.",
    "scope": "erp",
    "inputSchema": {"type": "object", "properties": {}},
    "http": {"source": "erp", "path": "/ficha"},
    "outputSchema": {"properties": {name: {"type": "string"} for name in ("nota", "link")}},
    "labels": {"nota": "Nota", "link": "Boleto"},
    "chat": {"keywords": ["ficha"]},
}
# Two whole messages, and a third within the 1,024 characters that go with buttons.
TERMS = "Cláusula que o hóspede aceita. " * 290 + "Reservar?"
WRITE = READ | {
    "name": "reservar",
    "annotations": {"readOnlyHint": False},
    "http": {"source": "erp", "method": "POST", "path": "/reservas"},
    "confirm": TERMS,
    "chat": {"keywords": ["reserva"]},
}
ENDLESS = WRITE | {"name": "alugar", "confirm": TERMS * 2, "chat": {"keywords": ["aluguel"]}}


@pytest.fixture(scope="module")
async def world(stores, tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("own") / "tools")
    for tool in (READ, WRITE, ENDLESS):
        definitions.write(f"{tool['name']}.yaml", tool)
    opening = open_world(await stores.new_variables(), tool_definitions_dir=definitions.folder)
    async with in_own_task(opening) as opened:
        yield opened


@pytest.fixture
async def api():
    async with in_own_task(open_api()) as server:
        yield server


async def open_chat(world, api, **tenant):
    company = await world.company(sources={"erp": api.source()}, **tenant)
    return await company.chat(scopes=["erp"])


async def messages_for(chat, text):
    await chat.say(text)
    return [await chat.reply(), *await chat.remaining_replies()]


async def test_long_cells_are_cut_and_every_row_keeps_its_figures(world, warehouse):
    name = "Broca " + "de aço rápido " * 5000
    await warehouse.load(stock_daily_summary=[stock(code=c, name=name, on_hand=777) for c in "AB"])
    chat = await (await world.company(wms=warehouse.source)).chat()
    [reply] = await messages_for(chat, "produto broca")
    rows = [line for line in reply.splitlines() if line.startswith("•")]
    assert [("…" in row, "777" in row) for row in rows] == [(True, True)] * 2


async def test_long_field_is_cut_and_a_long_link_is_not(world, api):
    api.script.append(JSONResponse({"nota": "muito " * 50_000, "link": LINK}))
    [reply] = await messages_for(await open_chat(world, api), "ficha")
    assert reply.endswith(f"…\nBoleto: {LINK}")


async def test_large_result_reaches_the_model_and_the_trace_cut_short(world, api, model):
    api.script.append(JSONResponse({"nota": "muito " * 150_000, "link": LINK}))
    model.script(calls(call("ficha")), says("Texto comprido. " * 3000))
    chat = await open_chat(world, api, orchestration={"mode": "llm-mcp"}, llm=model.settings())
    replies = await messages_for(chat, "ficha")
    assert len(replies) == 3
    assert replies[-1].endswith(f"…\n\n{phrases.WAS_CUT}")

    [read] = tool_results(model.requests[-1])
    [traced] = await chat.trace("tool")
    for result in (read, traced["result"]):
        assert (result["truncated"], result["link"]) == (True, LINK)
        assert len(json.dumps(result)) < 20_000


async def test_question_with_hundreds_of_choices_keeps_its_list_and_takes_any_of_them(company):
    branches = [{"code": f"F{n}", "description": "Centro de Distribuição " * 4} for n in range(300)]
    chat = await company.chat(branchIds=branches)
    replies = await messages_for(chat, "estoque")
    assert len(replies) <= 3
    assert replies[0].startswith(f"{phrases.WAS_CUT}\n\nDe qual filial?")
    assert len(options_of(chat.handset.bubbles[-1].payload)) == 10
    assert "Filial F299" in await chat.ask("F299")


async def test_long_terms_are_shown_whole_and_can_be_accepted(world, api):
    chat = await open_chat(world, api)
    assert " ".join(await messages_for(chat, "reserva")) == TERMS
    await chat.tap("Confirmar", on=chat.handset.bubbles[-1].payload)
    assert len(api.requests) == 1


async def test_terms_that_do_not_fit_cannot_be_accepted(world, api):
    chat = await open_chat(world, api)
    assert await messages_for(chat, "aluguel") == [phrases.TERMS_TOO_LONG]
    assert "interactive" not in chat.last
    await chat.ask("sim")
    assert api.requests == []
