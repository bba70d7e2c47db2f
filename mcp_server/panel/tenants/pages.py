"""Listing, creating and configuring tenants."""

from starlette.responses import Response

from mcp_server.panel.forms import Form
from mcp_server.panel.paging import is_wanted
from mcp_server.panel.tenants.edits import form_of, save_form
from mcp_server.panel.tenants.fields import new_tenant_fields, sections_for
from mcp_server.services import Services
from shared.pages.visits import OperatorVisit, PageError
from shared.tenants.tenant import Tenant
from shared.text.words import fold


def tenant_url(tenant_id: str, *rest: object) -> str:
    return "/".join(["/admin/tenants", tenant_id, *map(str, rest)])


async def index(services: Services, visit: OperatorVisit) -> Response:
    tenants = [t for t in await visit.tenants() if is_wanted(visit, t.name, t.tenant_id)]
    counts = await services.store.db.all(
        "SELECT tenant_id, count(*) FROM user_access WHERE active GROUP BY tenant_id"
    )
    people = {row["tenant_id"]: row["count"] for row in counts}
    return visit.render("tenants.html", tenants=by_name(tenants), people=people)


async def create(services: Services, visit: OperatorVisit) -> Response:
    defaults = {name: Tenant.model_fields[name].default for name in ("timezone", "packs")}
    form = Form(new_tenant_fields(services.catalog), defaults)
    if visit.is_post and (tenant := await save_form(services, visit, form, None)):
        notice = "Empresa criada. Agora cadastre ou importe as pessoas."
        return visit.redirect(tenant_url(tenant.tenant_id, "people"), notice)
    return visit.render("tenant_new.html", status=form.status, form=form)


async def configure(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    sections = sections_for(visit.operator, tenant, services.catalog)
    key = visit.query("section") or next(iter(sections))
    if key not in sections:
        raise PageError
    form = form_of(tenant, sections[key].fields)
    if visit.is_post and await save_form(services, visit, form, tenant.tenant_id):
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


async def tenant_in_path(visit: OperatorVisit) -> Tenant | None:
    """For a page that is served both under a tenant and on its own."""
    return await visit.tenant() if "tenant_id" in visit.request.path_params else None


async def chosen_tenants(visit: OperatorVisit) -> list[Tenant]:
    """The one that a page's filter names, else all within reach."""
    wanted = visit.query("tenant")
    return [await visit.tenant(wanted)] if wanted else await visit.tenants()


def by_name(tenants: list[Tenant]) -> list[Tenant]:
    return sorted(tenants, key=lambda tenant: (not tenant.active, fold(tenant.name)))
