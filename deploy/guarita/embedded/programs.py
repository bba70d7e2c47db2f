"""Finding the servers' programs: conda-forge's, else the machine's own."""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from guarita.data_dir import make_passable
from guarita.embedded.install import MARKER
from guarita.settings import StackSettings
from guarita.supervisor import Program, Supervisor
from shared.errors import SetupError

_POSTGRES_MAJOR = 18
_OLDEST_POSTGRES_MAJOR = 15
_VALKEY_MAJOR = 9
# Distributions keep PostgreSQL's server programs off the PATH.
_POSTGRES_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
)


class Programs:
    def __init__(
        self, settings: StackSettings, supervisor: Supervisor, data_major: int | None
    ) -> None:
        """`data_major` is the PostgreSQL version that wrote the data, which no other can open."""
        self._supervisor = supervisor
        self._data_major = data_major
        self._channel = settings.guarita_conda_channel
        self._cache = settings.guarita_cache_dir
        self._major = data_major or _POSTGRES_MAJOR
        self._prefix = self._cache / f"postgresql{self._major}-valkey{_VALKEY_MAJOR}"
        self._tried_to_install = False

    async def postgres_folder(self) -> Path:
        version = self._data_major or f"{_OLDEST_POSTGRES_MAJOR} or later"
        name = f"PostgreSQL {version}"
        postgres = await self._find("postgres", self._own_postgres, name, "DATABASE_URL")
        return postgres.parent

    async def valkey(self) -> Path:
        return await self._find("valkey-server", _own_valkey, "Valkey or Redis", "REDIS_URL")

    async def _find(
        self, program: str, find_own: Callable[[], Path | None], name: str, variable: str
    ) -> Path:
        if not (self._prefix / MARKER).exists():
            # A stack that began on the machine's servers stays on them, and asks no network.
            own = find_own() if self._data_major else None
            if own:
                return own
            await self._install()
        if (self._prefix / MARKER).exists():
            return self._prefix / "bin" / program
        own = find_own()
        if own:
            click.echo(f"Using this machine's {own} instead.", err=True)
            return own
        raise SetupError(
            f"{name} could not be downloaded and is not installed. Install it "
            "(Debian: `apt install postgresql redis-server`; "
            f"macOS: `brew install postgresql valkey`), or set {variable}."
        )

    async def _install(self) -> None:
        if self._tried_to_install:
            return
        self._tried_to_install = True
        click.echo(f"Installing PostgreSQL and Valkey into {self._cache} (once, 50 MB)…", err=True)
        # If this fails the installer says so, and the machine's own servers get their turn.
        with suppress(OSError):
            make_passable(self._cache)
        specs = [f"postgresql={self._major}", f"valkey-server={_VALKEY_MAJOR}"]
        module = [sys.executable, "-P", "-m", "guarita.embedded.install"]
        command = [*module, self._channel, str(self._cache), str(self._prefix), *specs]
        await self._supervisor.run(Program("installer", command, options={"umask": 0o022}))

    def _own_postgres(self) -> Path | None:
        found = [path for glob in _POSTGRES_FOLDERS for path in Path("/").glob(f"{glob}/postgres")]
        on_path = shutil.which("postgres")
        if on_path:
            found.append(Path(on_path).resolve())
        by_major = {major_of(path): path for path in found if path.with_name("initdb").exists()}
        major = self._data_major or max([*by_major, _OLDEST_POSTGRES_MAJOR])
        return by_major.get(major)


def _own_valkey() -> Path | None:
    found = shutil.which("valkey-server") or shutil.which("redis-server")
    return Path(found) if found else None


def major_of(postgres: Path) -> int:
    output = subprocess.run([postgres, "--version"], capture_output=True, text=True, check=False)
    match = re.search(r"\(PostgreSQL\) (\d+)", output.stdout)
    return int(match[1]) if match else 0
