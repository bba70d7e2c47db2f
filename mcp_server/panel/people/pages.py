"""A tenant's people: the list, one person's form, and their link code."""

from starlette.responses import Response

from mcp_server.auth import link_codes
from mcp_server.auth.people import Person, blank_person, read_person_now, save_people
from mcp_server.manage.changes import changed_fields, writing
from mcp_server.manage.people import search_people, taken_identities
from mcp_server.manage.roster.phones import whatsapp_id
from mcp_server.panel.forms import Form
from mcp_server.panel.paging import Paging
from mcp_server.panel.people.form import form_of, read_person
from mcp_server.panel.people.lookup import person_by_id
from mcp_server.panel.tenants.lookup import tenant_url
from mcp_server.services import Services
from shared.identities import WHATSAPP, match_key
from shared.pages.visits import OperatorVisit, PageError


async def list_people(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    paging = Paging.of(visit)
    active = {"active": True, "inactive": False}.get(visit.query("state"))
    found = await search_people(
        services.store, tenant.tenant_id, visit.query("q"), active=active, **paging.window
    )
    context = paging.context(found.people)
    return visit.render("people.html", tenant=tenant, total=found.total, **context)


async def new_person(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    return await _edit(services, visit, blank_person(tenant.tenant_id), is_new=True)


async def edit_person(services: Services, visit: OperatorVisit) -> Response:
    return await _edit(services, visit, await _person_in_path(services, visit), is_new=False)


async def link_person(services: Services, visit: OperatorVisit) -> Response:
    person = await _person_in_path(services, visit)
    back = tenant_url(person.tenant_id, "people", person.id)
    if visit.field("undo"):
        await link_codes.unlink(services.store, person)
        await visit.audit("Desfez um vínculo de WhatsApp", person.tenant_id, person.id)
        return visit.redirect(back, "Vínculo desfeito.")
    await visit.only_once()
    code = await link_codes.issue_code(services.store, person)
    await visit.audit("Gerou um código de vínculo", person.tenant_id, person.id)
    about = (
        f"{person.name or 'A pessoa'} manda este código ao WhatsApp da empresa. "
        f"Ele vale uma vez, por {link_codes.CODE_HOURS} horas."
    )
    return visit.render(
        "shown_once.html", title="Código de vínculo", secret=code, about=about, back=back
    )


async def _person_in_path(services: Services, visit: OperatorVisit) -> Person:
    path = visit.request.path_params
    person = await person_by_id(services, path["tenant_id"], path["person_id"])
    if person is None:
        raise PageError
    return person


async def _edit(services: Services, visit: OperatorVisit, old: Person, *, is_new: bool) -> Response:
    tenant = await visit.tenant()
    form = form_of(old, tenant, services.catalog)
    if visit.is_post:
        form.read(visit)
        new = read_person(form, old, services.catalog)
        if new and await _save(services, visit, form, None if is_new else old, new):
            return visit.redirect(tenant_url(tenant.tenant_id, "people", new.id), "Pessoa salva.")
    return visit.render(
        "person.html",
        status=form.status,
        tenant=tenant,
        form=form,
        person=None if is_new else old,
        is_linked=await link_codes.is_linked(services.store, old),
    )


async def _save(
    services: Services, visit: OperatorVisit, form: Form, old: Person | None, new: Person
) -> bool:
    phone_key = match_key(WHATSAPP, whatsapp_id(new) or "")
    async with writing(services.store) as connection:
        if old:
            form.require_unchanged(old, await read_person_now(connection, old.id))
        for channel, key in await taken_identities(connection, new):
            if channel == WHATSAPP and key == phone_key:
                form.refuse("phone", "Este telefone já é de outra pessoa.")
            else:
                form.refuse("identities", f"{channel}/{key} já é de outra pessoa.")
        if not form.errors and new != old:
            await save_people(connection, services.store.keyring, [new])
            changed = changed_fields(old or new, new)
            action = "Alterou uma pessoa" if old else "Cadastrou uma pessoa"
            await visit.audit(action, new.tenant_id, new.id, fields=changed, connection=connection)
    return not form.errors
