"""Starting child processes, restarting those that die, and leaving none behind."""

import asyncio
import contextlib
import json
import signal
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import structlog

from shared.errors import SetupError
from shared.process.periodic import PeriodicJob, running_periodically

log = structlog.get_logger()

_POLL_SECONDS = 0.05
_START_TIMEOUT_SECONDS = 90
_STOP_TIMEOUT_SECONDS = 25
_MIN_SECONDS_BETWEEN_STARTS = 1


@dataclass(frozen=True)
class Program:
    name: str
    command: Sequence[str | Path]
    log_path: Path | None = None
    """Where its output goes; ours if `None`."""
    stop_signal: signal.Signals = signal.SIGTERM
    options: Mapping[str, Any] = field(default_factory=dict)
    """Further arguments for `subprocess.Popen`."""

    def last_log_line(self) -> str:
        lines = self.log_path.read_text(errors="replace").splitlines() if self.log_path else []
        return next((line.strip() for line in reversed(lines) if line.strip()), "")


@dataclass(frozen=True)
class _Child:
    program: Program
    process: subprocess.Popen[bytes]
    started: float = field(default_factory=time.monotonic)


class Supervisor:
    def __init__(self, *, lock_fd: int, remove_on_death: Path) -> None:
        self._children: dict[str, _Child] = {}
        # The watchdog inherits the lock, so a new stack waits until the old one's servers are gone.
        self._watchdog_program = Program(
            "watchdog",
            [sys.executable, "-I", "-S", Path(__file__).with_name("watchdog.py"), remove_on_death],
            options={"stdin": subprocess.PIPE, "bufsize": 0, "pass_fds": [lock_fd]},
        )
        self._watchdog = _spawn(self._watchdog_program)

    @property
    def pids(self) -> dict[str, int]:
        children = {name: child.process.pid for name, child in self._children.items()}
        # "keeper" is the name that `stack.json` has always given it.
        return {**children, "keeper": self._watchdog.pid}

    def start(self, program: Program) -> None:
        self._children[program.name] = _Child(program, _spawn(program))
        self._tell_watchdog()

    async def run(self, program: Program) -> bool:
        """Run a program to its end. True if it succeeded."""
        self.start(program)
        process = self._children[program.name].process
        await _exit_of(process)
        self._forget(program.name)
        return process.returncode == 0

    async def wait_until(self, name: str, is_ready: Callable[[], Awaitable[bool]]) -> None:
        deadline = time.monotonic() + _START_TIMEOUT_SECONDS
        while not await is_ready():
            for child in self._children.values():
                if child.process.poll() is not None:
                    raise SetupError(_did_not_start(child.program))
            if time.monotonic() > deadline:
                raise SetupError(_did_not_start(self._children[name].program))
            await asyncio.sleep(_POLL_SECONDS)

    async def watch(self, on_restart: Callable[[], None]) -> None:
        """Restart whatever dies, until cancelled. What fails, as on a full disk, is tried again."""
        announced = self.pids

        async def look() -> None:
            nonlocal announced
            try:
                self._restart_dead()
                if self.pids != announced:
                    on_restart()
                    announced = self.pids
            except (OSError, SetupError) as error:
                log.warning("supervision_failed", reason=str(error))
                await asyncio.sleep(_MIN_SECONDS_BETWEEN_STARTS)

        async with running_periodically(PeriodicJob("children", look, _POLL_SECONDS)):
            await asyncio.Future()

    def _restart_dead(self) -> None:
        if self._watchdog.poll() is not None:
            if self._watchdog.stdin:
                self._watchdog.stdin.close()
            self._watchdog = _spawn(self._watchdog_program)
            self._tell_watchdog()
        for child in list(self._children.values()):
            code = child.process.poll()
            may_restart = time.monotonic() > child.started + _MIN_SECONDS_BETWEEN_STARTS
            if code is not None and may_restart:
                log.error("child_restarted", child=child.program.name, exit_code=code)
                self.start(child.program)

    async def stop(self) -> None:
        """Last started, first stopped: each finishes its work while what it needs is still up."""
        for name, child in reversed(list(self._children.items())):
            child.process.send_signal(child.program.stop_signal)
            try:
                await asyncio.wait_for(_exit_of(child.process), _STOP_TIMEOUT_SECONDS)
            except TimeoutError:
                child.process.kill()
                await _exit_of(child.process)
            self._forget(name)
        self._watchdog.communicate()

    def _forget(self, name: str) -> None:
        del self._children[name]
        self._tell_watchdog()

    def _tell_watchdog(self) -> None:
        children = [
            (child.process.pid, child.program.stop_signal) for child in self._children.values()
        ]
        # A dead watchdog is replaced by `watch`, and told again.
        with contextlib.suppress(BrokenPipeError):
            if self._watchdog.stdin:
                self._watchdog.stdin.write(json.dumps(children).encode() + b"\n")


@asynccontextmanager
async def open_supervisor(*, lock_fd: int, remove_on_death: Path) -> AsyncIterator[Supervisor]:
    supervisor = Supervisor(lock_fd=lock_fd, remove_on_death=remove_on_death)
    try:
        yield supervisor
    finally:
        await supervisor.stop()


def _spawn(program: Program) -> subprocess.Popen[bytes]:
    with program.log_path.open("ab") if program.log_path else contextlib.nullcontext() as output:
        options: dict[str, Any] = {"stdin": subprocess.DEVNULL, **program.options}
        try:
            # A session of its own keeps Ctrl-C from stopping everything at once, out of order.
            return subprocess.Popen(
                program.command, stdout=output, stderr=output, start_new_session=True, **options
            )
        except OSError as error:
            raise SetupError(f"Cannot run {program.command[0]}: {error.strerror}.") from error


async def _exit_of(process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:  # noqa: ASYNC110 - uvloop's subprocesses cannot change user
        await asyncio.sleep(_POLL_SECONDS / 5)


def _did_not_start(program: Program) -> str:
    if program.log_path is None:
        return f"{program.name} did not start: see its log"
    return f"{program.name} did not start: {program.last_log_line()} (see {program.log_path})"
