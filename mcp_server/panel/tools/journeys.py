"""A tenant's open journeys, masked."""

from starlette.responses import Response

from mcp_server.kinds.http.journey_records import list_journeys
from mcp_server.panel.tool_choices import tools_of
from mcp_server.services import Services
from mcp_server.tools.catalog import Catalog
from shared.pages.visits import OperatorVisit
from shared.tenants.tenant import Tenant


async def index(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    journeys = await list_journeys(services.store, tenant.tenant_id)
    return visit.render("journeys.html", tenant=tenant, journeys=journeys)


def has_journeys(catalog: Catalog, tenant: Tenant) -> bool:
    return any(tool.signature.journey for tool in tools_of(catalog, tenant))
