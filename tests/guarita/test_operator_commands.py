import re
from datetime import date

import pytest
from pydantic import SecretStr
from starlette.responses import JSONResponse

from channel_bridge.simulator.graph_api import Account
from channel_bridge.simulator.standing import Standing
from guarita.doctor.retirements import retirement_of
from guarita.doctor.run import examine
from shared.tenants.llm import OPENAI_URL, Endpoint
from tests.support.commands import guarita
from tests.support.model_server import says
from tests.support.stores import run_sql


async def findings(settings, tenant_id=None):
    found = [finding async for finding in examine(settings, tenant_id)]
    assert all(finding.fix for finding in found if finding.verdict in ("FAILED", "warning"))
    return {finding.subject.removeprefix(f"{tenant_id}: "): finding for finding in found}


def failed(found):
    return {subject for subject, finding in found.items() if finding.verdict == "FAILED"}


async def test_operator_imports_exports_and_links_people_and_reads_the_cost(world, tmp_path):
    company = await world.company(prices={"whatsappMessage": 0.04})
    sheet = tmp_path / "equipe.csv"
    names = ("database_url", "redis_url", "guarita_secret_key")
    env = {name.upper(): world.settings.require(name) for name in names}

    async def run(*arguments):
        return await guarita(*arguments, "--tenant", company.id, env=env)

    good = "Nome;Telefone;Filiais;Escopos\nJoão;(11) 99999-0001;0101;stock_summary\n"
    sheet.write_text(good + "Rui;5,51E+12;0101;\n", "cp1252")
    refused = await run("people", "import", sheet)
    assert refused.returncode == 1
    assert f"{sheet}: row 3: the spreadsheet" in refused.stderr
    sheet.write_text(good, "cp1252")
    assert "created 5511999990001 'João'" in (await run("people", "import", sheet)).stdout
    assert "João,55 11 99999-0001,0101," in (await run("people", "export")).stdout

    code = (await run("people", "link", "11 99999-0001")).stdout
    assert "Pronto" in await company.phone(user_id="BR.5").ask(code)
    assert (await run("cost", "--excel")).stdout.endswith(";0;0;0;0;1;0,0400\n")


@pytest.mark.slow
async def test_import_stops_at_a_serious_warning_until_it_is_accepted(world, company, tmp_path):
    names = ("database_url", "redis_url", "guarita_secret_key")
    env = {name.upper(): world.settings.require(name) for name in names}
    sheet = tmp_path / "equipe.csv"
    sheet.write_text("nome;telefone;status\rJOSÉ;(11) 99999-0001;inativo\r", "mac-roman")
    command = ("people", "import", sheet, "--tenant", company.id, "--encoding", "mac-roman")
    stopped = await guarita(*command, env=env)
    assert (stopped.returncode, stopped.stdout) == (1, "")
    assert f"Serious warning: {sheet}: row 2: the column 'status'" in stopped.stderr
    accepted = await guarita(*command, "--accept-warnings", env=env)
    assert "created 5511999990001 'JOSÉ'" in accepted.stdout


async def test_doctor_passes_a_sound_tenant_after_trying_each_thing(world, model, speech):
    company = await world.company(
        packs=["wms", "calculadora"],
        orchestration={"mode": "llm-mcp"},
        llm=model.settings() | speech.settings(),
        handoff={"attendants": True},
    )
    model.script(says("ok"))
    found = await findings(world.settings, company.id)
    assert [str(finding) for finding in found.values() if finding.verdict != "ok"] == []
    assert found.keys() >= {"workers", "source wms", "tool get_order", "tool divisao", "Meta token"}
    assert (len(model.requests), len(speech.uploads), len(speech.spoken)) == (1, 1, 1)
    assert found.keys() >= {"Meta health", "Meta subscription"}
    assert len(model.requests[0]["tools"]) == 12


