"""Records the installed version in a folder of its name: `pytest tests/releases/record.py`.

Run it once, on the commit that is released. README.md says what the folder holds.
"""

from datetime import date, timedelta

import pytest
import yaml
from starlette.responses import JSONResponse, Response

from channel_bridge.simulator.graph_api import Mishap
from channel_bridge.simulator.limits import MetaError
from tests.releases.recordings import HERE, SECRET_KEY, write_json
from tests.releases.surface import ROOT, collect_module_paths, collect_surface, format_surface
from tests.support.api import open_api
from tests.support.commands import guarita
from tests.support.edge import legacy_agent, put_behind_the_edge, token_of
from tests.support.loans import CPF, SHARED_PHONE, Journey, lender
from tests.support.model_server import call, calls
from tests.support.panel import last_trace
from tests.support.subscriptions import opted_in, subscriber
from tests.support.waiting import eventually
from tool_definitions.consignado import sandbox
from tool_definitions.wms.sample import FIRST_ORDER, FIRST_PROTOCOL

_CENTURY_MINUTES = 100 * 365 * 24 * 60
_LENDER_TOKEN = "token-of-the-lender"
_SELLER = "000001"
_TO_THE_TERMS = ["empréstimo", CPF, "5 mil", "1"]


async def run(*arguments, env=None):
    done = await guarita(*arguments, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
async def target():
    version = (await run("--version")).split()[-1]
    folder = HERE / f"v{version.replace('.', '_')}"
    assert not folder.exists(), "A release is recorded once. Raise the version first."
    folder.mkdir()
    return folder


async def test_record_the_surface(world, target):
    (target / "surface.json").write_text(format_surface(await collect_surface(world)))
    write_json(target / "module_paths.json", collect_module_paths())


async def test_record_the_definition_files(target):
    await run("tools", "bootstrap", target / "tools")


async def test_record_the_edge_agents_answers(world, company, target):
    today = date.today().isoformat()
    wanted = [
        ("get_stock_summary", {}),
        ("get_picking_status", {}),
        ("get_inbound_status", {}),
        ("get_inbound_products", {"protocolId": str(FIRST_PROTOCOL)}),
        ("find_product", {"query": "parafuso"}),
        ("get_order", {"orderId": str(FIRST_ORDER)}),
        ("get_billed_orders_count", {"initialDate": today[:8] + "01", "finalDate": today}),
        ("get_orders_flow_by_date", {"targetDate": today}),
    ]
    token = await company.person_token()
    write_json(target / "edge_exchanges.json", await _exchanges(company, token, wanted))


async def test_record_the_edge_agents_answers_about_datasets(world, target):
    last = date.today() - timedelta(days=1)
    week = {"initialDate": str(last - timedelta(days=6)), "finalDate": str(last)}
    large = {"field": "faturamento", "op": "gt", "values": [100]}
    wanted = [
        ("analyze_billing", week),
        ("analyze_billing", {**week, "by": ["dia"], "segments": ["manha"]}),
        ("analyze_billing", {**week, "by": ["cliente"], "limit": 3, "compare": "previous"}),
        ("analyze_billing", {**week, "by": ["cliente"], "filters": [large]}),
        ("analyze_sales", {**week, "by": ["vendedor"]}),
    ]
    company = await opted_in(world)
    token = await company.person_token()
    write_json(target / "dataset_exchanges.json", await _exchanges(company, token, wanted))


async def _exchanges(company, token, wanted):
    """Each call takes one query."""
    world = company.world
    exchanges = []
    async with legacy_agent(company) as agent_url, open_api() as relay:

        async def pass_on(_):
            command = relay.requests[-1].body
            headers = {"Authorization": f"Bearer {token_of(company)}"}
            answer = await world.http.post(
                f"{agent_url}/agent/query", json=command, headers=headers
            )
            exchanges[-1] |= {"query": command["query"], "outcome": answer.json()}
            return JSONResponse(answer.json())

        await put_behind_the_edge(company, mode="legacy-server", url=relay.url)
        for tool, arguments in wanted:
            exchanges.append({"tool": tool, "arguments": arguments})
            relay.script.append(pass_on)
            result = await world.call(token, tool, **arguments)
            assert result["outcome"] == "ok", result
            exchanges[-1]["result"] = {k: result[k] for k in ("metricas", "rows") if k in result}
    return exchanges


async def test_record_a_backup(stores, new_world, model, definitions, folder, target):
    # The CPF token is signed with its expiry, so no test could move that afterwards.
    step_file = ROOT / "tool_definitions/consignado/get_identity_context.yaml"
    step = yaml.safe_load(step_file.read_text())["journey"] | {"tokenMinutes": _CENTURY_MINUTES}
    definitions.copy("get_identity_context", journey=step)
    variables = await stores.new_variables()
    variables |= {"GUARITA_SECRET_KEY": SECRET_KEY, "GUARITA_DATA_DIR": str(folder / "data")}
    world = await new_world(variables, worker=False, tool_definitions_dir=definitions.folder)

    shop = await world.company(tenantId="loja", packs=["wms", "calculadora", "protheus"])
    sample = ROOT / "tool_definitions/protheus/sample"
    wiki = sample / "wiki"
    await run("protheus", "index", sample, "--wiki", wiki, "--tenant", shop.id, env=variables)
    person = await shop.person(name="Vera Lins", scopes=["stock_summary", "protheus"])
    held = {"token": await shop.token_of(person), "modelUrl": model.url}

    async with open_api(sandbox.create()) as core:
        source = core.source(token=_LENDER_TOKEN)
        held |= {"lenderUrl": core.url, "lenderToken": _LENDER_TOKEN}
        bank = await lender(world, source, tenantId="banco")
        journey = Journey(world, await bank.integrator(scopes=["consignado"]))
        await journey.up_to_offers()
        held["journey"] = {"token": journey.token, "id": journey.id, "known": journey.known}

        # With this delay, the refused reply is still queued when the worker stops.
        async with world.worker(retry_delay_ms=30_000):
            chats = await _leave_warehouse_questions(world, shop, model)
            chats |= await _leave_loan_questions(world, core, source)
            analysed = await opted_in(world)
            chats |= await _leave_dataset_questions(analysed)
            seller = await subscriber(analysed, only={"vendedor": [_SELLER]})
            chats["seller"] = await _after(seller.chat, "oi")
            held["seller"] = await _subscribe(seller)
            held["failedContractKey"] = core.keys("/contracts")[-1]
            chats["traced"] = await _after(shop.phone(person), "estoque")
            held["traceId"] = await last_trace(shop)
            for chat in chats.values():
                await chat.remaining_replies()
            chats["queued"] = await _leave_a_reply_queued(world)

    held["chats"] = {name: _describe(chat) for name, chat in chats.items()}
    write_json(target / "backup.json", held)
    await run("backup", target / "backup.zip", env=variables)


async def _after(chat, *texts):
    for text in texts:
        await chat.ask(text)
    return chat


async def _leave_warehouse_questions(world, shop, model):
    branches = ["SP01", "RJ02"]
    chats = {
        "branch": await _after(await shop.chat(branchIds=branches), "estoque"),
        "switch_branch": await _after(await shop.chat(branchIds=branches), "trocar filial"),
        "argument": await _after(await shop.chat(), "produto"),
        "asked_by_tool": await _after(await shop.chat(), "100 dividido por 0"),
        "follow_up": await _after(await shop.chat(branchIds=branches), "faturados hoje", "RJ02"),
    }
    company = await world.company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    model.script(calls(call("get_stock_summary")))
    chats["asked_of_model"] = await _after(await company.chat(branchIds=branches), "como estamos?")
    return chats


async def _leave_dataset_questions(company):
    daily = "todo dia às 8h me manda o faturamento de ontem"
    return {
        "ranking": await _after(await company.chat(), "3 maiores clientes de ontem"),
        "report_terms": await _after(await company.chat(), daily),
    }


async def _subscribe(seller):
    month = {"unit": "mes", "offset": -1}
    report = await seller.report(tool="analyze_sales", arguments={"by": ["vendedor"]}, period=month)
    alert = await seller.alert()
    await seller.change(alert, "pause")
    return {"token": seller.token, "key": _SELLER, "reportId": report["id"], "alertId": alert["id"]}


async def _leave_loan_questions(world, core, source):
    """The sandbox knows few phones, so each conversation has a tenant of its own."""
    company = await lender(world, source)
    chats = {"phone": await _after(company.phone(user_id="BR.4242"), "empréstimo")}
    for name, steps in {"cpf": 1, "amount": 2, "offer": 3, "confirmation": 4, "retry": 4}.items():
        company = await lender(world, source)
        chats[name] = await _after(company.phone(SHARED_PHONE[1:]), *_TO_THE_TERMS[:steps])
    core.script.append(lambda _: Response(status_code=500))
    await chats["retry"].tap("Confirmar")
    return chats


async def _leave_a_reply_queued(world):
    chat = await (await world.company()).chat()
    world.meta.mishaps[chat.company.number].append(Mishap(refuse=MetaError(130429)))
    await chat.say("estoque")

    async def is_queued():
        was_refused = not world.meta.mishaps[chat.company.number]
        return was_refused and await chat.states("outbox") == ["pending"]

    await eventually(is_queued)
    return chat


def _describe(chat):
    tenant = chat.company.tenant
    names = ("tenantId", "phoneNumberId", "accessToken", "appSecret")
    return {
        "tenant": {name: tenant[name] for name in names},
        "waId": chat.handset.wa_id,
        "userId": chat.handset.user_id,
        "lastReply": chat.last,
    }
