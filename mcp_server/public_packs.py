"""Admitting a visitor with no credential to the packs that a tenant has published."""

from starlette.requests import Request

from mcp_server.callers import Caller
from mcp_server.catalog import Catalog
from mcp_server.credentials import EVERY
from mcp_server.results import rate_limited
from mcp_server.services import Services
from shared.tenants.tenant import Tenant
from shared.text.words import clean
from shared.wire import CallError, ErrorCode


async def admit_visitor(services: Services, request: Request) -> Caller:
    limit, address = (
        services.settings.public_calls_per_minute,
        request.client and request.client.host,
    )
    if wait := await services.rate_limits.seconds_to_wait(f"visitor:{address}", per_minute=limit):
        raise rate_limited(f"Over {limit} requests a minute.", wait)
    tenant = await services.store.tenants.get(clean(request.path_params["tenant_id"]))
    if not (tenant and tenant.active and (visitor := visitor_of(services.catalog, tenant))):
        raise CallError(ErrorCode.NOT_FOUND, "Nothing is published at this address.")
    return visitor


def visitor_of(catalog: Catalog, tenant: Tenant) -> Caller | None:
    """A guest of a tenant that, as far as the gate can see, has only its published packs."""
    public = {name for name, pack in catalog.manifests.items() if pack.public}
    if not (packs := tuple(p for p in tenant.packs if p in public and p in tenant.public_packs)):
        return None
    reach = {tenant.tenant_id: tenant.model_copy(update={"packs": packs})}
    return Caller("guest", f"public:{tenant.tenant_id}", None, reach, frozenset({EVERY}))
