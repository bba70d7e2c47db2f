"""Not trying a refused password again and again, which would lock the customer's account."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog

from shared.wire import CallError, ErrorCode

log = structlog.get_logger()

T = TypeVar("T")

# Oracle locks an account at its tenth failure, however far apart they are.
_MAX_PAUSE_SECONDS = 24 * 3600


class LoginRefusedError(Exception):
    """The database turned the account away. One that is down or full has not."""


class Logins:
    """Of one address and password. Each refusal in a row doubles the pause before the next try."""

    def __init__(self, *, pause_seconds: float) -> None:
        self._first_pause_seconds = pause_seconds
        self._next_pause_seconds = pause_seconds
        self._paused_until = 0.0
        self._one_at_a_time = asyncio.Lock()

    async def attempt(self, connect: Callable[[], Awaitable[T]]) -> T:
        async with self._one_at_a_time:
            if time.monotonic() < self._paused_until:
                raise self._refusal() from LoginRefusedError("The last login was refused.")
            try:
                connection = await connect()
            except LoginRefusedError as error:
                self._pause()
                raise self._refusal() from error
            self._next_pause_seconds = self._first_pause_seconds
            return connection

    def _pause(self) -> None:
        seconds = self._next_pause_seconds
        log.warning("source_login_refused", pause_seconds=seconds)
        self._paused_until = time.monotonic() + seconds
        self._next_pause_seconds = min(2 * seconds, _MAX_PAUSE_SECONDS)

    def _refusal(self) -> CallError:
        minutes = math.ceil((self._paused_until - time.monotonic()) / 60)
        return CallError(
            ErrorCode.SOURCE_UNAVAILABLE,
            "The source's database refused the login. So as not to lock the account, it is not "
            f"tried again for {minutes} min, or until the operator changes its user or password.",
        )
