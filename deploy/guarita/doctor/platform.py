"""Checks of what all tenants share: the stores, the schema, the server and the workers."""

import asyncio
from collections.abc import AsyncIterator

import httpx2
from redis import RedisError
from redis.asyncio import Redis

from channel_bridge.operations.heartbeat import living_workers
from guarita.doctor.findings import Finding
from guarita.settings import StackSettings
from mcp_server.services import Services
from shared.db.database import Connection, connect
from shared.db.history.counts import count_waiting_messages
from shared.db.keyring import open_keyring
from shared.db.migrate import pending_migrations
from shared.errors import SetupError

FIX_DEFINITIONS = "Correct the file, and run `guarita tools check`."

_START = "Start `guarita up`, or correct {} and start that server."
_TIMEOUT_SECONDS = 3


async def check_database(settings: StackSettings) -> list[Finding]:
    """Migrates nothing: older processes may still be running on this schema."""
    try:
        connection = await connect(settings.require("database_url"))
    except SetupError as error:
        return [Finding("FAILED", "PostgreSQL", str(error), _START.format("DATABASE_URL"))]
    async with connection:
        migrations = await _check_migrations(connection)
        findings = [Finding("ok", "PostgreSQL"), migrations]
        if migrations.verdict == "ok":
            findings.append(await _check_secret_key(connection, settings))
    return findings


async def _check_migrations(connection: Connection) -> Finding:
    try:
        pending = await pending_migrations(connection)
    except SetupError as error:
        fix = "Run the release that this database was last used with."
        return Finding("FAILED", "migrations", str(error), fix)
    if pending:
        fix = "Restart Guarita on this release. It migrates as it starts."
        return Finding(
            "FAILED", "migrations", f"{len(pending)} not applied, from {pending[0]}", fix
        )
    return Finding("ok", "migrations")


async def _check_secret_key(connection: Connection, settings: StackSettings) -> Finding:
    try:
        await open_keyring(connection, settings.require("guarita_secret_key"))
    except SetupError as error:
        fix = "Set GUARITA_SECRET_KEY to the key that the server has."
        return Finding("FAILED", "secret key", str(error), fix)
    return Finding("ok", "secret key")


async def check_redis(settings: StackSettings) -> Finding:
    try:
        async with Redis.from_url(settings.require("redis_url")) as redis:
            await asyncio.wait_for(redis.ping(), _TIMEOUT_SECONDS)
    except (SetupError, RedisError, OSError) as error:
        return Finding("FAILED", "Redis", str(error) or "no answer", _START.format("REDIS_URL"))
    except ValueError:
        raise SetupError("REDIS_URL is not a Redis address (redis://…).") from None
    return Finding("ok", "Redis")


async def check_runtimes(
    settings: StackSettings, services: Services, http: httpx2.AsyncClient
) -> AsyncIterator[Finding]:
    faults = services.catalog.faults.values()
    for fault in faults:
        yield Finding("FAILED", "tool definitions", fault, FIX_DEFINITIONS)
    if not faults:
        yield Finding("ok", "tool definitions", f"{len(services.catalog.every_tool())} tools")
    yield await _check_server(settings.mcp_server_url, http)

    db = services.store.db
    workers = len(await living_workers(db))
    if workers:
        yield Finding("ok", "workers", f"{workers} running")
    else:
        yield Finding("FAILED", "workers", "none is running", "Start `guarita worker`.")
    late = await count_waiting_messages(db, longer_than_seconds=settings.turn_timeout_seconds)
    if late:
        detail = f"{late} messages have waited longer than a turn may take"
        yield Finding("warning", "queue", detail, "See why at /conversations/queue.")


async def _check_server(url: str, http: httpx2.AsyncClient) -> Finding:
    """As a worker reaches it. With no token, only an MCP endpoint answers 401."""
    try:
        response = await http.post(url, json={"jsonrpc": "2.0", "id": 1, "method": "ping"})
    except httpx2.HTTPError as error:
        detail = f"no answer at {url} ({type(error).__name__})"
    else:
        if response.status_code in (200, 401):
            return Finding("ok", "server", url)
        detail = f"{url} answered {response.status_code}"
    fix = "Start `guarita server`, and give it and the workers the same MCP_SERVER_URL."
    return Finding("FAILED", "server", detail, fix)
