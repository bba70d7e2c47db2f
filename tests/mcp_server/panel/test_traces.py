import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from channel_bridge.simulator.graph_api import Mishap
from channel_bridge.simulator.limits import MetaError
from tests.support.commands import guarita
from tests.support.edge import agent
from tests.support.model_server import call, calls, says
from tests.support.panel import last_trace
from tests.support.speech_server import voice_note
from tests.support.waiting import eventually


def in_order(text, *parts):
    return re.search(".*".join(map(re.escape, parts)), text, re.S)


async def found(visitor, **query):
    return re.findall(r'/admin/traces/(\w+)"', (await visitor.get("/admin/traces", **query)).text)


async def test_page_and_command_tell_a_turn_from_voice_note_to_receipt(
    company, admin, model, speech, stack_env
):
    prices = {"millionInputTokens": 1000, "whatsappMessage": 0.25}
    llm = model.settings() | speech.settings()
    await company.update(llm=llm, orchestration={"mode": "llm-mcp"}, prices=prices)
    speech.heard = "tem bastante coisa guardada?"
    model.script(calls(call("get_stock_summary")), says("Há 987.654."), says("Tem \x1b[2J sim."))
    chat = await company.chat(name="Vera Lins")
    await chat.speak(voice_note())
    await chat.receive()
    trace_id = await last_trace(company)

    async def delivered():
        page = await admin.read(f"/admin/traces/{trace_id}")
        return "Entregue" in page and "R$ 0,5500" in page and page

    assert in_order(
        await eventually(delivered),
        *("Um áudio", "Vera Lins", "nível 2", speech.heard, "rodada 1", "100 tokens"),
        *("Ferramenta get_stock_summary", "Em estoque", "Sem origem nos dados: 987.654"),
        *("rodada 3", "Resposta em voz", "Entrega em áudio", "Duração", "Custo R$ 0,5500"),
    )
    printed = (await guarita("trace", trace_id.upper(), env=stack_env)).stdout
    assert in_order(
        printed,
        *("audio", "Vera Lins", speech.heard, "inputTokens: 100", "onHand", '["987.654"]'),
        *("reply", "as voice", "delivered at", "duration", "BRL 0.5500"),
    )
    assert "\x1b" not in printed
    assert speech.heard in await admin.read("/admin/traces")


async def test_turn_is_found_by_name_phone_time_and_id(company, admin):
    await company.update(timezone="America/Manaus")
    await (await company.chat(name="João Conceição", userId="5511988880001")).ask("estoque")
    known = await last_trace(company)
    await company.phone("552188880002").ask("oi")
    stranger = await last_trace(company)

    assert await found(admin) == [stranger, known]
    for text in ("conceicao", "(11) 98888-0001", "880001"):
        assert await found(admin, q=text) == [known]
    assert await found(admin, q="21 98888-0002") == [stranger]
    assert await found(admin, q="ninguém") == []
    assert "Acesso recusado" in await admin.read(f"/admin/traces/{stranger}")
    by_id = await admin.get("/admin/traces", q=f" {known} ")
    assert by_id.headers["location"] == f"/admin/traces/{known}"

    now = datetime.now(ZoneInfo("America/Manaus"))
    before, minute, after = (f"{now + timedelta(minutes=n):%FT%H:%M}" for n in (-2, 0, 2))
    assert await found(admin, since=before, until=minute) == [stranger, known]
    assert await found(admin, since=after) == await found(admin, until=before) == []
    assert "Use data e hora." in await admin.read("/admin/traces", since="ontem")


async def test_mcp_clients_call_is_found_by_its_label(world, company, admin):
    token = await company.person_token(name="Rui")
    await world.call(token, "get_stock_summary", traceId="pedido-7")
    await world.call(token, "get_stock_summary", branchId="XX")
    [labelled] = await found(admin, kind="calls", q="pedido-7")
    [refused] = await found(admin, kind="calls", failed="on")
    assert await found(admin, kind="calls", q="rui") == [refused, labelled]
    assert "não tem acesso a essa filial" in await admin.read(f"/admin/traces/{refused}")


async def test_overview_and_costs_count_what_happened(world, company, admin, chat):
    await company.update(prices={"whatsappMessage": 0.4}, monthlyBudget=0.5)
    await chat.ask("estoque")
    await chat.ask("separação")
    world.meta.mishaps[company.number].append(Mishap(refuse=MetaError(131026)))
    await chat.say("oi")
    await chat.remaining_replies()

    async def counted():
        page = await admin.read("/admin")
        return "Gasto no período R$ 0,80" in page and page

    overview = await eventually(counted)
    assert in_order(
        overview, "orçamento do mês acabou", "recebidas 3", "falharam 1", "Mensagens: 3"
    )
    assert await found(admin, failed="on") == [await last_trace(company)]
    assert "2 R$ 0,80" in await admin.read("/admin/costs")
    assert "Nenhum uso" in await admin.read("/admin/costs", month="2020-02")
    assert (await admin.get("/admin/costs/export")).text.splitlines()[1].endswith(";2;0,8000")


async def test_overview_tells_whether_the_edge_agent_is_there(company, admin):
    await company.update(wms={"type": "edge-agent"})
    assert "Fora do ar" in await admin.read("/admin")
    async with agent(company):
        assert "Conectado" in await admin.read("/admin")


async def test_rows_that_do_not_open_leave_the_rest_to_be_seen(
    world, company, admin, chat, stack_env
):
    await chat.ask("estoque")
    damaged = await last_trace(company)
    await chat.ask("separação")
    sound = await last_trace(company)
    for table, column in [("inbox", "content"), ("outbox", "content"), ("trace_events", "detail")]:
        sql = f"UPDATE {table} SET {column} = 'damaged' WHERE trace_id = %(trace)s"
        assert await world.store.db.execute(sql, {"trace": damaged})

    assert await found(admin) == [sound, damaged]
    page = await admin.read(f"/admin/traces/{damaged}")
    assert in_order(page, "Sem texto", "Resposta", "Entrega", "get_stock_summary")
    printed = (await guarita("trace", damaged, env=stack_env)).stdout
    assert in_order(printed, "unreadable, done", "tool", "delivery", "get_stock_summary")


async def test_step_of_an_unknown_kind_is_shown_as_it_was_stored(world, company, admin, chat):
    await chat.ask("estoque")
    trace_id = await last_trace(company)
    sql = "UPDATE trace_events SET kind = 'newer' WHERE trace_id = %(trace)s"
    await world.store.db.execute(sql, {"trace": trace_id})
    page = await admin.read(f"/admin/traces/{trace_id}")
    assert in_order(page, "newer", '"tool": "get_stock_summary"')
