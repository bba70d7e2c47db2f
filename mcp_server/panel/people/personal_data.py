"""What is held about one sender: seeing it, exporting it and erasing it."""

import json

from starlette.responses import Response

from mcp_server.manage.privacy.requests import erase, export_data
from mcp_server.manage.privacy.subjects import (
    Subject,
    UnclearSubjectError,
    could_be_name,
    find_subject,
)
from mcp_server.panel.tenants.lookup import tenant_url
from mcp_server.services import Services
from shared.pages.visits import OperatorVisit, PageError

_CONFIRMATION = "APAGAR"
_UNCLEAR = "Esta busca não aponta uma pessoa só. Escolha-a na página de dados pessoais."


async def show(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    error = ""
    try:
        subject = await _subject(services, visit)
    except UnclearSubjectError as unclear:
        return visit.render("personal_data.html", tenant=tenant, subject=None, unclear=unclear)
    if visit.is_post and subject:
        if visit.field("confirmation").upper() == _CONFIRMATION:
            return await _erase(services, visit, subject)
        error = f"Digite {_CONFIRMATION} para confirmar."
    data = await export_data(services.store, subject) if subject else None
    return visit.render(
        "personal_data.html",
        status=422 if error else 200,
        tenant=tenant,
        subject=subject,
        unclear=None,
        is_name=could_be_name(visit.query("who")),
        data=data,
        error=error,
    )


async def export(services: Services, visit: OperatorVisit) -> Response:
    try:
        subject = await _subject(services, visit)
    except UnclearSubjectError:
        raise PageError(409, _UNCLEAR) from None
    if subject is None:
        raise PageError
    text = json.dumps(await export_data(services.store, subject), ensure_ascii=False, indent=2)
    tenant = await visit.tenant()
    await visit.audit("Exportou os dados de um titular", tenant.tenant_id, subject.person_id)
    return visit.download(text, name="dados-pessoais.json", media_type="application/json")


async def _erase(services: Services, visit: OperatorVisit, subject: Subject) -> Response:
    tenant = await visit.tenant()
    counts = await erase(services.store, subject)
    await visit.audit("Apagou os dados de um titular", tenant.tenant_id)
    notice = (
        f"Dados apagados. Cadastros: {counts['profiles']}; credenciais: {counts['credentials']}; "
        f"conversas: {counts['conversations']}; mensagens: {counts['messages']}."
    )
    return visit.redirect(tenant_url(tenant.tenant_id, "privacy"), notice)


async def _subject(services: Services, visit: OperatorVisit) -> Subject | None:
    tenant = await visit.tenant()
    who = visit.query("who")
    if not who:
        return None
    return await find_subject(services.store, tenant.tenant_id, who)
