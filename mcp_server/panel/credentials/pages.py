"""Credentials: under a tenant, those that reach it and no other; for the platform, all."""

from dataclasses import replace
from datetime import timedelta
from typing import Any
from uuid import UUID

from starlette.responses import Response

from mcp_server.auth.credentials import EVERY, read_credentials, save_credential
from mcp_server.auth.oauth.grants import Grant, list_grants, revoke_grant
from mcp_server.manage.changes import changed_fields, writing
from mcp_server.manage.credentials import (
    DEFAULT_OVERLAP,
    CredentialError,
    Listed,
    create_credential,
    list_credentials,
    revoke_credential,
    rotate_credential,
)
from mcp_server.manage.people import matching_person_ids
from mcp_server.panel.credentials.form import blank_credential, form_of, read_credential
from mcp_server.panel.forms import Form
from mcp_server.panel.paging import Paging, is_wanted
from mcp_server.panel.people.lookup import pick_person
from mcp_server.panel.tenants.lookup import tenant_in_path, tenant_url
from mcp_server.services import Services
from shared.pages.visits import OperatorVisit, PageError
from shared.tenants.tenant import Tenant

_MOST_PEOPLE = 1000
_COPY_NOW = "Copie agora: o token não aparece de novo. Envie-o como Authorization: Bearer."


async def show_credentials(services: Services, visit: OperatorVisit) -> Response:
    tenant = await tenant_in_path(visit)
    people = await _people_searched_for(services, visit, tenant)
    listed = [
        each
        for each in await _list(services, tenant)
        if is_wanted(visit, each.credential.id, each.credential.name, each.person_name)
        or each.credential.person_id in people
    ]
    listed.sort(key=lambda each: each.block is not None)
    rows = Paging.of(visit).of_list(listed)
    grants = [
        grant
        for grant in await _grants(services, tenant)
        if is_wanted(visit, grant.username, grant.client_name, grant.person_name)
        or grant.person_id in people
    ]
    return visit.render(
        "credentials.html", tenant=tenant, home=_home(tenant), grants=grants, **rows
    )


async def new_credential(services: Services, visit: OperatorVisit) -> Response:
    tenant = await tenant_in_path(visit)
    blank = blank_credential(tenant)
    form = await form_of(services, blank, tenant, is_new=True)
    if visit.is_post:
        form.read(visit)
    person = None
    if tenant:
        person = await pick_person(services, visit, form, "person", tenant.tenant_id)
    if form.is_sent:
        credential = read_credential(form, blank, tenant, person)
        if not form.errors:
            await visit.only_once()
            token = await create_credential(services.store, credential)
            owner = tenant.tenant_id if tenant else None
            await visit.audit("Criou uma credencial", owner, credential.id)
            return _show_token(visit, tenant, token, person.name if person else None)
    return _show_form(visit, tenant, form, None)


async def edit_credential(services: Services, visit: OperatorVisit) -> Response:
    tenant, listed = await _in_path(services, visit)
    old = listed.credential
    form = await form_of(services, old, tenant, is_new=False)
    if visit.is_post:
        form.read(visit)
        new = read_credential(form, old, tenant)
        if not form.errors:
            await _save(services, visit, listed, changed_fields(old, new))
            return visit.redirect(_home(tenant), "Credencial salva.")
    return _show_form(visit, tenant, form, listed)


async def rotate_token(services: Services, visit: OperatorVisit) -> Response:
    tenant, listed = await _in_path(services, visit)
    if "was-active" in visit.form and not listed.credential.active:
        raise PageError(409, "A credencial foi revogada depois que você abriu a página.")
    await visit.only_once()
    overlap = DEFAULT_OVERLAP if "overlap" in visit.form else timedelta()
    try:
        token = await rotate_credential(services.store, listed.credential.id, overlap=overlap)
    except CredentialError:
        raise PageError(409, "A credencial expirou. Volte e salve uma nova validade.") from None
    await visit.audit("Trocou o token de uma credencial", _owner(listed), listed.credential.id)
    return _show_token(visit, tenant, token, listed.person_name)


async def revoke_token(services: Services, visit: OperatorVisit) -> Response:
    tenant, listed = await _in_path(services, visit)
    await revoke_credential(services.store, listed.credential.id)
    await visit.audit("Revogou uma credencial", _owner(listed), listed.credential.id)
    return visit.redirect(_home(tenant), "Credencial revogada.")


async def disconnect_client(services: Services, visit: OperatorVisit) -> Response:
    """Ends what someone granted an MCP client by OAuth."""
    tenant = await tenant_in_path(visit)
    for grant in await _grants(services, tenant):
        if grant.id == visit.request.path_params["grant_id"]:
            await revoke_grant(services.store.db, grant.id)
            await visit.audit("Encerrou uma conexão OAuth", grant.tenant_id, grant.person_id)
            return visit.redirect(_home(tenant), "Conexão encerrada.")
    raise PageError


async def _people_searched_for(
    services: Services, visit: OperatorVisit, tenant: Tenant | None
) -> list[UUID]:
    text = visit.query("q")
    if not text:
        return []
    tenant_ids = [each.tenant_id for each in ([tenant] if tenant else await visit.tenants())]
    return await matching_person_ids(services.store.db, tenant_ids, text, limit=_MOST_PEOPLE)


async def _grants(services: Services, tenant: Tenant | None) -> list[Grant]:
    return await list_grants(services.store.db, tenant.tenant_id if tenant else None)


async def _save(
    services: Services, visit: OperatorVisit, listed: Listed, changes: dict[str, Any]
) -> None:
    """Over the row as it is now, or a token revoked a moment ago would come back."""
    async with writing(services.store) as connection:
        for stored in await read_credentials(connection):
            if changes and stored.id == listed.credential.id:
                await save_credential(connection, replace(stored, **changes))
                await visit.audit(
                    "Alterou uma credencial",
                    _owner(listed),
                    stored.id,
                    fields=changes,
                    connection=connection,
                )


async def _in_path(services: Services, visit: OperatorVisit) -> tuple[Tenant | None, Listed]:
    tenant = await tenant_in_path(visit)
    for listed in await _list(services, tenant):
        if listed.credential.id == visit.request.path_params["credential_id"]:
            return tenant, listed
    raise PageError


async def _list(services: Services, tenant: Tenant | None) -> list[Listed]:
    return await list_credentials(services.store, tenant.tenant_id if tenant else None)


def _show_form(
    visit: OperatorVisit, tenant: Tenant | None, form: Form, listed: Listed | None
) -> Response:
    return visit.render(
        "credential.html",
        status=form.status,
        tenant=tenant,
        form=form,
        listed=listed,
        home=_home(tenant),
    )


def _show_token(
    visit: OperatorVisit, tenant: Tenant | None, token: str, person_name: str | None
) -> Response:
    return visit.render(
        "shown_once.html",
        title=f"Token de {person_name}" if person_name else "Token da credencial",
        secret=token,
        about=_COPY_NOW,
        back=_home(tenant),
    )


def _owner(listed: Listed) -> str | None:
    only = listed.tenant_ids[0] if len(listed.tenant_ids) == 1 else None
    return None if only == EVERY else only


def _home(tenant: Tenant | None) -> str:
    return tenant_url(tenant.tenant_id, "credentials") if tenant else "/admin/credentials"
