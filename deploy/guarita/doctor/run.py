"""The order of the checks: the platform first, then several tenants at a time."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace

from guarita.doctor import platform
from guarita.doctor.agents import check_agents
from guarita.doctor.findings import Finding
from guarita.doctor.providers import Providers
from guarita.doctor.tenants import check_operations, check_tools
from guarita.settings import StackSettings
from mcp_server.kinds.registry import load_catalog
from mcp_server.services import open_services
from shared.errors import SetupError
from shared.tenants.tenant import Tenant
from shared.web.clients import http_client

_TENANTS_AT_ONCE = 4
_HTTP_TIMEOUT_SECONDS = 10


async def examine(settings: StackSettings, tenant_id: str | None) -> AsyncIterator[Finding]:
    database = await platform.check_database(settings)
    for finding in [*database, await platform.check_redis(settings)]:
        yield finding
    # Without Redis the rest can still be tried, as long as there is an address for it.
    if any(finding.verdict != "ok" for finding in database) or not settings.redis_url:
        return
    try:
        catalog = load_catalog(settings)
    except SetupError as error:
        yield Finding("FAILED", "tool definitions", str(error), platform.FIX_DEFINITIONS)
        return
    async with (
        open_services(settings, catalog) as services,
        http_client(timeout_seconds=_HTTP_TIMEOUT_SECONDS) as http,
    ):
        store = services.store
        slots = asyncio.Semaphore(_TENANTS_AT_ONCE)
        named = [await store.tenants.require(tenant_id)] if tenant_id else None
        async for finding in platform.check_runtimes(settings, services, http):
            yield finding

        async def check(tenant: Tenant) -> list[Finding]:
            if not tenant.active:
                return [Finding("skipped", "everything", "the tenant is switched off")]
            every_tool = services.catalog.of(tenant.tenant_id).values()
            tools = [tool for tool in every_tool if tool.pack in tenant.packs]
            async with slots:
                return [
                    *[finding async for finding in check_tools(services, tenant)],
                    *[finding async for finding in check_agents(services.fleet, tenant)],
                    *await Providers(settings, store, http, tenant).check(tools),
                    *[finding async for finding in check_operations(settings, store, tenant)],
                ]

        async with asyncio.TaskGroup() as group:
            tenants = named or await store.tenants.all()
            tasks = [group.create_task(check(tenant)) for tenant in tenants]
            for tenant, task in zip(tenants, tasks, strict=True):
                for finding in await task:
                    yield replace(finding, subject=f"{tenant.tenant_id}: {finding.subject}")
