"""What a release stored opens whole: today's code restores its backup and carries on."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from zipfile import ZipFile

import pytest
from psycopg.sql import SQL, Identifier
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route

from channel_bridge.simulator.graph_api import Account
from mcp_server.manage.privacy.requests import export_data
from mcp_server.manage.privacy.subjects import find_subject
from tests.releases.recordings import SECRET_KEY, read_json
from tests.support.api import open_api
from tests.support.commands import guarita
from tests.support.loans import CPF, OWN_PHONE, SHARED_PHONE, Journey
from tests.support.model_server import call, calls, says, tool_results
from tests.support.panel import sign_in
from tests.support.stores import public_folder, run_sql
from tests.support.subscriptions import Subscriber
from tests.support.world import Company, in_own_task, open_world
from tool_definitions.consignado import sandbox

LINK = "https://video.plataforma.local/assinar"

# Long enough for the queued reply to be due, and too short for anything to expire.
_AGE_OF_THE_BACKUP = timedelta(minutes=2)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)")


@dataclass
class Restored:
    world: object
    variables: dict
    held: dict
    chats: dict
    lender: object


def lender_that_honours_old_offers():
    """The sandbox, which by itself refuses an offer that was priced before yesterday."""
    contract = {"contractId": "contract-1", "status": "PENDING_VIDEO"}
    link = {"formalizationUrl": LINK, "expiresAt": "2100-01-01T00:00:00Z"}
    contracts = "/v1/customers/{ref}/contracts"
    return Starlette(
        routes=[
            Route(contracts, lambda _: JSONResponse(contract), methods=["POST"]),
            Route(contracts + "/contract-1/formalization", lambda _: JSONResponse(link)),
            Mount("", sandbox.create()),
        ]
    )


def made_at(backup):
    with ZipFile(backup) as archive:
        manifest = json.loads(archive.read("manifest.json"))
    return datetime.fromisoformat(manifest["madeAt"])


async def move_stored_times(url, since):
    """As if the backup had just been made. It comes first, since a start purges what expired."""
    [(shift,)] = await run_sql(url, "SELECT now() - %s", [since + _AGE_OF_THE_BACKUP])
    columns = await run_sql(
        url,
        """SELECT table_name, column_name
           FROM information_schema.columns JOIN information_schema.tables
               USING (table_schema, table_name)
           WHERE table_schema = 'public' AND table_type = 'BASE TABLE'
               AND data_type = 'timestamp with time zone'""",
    )
    for table, column in columns:
        update = SQL("UPDATE {0} SET {1} = {1} + %s WHERE {1} > 'epoch'")
        await run_sql(url, update.format(Identifier(table), Identifier(column)), [shift])


async def move_remembered_times(world, since):
    """Memory is encrypted, and holds times of its own. Its shape stays the release's."""
    shift = datetime.now(UTC) - since - _AGE_OF_THE_BACKUP
    keyring = world.store.keyring
    sql = "SELECT id, tenant_id, memory FROM conversations WHERE memory IS NOT NULL"
    for row in await world.rows(sql):
        memory = keyring.unseal(row["memory"], tenant_id=row["tenant_id"])
        sealed = keyring.seal(moved(memory, shift), tenant_id=row["tenant_id"])
        update = "UPDATE conversations SET memory = %s WHERE id = %s"
        await run_sql(world.database_url, update, [sealed, row["id"]])


def moved(value, shift):
    if isinstance(value, dict):
        return {name: moved(part, shift) for name, part in value.items()}
    if isinstance(value, str) and _MOMENT.fullmatch(value):
        return (datetime.fromisoformat(value) + shift).isoformat()
    return value


async def move_address(url, old, new):
    """The recorded servers' ports are gone. Applying a file would also replace the secrets."""
    changed = await run_sql(
        url,
        """UPDATE tenants SET config = replace(config::text, %(old)s, %(new)s)::jsonb
           WHERE strpos(config::text, %(old)s) > 0 RETURNING tenant_id""",
        {"old": old, "new": new},
    )
    assert changed


