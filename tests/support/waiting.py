"""Waiting for something to happen, with a deadline."""

import asyncio
import inspect
import time


async def eventually(check, *, seconds=40):
    """The first truthy value of `check`, which may be async."""
    deadline = time.monotonic() + seconds
    while True:
        value = check()
        if inspect.isawaitable(value):
            value = await value
        if value:
            return value
        assert time.monotonic() < deadline, f"still {value!r} after {seconds} s"
        await asyncio.sleep(0.02)
