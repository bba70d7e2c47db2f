"""Charts and spreadsheets, from the message that asks for one to its erasure."""

import base64
from datetime import date, timedelta

import pytest
from starlette.responses import JSONResponse

from channel_bridge.language import phrases
from channel_bridge.operations.retention import enforce_retention
from channel_bridge.simulator.graph_api import Mishap
from channel_bridge.simulator.limits import MetaError
from mcp_server.manage.privacy.requests import erase, export_data
from mcp_server.manage.privacy.subjects import find_subject
from shared.wire import SPREADSHEET_KEY
from tests.support.api import open_api
from tests.support.datasets import BRANCHES, COLUMNS, SALES, load_table, sale
from tests.support.definitions import Definitions
from tests.support.edge import agent
from tests.support.files import open_picture, open_sheets, table_in
from tests.support.model_server import call, calls, says
from tests.support.panel import sign_in
from tests.support.speech_server import voice_note
from tests.support.warehouse import local_now
from tests.support.world import in_own_task, open_world

MOST_ROWS = 1200
MARCH = {"initialDate": "2025-03-01", "finalDate": "2025-03-31"}
BY_DAY = "faturamento por dia em março de 2025"
BY_CUSTOMER = "faturamento por cliente em março de 2025"
IN_APRIL = "faturamento por cliente em abril de 2025"
ROOM = {"room": {"type": "string"}, "nights": {"type": "integer"}}
ROOMS = {
    "name": "quartos",
    "title": "Quartos",
    "description": "Lista os quartos.",
    "scope": "erp",
    "http": {"source": "erp", "path": "/quartos"},
    "outputSchema": {"properties": {"rooms": {"type": "array", "items": {"properties": ROOM}}}},
    "chat": {"keywords": ["quartos"]},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("files") / "tools")
    for tool in (SALES | {"scope": "sales"}, ROOMS):
        definitions.write(f"{tool['name']}.yaml", tool)
    return definitions.folder


@pytest.fixture(scope="module")
async def world(stores, folder):
    variables = await stores.new_variables()
    # Less than the spreadsheets below need.
    limits = {"spreadsheet_max_rows": MOST_ROWS, "sql_max_bytes": 30_000}
    async with in_own_task(open_world(variables, tool_definitions_dir=folder, **limits)) as opened:
        yield opened


@pytest.fixture(scope="module")
async def database(stores):
    """Customer n buys for R$ n. March has 1,100 of them, April 1,300, and May one in Rio."""
    url = await stores.new_database_url()
    rows = [sale("RJ02", "2025-05-02", "Carioca", 0, 7)]
    for month, count in ((3, 1100), (4, 1300)):
        for n in range(1, count + 1):
            own = {"customer_id": f"{n:06}", "seller_id": f"00000{n % 2}"}
            rows.append(sale("SP01", f"2025-{month:02}-{1 + n % 28:02}", f"Loja {n}", n, n, **own))
    await load_table(url, "sales", COLUMNS, rows)
    return url


@pytest.fixture
def open_company(world, database):
    def open_(**fields):
        return world.company(wms={"type": "postgres", "url": database}, **fields)

    return open_


@pytest.fixture
async def company(open_company):
    return await open_company()


async def open_chat(company, **person):
    return await company.chat(scopes=["sales"], **person)


@pytest.fixture
async def chat(company):
    return await open_chat(company)


def rows_sent(chat):
    assert chat.last["type"] == "document"
    return table_in(open_sheets(chat.file.data)["Dados"])[1:]


async def grouping(chat):
    assert chat.last["type"] == "image"
    return (await chat.calls())[-1][1]["by"]


async def test_chart_is_one_image_with_the_reading_and_the_total(chat):
    caption = await chat.ask(f"Gráfico do {BY_DAY}")
    assert caption.startswith(
        "*Faturamento por dia, na filial SP01 · São Paulo, de 01/03/2025 a 31/03/2025*\n\n"
        "Faturamento (total): R$ 605.550,00\n"
    )
    assert open_picture(chat.file.data).format == "PNG"
    assert len(await chat.calls()) == 1
    assert await chat.remaining_replies() == []


@pytest.mark.parametrize(
    ("period", "by"),
    [
        ("em março de 2025", "dia"),
        ("no segundo trimestre de 2025", "semana"),
        ("em 2025", "mes"),
        ("em 10/03/2025", "cliente"),
    ],
)
async def test_chart_with_no_grouping_gets_one_that_suits_its_period(chat, period, by):
    await chat.ask(f"gráfico do faturamento {period}")
    assert await grouping(chat) == [by]


