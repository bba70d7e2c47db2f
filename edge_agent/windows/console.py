"""Ctrl+C on Windows, where it does not wake an event loop that is waiting on sockets."""

import asyncio

import win32api
import win32con


def stop_signal() -> asyncio.Event:
    """An event that Ctrl+C and Ctrl+Break set from now on."""
    stopping = asyncio.Event()
    loop = asyncio.get_running_loop()

    def handle(event: int) -> bool:
        """Windows calls it in a thread of its own."""
        is_a_stop = event in (win32con.CTRL_C_EVENT, win32con.CTRL_BREAK_EVENT)
        if is_a_stop:
            loop.call_soon_threadsafe(stopping.set)
        return is_a_stop

    win32api.SetConsoleCtrlHandler(handle, True)
    return stopping
