"""The folder where one stack keeps its secrets, data and logs."""

import asyncio
import fcntl
import json
import os
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shared.errors import SetupError
from shared.process.stack_file import STACK_FILE

# As long as a killed stack's watchdog may take to stop its servers.
_LOCK_WAIT_SECONDS = 5


@dataclass(frozen=True)
class Secrets:
    """What a data folder remembers, which can be read without holding the folder."""

    path: Path

    @property
    def secrets_file(self) -> Path:
        return self.path / "secrets.json"

    def remembered(self, name: str) -> Any:
        return self._read_secrets().get(name)

    def remember(self, name: str, value: object) -> None:
        write_private(
            self.secrets_file, json.dumps({**self._read_secrets(), name: value}, indent=2)
        )

    def secret(self, name: str, make: Callable[[], str] = lambda: secrets.token_hex(32)) -> str:
        """Generated once and kept."""
        if not self.remembered(name):
            self.remember(name, make())
        return str(self.remembered(name))

    def _read_secrets(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.secrets_file.read_text()))
        except FileNotFoundError:
            return {}
        except (OSError, TypeError, ValueError) as error:
            raise SetupError(
                f"Cannot read {self.secrets_file}. Restore it from a backup."
            ) from error


@dataclass(frozen=True)
class DataDir(Secrets):
    lock_fd: int

    @property
    def stack_file(self) -> Path:
        return self.path / STACK_FILE

    @property
    def demo_tools(self) -> Path:
        """The demo's TOOL_DEFINITIONS_DIR, unless it is given another."""
        return self.path / "demo-tools"

    def log_path(self, name: str) -> Path:
        return self.path / "logs" / f"{name}.log"


def write_private(path: Path, text: str) -> None:
    """Mode 0600 from the first byte, and never seen half written."""
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def make_passable(path: Path) -> None:
    """Create `path` so that the servers' account can pass through it, whatever the umask."""
    for folder in reversed([path, *path.parents]):
        if not folder.exists():
            folder.mkdir(exist_ok=True)
            folder.chmod(0o755)


@asynccontextmanager
async def open_data_dir(path: Path) -> AsyncIterator[DataDir]:
    """Prepare the folder and hold it against a second stack."""
    data_dir = _prepare(path)
    try:
        await _lock(data_dir)
        yield data_dir
    finally:
        os.close(data_dir.lock_fd)


def _prepare(path: Path) -> DataDir:
    try:
        make_passable(path)
        if not any(path.iterdir()):
            path.chmod(0o711 if os.geteuid() == 0 else 0o700)
        (path / "logs").mkdir(mode=0o700, exist_ok=True)
        return DataDir(path, os.open(path / "lock", os.O_RDWR | os.O_CREAT, 0o600))
    except OSError as error:
        raise SetupError(
            f"Cannot use {path} as the data folder: {error.strerror}. "
            "Choose another with --data-dir."
        ) from error


async def _lock(data_dir: DataDir) -> None:
    deadline = time.monotonic() + _LOCK_WAIT_SECONDS
    while True:
        try:
            fcntl.flock(data_dir.lock_fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            await asyncio.sleep(0.2)
            # A watchdog removes the stack file first, so one that stays means a living stack.
            if data_dir.stack_file.exists() or time.monotonic() > deadline:
                raise SetupError(
                    f"Guarita is already running in {data_dir.path}. "
                    "Stop it first, or use another data folder."
                ) from None
        else:
            data_dir.stack_file.unlink(missing_ok=True)
            return
