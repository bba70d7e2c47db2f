"""Calls and attempts, counted in Redis so that replicas share them."""

import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import structlog
from limits import RateLimitItem, RateLimitItemPerSecond
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter
from redis import RedisError
from redis.asyncio import BlockingConnectionPool

from shared.errors import SetupError

log = structlog.get_logger()

T = TypeVar("T")

_REDIS_TIMEOUT_SECONDS = 0.5
_REDIS_RETRY_SECONDS = 2


class RateLimits:
    """Without Redis, or while it is down, each process counts alone."""

    def __init__(self, storage: RedisStorage | None = None) -> None:
        self._shared = FixedWindowRateLimiter(storage) if storage else None
        self._local = FixedWindowRateLimiter(MemoryStorage())
        self._redis_down_until = 0.0

    async def seconds_to_wait(self, key: str, *, per_minute: int) -> int:
        """Count one call. Zero means that it may go ahead."""
        return await self.take(key, per_minute, 60)

    async def take(self, key: str, count: int, seconds: int) -> int:
        """Use one of `count` turns in `seconds`. Returns the wait if none is left, else zero."""
        limit = RateLimitItemPerSecond(count, seconds)
        return await self._with_limiter(lambda limiter: _count(limiter, limit, key))

    async def reset(self, key: str, count: int, seconds: int) -> None:
        limit = RateLimitItemPerSecond(count, seconds)
        await self._with_limiter(lambda limiter: limiter.clear(limit, key))

    async def _with_limiter(self, act: Callable[[FixedWindowRateLimiter], Awaitable[T]]) -> T:
        if self._shared and time.monotonic() >= self._redis_down_until:
            try:
                return await act(self._shared)
            except (RedisError, OSError):
                log.warning("rate_limits_not_shared")
                self._redis_down_until = time.monotonic() + _REDIS_RETRY_SECONDS
        return await act(self._local)


async def _count(limiter: FixedWindowRateLimiter, limit: RateLimitItem, key: str) -> int:
    if await limiter.hit(limit, key):
        return 0
    window = await limiter.get_window_stats(limit, key)
    return max(1, math.ceil(window.reset_time - time.time()))


@asynccontextmanager
async def open_rate_limits(redis_url: str) -> AsyncIterator[RateLimits]:
    try:
        pool: Any = BlockingConnectionPool.from_url(
            redis_url,
            max_connections=32,
            socket_timeout=_REDIS_TIMEOUT_SECONDS,
            socket_connect_timeout=_REDIS_TIMEOUT_SECONDS,
        )
    except ValueError:
        raise SetupError("REDIS_URL is not a Redis address (redis://…).") from None
    try:
        yield RateLimits(
            RedisStorage(
                "async+redis://",
                implementation="redispy",
                key_prefix="guarita:rate",
                connection_pool=pool,
            )
        )
    finally:
        await pool.aclose()
