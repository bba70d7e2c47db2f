"""A tenant's open journeys, masked."""

from starlette.responses import Response

from mcp_server.actions.overview import list_journeys
from mcp_server.admin.offered import tools_of
from mcp_server.catalog import Catalog
from mcp_server.services import Services
from shared.pages.visits import OperatorVisit
from shared.tenants.tenant import Tenant


async def index(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    journeys = await list_journeys(services.store, tenant.tenant_id)
    return visit.render("journeys.html", tenant=tenant, journeys=journeys)


def has_journeys(catalog: Catalog, tenant: Tenant) -> bool:
    return any(tool.definition.journey for tool in tools_of(catalog, tenant))
