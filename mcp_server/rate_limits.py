"""Calls and attempts, counted in Redis so that replicas share them."""

import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import structlog
from limits import RateLimitItemPerSecond
from limits.aio.storage import MemoryStorage
from limits.aio.strategies import FixedWindowRateLimiter
from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis

from shared.db.group_commit import GroupCommit
from shared.errors import SetupError

log = structlog.get_logger()

_REDIS_TIMEOUT_SECONDS = 0.5
_REDIS_RETRY_SECONDS = 2

# Fixed windows, many to a round trip: one for each call would be a tenth of the server's CPU.
_COUNT_EACH = """
    local waits = {}
    for index, key in ipairs(KEYS) do
        local count, seconds = string.match(key, '(%d+)/(%d+)$')
        local used = redis.call('INCR', key)
        if used == 1 then redis.call('EXPIRE', key, seconds) end
        if used <= tonumber(count) then
            waits[index] = 0
        else
            waits[index] = math.max(1, redis.call('PTTL', key))
        end
    end
    return waits
"""


@dataclass(slots=True)
class _Hit:
    window: str
    wait_seconds: int | None = None
    """`None` until Redis has counted it."""


class RateLimits:
    """Without Redis, or while it is down, each process counts alone."""

    def __init__(self, redis: Redis | None = None) -> None:
        self._redis = redis
        self._redis_down_until = 0.0
        self._hits = GroupCommit(self._count_in_redis)
        self._local = FixedWindowRateLimiter(MemoryStorage())

    async def seconds_to_wait(self, key: str, *, per_minute: int) -> int:
        """Count one call. Zero means that it may go ahead."""
        return await self.take(key, per_minute, 60)

    async def take(self, key: str, count: int, seconds: int) -> int:
        """Use one of `count` attempts in `seconds`. Returns the wait if none is left, else zero."""
        hit = _Hit(_window(key, count, seconds))
        await self._hits.submit(hit)
        if hit.wait_seconds is not None:
            return hit.wait_seconds
        limit = RateLimitItemPerSecond(count, seconds)
        if await self._local.hit(limit, key):
            return 0
        window = await self._local.get_window_stats(limit, key)
        return max(1, math.ceil(window.reset_time - time.time()))

    async def reset(self, key: str, count: int, seconds: int) -> None:
        await self._local.clear(RateLimitItemPerSecond(count, seconds), key)
        await self._ask_redis("DEL", _window(key, count, seconds))

    async def _count_in_redis(self, hits: list[_Hit]) -> None:
        windows = [hit.window for hit in hits]
        waits_ms = await self._ask_redis("EVAL", _COUNT_EACH, len(windows), *windows)
        if waits_ms is None:
            return
        for hit, wait_ms in zip(hits, waits_ms, strict=True):
            hit.wait_seconds = math.ceil(wait_ms / 1000)

    async def _ask_redis(self, *command: str | int) -> Any:
        """`None` if it cannot be reached."""
        if self._redis and time.monotonic() >= self._redis_down_until:
            try:
                return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]
            except (RedisError, OSError):
                log.warning("rate_limits_not_shared")
                self._redis_down_until = time.monotonic() + _REDIS_RETRY_SECONDS
        return None


def _window(key: str, count: int, seconds: int) -> str:
    return f"guarita:rate:{key}/{count}/{seconds}"


@asynccontextmanager
async def open_rate_limits(redis_url: str) -> AsyncIterator[RateLimits]:
    try:
        pool: Any = BlockingConnectionPool.from_url(
            redis_url,
            socket_timeout=_REDIS_TIMEOUT_SECONDS,
            socket_connect_timeout=_REDIS_TIMEOUT_SECONDS,
        )
    except ValueError:
        raise SetupError("REDIS_URL is not a Redis address (redis://…).") from None
    try:
        yield RateLimits(Redis(connection_pool=pool))
    finally:
        await pool.aclose()
