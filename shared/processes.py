"""Stopping a process in good order."""

import asyncio
import signal


def stop_signal() -> asyncio.Event:
    """An event that SIGINT, SIGTERM and SIGHUP set from now on."""
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # `nohup` ignores SIGHUP on purpose.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    return stopping