async def test_chart_with_no_period_either_is_of_the_last_30_days(chat):
    first = local_now().date() - timedelta(days=29)
    assert f"por dia, na filial SP01 · São Paulo, de {first:%d/%m/%Y} a" in await chat.ask(
        "gráfico do faturamento"
    )


async def test_follow_ups_keep_the_form_and_may_change_it(chat):
    await chat.ask("faturamento em março de 2025")
    await chat.ask("faz um gráfico")
    assert await grouping(chat) == ["dia"]
    assert "01/04/2025 a 30/04/2025" in await chat.ask("e em abril de 2025?")
    assert await grouping(chat) == ["dia"]
    await chat.ask("manda em excel")
    assert [row[0].date() for row in rows_sent(chat)] == [date(2025, 4, n) for n in range(1, 31)]
    await chat.ask("faturamento em março de 2025")
    assert chat.last["type"] == "text"


async def test_long_series_comes_as_a_chart_unless_text_is_asked_for(chat):
    assert (await chat.ask(BY_DAY)).endswith(phrases.FOR_EACH_FIGURE)
    assert await grouping(chat) == ["dia"]
    assert "• seg 31/03: R$ 0,00" in await chat.ask("em texto")
    assert "• qua 30/04" in await chat.ask("e em abril de 2025?")
    assert "• seg 31/03" in await chat.ask(f"{BY_DAY}, sem gráfico")
    assert "• mar/2025" in await chat.ask("faturamento por mês em 2025")


async def test_help_names_both_forms(chat):
    assert "*gráfico* ou *planilha*" in await chat.ask("ajuda")


async def test_form_outlasts_our_questions(company):
    chat = await open_chat(company, branchIds=BRANCHES)
    assert await chat.ask("gráfico") == phrases.OF_WHAT.format(form="Gráfico")
    assert await chat.ask(BY_CUSTOMER) == "De qual filial?"
    assert "os 10 maiores" in await chat.ask("SP01")
    assert await grouping(chat) == ["cliente"]


async def test_another_question_drops_the_form_that_was_waiting(company):
    chat = await open_chat(company, branchIds=BRANCHES)
    await chat.ask(f"gráfico do {BY_CUSTOMER}")
    assert "R$ 7,00" in await chat.ask("faturamento de maio de 2025 no Rio")
    assert chat.last["type"] == "text"


async def test_pdf_is_offered_the_two_forms(chat):
    assert await chat.ask(f"manda o {BY_CUSTOMER} em PDF") == phrases.NO_PDF
    assert (chat.titles, await chat.calls()) == (["Gráfico", "Planilha"], [])
    await chat.tap("Planilha")
    assert len(rows_sent(chat)) == 1100


async def test_two_questions_are_answered_in_text(chat):
    reply = await chat.ask("gráfico: faturamento em março de 2025 e ticket médio em abril de 2025")
    assert chat.last["type"] == "text"
    assert reply.endswith(phrases.ONE_FILE_AT_A_TIME)


async def test_spreadsheet_has_every_row_from_one_call(chat):
    await chat.ask("top 5 clientes em março de 2025")
    caption = await chat.ask("manda em excel")
    rows = rows_sent(chat)
    assert rows[0][:3] == ["Loja 1100", "001100", 1100]
    assert (len(rows), sum(row[2] for row in rows)) == (1100, 605_550)
    assert "R$ 605.550,00" in caption
    assert "cortada" not in caption
    assert (
        chat.last["document"]["filename"] == "faturamento-por-cliente-2025-03-01-a-2025-03-31.xlsx"
    )
    assert len(await chat.calls()) == 1


async def test_spreadsheet_of_a_top_is_that_long(chat):
    assert "cortada" not in await chat.ask("planilha dos 20 maiores clientes em março de 2025")
    assert len(rows_sent(chat)) == 20


async def test_spreadsheet_past_the_limit_is_cut_and_says_so(chat):
    assert phrases.spreadsheet_cut(MOST_ROWS, of=1300) in await chat.ask(f"planilha do {IN_APRIL}")
    assert len(rows_sent(chat)) == MOST_ROWS


@pytest.mark.parametrize("limit", [{"spreadsheet_max_rows": 50}, {"spreadsheet_max_bytes": 4000}])
async def test_edge_agent_cuts_a_spreadsheet_at_its_own_limits(company, database, folder, limit):
    chat = await open_chat(company)
    async with agent(company, postgres_url=database, tool_definitions_dir=folder, **limit):
        caption = await chat.ask(f"planilha do {BY_CUSTOMER}")
    count = len(rows_sent(chat))
    assert 20 < count < 100
    assert phrases.spreadsheet_cut(count, of=1100) in caption


