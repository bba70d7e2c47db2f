"""The whole product on one machine and one port."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import click
import httpx2
from pydantic import SecretStr

from channel_bridge.simulator import GRAPH_PATH
from guarita.data_dir import DataDir, open_data_dir, write_private
from guarita.embedded.stores import start_stores
from guarita.settings import StackSettings
from guarita.supervisor import Program, Supervisor, open_supervisor
from mcp_server.kinds.registry import load_catalog
from mcp_server.tools.catalog import Catalog
from shared.db.store import Store, open_store
from shared.process.disk import Disk
from shared.process.logs import configure_logs
from shared.process.periodic import PeriodicJob, running_periodically
from shared.process.settings import load_settings
from shared.process.system import stop_signal
from shared.web.clients import http_client
from shared.web.serving import listen, local_url

RAN_UP = "ranUp"
"""Remembered in a data folder whose tenants may be real."""

# Settings that start with one of these describe this process, or are published under `env`.
_UNPUBLISHED = ("guarita_", "log_", "test_data_", "port", "database_url", "redis_url")


@dataclass(frozen=True)
class Stack:
    url: str
    settings: StackSettings
    """As the children see them."""
    stores: Mapping[str, str]
    store: Store
    catalog: Catalog
    data_dir: DataDir
    supervisor: Supervisor
    http: httpx2.AsyncClient
    runtimes: Sequence[Program]

    @property
    def mcp_url(self) -> str:
        return f"{self.url}/mcp"

    @property
    def public_url(self) -> str:
        if self.settings.public_url:
            return self.settings.public_url
        host = self.settings.guarita_host
        port = self.url.rpartition(":")[2]
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def start_runtimes(self) -> None:
        for program in self.runtimes:
            self.supervisor.start(program)

    async def wait_until_ready(self) -> None:
        async def answers() -> bool:
            try:
                return (await self.http.get(f"{self.url}/health", timeout=0.5)).is_success
            except httpx2.HTTPError:
                return False

        await self.supervisor.wait_until("web", answers)

    async def supervise(self, announcement: str) -> None:
        """Publish `stack.json`, say so, and restart children that die, until cancelled."""
        self._publish()
        click.echo(announcement)
        disk = Disk(self.settings)
        # So that the log tells of a full disk even if nobody asks `/ready`.
        look_at_disk = partial(asyncio.to_thread, disk.is_full)
        async with running_periodically(PeriodicJob("disk", look_at_disk, every_seconds=1)):
            await self.supervisor.watch(on_restart=self._publish)

    def _publish(self) -> None:
        stack = {
            "url": self.url,
            "mcpUrl": self.mcp_url,
            "publicUrl": self.public_url,
            "env": self.stores,
            "pids": {"supervisor": os.getpid(), **self.supervisor.pids},
            "settings": _settings_to_publish(self.settings),
        }
        write_private(self.data_dir.stack_file, json.dumps(stack, indent=2))


def _settings_to_publish(settings: StackSettings) -> dict[str, Any]:
    """What other commands need in order to see tenants and tools as this stack does."""
    given = {*settings.model_fields_set, "query_variables"}
    names = {name for name in given if not name.startswith(_UNPUBLISHED)}
    values = settings.model_dump(mode="json", include=names)
    for name in names:
        value = getattr(settings, name)
        if isinstance(value, SecretStr):
            values[name] = value.get_secret_value()
    return {name: value for name, value in values.items() if value != {}}


@asynccontextmanager
async def open_stack(settings: StackSettings, *, demo: bool = False) -> AsyncIterator[Stack]:
    """Start the stores. The runtimes wait for `start_runtimes`."""
    async with AsyncExitStack() as resources:
        enter = resources.enter_async_context
        data_dir = await enter(open_data_dir(settings.guarita_data_dir))
        # Held here and lent to the web process, so its restart refuses no connection.
        listener = resources.enter_context(listen(settings.guarita_host, settings.port))
        url = local_url(listener)
        supervisor = await enter(
            open_supervisor(lock_fd=data_dir.lock_fd, remove_on_death=data_dir.stack_file)
        )
        resources.callback(data_dir.stack_file.unlink, missing_ok=True)
        stores = await start_stores(settings, data_dir, supervisor)

        variables = {
            **stores,
            "GUARITA_DATA_DIR": str(data_dir.path),
            "GUARITA_HOST": settings.guarita_host,
            "MCP_SERVER_URL": f"{url}/mcp",
        }
        if demo:
            variables |= _demo_variables(settings, data_dir, url)
        flags: dict[str, Any] = {name.lower(): value for name, value in variables.items()}
        settings = load_settings(StackSettings, **flags)
        configure_logs(settings, process="supervisor")
        # A wrong statement or key, or a newer database, is one clear line here, and not a child
        # that keeps dying.
        catalog = load_catalog(settings)
        store = await enter(open_store(settings))

        http = await enter(http_client(timeout_seconds=10))
        yield Stack(
            url=url,
            settings=settings,
            stores=stores,
            store=store,
            catalog=catalog,
            data_dir=data_dir,
            supervisor=supervisor,
            http=http,
            runtimes=_runtimes(variables, listener.fileno(), simulator=demo),
        )


def _demo_variables(settings: StackSettings, data_dir: DataDir, url: str) -> dict[str, str]:
    variables = {
        "META_GRAPH_BASE_URL": url + GRAPH_PATH,
        "LOG_FILE": str(settings.log_file or data_dir.log_path("guarita")),
    }
    if settings.llm_model and not settings.orchestration_mode_default:
        variables["ORCHESTRATION_MODE_DEFAULT"] = "llm-mcp"
    if not settings.tool_definitions_dir:
        data_dir.demo_tools.mkdir(exist_ok=True)
        variables["TOOL_DEFINITIONS_DIR"] = str(data_dir.demo_tools)
    return variables


def _runtimes(variables: Mapping[str, str], listener_fd: int, *, simulator: bool) -> list[Program]:
    guarita = [sys.executable, "-P", "-m", "guarita"]
    env = {**os.environ, **variables}
    web = [*guarita, "web", f"--fd={listener_fd}"]
    if simulator:
        web.append("--simulator")
    return [
        Program("web", web, options={"env": env, "pass_fds": [listener_fd]}),
        Program("worker", [*guarita, "worker"], options={"env": env}),
    ]


async def run_up(settings: StackSettings) -> None:
    async with open_stack(settings) as stack:
        stack.data_dir.remember(RAN_UP, True)
        stack.start_runtimes()
        await stack.wait_until_ready()
        await stack.supervise(
            f"Guarita is up. Ctrl-C stops it.\n"
            f"  MCP      {stack.public_url}/mcp\n"
            f"  Webhook  {stack.public_url}/meta/webhook\n"
            f"  Data     {stack.data_dir.path}"
        )


async def until_stopped(main: Coroutine[Any, Any, None]) -> None:
    """Run `main`, cancelling it on a stop signal and letting it clean up."""
    stopped = asyncio.create_task(stop_signal().wait())
    task = asyncio.create_task(main)
    await asyncio.wait([stopped, task], return_when=asyncio.FIRST_COMPLETED)
    stopped.cancel()
    task.cancel()
    await asyncio.wait([task])
    if not task.cancelled():
        task.result()
