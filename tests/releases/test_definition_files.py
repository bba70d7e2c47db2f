"""The files that a release's `tools bootstrap` copied still load and run."""

import pytest

from tests.releases.recordings import read_json
from tests.support.commands import guarita
from tests.support.edge import agent
from tests.support.loans import OWN_PHONE, Journey, lender
from tests.support.world import in_own_task, open_world


@pytest.fixture(scope="module")
async def world(release, stores):
    variables = await stores.new_variables()
    async with in_own_task(open_world(variables, tool_definitions_dir=release / "tools")) as opened:
        yield opened


async def run_every_warehouse_tool(release, company):
    """Returns the outcomes. The sample moves with the date, so a look-up may find nothing."""
    outcomes = set()
    async with company.world.mcp(await company.person_token()) as client:
        for exchange in read_json(release / "edge_exchanges.json"):
            result = await client.call_tool(exchange["tool"], exchange["arguments"])
            assert not result.is_error, result.structured_content
            outcomes.add(result.structured_content["outcome"])
    return outcomes


async def test_every_file_takes_the_place_of_the_built_in_one(release, world):
    env = {
        "DATABASE_URL": world.database_url,
        "GUARITA_SECRET_KEY": world.settings.require("guarita_secret_key"),
        "TOOL_DEFINITIONS_DIR": release / "tools",
    }
    done = await guarita("tools", "list", env=env)
    files = list(release.glob("tools/*/*.yaml"))
    assert files
    assert [file.name for file in files if str(file) not in done.stdout] == []


async def test_sql_tools_run_on_the_server(release, company, chat):
    assert "ok" in await run_every_warehouse_tool(release, company)
    assert "Em estoque" in await chat.ask("estoque")


async def test_tools_still_know_their_packs_words(chat):
    await chat.ask("tem cimento sobrando no galpão?")
    assert await chat.calls() == [("find_product", {"branchId": "SP01", "query": "cimento"})]


async def test_sql_tools_run_on_todays_agent(release, company):
    async with agent(company, tool_definitions_dir=release / "tools"):
        assert "ok" in await run_every_warehouse_tool(release, company)


async def test_python_and_http_tools_run(world):
    sources = {"crm": {"type": "mock"}, "protheus": {"type": "mock"}}
    company = await world.company(packs=["calculadora", "crm", "protheus"], sources=sources)
    token = await company.person_token(scopes=["*"], email="ana@example.com")
    async with world.mcp(token) as client:
        total = await client.call_tool("soma", {"numero1": 15, "numero2": 7})
        customer = await client.call_tool("get_user", {"user_id": "42"})
        fields = await client.call_tool("campos", {"tabela": "SA1"})
    assert total.structured_content["resultado"] == 22
    assert customer.structured_content["name"] == "Padaria Estrela"
    assert "A1_COD" in fields.content[0].text


async def test_loan_journey_runs_to_its_link(world):
    bank = await lender(world)
    journey = Journey(world, await bank.integrator(scopes=["consignado"]))
    await journey.up_to_offers()
    await journey.call("create_contract", **journey.contract())
    result = await journey.call("get_formalization_link", **journey.ids("contractId"))
    assert result["formalizationUrl"].startswith("https://video.plataforma.local/")


async def test_copied_loan_files_make_a_second_contract_only_on_request(world):
    chat = (await lender(world)).phone(OWN_PHONE[1:])

    async def borrow(request):
        for text in (request, "mil reais", "1"):
            await chat.ask(text)
        return (await chat.ask("sim")).splitlines()[-1]

    link = await borrow("quero um empréstimo")
    assert link in await chat.ask("quero um empréstimo")
    assert link in await chat.ask("cadê o link")
    assert (await borrow("quero outro empréstimo")).startswith("https://")
    assert link not in await chat.ask("cadê o link")