async def test_spreadsheet_comes_whole_through_an_edge_agent(company, database, folder):
    chat = await open_chat(company)
    async with agent(company, postgres_url=database, tool_definitions_dir=folder):
        await chat.ask(f"planilha do {BY_CUSTOMER}")
    assert len(rows_sent(chat)) == 1100


async def test_no_credential_gets_a_spreadsheets_limits(world, company):
    arguments = {"by": ["cliente"], **MARCH}
    async with world.mcp(await company.person_token(scopes=["sales"])) as client:
        result = await client.call_tool("sales", arguments, meta={SPREADSHEET_KEY: True})
    assert len(result.structured_content["rows"]) == 200


async def test_spreadsheet_holds_only_what_the_person_may_see(company):
    chat = await open_chat(company, maxInfoLevel=1, only={"vendedor": ["000001"]})
    await chat.ask("planilha dos pedidos por cliente em 2025")
    sheets = open_sheets(chat.file.data)
    assert {int(row[1]) % 2 for row in rows_sent(chat)} == {1}
    assert len(rows_sent(chat)) == 650
    assert not any("R$" in cell.number_format for sheet in sheets for cell in sheet[5])


async def test_any_tools_list_becomes_either_form(world):
    rooms = [{"room": f"Suíte {n}", "nights": n} for n in range(1, 13)]
    async with in_own_task(open_api()) as api:
        api.script.extend(JSONResponse({"rooms": rooms}) for _ in range(3))
        chat = await (await world.company(sources={"erp": api.source()})).chat(scopes=["erp"])
        await chat.ask("quartos")
        assert await chat.ask("faz um gráfico") == "*Quartos*\n\nNa lista: 12"
        assert chat.last["type"] == "image"
        await chat.ask("e em planilha?")
    assert rows_sent(chat) == [list(room.values()) for room in rooms]


async def test_tool_that_has_only_totals_gives_way_to_a_dataset(world):
    chat = await (await world.company(packs=["wms", "analises"])).chat()
    assert (await chat.ask("gráfico do faturamento")).startswith("*Faturamento por ")
    await chat.ask("faturamento")
    assert f"em {local_now():%d/%m/%Y}" in await chat.ask("planilha")
    assert [tool for tool, _ in await chat.calls()] == ["analyze_billing"]
    await chat.ask("pedidos de ontem")
    assert "Expedidos: " in await chat.ask("gráfico")
    assert chat.last["type"] == "image"


async def test_figures_that_make_no_chart_go_as_text(world):
    chat = await (await world.company(packs=["wms"])).chat()
    reply = await chat.ask("gráfico do faturamento")
    assert "Valor faturado: R$" in reply
    assert reply.endswith(phrases.NOTHING_TO_SHOW["chart"])


@pytest.mark.parametrize("mode", ["llm-mcp", "rules-first"])
async def test_model_chooses_the_call_and_writes_nothing_in_the_file(open_company, model, mode):
    company = await open_company(orchestration={"mode": mode}, llm=model.settings())
    chat = await open_chat(company)
    arguments = {"by": ["cliente"], "limit": 3, **MARCH}
    model.script(calls(call("sales", arguments)), says("Não sei fazer planilhas."))
    caption = await chat.ask("planilha da freguesia que bombou no carnaval")
    assert caption.startswith("*Faturamento por cliente, na filial")
    assert len(rows_sent(chat)) == 1100
    assert "uma planilha" in model.requests[0]["messages"][-1]["content"]

    await chat.ask("agora em gráfico")
    assert await grouping(chat) == ["cliente"]
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    "spelt",
    [
        {"by": "cliente", "filters": {"field": "cliente", "op": None, "values": "Loja 7"}},
        {"by": '["cliente"]', "filters": '[{"field": "cliente", "values": ["Loja 7"]}]'},
    ],
)
async def test_models_arguments_mean_what_they_meant_to_the_server(open_company, model, spelt):
    company = await open_company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    chat = await open_chat(company)
    model.script(calls(call("sales", spelt | MARCH)), says("A Loja 7 comprou R$ 7,00."))
    assert (await chat.ask("como foi a loja sete?")).startswith("A Loja 7 comprou R$ 7,00.")
    await chat.ask("agora em gráfico")
    assert await grouping(chat) == ["cliente"]


async def test_model_without_tools_leaves_the_form_to_the_rules(open_company, model):
    company = await open_company(orchestration={"mode": "llm-basic"}, llm=model.settings())
    chat = await open_chat(company)
    await chat.ask(f"gráfico do {BY_CUSTOMER}")
    assert (await grouping(chat), model.requests) == (["cliente"], [])


