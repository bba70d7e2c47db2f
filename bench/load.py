"""Closed-loop load over kept-alive connections, and the CPU that it cost each server."""

import asyncio
import random
import statistics
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import httptools
import psutil

_REPLY_TIMEOUT_SECONDS = 90


class WrongReplyError(Exception):
    """A server answered something else than what was asked, which voids the run."""


@dataclass
class Reply:
    status: int = 0
    headers: dict[bytes, bytes] = field(default_factory=dict)
    body: bytes = b""
    is_complete: bool = False

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers[name.lower()] = value

    def on_body(self, chunk: bytes) -> None:
        self.body += chunk

    def on_message_complete(self) -> None:
        self.is_complete = True


@dataclass(frozen=True)
class Link:
    """One connection. httpx would spend more CPU on a request than the servers under test do."""

    port: int
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    @classmethod
    async def to(cls, port: int) -> "Link":
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        return cls(port, reader, writer)

    async def post(self, path: str, headers: Mapping[str, str], body: bytes) -> Reply:
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.writer.write(
            f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n{lines}"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode()
            + body
        )
        reply = Reply()
        parser = httptools.HttpResponseParser(reply)
        while not reply.is_complete:
            chunk = await self.reader.read(2**16)
            if not chunk:
                raise WrongReplyError(f"Port {self.port} hung up.")
            parser.feed_data(chunk)
        reply.status = parser.get_status_code()
        return reply


Ask = Callable[[Link], Awaitable[None]]
"""Makes one request, and raises `WrongReplyError` unless the reply is right."""


@dataclass(frozen=True)
class Slice:
    """One stretch of load on one case."""

    seconds: float
    cpu_seconds: float
    database_seconds: float
    latencies: list[float]


@dataclass
class Case:
    name: str
    port: int
    processes: Sequence[psutil.Process]
    ask: Ask
    connections: int = 16
    warm_up: int = 200
    pause_seconds: float = 0
    """The longest of the random waits before each request."""
    slices: list[Slice] = field(default_factory=list)
    resident_mb: float = 0

    @property
    def count(self) -> int:
        return sum(len(part.latencies) for part in self.slices)

    @property
    def cpu_ms(self) -> float:
        return cpu_ms(self.slices)

    @property
    def database_ms(self) -> float:
        return 1000 * sum(part.database_seconds for part in self.slices) / self.count

    @property
    def per_second(self) -> float:
        return self.count / sum(part.seconds for part in self.slices)

    def latency_ms(self, percentile: int) -> float:
        pooled = [latency for part in self.slices for latency in part.latencies]
        return 1000 * statistics.quantiles(pooled, n=100, method="inclusive")[percentile - 1]


def cpu_ms(slices: Sequence[Slice]) -> float:
    """For each request."""
    requests = sum(len(part.latencies) for part in slices)
    return 1000 * sum(part.cpu_seconds for part in slices) / requests


def cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    """User and system time, with that of children which have ended."""
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


def resident_mb(*processes: psutil.Process) -> float:
    return sum(process.memory_info().rss for process in processes) / 2**20


async def drive(
    case: Case,
    database_cpu: Callable[[], float] = lambda: 0,
    *,
    seconds: float = 600,
    count: int = 10**9,
) -> Slice:
    """Ask until either bound is reached. Every reply is in before the CPU is read."""
    links = [await Link.to(case.port) for _ in range(case.connections)]
    remaining = count
    latencies: list[float] = []

    async def keep_asking(link: Link) -> None:
        nonlocal remaining
        while remaining > 0 and time.perf_counter() < started + seconds:
            remaining -= 1
            if case.pause_seconds:
                await asyncio.sleep(random.uniform(0, case.pause_seconds))
            asked = time.perf_counter()
            await case.ask(link)
            latencies.append(time.perf_counter() - asked)

    database_before = database_cpu()
    before = cpu_seconds(case.processes)
    started = time.perf_counter()
    try:
        async with asyncio.timeout(seconds + _REPLY_TIMEOUT_SECONDS):
            await asyncio.gather(*map(keep_asking, links))
        elapsed = time.perf_counter() - started
        # What a server does after it has replied counts too.
        await asyncio.sleep(0.05)
        spent = cpu_seconds(case.processes) - before
    finally:
        for link in links:
            link.writer.close()
    return Slice(
        seconds=elapsed,
        cpu_seconds=spent,
        database_seconds=database_cpu() - database_before,
        latencies=latencies,
    )


async def interleave(
    cases: Sequence[Case], database_cpu: Callable[[], float], *, rounds: int, seconds: float
) -> None:
    """Short slices in shuffled order, so that drift in the machine's speed affects all alike."""
    for case in cases:
        await drive(case, count=case.warm_up)
    order = random.Random(0)
    for _ in range(rounds):
        for case in order.sample(cases, len(cases)):
            case.slices.append(await drive(case, database_cpu, seconds=seconds))
            case.resident_mb = resident_mb(*case.processes)
