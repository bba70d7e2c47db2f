"""The tenants that a page is about, and the addresses of a tenant's pages."""

from shared.pages.visits import OperatorVisit
from shared.tenants.tenant import Tenant
from shared.text.words import fold


def tenant_url(tenant_id: str, *rest: object) -> str:
    return "/".join(["/admin/tenants", tenant_id, *map(str, rest)])


async def tenant_in_path(visit: OperatorVisit) -> Tenant | None:
    """For a page that is served both under a tenant and on its own."""
    return await visit.tenant() if "tenant_id" in visit.request.path_params else None


async def chosen_tenants(visit: OperatorVisit) -> list[Tenant]:
    """The one that a page's filter names, else all within reach."""
    wanted = visit.query("tenant")
    return [await visit.tenant(wanted)] if wanted else await visit.tenants()


def by_name(tenants: list[Tenant]) -> list[Tenant]:
    """The active ones first."""
    return sorted(tenants, key=lambda tenant: (not tenant.active, fold(tenant.name)))