async def test_models_remark_on_a_long_series_is_the_caption(open_company, model):
    company = await open_company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    chat = await open_chat(company)
    model.script(calls(call("sales", {"by": ["dia"], **MARCH})), says("Foi um mês estável."))
    assert (await chat.ask("como foi março?")).startswith("Foi um mês estável.")
    assert await grouping(chat) == ["dia"]


async def test_one_of_a_models_several_results_is_not_passed_off_as_all(open_company, model):
    company = await open_company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    chat = await open_chat(company)
    april = {"initialDate": "2025-04-01", "finalDate": "2025-04-30"}
    model.script(calls(call("sales", MARCH, id="a"), call("sales", april, id="b")), says("Subiu."))
    assert (await chat.ask("gráfico de março e abril")).endswith(phrases.ONE_FILE_AT_A_TIME)


async def test_voice_note_gets_the_picture_and_no_voice_note(open_company, speech):
    chat = await open_chat(await open_company(llm=speech.settings()))
    speech.heard = f"Me manda um gráfico do {BY_DAY}."
    await chat.speak(voice_note())
    await chat.receive()
    assert (await grouping(chat), speech.spoken) == (["dia"], [])


@pytest.mark.parametrize("failure", ["upload", "send", "status"])
async def test_text_goes_once_if_the_file_fails(world, chat, failure):
    number = chat.company.number
    if failure == "upload":
        world.meta.upload_errors[number].append(MetaError(131000, http_status=500))
    else:
        mishaps = {"send": Mishap(refuse=MetaError(100)), "status": Mishap(fail_later=131053)}
        world.meta.mishaps[number].append(mishaps[failure])
    reply = await chat.ask(f"gráfico do {BY_CUSTOMER}")
    assert reply.startswith(phrases.NOT_SENT["chart"])
    assert "• Loja 1100: R$ 1.100,00" in reply
    assert await chat.remaining_replies() == []


async def test_interaction_returns_the_file_beside_the_text(world, company):
    await company.person(channel="http", userId="ana", scopes=["sales"])
    response = await world.http.post(
        f"{world.url}/api/interactions",
        json={"userId": "ana", "text": f"planilha do {BY_CUSTOMER}"},
        headers={"Authorization": f"Bearer {await company.integrator()}"},
    )
    answer = response.json()
    file = answer["file"]
    assert "• Loja 1100" in answer["text"]
    assert set(file) == {"kind", "name", "mediaType", "caption", "content"}
    assert len(table_in(open_sheets(base64.b64decode(file["content"]))["Dados"])) == 1 + 1100


async def stored(chat):
    sql = "SELECT id, trace_id, conversation_id, file FROM outbox WHERE tenant_id = %(id)s"
    return await chat.world.rows(sql, id=chat.company.id)


async def test_trace_shows_the_picture_to_its_tenants_operators_alone(world, chat):
    await chat.ask(f"gráfico do {BY_DAY}")
    [row] = await stored(chat)
    address = f"/admin/traces/{row['trace_id']}/files/{row['id']}"
    own = await sign_in(world, chat.company.id)
    other = await sign_in(world, (await world.company()).id)
    assert f'<img src="{address}"' in (await own.get(f"/admin/traces/{row['trace_id']}")).text
    assert (await own.get(address)).content == chat.file.data
    assert (await other.get(address)).status_code == 404
    assert chat.file.name in await own.read(f"/conversations/{row['conversation_id']}")


async def test_file_is_sealed_exported_and_erased_with_the_person(world, chat):
    await chat.ask(f"gráfico do {BY_DAY}")
    await chat.remaining_replies()
    [row] = await stored(chat)
    assert b"IHDR" not in row["file"][:64]
    subject = await find_subject(world.store, chat.company.id, chat.handset.wa_id)
    [conversation] = (await export_data(world.store, subject))["conversations"]
    assert base64.b64decode(conversation["replies"][0]["file_base64"]) == chat.file.data
    await erase(world.store, subject)
    assert await stored(chat) == []


async def test_file_is_kept_no_longer_than_its_message(world, open_company):
    chat = await open_chat(await open_company(retentionDays=1))
    await chat.ask(f"gráfico do {BY_DAY}")
    await chat.remaining_replies()
    await world.store.db.execute(
        "UPDATE inbox SET received_at = now() - interval '2 days' WHERE tenant_id = %(id)s",
        {"id": chat.company.id},
    )
    await enforce_retention(world.store)
    assert await stored(chat) == []
