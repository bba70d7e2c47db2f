"""The table of who can see what."""

from dataclasses import dataclass, replace

from starlette.responses import Response

from mcp_server.auth.callers import Caller
from mcp_server.auth.credentials import EVERY
from mcp_server.auth.people import Person
from mcp_server.manage.credentials import list_credentials
from mcp_server.manage.people import search_people
from mcp_server.panel.paging import Paging
from mcp_server.panel.tool_choices import tools_of
from mcp_server.services import Services
from mcp_server.tools.permissions import view_of, visitor_of
from shared.pages.visits import OperatorVisit
from shared.tenants.tenant import Tenant


@dataclass(frozen=True)
class Rights:
    """A row of the table, as the gate itself answers for that caller."""

    caller: Caller
    branches: list[str]
    tools: set[str]


async def show(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    paging = Paging.of(visit)
    text = visit.query("q")
    found = await search_people(
        services.store, tenant.tenant_id, text, active=True, **paging.window
    )
    callers = [_person_caller(tenant, person) for person in found.people]
    others = []
    if not text and paging.number == 1:
        others = [*_guests(services, tenant), *await _integrators(services, visit, tenant)]
    pack = visit.query("pack") or next(iter(tenant.packs), "")
    return visit.render(
        "access.html",
        tenant=tenant,
        pack=pack,
        tools=[tool.definition for tool in tools_of(services.catalog, tenant) if tool.pack == pack],
        others=[await _rights(services, caller) for caller in others],
        **paging.context([await _rights(services, caller) for caller in callers]),
    )


async def _rights(services: Services, caller: Caller) -> Rights:
    [tenant] = caller.tenants.values()
    view = await view_of(caller, tenant, services.people)
    tools = await services.gate.tools_for(caller, view) if tenant.active else []
    codes = [branch.code for branch in view.branches]
    return Rights(caller, codes, {tool.definition.name for tool in tools})


def _person_caller(tenant: Tenant, person: Person) -> Caller:
    return Caller("person", "", person.name, {tenant.tenant_id: tenant}, frozenset({EVERY}), person)


def _guests(services: Services, tenant: Tenant) -> list[Caller]:
    scopes = frozenset(tenant.guests.scopes)
    guests = [Caller("guest", "", "Sem cadastro", {tenant.tenant_id: tenant}, scopes)]
    if visitor := visitor_of(services.catalog, tenant):
        guests.append(replace(visitor, name="Qualquer cliente MCP"))
    return guests


async def _integrators(services: Services, visit: OperatorVisit, tenant: Tenant) -> list[Caller]:
    """Those that other tenants share are the platform's to see."""
    callers = []
    for listed in await list_credentials(services.store, visit.operator.tenant_id):
        credential = listed.credential
        if credential.works and {tenant.tenant_id, EVERY} & {
            *(credential.allowed_tenant_ids or ())
        }:
            scopes = None if credential.scopes is None else frozenset(credential.scopes)
            name = credential.name or credential.id
            callers.append(Caller("integrator", "", name, {tenant.tenant_id: tenant}, scopes))
    return callers
