"""The benchmark's own PostgreSQL, Valkey and processes, all on loopback and gone afterwards."""

import asyncio
import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg

from bench.load import cpu_seconds
from guarita.data_dir import open_data_dir
from guarita.embedded.postgres import create_database
from guarita.embedded.stores import start_stores
from guarita.settings import StackSettings
from guarita.supervisor import Program, Supervisor, open_supervisor
from tests.support.stores import public_folder

PEERS = Path(__file__).with_name("peers")
GUARITA = Path(sys.executable).with_name("guarita")
SECRET = "only-for-this-benchmark"  # noqa: S105

# Parts are prepared side by side, and two may want the same peer.
_INSTALLING: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

Variables = Mapping[str, str]


@dataclass(frozen=True)
class Server:
    process: psutil.Process
    port: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@dataclass(frozen=True)
class Lab:
    folder: Path
    supervisor: Supervisor
    stores: Variables
    monitor: psycopg.Connection
    redis_numbers: itertools.count = field(default_factory=itertools.count)

    async def new_database(self, name: str) -> str:
        await create_database(self.stores["DATABASE_URL"], name)
        return f"{self.stores['DATABASE_URL'].rpartition('/')[0]}/{name}"

    def new_redis(self) -> str:
        return f"{self.stores['REDIS_URL'].removesuffix('/0')}/{next(self.redis_numbers)}"

    def start(self, name: str, command: Sequence[str | Path], env: Variables) -> psutil.Process:
        """With none of the user's own settings, so that it can reach nothing real."""
        options = {"env": {"PATH": os.environ["PATH"], **env}, "cwd": self.folder}
        self.supervisor.start(Program(name, command, self.folder / f"{name}.log", options=options))
        return psutil.Process(self.supervisor.pids[name])

    async def serve(self, name: str, command: Sequence[str | Path], env: Variables) -> Server:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        server = Server(self.start(name, [*command, "--port", str(port)], env), port)
        await self.supervisor.wait_until(name, lambda: _answers(port))
        return server

    async def apply(self, name: str, document: object, env: Variables) -> None:
        path = self.folder / f"{name}.json"
        path.write_text(json.dumps(document))
        await _run([GUARITA, "apply", path], env=env, cwd=self.folder, stdout=subprocess.DEVNULL)

    def database_connections(self, process: psutil.Process) -> int:
        port = urlsplit(self.stores["DATABASE_URL"]).port
        remotes = [link.raddr for link in process.net_connections() if link.raddr]
        return [remote.port for remote in remotes].count(port)

    def database_cpu_seconds(self) -> float:
        # Asked of the server: `children()` would read every process of the machine.
        pids = self.monitor.execute("SELECT pid FROM pg_stat_activity").fetchall()
        processes = [psutil.Process(self.supervisor.pids["postgres"])]
        for (pid,) in pids:
            with suppress(psutil.NoSuchProcess):
                processes.append(psutil.Process(pid))
        return cpu_seconds(processes)


@asynccontextmanager
async def open_lab() -> AsyncIterator[Lab]:
    with public_folder() as folder:
        # Each of a thousand tenants has connections of its own, and the loading is heavy.
        async with _open_stores(folder) as lab:
            lab.monitor.execute("ALTER SYSTEM SET max_connections = 2500")
            lab.monitor.execute("ALTER SYSTEM SET max_wal_size = '8GB'")
        async with _open_stores(folder) as lab:
            yield lab


@asynccontextmanager
async def _open_stores(folder: Path) -> AsyncIterator[Lab]:
    settings = StackSettings(database_url=None, redis_url=None, guarita_secret_key=None)
    async with (
        open_data_dir(folder / "data") as data,
        open_supervisor(lock_fd=data.lock_fd, remove_on_death=data.stack_file) as supervisor,
    ):
        stores = await start_stores(settings, data, supervisor)
        with psycopg.connect(stores["DATABASE_URL"], autocommit=True) as monitor:
            yield Lab(folder, supervisor, stores, monitor)


async def peer_environment(name: str) -> Path:
    """An environment that holds exactly `peers/NAME.txt`. Made once, inside this one."""
    async with _INSTALLING[name]:
        return await _install_peer(name)


async def _install_peer(name: str) -> Path:
    pins = PEERS / f"{name}.txt"
    home = Path(sys.prefix, "peers", name)
    installed = home / pins.name
    if installed.exists() and installed.read_text() == pins.read_text():
        return home
    python = home / "bin/python"
    create = [sys.executable, "-m", "venv", "--clear", home]
    install = [python, "-m", "pip", "install"]
    uv = shutil.which("uv")
    if uv:
        create.append("--without-pip")
        install = [uv, "pip", "install", "--python", python]
    await _run(create)
    await _run([*install, "--quiet", "--requirement", pins])
    shutil.copy(pins, installed)
    return home


async def serve_peer(lab: Lab, environment: str, app: str, env: Variables) -> Server:
    home = await peer_environment(environment)
    options = "--host 127.0.0.1 --loop uvloop --http httptools --no-access-log --log-level warning"
    command = [home / "bin/uvicorn", app, "--factory", "--app-dir", PEERS, *options.split()]
    return await lab.serve(app, command, {"BENCH_TOKEN": SECRET, **env})


async def _run(command: Sequence[str | Path], **options: object) -> None:
    await asyncio.to_thread(subprocess.run, command, check=True, **options)


async def _answers(port: int) -> bool:
    try:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"GET /health HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n")
        answer = await reader.read()
    except OSError:
        return False
    writer.close()
    return bool(answer)
