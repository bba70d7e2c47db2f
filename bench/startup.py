"""How long the command keeps its user waiting."""

import os
import statistics
import subprocess
import time
from pathlib import Path

from bench.lab import GUARITA
from bench.load import WrongReplyError
from tests.support.stores import public_folder

# None of the user's settings, but their cache of the embedded servers.
_KEPT = ("PATH", "HOME", "XDG_CACHE_HOME", "GUARITA_CACHE_DIR")


def time_commands(*, repeats: int) -> dict[str, float]:
    """Medians in seconds. A first run, which compiles and makes the database, is not counted."""
    with public_folder() as folder:
        demo = ["demo", "--port", "0", "--data-dir", str(folder / "demo")]
        runs = {
            "help": [_until("Usage:", ["--help"], folder) for _ in range(1 + 3 * repeats)],
            "demo": [_until("Ctrl-C", demo, folder) for _ in range(1 + repeats)],
        }
    return {name: statistics.median(seconds[1:]) for name, seconds in runs.items()}


def _until(words: str, arguments: list[str], folder: Path) -> float:
    env = {name: os.environ[name] for name in _KEPT if name in os.environ}
    started = time.perf_counter()
    with subprocess.Popen(
        [GUARITA, *arguments], env=env, cwd=folder, stdout=subprocess.PIPE, text=True
    ) as process:
        if not any(words in line for line in process.stdout):
            raise WrongReplyError(f"`guarita {arguments[0]}` ended before it said {words!r}.")
        seconds = time.perf_counter() - started
        process.terminate()
    return seconds