def pick_up_phone(world, recorded):
    """Meta's side of a recorded chat, which takes only the recorded secrets."""
    tenant = recorded["tenant"]
    world.accounts[tenant["phoneNumberId"]] = Account(tenant["accessToken"], tenant["appSecret"])
    chat = Company(world, tenant).phone(recorded["waId"], recorded["userId"])
    chat.last = recorded["lastReply"]
    # Composing opens the 24-hour window, and sends nothing.
    chat.message("oi")
    return chat


@pytest.fixture(scope="module")
async def restored(release, stores, _model_server):
    held = read_json(release / "backup.json")
    backup = release / "backup.zip"
    with public_folder() as folder:
        variables = await stores.new_variables()
        variables |= {"GUARITA_SECRET_KEY": SECRET_KEY, "GUARITA_DATA_DIR": str(folder / "data")}
        done = await guarita("restore", backup, env=variables)
        assert done.returncode == 0, done.stderr

        url = variables["DATABASE_URL"]
        async with open_api(lender_that_honours_old_offers()) as lender:
            await move_stored_times(url, made_at(backup))
            await move_address(url, held["lenderUrl"], lender.url)
            await move_address(url, held["modelUrl"], _model_server.url)
            async with in_own_task(open_world(variables, worker=False)) as world:
                await move_remembered_times(world, made_at(backup))
                chats = {name: pick_up_phone(world, chat) for name, chat in held["chats"].items()}
                async with in_own_task(world.worker()):
                    yield Restored(world, variables, held, chats, lender)


async def test_token_calls_a_tool_with_its_persons_rights(restored):
    token = restored.held["token"]
    stock = await restored.world.call(token, "get_stock_summary")
    assert (stock["outcome"], stock["branchId"]) == ("ok", "SP01")
    assert "get_picking_status" not in await restored.world.tool_names(token)


async def test_protheus_index_answers(restored):
    async with restored.world.mcp(restored.held["token"]) as client:
        fields = await client.call_tool("campos", {"tabela": "SA1"})
        found = await client.call_tool("buscar_tabela", {"termo": "clientes"})
        pages = await client.call_tool("buscar_wiki", {"termo": "filtros"})
    assert "A1_COD" in fields.content[0].text
    assert "SA1" in found.content[0].text
    assert "sql/filtros" in pages.content[0].text


async def test_trace_opens_in_the_panel_and_the_command(restored):
    trace_id = restored.held["traceId"]
    visitor = await sign_in(restored.world)
    page = await visitor.read(f"/admin/traces/{trace_id}")
    done = await guarita("trace", trace_id, env=restored.variables)
    for words in ("Vera Lins", "get_stock_summary", "Em estoque"):
        assert words in page
        assert words in done.stdout


async def test_queued_reply_is_delivered_once(restored):
    [reply] = await restored.chats["queued"].remaining_replies()
    assert "Em estoque" in reply


async def test_programs_journey_and_a_persons_turn_are_found_as_personal_data(restored):
    store = restored.world.store
    held = ""
    for tenant in await store.tenants.all():
        for who in SHARED_PHONE, "Vera Lins":
            subject = await find_subject(store, tenant.tenant_id, who)
            held += json.dumps(await export_data(store, subject)) if subject else ""
    assert restored.held["journey"]["id"] in held
    assert restored.held["traceId"] in held


