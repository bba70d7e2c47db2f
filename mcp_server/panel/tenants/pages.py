"""Listing, creating and configuring tenants."""

from starlette.responses import Response

from mcp_server.manage.people import count_active_people
from mcp_server.panel.forms import Form
from mcp_server.panel.paging import is_wanted
from mcp_server.panel.tenants.edits import form_of, save_form
from mcp_server.panel.tenants.fields import new_tenant_fields, sections_for
from mcp_server.panel.tenants.lookup import by_name, tenant_url
from mcp_server.services import Services
from shared.pages.visits import OperatorVisit, PageError
from shared.tenants.tenant import Tenant


async def list_tenants(services: Services, visit: OperatorVisit) -> Response:
    tenants = [
        tenant
        for tenant in await visit.tenants()
        if is_wanted(visit, tenant.name, tenant.tenant_id)
    ]
    people = await count_active_people(services.store.db)
    return visit.render("tenants.html", tenants=by_name(tenants), people=people)


async def new_tenant(services: Services, visit: OperatorVisit) -> Response:
    defaults = {name: Tenant.model_fields[name].default for name in ("timezone", "packs")}
    form = Form(new_tenant_fields(services.catalog), defaults)
    tenant = await save_form(services, visit, form, None) if visit.is_post else None
    if tenant:
        notice = "Empresa criada. Teste a conexão, e veja o que ainda falta."
        return visit.redirect(tenant_url(tenant.tenant_id, "setup"), notice)
    return visit.render("tenant_new.html", status=form.status, form=form)


async def configure_tenant(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    sections = sections_for(visit.operator, tenant, services.catalog)
    key = visit.query("section") or next(iter(sections))
    if key not in sections:
        raise PageError
    form = form_of(tenant, sections[key].fields)
    if visit.is_post and await save_form(services, visit, form, tenant):
        return visit.redirect(visit.link(), "Configurações salvas.")
    return visit.render(
        "tenant_settings.html",
        status=form.status,
        tenant=tenant,
        sections=sections,
        key=key,
        public_url=services.settings.public_url or str(visit.request.base_url).rstrip("/"),
        form=form,
    )
