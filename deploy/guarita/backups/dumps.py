"""Running `pg_dump` and `pg_restore`."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from guarita.data_dir import open_data_dir
from guarita.embedded.programs import Programs, major_of
from guarita.settings import StackSettings
from guarita.supervisor import open_supervisor
from shared.errors import SetupError

# The role that restores may have another name, and owns everything.
_PORTABLE = ("--no-owner", "--no-privileges", "--no-password")


async def find_tools(settings: StackSettings, major: int) -> Path:
    """The folder of both programs: the machine's if of that version, else conda-forge's."""
    own = shutil.which("pg_dump")
    if own and major_of(Path(own)) == major:
        return Path(own).parent
    with tempfile.TemporaryDirectory() as folder:
        async with (
            open_data_dir(Path(folder)) as scratch,
            open_supervisor(lock_fd=scratch.lock_fd, remove_on_death=scratch.stack_file) as parent,
        ):
            return await Programs(settings, parent, major).postgres_folder()


def dump(tools: Path, url: str, target: IO[bytes]) -> None:
    """One snapshot, so the product may go on running."""
    options = ("--format=custom", "--no-unlogged-table-data")
    with _running(tools / "pg_dump", url, *options, stdout=subprocess.PIPE) as process:
        shutil.copyfileobj(process.stdout, target)


def load(tools: Path, url: str, source: IO[bytes]) -> None:
    """All of it or none."""
    with (
        _running(
            tools / "pg_restore", url, "--single-transaction", stdin=subprocess.PIPE
        ) as process,
        suppress(BrokenPipeError),
    ):
        shutil.copyfileobj(source, process.stdin)


@contextmanager
def _running(program: Path, url: str, *options: str, **pipes: Any) -> Iterator[Any]:
    address: dict[str, Any] = conninfo_to_dict(url)
    # Arguments can be read by every user of the machine.
    password = {"PGPASSWORD": address.pop("password")} if "password" in address else {}
    command = [str(program), *_PORTABLE, *options, f"--dbname={make_conninfo(**address)}"]
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        process = subprocess.Popen(command, env=os.environ | password, stderr=errors, **pipes)
        try:
            yield process
        except BaseException:
            process.kill()
            raise
        finally:
            process.communicate()
        if process.returncode:
            errors.seek(0)
            raise SetupError(errors.readline().strip() or f"{program.name} failed.")
