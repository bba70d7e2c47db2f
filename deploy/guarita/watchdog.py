"""Stops the stack's processes when their supervisor dies, even by `kill -9`.

Run as a script with only the standard library. Each line on stdin lists the processes that are
alive, as `[[pid, signal], …]`. The pipe closes when the supervisor ends, however it ends.
"""

import contextlib
import json
import os
import signal
import sys
import time
from pathlib import Path

_GRACE_SECONDS = 3


def main() -> None:
    # Blocks until the supervisor is gone. Only its last list counts.
    children = []
    for line in sys.stdin:
        children = json.loads(line)
    for leftover in sys.argv[1:]:
        Path(leftover).unlink(missing_ok=True)
    alive = [pid for pid, stop_signal in children if _signal(pid, stop_signal)]
    deadline = time.monotonic() + _GRACE_SECONDS
    while alive and time.monotonic() < deadline:
        time.sleep(0.02)
        alive = [pid for pid in alive if _signal(pid, 0)]
    for pid in alive:
        _signal(pid, signal.SIGKILL)


def _signal(pid: int, number: int) -> bool:
    with contextlib.suppress(OSError):
        os.kill(pid, number)
        return True
    return False


if __name__ == "__main__":
    main()
