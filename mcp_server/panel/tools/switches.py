"""Switching tools on and off, for one tenant or for all."""

from starlette.responses import Response

from mcp_server.panel.tenants.lookup import tenant_in_path
from mcp_server.panel.tenants.source_fields import SOURCE_TYPES
from mcp_server.panel.tool_choices import tool_named, tools_of
from mcp_server.services import Services
from mcp_server.tools.switches import set_switch, switches
from shared.pages.visits import OperatorVisit
from shared.tenants.tenant import Tenant


async def index(services: Services, visit: OperatorVisit) -> Response:
    tenant = await tenant_in_path(visit)
    if visit.is_post:
        return await _switch(services, visit, tenant)
    fleet = services.fleet
    return visit.render(
        "tools.html",
        agents=await fleet.agents_of(tenant) if tenant and fleet.serves(tenant) else None,
        engines=SOURCE_TYPES,
        tenant=tenant,
        tools=tools_of(services.catalog, tenant),
        off=(await switches(services.store)).off,
        faults=[] if tenant else list(services.catalog.faults.values()),
    )


async def _switch(services: Services, visit: OperatorVisit, tenant: Tenant | None) -> Response:
    tool = tool_named(services.catalog, tenant, visit.field("tool")).definition
    tenant_id = tenant.tenant_id if tenant else None
    on = visit.field("state") == "on"
    await set_switch(services.store, tool.name, tenant_id, on=on)
    await visit.audit(f"{'Ligou' if on else 'Desligou'} uma ferramenta", tenant_id, tool.name)
    return visit.redirect("?", f"{tool.title}: {'ligada' if on else 'desligada'}.")
