import json
import re
import shlex
import stat
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest

from tests.support.commands import guarita, running_stack
from tests.support.loans import Journey
from tests.support.model_server import call, calls, says
from tests.support.stores import run_sql
from tests.support.world import mcp_client


def figure(label, text):
    return Decimal(
        re.search(rf"{label}: (?:R\$ )?([\d.,]+)", text)[1].replace(".", "").replace(",", ".")
    )


async def test_printed_answer_the_printed_mcp_line_and_postgres_agree(demo):
    [line] = [
        line for line in demo.output.splitlines() if "claude mcp add" in line and "--header" in line
    ]
    *_, url, _, header = shlex.split(line)
    async with mcp_client(url, dict([header.split(": ")])) as client:
        metrics = (await client.call_tool("get_stock_summary", {})).structured_content["metricas"]

    warehouse = demo.stack["env"]["DATABASE_URL"] + "_demo_warehouse"
    rows = await run_sql(
        warehouse,
        "SELECT branch_id, summary_date, on_hand_qty, stock_value FROM stock_daily_summary "
        "WHERE branch_id <> 'PR04'",
    )
    days = {day for _, day, *_ in rows}
    assert (len({branch for branch, *_ in rows}), len(days)) == (3, 430)
    latest = [row for row in rows if row[:2] == ("SP01", max(days))]
    assert figure("Em estoque", demo.output) == metrics["onHand"] == sum(row[2] for row in latest)
    value = sum(row[3] for row in latest)
    assert figure("Valor do estoque", demo.output) == Decimal(str(metrics["stockValue"])) == value


async def test_local_test_tenant_answers_from_mock(demo):
    async with mcp_client(
        demo.stack["mcpUrl"], {"x-mcp-token": "exemplo-claude-mcp-local"}
    ) as client:
        result = (await client.call_tool("get_picking_status", {})).structured_content
    assert (result["tenantId"], result["outcome"]) == ("tenant-teste-local", "ok")


def test_stack_file_and_secrets_are_private(demo):
    assert set(demo.stack["env"]) == {"DATABASE_URL", "REDIS_URL", "GUARITA_SECRET_KEY"}
    assert set(demo.stack["pids"]) >= {"web", "worker", "postgres", "valkey"}
    for name in ("stack.json", "secrets.json"):
        assert stat.S_IMODE((demo.data_dir / name).stat().st_mode) == 0o600


async def test_log_follows_a_turn_by_trace_id_without_text_or_secrets(demo):
    text = (demo.data_dir / "logs/guarita.log").read_text()
    events = [json.loads(line) for line in text.splitlines()]
    trace_id = next(event["trace_id"] for event in events if event["event"] == "turn_closed")
    traced = {
        (event["process"], event["event"]) for event in events if event.get("trace_id") == trace_id
    }
    assert traced >= {("web", "tool_called"), ("worker", "turn_closed")}
    for private in ("estoque", "5511999990001", "exemplo-", *demo.stack["env"].values()):
        assert private not in text


async def test_simulator_answers_only_to_its_own_pages(demo):
    url = f"{demo.stack['url']}/simulator/api"
    async with httpx2.AsyncClient(trust_env=False) as http:
        assert (
            await http.get(f"{url}/contacts", headers={"Host": "outro.example"})
        ).status_code == 400
        form = await http.post(
            f"{url}/chats/123456789012345/5511999990001", content='{"text": "oi"}'
        )
    assert form.status_code == 415


async def test_second_stack_in_the_same_folder_is_refused(demo):
    result = await guarita("up", "--port", 0, "--data-dir", demo.data_dir)
    assert result.returncode == 1
    assert "already running" in result.stderr
    assert demo.stack["pids"]


async def test_restore_into_a_running_stack_is_refused_without_naming_a_port(demo, tmp_path):
    await guarita("backup", tmp_path / "a.zip", "--data-dir", demo.data_dir)
    result = await guarita("restore", tmp_path / "a.zip", "--replace", "--data-dir", demo.data_dir)
    assert result.stderr.endswith("Stop it first, or use another data folder.\n")


