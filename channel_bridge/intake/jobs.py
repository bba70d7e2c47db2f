"""The Redis queue, and the only module that knows arq.

A job is a wake-up that names conversations. The messages are in PostgreSQL, so a lost job, or no
Redis at all, only delays them until the next sweep.
"""

import asyncio
import json
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any
from uuid import UUID

import structlog
from arq import ArqRedis
from arq.connections import RedisSettings
from arq.worker import Worker, func
from redis import RedisError
from redis.asyncio import BlockingConnectionPool

from shared.errors import SetupError
from shared.process.periodic import PeriodicJob, running_periodically

log = structlog.get_logger()

QUEUE = "guarita:wake-ups"

_JOB = "wake"
_CONVERSATIONS_PER_JOB = 16
# A worker starts its jobs one by one, in four round trips each, and a busy one would fall behind.
# So under load each job carries what arrived over this long.
_GATHER_SECONDS = 0.1
_REDIS_TIMEOUT_SECONDS = 1
_RECONNECT_SECONDS = 0.5
_WARN_EVERY_SECONDS = 60

Waiting = Mapping[UUID, str]
"""Conversations that have work, each with its tenant."""


class WakeUps:
    """Enqueues in the background, so that no webhook waits for Redis."""

    def __init__(self, redis: ArqRedis) -> None:
        self._redis = redis
        self._waiting: dict[UUID, str] = {}
        self._any_waiting = asyncio.Event()

    def send(self, waiting: Waiting) -> None:
        self._waiting.update(waiting)
        self._any_waiting.set()

    async def enqueue(self) -> None:
        """Wait until there is something to send, and send it."""
        await self._any_waiting.wait()
        self._any_waiting.clear()
        pairs = list(self._waiting.items())
        self._waiting = {}
        try:
            for start in range(0, len(pairs), _CONVERSATIONS_PER_JOB):
                some = pairs[start : start + _CONVERSATIONS_PER_JOB]
                await self._redis.enqueue_job(_JOB, *some, _expires=60)
        except (RedisError, OSError) as error:
            log.warning("wake_ups_dropped", reason=type(error).__name__)
            await asyncio.sleep(_RECONNECT_SECONDS)


@asynccontextmanager
async def open_wake_ups(redis_url: str) -> AsyncIterator[WakeUps]:
    redis = _connect(redis_url)
    wake_ups = WakeUps(redis)
    async with _running("sending_wake_ups", wake_ups.enqueue, _GATHER_SECONDS, redis):
        yield wake_ups


@asynccontextmanager
async def taking_wake_ups(redis_url: str, wake: Callable[[Waiting], None]) -> AsyncIterator[None]:
    """Hand each job to `wake` during the block, whenever Redis can be reached."""

    async def job(_: dict[str, Any], *pairs: list[str]) -> None:
        wake({UUID(conversation_id): tenant_id for conversation_id, tenant_id in pairs})

    redis = _connect(redis_url)
    async with _running("taking_wake_ups", _Poller(redis, job).poll, _RECONNECT_SECONDS, redis):
        yield


def hosted_by_arq(redis_url: str, work: Callable[[], Awaitable[None]]) -> dict[str, Any]:
    """Settings with which the `arq` command runs `work` until a signal cancels it.

    It runs as the start-up hook, because arq's own loop ends at the first error from Redis.
    """

    async def start(_: dict[str, Any]) -> None:
        await work()

    return {
        "on_startup": start,
        "functions": [start],
        "redis_pool": _connect(redis_url),
        "redis_settings": RedisSettings.from_dsn(redis_url),
        "queue_name": QUEUE,
    }


class _Poller:
    def __init__(self, redis: ArqRedis, job: Callable[..., Any]) -> None:
        self._redis = redis
        self._job = job
        self._quiet_until = 0.0

    async def poll(self) -> None:
        """Until something fails."""
        # A new worker each time: one that failed in the middle of a poll miscounts its jobs.
        worker = Worker(
            [func(self._job, name=_JOB)],
            redis_pool=self._redis,
            queue_name=QUEUE,
            job_serializer=_serialize,
            job_deserializer=json.loads,
            handle_signals=False,
            poll_delay=0.025,
            job_timeout=10,
            max_tries=1,
            keep_result=0,
            log_results=False,
        )
        try:
            await worker.main()
        except (RedisError, OSError) as error:
            if time.monotonic() > self._quiet_until:
                self._quiet_until = time.monotonic() + _WARN_EVERY_SECONDS
                log.warning("wake_ups_unavailable", reason=type(error).__name__)
        finally:
            await asyncio.gather(*worker.tasks.values(), return_exceptions=True)


@asynccontextmanager
async def _running(
    name: str, run: Callable[[], Awaitable[None]], pause_seconds: float, redis: ArqRedis
) -> AsyncIterator[None]:
    # A run waits for work for as long as there is none. Each request to Redis has a timeout.
    job = PeriodicJob(name, run, pause_seconds, stuck_after_seconds=math.inf)
    try:
        async with running_periodically(job):
            yield
    finally:
        await redis.connection_pool.aclose()


def _connect(url: str) -> ArqRedis:
    try:
        pool: Any = BlockingConnectionPool.from_url(
            url,
            socket_timeout=_REDIS_TIMEOUT_SECONDS,
            socket_connect_timeout=_REDIS_TIMEOUT_SECONDS,
        )
    except ValueError:
        raise SetupError("REDIS_URL is not a Redis address (redis://…).") from None
    return ArqRedis(pool, job_serializer=_serialize, default_queue_name=QUEUE)


def _serialize(job: dict[str, Any]) -> bytes:
    # arq's default is pickle, which would let whoever writes to Redis run code here.
    return json.dumps(job, default=str).encode()
