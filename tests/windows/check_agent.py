"""The agent on Windows, as far as Wine can show it."""

import asyncio
import json
import shutil
from contextlib import asynccontextmanager

import psycopg
import pytest

from tests.support.datasets import COLUMNS, load_table, sales_with
from tests.support.edge import agents_online, put_behind_the_edge, variables_for
from tests.support.stores import run_sql
from tests.support.waiting import eventually
from tests.support.warehouse import stock
from tests.windows.wine import ENVIRONMENT, GUARITA_EDGE

pytestmark = pytest.mark.timeout(900)

STOCK = {"stock_daily_summary": [stock(on_hand=7, name="Viga de aço")]}
SECONDS = 90
CTRL_C = b"\x03"


@pytest.fixture
async def home(windows):
    await windows.run(GUARITA_EDGE, "service", "install", check=True)
    yield windows.home
    await windows.run(GUARITA_EDGE, "service", "remove", check=True)
    assert (windows.home / ".env").exists()
    shutil.rmtree(windows.home)


async def configure(folder, company, **settings):
    """As Notepad saves it."""
    await put_behind_the_edge(company)
    variables = variables_for(company, sql_timeout_ms=60_000, **settings)
    lines = ["# Conexão", *(f"{name}='{value}'" for name, value in variables.items())]
    (folder / ".env").write_text("\r\n".join(lines), encoding="utf-8-sig", newline="")


async def start(windows, company):
    await windows.run("net", "start", "guarita-edge", check=True)
    await eventually(lambda: agents_online(company), seconds=SECONDS)


@asynccontextmanager
async def a_call_in_hand(company, warehouse):
    """It hangs until the block ends, and must then be answered."""

    async def is_hanging():
        sql = "SELECT 1 FROM pg_locks WHERE NOT granted"
        return await run_sql(warehouse.url, sql)

    token = await company.person_token()
    async with await psycopg.AsyncConnection.connect(warehouse.url) as connection:
        await connection.execute("LOCK stock_daily_summary")
        call = asyncio.create_task(company.world.call(token, "get_stock_summary"))
        await eventually(is_hanging, seconds=SECONDS)
        yield
    assert (await call)["metricas"]["onHand"] == 7


async def until_refusing(company):
    token = await company.person_token()

    async def is_busy():
        return (await company.world.call(token, "get_picking_status")).get("code") == "AGENT_BUSY"

    await eventually(is_busy, seconds=SECONDS)


@pytest.fixture
async def company(new_world, definitions):
    definitions.write("vendas.yaml", sales_with("vendas") | {"title": "Vendas de aço"})
    settings = {"tool_definitions_dir": definitions.folder, "edge_agent_timeout_ms": 25_000}
    world = await new_world(worker=False, **settings)
    return await world.company()


async def test_service_answers_logs_and_finishes_its_work_when_stopped(
    windows, home, company, warehouse
):
    await warehouse.load(**STOCK)
    await configure(home, company, postgres_url=warehouse.url)
    assert "ok      link" in (await windows.run(GUARITA_EDGE, "check", check=True)).stdout
    await start(windows, company)
    found = await company.world.call(await company.person_token(), "find_product", query="aço")
    assert found["rows"][0]["productName"] == "Viga de aço"

    async with a_call_in_hand(company, warehouse):
        stopping = asyncio.create_task(windows.run("net", "stop", "guarita-edge"))
        await until_refusing(company)
    await stopping

    async def is_gone():
        return not await agents_online(company)

    await eventually(is_gone, seconds=SECONDS)
    lines = [json.loads(line) for line in (home / "logs/edge.log").read_text().splitlines()]
    assert lines[0]["event"] == "connected"
    assert ("stock", "1 rows") in [(each.get("operation"), each.get("result")) for each in lines]
    assert (home / "logs/service.log").read_text() == ""


async def test_running_service_takes_what_the_dba_pulls(windows, home, company, warehouse):
    await configure(home, company, postgres_url=warehouse.url)
    await load_table(warehouse.url, "sales", COLUMNS, [])
    token = await company.person_token()
    await start(windows, company)
    assert (await company.world.call(token, "vendas"))["code"] == "OPERATION_UNKNOWN"
    await windows.run(GUARITA_EDGE, "pull", stdin="y\n", check=True)

    async def is_answered():
        return (await company.world.call(token, "vendas")).get("outcome") == "ok"

    await eventually(is_answered, seconds=SECONDS)
    assert "-- vendas, a dataset" in (await windows.run(GUARITA_EDGE, "statements")).stdout
    await windows.run(GUARITA_EDGE, "draft", "sales", "--to", "rascunho.yaml", check=True)
    assert "Ticket médio" in (windows.drive / "rascunho.yaml").read_text(encoding="utf-8")


async def test_service_that_cannot_start_says_why_and_installing_again_keeps_the_settings(
    windows, home
):
    settings = (home / ".env").read_text() + "EDGE_AGENT_CONCURRENCY=muitos\n"
    (home / ".env").write_text(settings)
    await windows.run(GUARITA_EDGE, "service", "install", check=True)
    assert (home / ".env").read_text() == settings
    await windows.run("net", "start", "guarita-edge")

    def has_said_why():
        return "Error: EDGE_AGENT_CONCURRENCY" in (home / "logs/service.log").read_text()

    await eventually(has_said_why, seconds=SECONDS)


async def test_mysql_and_oracle_drivers(windows, home, company, mysql, oracle):
    await mysql.load(STOCK)
    await oracle.load(STOCK)
    of_oracle = {
        "edge_data_backend": "oracle",
        "oracle_connect_string": oracle.address.connect_string,
        "oracle_user": oracle.address.user,
        "oracle_password": oracle.address.password,
    }
    for settings in (mysql.agent_settings, of_oracle):
        await configure(home, company, **settings)
        assert "ok      stock" in (await windows.run(GUARITA_EDGE, "check")).stdout


async def test_sql_servers_driver_imports(windows):
    """Microsoft's ODBC library, inside it, does not start under Wine."""
    await windows.run(rf"{ENVIRONMENT}\Scripts\python.exe", "-c", "import mssql_python", check=True)


async def test_in_a_terminal_it_reads_the_working_folder_and_stops_at_ctrl_c(
    windows, company, warehouse
):
    await warehouse.load(STOCK)
    await configure(windows.drive, company, postgres_url=warehouse.url, log_file="edge.log")
    with windows.in_a_terminal(GUARITA_EDGE) as (process, keyboard):
        await eventually(lambda: agents_online(company), seconds=SECONDS)
        async with a_call_in_hand(company, warehouse):
            keyboard.write(CTRL_C)
            await until_refusing(company)
        assert await asyncio.to_thread(process.wait, SECONDS) == 0
    assert '"result":"1 rows"' in (windows.drive / "edge.log").read_text()


async def test_service_sid_is_derived_as_windows_derives_trusted_installers(windows):
    code = "from edge_agent.windows.installing import *; print(service_sid('TrustedInstaller'))"
    printed = await windows.run(rf"{ENVIRONMENT}\Scripts\python.exe", "-c", code, check=True)
    known = "S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464"
    assert printed.stdout.strip() == known
