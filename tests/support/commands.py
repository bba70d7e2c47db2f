"""Running `guarita` as its users do."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.forked import run_forked
from tests.support.waiting import eventually

GUARITA = Path(sys.executable).with_name("guarita")


async def guarita(*arguments, env=None, cwd="/", program=GUARITA, stdin=""):
    arguments = [*map(str, arguments)]
    env = {**os.environ, **(env or {})}
    options = {"env": {name: str(value) for name, value in env.items()}, "cwd": cwd, "timeout": 110}
    if program == GUARITA and env.get("PYTHONPATH") == os.environ.get("PYTHONPATH"):
        return await asyncio.to_thread(run_forked, arguments, stdin=stdin, **options)
    return await asyncio.to_thread(
        subprocess.run,
        [program, *arguments],
        input=stdin,
        capture_output=True,
        text=True,
        **options,
    )


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return bool(state.stdout.strip()) and not state.stdout.strip().startswith("Z")


@dataclass
class Running:
    process: subprocess.Popen
    folder: Path

    @property
    def data_dir(self):
        return self.folder / "data"

    @property
    def output(self):
        return (self.folder / "output").read_text()

    @property
    def stack(self):
        return json.loads((self.data_dir / "stack.json").read_text())

    async def wait_for(self, words):
        def said():
            assert self.process.poll() is None, self.output
            return words in self.output

        await eventually(said, seconds=100)

    async def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        return await asyncio.to_thread(self.process.wait, 60)


@asynccontextmanager
async def running(folder, *arguments, env=None, program=GUARITA):
    with (folder / "output").open("w") as output:
        process = subprocess.Popen(
            [program, *arguments],
            env={**os.environ, "GUARITA_DATA_DIR": str(folder / "data"), **(env or {})},
            cwd=folder,
            stdout=output,
            stderr=output,
        )
    started = Running(process, folder)
    try:
        yield started
    finally:
        await started.stop(signal.SIGTERM)


@asynccontextmanager
async def running_stack(folder, command, *flags, **options):
    async with running(folder, command, "--port", "0", *flags, **options) as started:
        await started.wait_for("Ctrl-C")
        yield started
