"""The Redis queue, and the only module that knows arq.

A job is a wake-up that names a conversation. The messages are in PostgreSQL, so a lost job only
delays them until the next sweep.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import replace
from typing import Any
from uuid import UUID

import structlog
from arq import ArqRedis
from arq.connections import RedisSettings
from arq.worker import create_worker, func
from redis import ConnectionError as RedisConnectionError
from redis import RedisError
from redis.asyncio import BlockingConnectionPool
from redis.asyncio.retry import Retry
from redis.backoff import ConstantBackoff

from shared.errors import SetupError

log = structlog.get_logger()

QUEUE = "guarita:wake-ups"

_JOB = "wake"
_REDIS_TIMEOUT_SECONDS = 1
_LAST_POLL_SECONDS = 3
_BAD_URL = "REDIS_URL is not a Redis address (redis://…)."

Wake = Callable[[UUID], Awaitable[None]]


def _serialize(job: dict[str, Any]) -> bytes:
    # arq's default is pickle, which would let whoever writes to Redis run code here.
    return json.dumps(job, default=str).encode()


class WakeUps:
    """Enqueues in the background, so that no webhook waits for Redis."""

    def __init__(self, redis: ArqRedis) -> None:
        self._redis = redis
        self._waiting: dict[UUID, None] = {}
        self._any_waiting = asyncio.Event()

    def send(self, conversation_ids: Iterable[UUID]) -> None:
        self._waiting.update(dict.fromkeys(conversation_ids))
        self._any_waiting.set()

    async def run(self) -> None:
        while await self._any_waiting.wait():
            self._any_waiting.clear()
            batch, self._waiting = self._waiting, {}
            try:
                for conversation_id in batch:
                    await self._redis.enqueue_job(_JOB, str(conversation_id), _expires=60)
            except (RedisError, OSError) as error:
                log.warning("wake_ups_dropped", reason=type(error).__name__)


@asynccontextmanager
async def open_wake_ups(redis_url: str) -> AsyncIterator[WakeUps]:
    try:
        pool: Any = BlockingConnectionPool.from_url(
            redis_url,
            socket_timeout=_REDIS_TIMEOUT_SECONDS,
            socket_connect_timeout=_REDIS_TIMEOUT_SECONDS,
        )
    except ValueError:
        raise SetupError(_BAD_URL) from None
    wake_ups = WakeUps(ArqRedis(pool, job_serializer=_serialize, default_queue_name=QUEUE))
    task = asyncio.create_task(wake_ups.run())
    try:
        yield wake_ups
    finally:
        task.cancel()
        await asyncio.wait([task])
        await pool.aclose()


def worker_options(redis_url: str, runtime: AbstractAsyncContextManager[Wake]) -> dict[str, Any]:
    """Settings for an arq worker that opens `runtime` and hands it each wake-up."""
    resources = AsyncExitStack()

    async def start(ctx: dict[str, Any]) -> None:
        ctx[_JOB] = await resources.enter_async_context(runtime)

    async def stop(_: dict[str, Any]) -> None:
        await resources.aclose()

    async def wake(ctx: dict[str, Any], conversation_id: str) -> None:
        await ctx[_JOB](UUID(conversation_id))

    return {
        "functions": [func(wake, name=_JOB)],
        "on_startup": start,
        "on_shutdown": stop,
        "redis_settings": _redis_settings(redis_url),
        "queue_name": QUEUE,
        "job_serializer": _serialize,
        "job_deserializer": json.loads,
        "poll_delay": 0.025,
        "job_timeout": 10,
        "max_tries": 1,
        "keep_result": 0,
        "log_results": False,
    }


async def work(options: dict[str, Any], stopping: asyncio.Event) -> None:
    """Run a worker in this event loop until `stopping` is set."""
    worker = create_worker(options, handle_signals=False)
    running, stopped = asyncio.create_task(worker.async_run()), asyncio.create_task(stopping.wait())
    try:
        await asyncio.wait([running, stopped], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()
    except (RedisError, OSError) as error:
        raise SetupError(f"Cannot reach Redis at REDIS_URL ({type(error).__name__}).") from error
    finally:
        stopped.cancel()
        # This ends arq's loop after its current poll, rather than in the middle of a command.
        worker.burst, worker.max_burst_jobs = True, 0
        await asyncio.wait([running], timeout=_LAST_POLL_SECONDS)
        running.cancel()
        await asyncio.wait([running])
        # Turns in hand finish even when Redis is gone, which arq's own shutdown needs first.
        await options["on_shutdown"](worker.ctx)
        await asyncio.gather(worker.close(), running, return_exceptions=True)


def _redis_settings(url: str) -> RedisSettings:
    try:
        settings = RedisSettings.from_dsn(url)
    except (RuntimeError, ValueError):
        raise SetupError(_BAD_URL) from None
    # Long enough to ride out a restart of Redis.
    return replace(
        settings,
        retry=Retry(ConstantBackoff(0.25), 40),
        retry_on_error=[RedisConnectionError, OSError],
    )
