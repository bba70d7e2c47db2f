"""Importing a sheet of people, with a preview, and exporting one."""

import base64
import binascii
from collections import Counter

from starlette.datastructures import UploadFile
from starlette.responses import Response

from mcp_server.manage.roster.exporting import export_people
from mcp_server.manage.roster.importing import MAX_BYTES, import_people
from mcp_server.panel.tenants.lookup import tenant_url
from mcp_server.services import Services
from shared.pages.visits import CSV, OperatorVisit, PageError
from shared.text.encodings import STATED_ENCODINGS

MAX_FORM_BYTES = MAX_BYTES * 3 // 2
"""Room for the largest sheet, in base64."""


async def import_sheet(services: Services, visit: OperatorVisit) -> Response:
    """The preview carries the file back in its form, so nothing is stored before it is agreed."""
    tenant = await visit.tenant()
    sync = "sync" in visit.form
    is_agreed = "sheet" in visit.form
    encoding = visit.field("encoding") or None
    if encoding and encoding not in STATED_ENCODINGS:
        raise PageError(400, "Escolha uma das codificações da lista.")
    data = await _sheet(visit)
    if not data:
        error = "Escolha uma planilha que não esteja vazia." if visit.is_post else ""
        return visit.render("import.html", status=422 if error else 200, tenant=tenant, error=error)
    outcome = await import_people(
        services.store,
        services.catalog,
        tenant,
        data,
        sync=sync,
        dry_run=not is_agreed,
        encoding=encoding,
        accept_warnings=is_agreed,
        previewed=visit.field("previewed"),
    )
    counts = Counter(change.kind for change in outcome.changes)
    if outcome.is_saved:
        summary = (
            f"{counts['deactivated']} desativadas, {counts['created']} novas, "
            f"{counts['updated']} alteradas"
        )
        await visit.audit("Importou pessoas", tenant.tenant_id, fields=[summary])
        return visit.redirect(tenant_url(tenant.tenant_id, "people"), f"Importado: {summary}.")
    return visit.render(
        "import_preview.html",
        status=422 if outcome.faults else 200,
        tenant=tenant,
        outcome=outcome,
        counts=counts,
        is_outdated=is_agreed,
        sync=sync,
        encoding=encoding,
        sheet=base64.b64encode(data).decode(),
    )


async def export_sheet(services: Services, visit: OperatorVisit) -> Response:
    tenant_id = (await visit.tenant()).tenant_id
    sheet = await export_people(services.store, tenant_id, for_excel=True)
    await visit.audit("Exportou as pessoas", tenant_id)
    return visit.download(sheet, name=f"pessoas-{tenant_id}.csv", media_type=CSV)


async def _sheet(visit: OperatorVisit) -> bytes:
    upload = visit.form.get("file")
    if isinstance(upload, UploadFile):
        return await upload.read()
    try:
        return base64.b64decode(visit.field("sheet").encode())
    except binascii.Error:
        raise PageError(400, "A planilha chegou incompleta. Envie de novo.") from None
