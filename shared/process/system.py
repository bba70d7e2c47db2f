"""What a long-running process asks of the system: open files, and notice to stop."""

import asyncio
import signal
from contextlib import suppress

_OPEN_FILES = 65_536


def allow_open_files() -> None:
    """The usual soft limit of 1,024 is fewer than a thousand tenants' connections."""
    # Windows has no such module, and the edge agent imports this one there.
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if 0 <= soft < wanted:
        # macOS may allow less than its hard limit says.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def stop_signal() -> asyncio.Event:
    """An event that SIGINT, SIGTERM and SIGHUP set from now on."""
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # `nohup` ignores SIGHUP on purpose.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    return stopping
