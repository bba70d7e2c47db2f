"""Installs conda packages into a prefix: `install.py CHANNEL CACHE PREFIX SPEC…`.

A process of its own, because py-rattler can crash while the interpreter shuts down.
"""

import asyncio
import fcntl
import os
import sys
from pathlib import Path

MARKER = ".installed"

_SOLVE_TIMEOUT_SECONDS = 120


async def _install(channel: str, cache: Path, prefix: Path, specs: list[str]) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    solving = solve(
        [channel],
        specs,
        gateway=Gateway(cache_dir=cache / "repodata", show_progress=True),
        virtual_packages=VirtualPackage.detect(),
    )
    records = await asyncio.wait_for(solving, _SOLVE_TIMEOUT_SECONDS)
    sys.stderr.write(f"Downloading and unpacking {len(records)} packages…\n")
    await install(records, target_prefix=prefix, cache_dir=cache / "packages", show_progress=True)
    (prefix / MARKER).touch()


def _main(channel: str, cache: str, prefix: str, *specs: str) -> int:
    try:
        with (Path(cache) / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (Path(prefix) / MARKER).exists():
                asyncio.run(_install(channel, Path(cache), Path(prefix), list(specs)))
    except Exception as error:  # noqa: BLE001 - py-rattler's errors share no base class
        reason = str(error).partition("\n")[0] or type(error).__name__
        sys.stderr.write(f"Could not install: {reason}\n")
        return 1
    return 0


if __name__ == "__main__":
    code = _main(*sys.argv[1:])
    sys.stderr.flush()
    os._exit(code)
