import gc
import os
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import pytest
import uvloop

from guarita.data_dir import open_data_dir
from guarita.embedded.stores import start_stores
from guarita.settings import StackSettings
from guarita.supervisor import open_supervisor
from shared.process.logs import configure_logs
from shared.web.serving import listen, local_url, serving
from tests.support.commands import running_stack
from tests.support.definitions import Definitions
from tests.support.engines import ENGINES, ON_EACH_ENGINE, open_engine, open_mysql, open_sqlserver
from tests.support.model_server import ModelServer
from tests.support.oracle import open_oracle
from tests.support.panel import open_browser
from tests.support.speech_server import SpeechServer
from tests.support.stores import Stores, public_folder, run_sql
from tests.support.warehouse import Warehouse
from tests.support.world import in_own_task, open_world

# Their tests go through whole conversations or commands, and take over half of the suite's time.
FLOW_FOLDERS = [
    Path(__file__).parent / folder
    for folder in (
        "channel_bridge/assistant/model",
        "channel_bridge/channels",
        "channel_bridge/speech",
        "channel_bridge/subscriptions",
        "channel_bridge/turns",
        "edge_agent",
        "guarita",
        "mcp_server/panel",
        "releases",
        "tool_definitions",
    )
]


def pytest_asyncio_loop_factories():
    return {"uvloop": uvloop.new_event_loop}


def pytest_collection_finish():
    # The collector would otherwise walk every module and test again and again.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture run in one process."""
    for item in items:
        if {"browser", "demo"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
        if set(ENGINES) & set(item.fixturenames):
            item.add_marker(pytest.mark.engines)
        if any(map(item.path.is_relative_to, FLOW_FOLDERS)):
            item.add_marker(pytest.mark.flows)
        group = "demo" if "demo" in item.fixturenames else item.path.stem
        # On a real server they would otherwise replace each other's tables.
        group = "oracle" if "oracle" in item.nodeid else group
        if item.get_closest_marker("engines"):
            group = "mysql" if "mysql" in item.nodeid else "sqlserver"
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def _no_settings_from_outside():
    """The developer's own database, keys and running stack stay out of the tests."""
    kept = {"guarita_cache_dir", "guarita_conda_channel"}
    with pytest.MonkeyPatch.context() as patch, public_folder() as empty:
        for name in list(os.environ):
            is_setting = name.lower() in StackSettings.model_fields.keys() - kept
            if is_setting or name.startswith("EDGE_") or "_QUERY_" in name:
                patch.delenv(name)
        patch.setenv("GUARITA_DATA_DIR", str(empty))
        patch.chdir(empty)
        configure_logs(StackSettings(), process="tests")
        yield


@pytest.fixture
def folder():
    with public_folder() as path:
        yield path


@pytest.fixture(scope="session")
async def stores():
    with public_folder(in_memory=True) as path:
        async with (
            open_data_dir(path) as data_dir,
            open_supervisor(
                lock_fd=data_dir.lock_fd, remove_on_death=data_dir.stack_file
            ) as parent,
        ):
            variables = await start_stores(StackSettings(), data_dir, parent)
            # Hundreds of databases are made here, and none has to survive a power cut.
            await run_sql(variables["DATABASE_URL"], "ALTER SYSTEM SET fsync = off")
            await run_sql(variables["DATABASE_URL"], "SELECT pg_reload_conf()")
            yield Stores(variables)


@pytest.fixture(scope="module")
async def world(stores):
    """Shared by a file's tests, each of which works in tenants of its own."""
    # The one Redis database that no test is given while this world lasts.
    variables = await stores.new_variables(redis_number=0)
    async with in_own_task(open_world(variables)) as opened:
        yield opened


@pytest.fixture
async def new_world(stores):
    """For a test that needs other settings, or breaks something."""
    async with AsyncExitStack() as stack:

        async def start(variables=None, **options):
            context = open_world(variables or await stores.new_variables(), **options)
            return await stack.enter_async_context(in_own_task(context))

        yield start


@pytest.fixture
def definitions(tmp_path):
    return Definitions(tmp_path / "tools")


@pytest.fixture(scope="session")
async def oracle():
    async with open_oracle() as server:
        yield server


@pytest.fixture(scope="session")
async def sqlserver(stores):
    async with open_sqlserver(stores) as server:
        yield server


@pytest.fixture(scope="session")
async def mysql():
    async with open_mysql() as server:
        yield server


@pytest.fixture(scope="session", params=ON_EACH_ENGINE)
async def engine(request, stores):
    async with open_engine(request.param, stores) as server:
        yield server


@pytest.fixture(scope="module")
async def browser():
    async with open_browser() as chromium:
        yield chromium


@pytest.fixture
async def company(world):
    return await world.company()


@pytest.fixture
async def chat(company):
    return await company.chat()


@pytest.fixture
async def warehouse(stores):
    empty = Warehouse(await stores.new_database_url())
    await empty.load()
    return empty


@asynccontextmanager
async def on_a_socket(server):
    with listen("127.0.0.1", 0) as listener:
        server.url = local_url(listener)
        async with serving(server.routes, listener):
            yield server


@pytest.fixture(scope="module")
async def _model_server():
    async with on_a_socket(ModelServer()) as server:
        yield server


@pytest.fixture
def model(_model_server):
    _model_server.reset()
    yield _model_server
    assert _model_server.refusals == []


@pytest.fixture(scope="module")
async def _speech_server():
    async with on_a_socket(SpeechServer()) as server:
        yield server


@pytest.fixture
def speech(_speech_server):
    _speech_server.reset()
    yield _speech_server
    assert _speech_server.refusals == []


@pytest.fixture(scope="session")
async def demo():
    with public_folder() as path:
        async with running_stack(
            path, "demo", "--data-dir", path / "data", env={"GUARITA_DATA_DIR": ""}
        ) as started:
            yield started
