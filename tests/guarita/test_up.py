import json
import os
import signal
import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from guarita.embedded.valkey import redis_answers
from shared.web.serving import listen
from tests.support.commands import GUARITA, guarita, is_alive, running, running_stack
from tests.support.stores import run_sql
from tests.support.waiting import eventually
from tests.support.world import mcp_client

FILE = {
    "tenants": [
        {"tenantId": "cliente-demo", "name": "Real", "branches": ["A"], "wms": {"type": "mock"}}
    ],
    "mcpClients": [{"id": "erp", "token": "token-do-erp-0123456789", "allowedTenantIds": ["*"]}],
}


async def tenant_name(stack):
    async with mcp_client(stack["mcpUrl"], {"x-mcp-token": "token-do-erp-0123456789"}) as client:
        return (await client.call_tool("whoami", {})).structured_content["tenantName"]


def one_line(result):
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    return line


@pytest.mark.slow
async def test_stack_heals_leaves_no_orphan_and_keeps_its_data(folder):
    folder = folder / "com espaço"
    folder.mkdir()
    folder.chmod(0o755)
    (folder / "file.json").write_text(json.dumps(FILE))
    async with running_stack(folder, "up") as up:
        applied = await guarita(
            "apply", folder / "file.json", env={"GUARITA_DATA_DIR": str(up.data_dir)}
        )
        assert "created tenant" in applied.stdout

        killed = {up.stack["pids"][name] for name in ("web", "worker", "valkey", "keeper")}
        for pid in killed:
            os.kill(pid, signal.SIGKILL)
        await eventually(lambda: not killed & set(up.stack["pids"].values()))
        assert await tenant_name(up.stack) == "Real"

        pids = up.stack["pids"].values()
        await up.stop(signal.SIGKILL)
        await eventually(lambda: not any(map(is_alive, pids)))
        assert not (up.data_dir / "stack.json").exists()

    async with running_stack(folder, "up") as up:
        assert await tenant_name(up.stack) == "Real"
        pids = up.stack["pids"].values()
        assert await up.stop() == 0
        assert not any(map(is_alive, pids))
        assert not (up.data_dir / "stack.json").exists()

    assert "would disturb" in (await guarita("demo", "--port", 0, "--data-dir", up.data_dir)).stderr


async def test_embedded_servers_want_a_password_and_listen_on_loopback(demo):
    database = demo.stack["env"]["DATABASE_URL"]
    redis = demo.stack["env"]["REDIS_URL"]
    assert await run_sql(database, "SHOW listen_addresses") == [("127.0.0.1",)]
    with pytest.raises(psycopg.OperationalError, match="password"):
        await run_sql(database.replace(urlsplit(database).password, "errada"), "SELECT 1")
    assert await redis_answers(redis)
    assert not await redis_answers(f"redis://127.0.0.1:{urlsplit(redis).port}")


async def test_taken_port_is_one_clear_line(folder):
    with listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        line = one_line(await guarita("demo", "--port", port, "--data-dir", folder))
    assert f"port {port}: Address already in use. Choose another with --port." in line


async def test_unusable_data_folder_is_one_clear_line(folder):
    (folder / "file").touch()
    for path in (folder / "file", folder / "file" / "data"):
        assert f"Cannot use {path} as the data folder" in one_line(
            await guarita("up", "--data-dir", path)
        )


async def test_folder_that_the_servers_cannot_enter_is_one_clear_line(folder):
    (folder / "private").mkdir(mode=0o500)
    line = one_line(await guarita("up", "--port", 0, "--data-dir", folder / "private" / "data"))
    assert "Choose another with --data-dir" in line


@pytest.fixture
def offline(folder):
    """An empty cache, and a conda channel that is not there."""
    return {
        "GUARITA_CACHE_DIR": str(folder / "cache"),
        "GUARITA_CONDA_CHANNEL": (folder / "none").as_uri(),
    }


@pytest.mark.slow
async def test_without_conda_forge_the_machines_servers_are_used(folder, offline, demo):
    [(programs,)] = await run_sql(
        demo.stack["env"]["DATABASE_URL"], "SELECT setting FROM pg_config WHERE name = 'BINDIR'"
    )
    env = {**offline, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    result = await guarita("demo", "--check", "--port", 0, "--data-dir", folder / "data", env=env)
    assert "Using this machine's" in result.stderr
    assert result.returncode == 0
    assert "Em estoque" in result.stdout
    assert not (folder / "data" / "stack.json").exists()


async def test_without_any_server_it_says_how_to_get_one(folder, offline, stores):
    env = {**offline, "PATH": str(folder), "DATABASE_URL": await stores.new_database_url()}
    result = await guarita("up", "--port", 0, "--data-dir", folder / "data", env=env)
    assert result.returncode == 1
    assert "apt install postgresql redis-server" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    "worker",
    [
        [GUARITA, "worker"],
        [Path(sys.executable).with_name("arq"), "channel_bridge.worker.WorkerSettings"],
    ],
    ids=["guarita", "arq"],
)
@pytest.mark.slow
async def test_each_runtime_runs_alone(folder, stores, new_world, worker):
    variables = await stores.new_variables()
    world = await new_world(variables, worker=False)
    chat = await (await world.company()).chat()
    ports = {}
    for name in ("server", "ingress"):
        (folder / name).mkdir()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            ports[name] = str(probe.getsockname()[1])
    env = {
        **variables,
        "MCP_SERVER_URL": f"http://127.0.0.1:{ports['server']}/mcp",
        "META_GRAPH_BASE_URL": world.settings.meta_graph_base_url,
    }
    world.meta.deliveries.url = f"http://127.0.0.1:{ports['ingress']}/meta/webhook"
    async with (
        running(folder / "server", "server", "--port", ports["server"], env=env) as server,
        running(folder / "ingress", "ingress", "--port", ports["ingress"], env=env) as ingress,
        running(folder, *worker[1:], program=worker[0], env=env) as working,
    ):
        await working.wait_for("worker_started")
        assert await world.meta.say(chat.handset, "text", {"body": "estoque"})
        assert "Em estoque" in await chat.reply()
        for process in (working, ingress, server):
            assert await process.stop(signal.SIGTERM) == 0, process.output
        assert "get_stock_summary" in server.output