async def test_doctor_reads_the_numbers_health_and_its_subscription(world):
    company = await world.company(llm={"audio": {"provider": "disabled"}})
    world.meta.standings[company.number] = Standing(
        is_registered=False, has_payment_method=False, is_verified=False, subscribed_apps=("7",)
    )
    found = await findings(world.settings, company.id)
    assert failed(found) == {"Meta number", "Meta account", "Meta subscription"}
    assert found["Meta number"].detail == "blocked. The number is not registered. (141000)"
    assert found["Meta business"].verdict == "warning"

    world.meta.standings[company.number] = Standing(token_has_rights=False)
    found = await findings(world.settings, company.id)
    assert failed(found) == {"Meta token"}
    assert "system user" in found["Meta token"].fix


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda url: url.rpartition("/")[0] + "/nenhum", "no such database"),
        (lambda url: re.sub(r"//[^@/]*@", "//ninguem:errada@", url), "password was refused"),
        (lambda _: "postgresql://127.0.0.1:1/x", "nothing listens"),
        (lambda url: url + "?sslmode=require", "TLS failed"),
    ],
)
async def test_operator_is_told_why_a_source_cannot_connect(world, warehouse, change, why):
    source = {"type": "postgres", "url": change(warehouse.url)}
    company = await world.company(wms=source, llm={"audio": {"provider": "disabled"}})
    refusal = await world.call(await company.person_token(), "get_stock_summary")
    assert (refusal["code"], why in refusal["message"]) == ("SOURCE_UNAVAILABLE", False)
    assert why in (await findings(world.settings, company.id))["source wms"].detail


def test_doctor_warns_of_a_model_that_openai_retires():
    openai = Endpoint(OPENAI_URL, "sk-1")
    [before] = retirement_of("gpt-4o-mini-tts-2025-12-15", openai, date(2027, 1, 5))
    [after] = retirement_of("tts-1", openai, date(2027, 1, 6))
    assert before.detail == "OpenAI ends it on 2027-01-06"
    assert after.detail == "OpenAI ended it on 2027-01-06"
    assert retirement_of("gpt-transcribe", openai, date(2027, 1, 6)) == []
    assert retirement_of("tts-1", Endpoint("http://127.0.0.1:1", None), date(2027, 1, 6)) == []


async def test_doctor_checks_the_templates_of_a_tenant_that_sends_reports(world):
    company = await world.company(packs=["calculadora"], subscriptions={"enabled": True})

    async def verdicts():
        found = await findings(world.settings, company.id)
        return [found[f"template guarita_{name}"].verdict for name in ("relatorio", "alerta")]

    assert await verdicts() == ["FAILED", "FAILED"]
    templates = company.approve_templates()
    templates["alert"].announce_move("MARKETING")
    assert await verdicts() == ["ok", "warning"]


async def test_doctor_names_each_thing_that_is_broken(world, model, speech, warehouse):
    await run_sql(warehouse.url, "DROP TABLE picking_orders")
    company = await world.company(
        wms={"type": "postgres", "url": warehouse.url},
        orchestration={"mode": "llm-mcp"},
        llm=model.settings() | speech.settings(),
    )
    world.accounts[company.number] = Account("outro-token", "segredo")
    model.script(JSONResponse({"error": {"message": "bad key"}}, 401))
    speech.synthesis = JSONResponse({"not": "audio"})
    found = await findings(world.settings, company.id)
    tools = {"tool get_picking_status", "tool get_order"}
    assert failed(found) == {*tools, "Meta token", "model modelo", "voice tts-1"}
    assert "picking_orders" in found["tool get_picking_status"].detail
    assert found["model modelo"].detail == "HTTP 401 from 127.0.0.1: bad key"
    assert "API key" in found["model modelo"].fix
    assert found["handoff"].verdict == "warning"

    edge = await world.company(
        wms={"type": "edge-agent"},
        edgeAgent={"token": "e" * 32},
        llm={"audio": {"provider": "disabled"}},
    )
    found = await findings(world.settings, edge.id)
    assert failed(found) == {"source wms"}
    assert "edge agent" in found["source wms"].fix


async def test_doctor_names_what_the_platform_lacks_and_migrates_nothing(new_world):
    settings = (await new_world(worker=False)).settings

    async def failures(**changes):
        return failed(await findings(settings.model_copy(update=changes)))

    nowhere = {
        "redis_url": SecretStr("redis://127.0.0.1:1"),
        "mcp_server_url": "http://127.0.0.1:1",
    }
    assert await failures(**nowhere) == {"Redis", "server", "workers"}
    assert await failures(guarita_secret_key=SecretStr("x" * 16)) == {"secret key"}
    assert await failures(database_url=SecretStr("postgresql://127.0.0.1:1/x")) == {"PostgreSQL"}
    await run_sql(settings.require("database_url"), "DELETE FROM schema_migrations WHERE version=9")
    assert await failures() == {"migrations"}


async def test_doctor_with_no_stack_fails_and_says_how_to_start_one():
    done = await guarita("doctor")
    assert done.returncode == 1
    assert "Fix: Start `guarita up`" in done.stdout