async def test_demo_is_loopback_only(folder):
    result = await guarita(
        "demo", "--data-dir", folder, env={"PUBLIC_URL": "https://guarita.example"}
    )
    assert result.returncode == 1
    assert "loopback only" in result.stderr


async def test_printed_curls_work_as_pasted(demo):
    loan, question = [
        json.loads((await guarita("--silent", *shlex.split(command)[1:], program="curl")).stdout)
        for command in re.findall(r"curl .*?'\n", demo.output.replace("\\\n", ""))
    ]
    assert loan["output"]["needsCpf"] is True
    assert figure("Em estoque", question["text"]) == figure("Em estoque", demo.output)


async def test_printed_integrator_reaches_a_contract_and_the_crm_records_ana(demo):
    url = demo.stack["url"]
    async with httpx2.AsyncClient(trust_env=False) as http:
        journey = await Journey(
            SimpleNamespace(url=url, http=http), "exemplo-integrador-demo"
        ).up_to_offers()
        assert (await journey.call("create_contract", **journey.contract()))["contractId"]
        async with mcp_client(f"{url}/mcp", {"x-mcp-token": "exemplo-ana-claude-code"}) as client:
            await client.call_tool("get_user", {"user_id": "42"})
        calls = await http.get(
            f"{url}/sandbox/crm/calls", headers={"Authorization": "Bearer exemplo-token-do-crm"}
        )
    assert "ana@cliente-demo.example" in [each["caller"] for each in calls.json()["data"]]


async def test_printed_public_address_serves_the_dictionary_and_no_other_pack(demo):
    [url] = set(re.findall(r"http://\S+/public/\S+", demo.output))
    async with mcp_client(url, {}) as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert "A1_COD" in (await client.call_tool("campos", {"tabela": "SA1"})).content[0].text
    assert "campos" in names
    assert not names & {"lookup_customer_by_phone", "get_stock_summary"}


async def test_doctor_finds_nothing_wrong_with_the_demo(demo):
    done = await guarita("doctor", "--tenant", "cliente-demo", "--data-dir", demo.data_dir)
    assert done.returncode == 0, done.stdout
    assert "ok      cliente-demo: source crm" in done.stdout


async def test_protheus_company_answers_through_its_agent(demo):
    flags = ["--tenant", "cliente-protheus", "--data-dir", demo.data_dir]
    done = await guarita(
        "chat", *flags, stdin="vendas líquidas por vendedor no mês passado\n0101\n"
    )
    assert "• VERA ANTUNES: R$" in done.stdout


@pytest.mark.slow
@pytest.mark.timeout(300)
async def test_protheus_company_of_an_earlier_start_is_off_while_it_has_no_agent(folder):
    (folder / "tools").mkdir()
    for env, state in [({}, "active"), ({"TOOL_DEFINITIONS_DIR": "tools"}, "off"), ({}, "active")]:
        async with running_stack(folder, "demo", env=env) as demo:
            assert demo.stack["settings"]["meta_graph_base_url"].startswith(demo.stack["url"])
            done = await guarita("doctor", "--data-dir", demo.data_dir)
            assert done.returncode == 0, done.stdout
            assert ("cliente-protheus: tool" in done.stdout) == (state == "active")


def test_children_are_told_the_data_folder(demo):
    environment = Path(f"/proc/{demo.stack['pids']['web']}/environ").read_text().split("\0")
    assert f"GUARITA_DATA_DIR={demo.data_dir}" in environment


def test_demo_says_that_it_has_no_model_and_how_to_get_one(demo):
    for words in ("no model is in use", "OpenAI", "Ollama", "LiteLLM", "STT_MODEL"):
        assert words in demo.output


@pytest.mark.slow
async def test_three_variables_put_the_demo_in_llm_mcp(folder, model):
    model.script(calls(call("get_stock_summary")), says("O estoque vai **bem**."))
    env = {"LLM_BASE_URL": f"{model.url}/v1", "LLM_API_KEY": "sk-demo", "LLM_MODEL": "modelo"}
    result = await guarita("demo", "--check", "--port", 0, "--data-dir", folder, env=env)
    assert "O estoque vai *bem*.\n\nMode: llm-mcp, with modelo." in result.stdout
