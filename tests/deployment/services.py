"""A compose file's services as plain processes.

Commands, variables and health checks are those that Compose resolves. What changes is where things
are: each `name:port` becomes a port on loopback, and each volume a folder.
"""

import asyncio
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from shared.web.serving import listen
from tests.deployment.images import IS_ROOT, Image, replay
from tests.support.waiting import eventually

_PORTS = {"postgres": 5432, "valkey": 6379, "server": 3000, "ingress": 3000, "gateway": 2020}
_NOBODY = 65534


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(listen("127.0.0.1", 0)).getsockname()[1] for _ in range(count)]


def compose(tools, folder, *files, env=None):
    flags = [word for file in files for word in ("--file", file)]
    command = [tools / "docker-compose", *flags, "config", "--format=json"]
    return subprocess.run(command, cwd=folder, env=env or {}, capture_output=True, text=True)


def resolve(*arguments, **options):
    result = compose(*arguments, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout.replace("$$", "$"))["services"]


@dataclass
class Container:
    command: list
    health_check: list | None
    options: dict
    log: Path

    async def run(self, *command, stdin=b""):
        """As `docker exec -i` would."""
        # Docker hands the pipe to the container's user, who can then open it as /dev/stdin.
        piped = ["sh", "-c", 'cat | "$@"', "-", *command]
        return await asyncio.to_thread(
            subprocess.run, piped, input=stdin, capture_output=True, timeout=120, **self.options
        )

    async def output(self, *command, stdin=b""):
        result = await self.run(*command, stdin=stdin)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    async def is_healthy(self):
        return not self.health_check or (await self.run(*self.health_check)).returncode == 0

    @asynccontextmanager
    async def running(self):
        with self.log.open("a") as log:
            process = subprocess.Popen(self.command, stdout=log, stderr=log, **self.options)

        async def started():
            # Paces the health checks, each a process. A service without one has to stay up so long.
            await asyncio.sleep(0.5)
            assert process.poll() is None, self.log.read_text()
            return await self.is_healthy()

        try:
            await eventually(started, seconds=120)
            yield self
        finally:
            process.send_signal(signal.SIGINT if "postgres" in self.command else signal.SIGTERM)
            await asyncio.to_thread(process.wait, 60)
            sys.stdout.write(self.log.read_text()[-3000:])


class Host:
    def __init__(self, folder, tools):
        self.folder = folder
        self.path = f"{tools}:{os.defpath}"
        self.ports = dict(zip(_PORTS, free_ports(len(_PORTS)), strict=True))
        self._images = {}
        self._numbers = itertools.count()

    def build(self, services):
        for service in services.values():
            build = service.get("build")
            if build and service["image"] not in self._images:
                context = Path(build["context"])
                root = self.folder / f"image{len(self._images)}"
                self._images[service["image"]] = replay(
                    context / build["dockerfile"],
                    context,
                    root,
                    path=self.path,
                    args=build.get("args"),
                )

    def container(self, name, service):
        own = self._writable(self.folder / f"{name}{next(self._numbers)}")
        image = self._images.get(service["image"]) or Image(own, {"PATH": self.path})
        mounts = {mount["target"]: self._mount(mount) for mount in service.get("volumes", [])}
        mounts |= dict.fromkeys(service.get("tmpfs", []), own)

        def here(text):
            for other, port in _PORTS.items():
                for host in (other, "127.0.0.1")[: 1 + (other == name)]:
                    text = text.replace(f"{host}:{port}", f"127.0.0.1:{self.ports[other]}")
            targets = "|".join(mounts) or "(?!)"
            return re.sub(rf"(?<![^:])({targets})(?![^/:])", lambda m: str(mounts[m[0]]), text)

        if IS_ROOT and image.user and "/data" in mounts:
            # A new volume takes the owner of the image's folder.
            os.chown(mounts["/data"], image.at("/data").stat().st_uid, -1)

        env = image.env | {key: here(value) for key, value in service["environment"].items()}
        command = [*image.entrypoint, *map(image.inside, service.get("command") or image.cmd)]
        options = {"env": env, "cwd": own}
        if IS_ROOT:
            user = image.user or _NOBODY
            options |= {"user": user, "group": user, "extra_groups": []}
        kind, *check = service.get("healthcheck", {}).get("test", [None])
        shell = ["sh", "-c"] if kind == "CMD-SHELL" else []
        check = [*shell, *map(here, check)]
        container = Container(command, check, options, own.with_suffix(".log"))
        self._stand_in_for_base_image(name, container, mounts)
        return container

    def _stand_in_for_base_image(self, name, container, mounts):
        env = container.options["env"]
        port = str(self.ports.get(name))
        match name:
            case "postgres":
                env |= {"PGPORT": port, "PGDATA": f"{mounts['/var/lib/postgresql/data']}/17"}
                subprocess.run(
                    ["bash", "-ec", _POSTGRES_FIRST_START], check=True, **container.options
                )
            case "valkey":
                container.command += ["--bind", "127.0.0.1", "--port", port]
            case "gateway":
                data = str(mounts["/data"])
                env |= {"XDG_DATA_HOME": data, "XDG_CONFIG_HOME": data, "GATEWAY_HEALTH_PORT": port}
                container.health_check[0] = shutil.which("wget")
            case "server" | "ingress" | "worker":
                env |= {"GUARITA_HOST": "127.0.0.1", "PORT": str(self.ports.get(name, 0))}

    def _mount(self, mount):
        if mount["type"] == "volume":
            return self._writable(self.folder / f"volume-{mount['source']}")
        Path(mount["source"]).mkdir(exist_ok=True)
        return mount["source"]

    def _writable(self, path):
        path.mkdir(exist_ok=True)
        path.chmod(0o777)
        return path


_POSTGRES_FIRST_START = """
echo "$POSTGRES_PASSWORD" >password
initdb --username="$POSTGRES_USER" --pwfile=password --auth=scram-sha-256 $POSTGRES_INITDB_ARGS
echo "CREATE DATABASE $POSTGRES_USER" | postgres --single postgres
"""