async def test_programs_journey_finishes_with_the_stored_secret(restored):
    journey = Journey(restored.world, **restored.held["journey"])
    await journey.call("create_contract", **journey.contract())
    result = await journey.call("get_formalization_link", **journey.ids("contractId"))
    assert result["formalizationUrl"] == LINK
    sent = restored.lender.requests[-1].headers["authorization"]
    assert sent == f"Bearer {restored.held['lenderToken']}"


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("branch", "RJ02", "Em estoque"),
        ("argument", "parafuso", "Parafuso"),
        ("asked_by_tool", "4", "= *25*"),
        ("follow_up", "e ontem?", "RJ02"),
        ("cpf", CPF, "De quanto você precisa?"),
        ("confirmation", "sim", LINK),
    ],
)
async def test_open_question_takes_a_typed_answer(restored, question, answer, expected):
    assert expected in await restored.chats[question].ask(answer)


async def test_old_button_switches_the_branch(restored):
    chat = restored.chats["switch_branch"]
    await chat.tap("RJ02")
    assert "RJ02" in await chat.ask("estoque")


async def test_question_asked_for_the_model_goes_back_to_it(restored, model):
    model.script(calls(call("get_stock_summary", id="call_2")), says("Vamos bem."))
    assert await restored.chats["asked_of_model"].tap("RJ02") == "Vamos bem."
    said = [m["content"] for m in model.requests[0]["messages"] if m["role"] == "user"]
    assert said[-1].endswith("como estamos?\nDe qual filial? RJ02")
    assert tool_results(model.requests[-1])[-1]["branchId"] == "RJ02"
    assert model.headers[0]["authorization"] == "Bearer sk-tenant"


async def test_shared_phone_answers_the_request_for_it(restored):
    chat = restored.chats["phone"]
    await chat.send("contacts", chat.handset.own_card(OWN_PHONE[1:]))
    assert "De quanto você precisa?" in await chat.reply()


async def test_loan_goes_from_the_amount_to_the_link(restored):
    chat = restored.chats["amount"]
    assert "R$ 3.000,00" in await chat.ask("3 mil")
    await chat.tap(chat.titles[0])
    assert LINK in await chat.tap("Confirmar")


async def test_old_offer_can_be_tapped_and_an_earlier_answer_changed(restored):
    chat = restored.chats["offer"]
    assert "Parcelas: 36" in await chat.tap(chat.titles[1])
    assert "De quanto você precisa?" in await chat.ask("outro valor")


async def test_failed_contract_is_settled_under_its_stored_key_by_a_new_journey(restored):
    chat = restored.chats["retry"]
    other = Journey(restored.world, await chat.company.integrator(scopes=["consignado"]))
    await other.identify()
    assert (await other.follow())["alreadyDone"]
    assert LINK in await chat.tap("Tentar de novo")
    assert restored.lender.keys("/contracts")[-1] == restored.held["failedContractKey"]


@pytest.fixture
def seller(restored):
    """A restricted person with a report and a paused alert."""
    if "seller" not in restored.held:
        pytest.skip("That release had no datasets, restrictions or subscriptions.")
    chat = restored.chats["seller"]
    return Subscriber(chat.company, chat.handset.wa_id, restored.held["seller"]["token"], chat)


async def test_restriction_still_holds(restored, seller):
    year = {"initialDate": str(date.today() - timedelta(days=365)), "by": ["vendedor"]}
    sales = await seller.call("analyze_sales", **year)
    assert [row["vendedorKey"] for row in sales["rows"]] == [restored.held["seller"]["key"]]


async def test_subscriptions_keep_their_state_and_still_run(restored, seller):
    held = restored.held["seller"]
    statuses = {each["id"]: each["status"] for each in await seller.listed()}
    assert statuses == {held["reportId"]: "active", held["alertId"]: "paused"}
    await seller.change({"id": held["reportId"]}, "send_now")
    assert "por vendedor, dentro do seu acesso" in await seller.chat.reply()


@pytest.mark.usefixtures("seller")
async def test_ranking_takes_a_follow_up_and_a_reports_terms_their_button(restored):
    ranking = await restored.chats["ranking"].ask("e no mês passado?")
    assert "por cliente, os 3 maiores" in ranking
    assert (await restored.chats["report_terms"].tap("Confirmar")).startswith("Combinado.")
