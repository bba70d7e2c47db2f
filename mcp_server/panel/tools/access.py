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
    return Caller(
        kind="person",
        credential_id="",
        name=person.name,
        tenants={tenant.tenant_id: tenant},
        scopes=frozenset({EVERY}),
        person=person,
    )


def _guests(services: Services, tenant: Tenant) -> list[Caller]:
    guest = Caller(
        kind="guest",
        credential_id="",
        name="Sem cadastro",
        tenants={tenant.tenant_id: tenant},
        scopes=frozenset(tenant.guests.scopes),
    )
    guests = [guest]
    visitor = visitor_of(services.catalog.manifests, tenant)
    if visitor:
        guests.append(replace(visitor, name="Qualquer cliente MCP"))
    return guests


async def _integrators(services: Services, visit: OperatorVisit, tenant: Tenant) -> list[Caller]:
    """Those that other tenants share are the platform's to see."""
    callers = []
    for listed in await list_credentials(services.store, visit.operator.tenant_id):
        credential = listed.credential
        reach = credential.allowed_tenant_ids or []
        if credential.works and (tenant.tenant_id in reach or EVERY in reach):
            caller = Caller(
                kind="integrator",
                credential_id="",
                name=credential.name or credential.id,
                tenants={tenant.tenant_id: tenant},
                scopes=None if credential.scopes is None else frozenset(credential.scopes),
            )
            callers.append(caller)
    return callers
