"""What is held about one sender: seeing it, exporting it and erasing it."""

import json
from uuid import UUID

from starlette.responses import Response

from mcp_server.manage.privacy import Subject, erase, export_data, find_subject
from mcp_server.panel.people.search import as_uuid
from mcp_server.panel.tenants.pages import tenant_url
from mcp_server.services import Services
from shared.pages.visits import OperatorVisit, PageError

_CONFIRMATION = "APAGAR"


async def show(services: Services, visit: OperatorVisit) -> Response:
    tenant, error = await visit.tenant(), ""
    subject = await _subject(services, visit)
    if visit.is_post and subject:
        if visit.field("confirmation").upper() == _CONFIRMATION:
            return await _erase(services, visit, subject)
        error = f"Digite {_CONFIRMATION} para confirmar."
    data = subject and await export_data(services.store, subject)
    return visit.render(
        "personal_data.html",
        status=422 if error else 200,
        tenant=tenant,
        subject=subject,
        data=data,
        error=error,
    )


async def export(services: Services, visit: OperatorVisit) -> Response:
    if (subject := await _subject(services, visit)) is None:
        raise PageError
    text = json.dumps(await export_data(services.store, subject), ensure_ascii=False, indent=2)
    tenant = await visit.tenant()
    await visit.audit("Exportou os dados de um titular", tenant.tenant_id, _id_of(subject))
    return visit.download(text, name="dados-pessoais.json", media_type="application/json")


async def _erase(services: Services, visit: OperatorVisit, subject: Subject) -> Response:
    tenant, counts = await visit.tenant(), await erase(services.store, subject)
    await visit.audit("Apagou os dados de um titular", tenant.tenant_id)
    notice = (
        f"Dados apagados. Cadastros: {counts['profiles']}; credenciais: {counts['credentials']}; "
        f"conversas: {counts['conversations']}; mensagens: {counts['messages']}."
    )
    return visit.redirect(tenant_url(tenant.tenant_id, "privacy"), notice)


async def _subject(services: Services, visit: OperatorVisit) -> Subject | None:
    tenant, who = await visit.tenant(), visit.query("who")
    return (
        await find_subject(services.store, tenant.tenant_id, as_uuid(who) or who) if who else None
    )


def _id_of(subject: Subject) -> UUID | None:
    return subject.person.id if subject.person else None
