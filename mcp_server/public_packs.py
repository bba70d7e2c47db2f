"""Admitting a visitor with no credential to the packs that a tenant has published."""

from starlette.requests import Request

from mcp_server.callers import Caller
from mcp_server.results import rate_limited
from mcp_server.services import Services
from shared.text import clean
from shared.wire import CallError, ErrorCode


async def admit_visitor(services: Services, request: Request) -> Caller:
    """A guest of a tenant that, as far as the gate can see, has no other pack."""
    limit, address = (
        services.settings.public_calls_per_minute,
        request.client and request.client.host,
    )
    if wait := await services.rate_limits.seconds_to_wait(f"visitor:{address}", per_minute=limit):
        raise rate_limited(f"Over {limit} requests a minute.", wait)
    tenant = await services.store.tenants.get(clean(request.path_params["tenant_id"]))
    packs = tuple(
        name
        for name, pack in services.catalog.manifests.items()
        if tenant and tenant.active and pack.public and name in tenant.public_packs
        if name in tenant.packs
    )
    if not (tenant and packs):
        raise CallError(ErrorCode.NOT_FOUND, "Nothing is published at this address.")
    tools = services.catalog.of(tenant.tenant_id).values()
    return Caller(
        "guest",
        f"public:{tenant.tenant_id}",
        None,
        {tenant.tenant_id: tenant.model_copy(update={"packs": packs})},
        frozenset(tool.definition.scope for tool in tools if tool.pack in packs),
    )
