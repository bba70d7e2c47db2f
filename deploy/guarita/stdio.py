"""`guarita stdio` for a credential: the stores that it needs, found or started."""

import json
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from guarita.data_dir import DataDir, open_data_dir, write_private
from guarita.embedded.stores import start_stores
from guarita.settings import StackSettings
from guarita.supervisor import open_supervisor
from mcp_server.transports.stdio import serve_credential
from shared.errors import SetupError
from shared.process.logs import configure_logs
from shared.process.settings import load_settings


async def run_stdio(settings: StackSettings) -> None:
    if settings.guarita_token is None:
        raise SetupError(
            "Set GUARITA_TOKEN to a credential (see `guarita credentials create`), "
            "or serve one pack without any: --pack NAME."
        )
    configure_logs(settings, process="stdio")
    async with _with_stores(settings) as complete:
        await serve_credential(complete, settings.guarita_token.get_secret_value())


@asynccontextmanager
async def _with_stores(settings: StackSettings) -> AsyncIterator[StackSettings]:
    folder = settings.guarita_data_dir
    async with AsyncExitStack() as resources:
        if not settings.database_url:
            try:
                data_dir = await resources.enter_async_context(open_data_dir(folder))
            except SetupError:
                # Clients start several copies at once, and another may have got there first.
                if not load_settings(StackSettings, guarita_data_dir=folder).database_url:
                    raise
            else:
                await _start(settings, data_dir, resources)
        yield load_settings(StackSettings, guarita_data_dir=folder)


async def _start(settings: StackSettings, data_dir: DataDir, resources: AsyncExitStack) -> None:
    supervisor = await resources.enter_async_context(
        open_supervisor(lock_fd=data_dir.lock_fd, remove_on_death=data_dir.stack_file)
    )
    resources.callback(data_dir.stack_file.unlink, missing_ok=True)
    stores = await start_stores(settings, data_dir, supervisor)
    pids = {"supervisor": os.getpid(), **supervisor.pids}
    write_private(data_dir.stack_file, json.dumps({"env": stores, "pids": pids}, indent=2))
