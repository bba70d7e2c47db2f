"""Saving a form into a tenant. What the form does not show stays as it is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from mcp_server.manage.apply.manifest import Manifest
from mcp_server.manage.apply.plan import make_plan
from mcp_server.manage.apply.records import Records
from mcp_server.manage.changes import writing
from mcp_server.panel.forms import Field, Form, read_value, show_value
from mcp_server.services import Services
from shared.db.tenants import read_tenants, save_tenant
from shared.pages.visits import OperatorVisit
from shared.tenants.tenant import Tenant

Document = dict[str, Any]

_NEEDED_BY_THEIR_GROUP = ("webhookSecret", "baseUrl", "previousToken", "tokenUrl", "user")
"""A group that is refused as a whole is blamed on one of these."""
_NEW_ADDRESS = "O endereço mudou. Digite o segredo de novo, ou remova-o."
_HAS_HEADERS = "Esta fonte tem cabeçalhos secretos. Mude o endereço com guarita apply."
_CLASHES = {
    "phoneNumberId": "Este número já é de outra empresa.",
    "edgeAgent.token": "Este token já é do agente de outra empresa.",
    "wms": (
        "Outra empresa já lê a conexão global, que não separa empresas. "
        "Dê a esta uma fonte própria, ou marque nas duas que podem dividi-la."
    ),
}


def form_of(tenant: Tenant, fields: Sequence[Field]) -> Form:
    document = tenant.model_dump()
    values = {field.name: show_value(field, _get(document, field.name)) for field in fields}
    return Form(
        [_offering(field, values[field.name]) for field in fields],
        values,
        stored_secrets={
            field.name for field in fields if field.kind == "secret" and _get(document, field.name)
        },
    )


async def save_form(
    services: Services, visit: OperatorVisit, form: Form, old: Tenant | None
) -> Tenant | None:
    """Change the tenant that the form shows, or create one. `None` if the form has errors."""
    form.read(visit)
    async with writing(services.store) as connection:
        stored = await read_tenants(connection, services.store.keyring)
        tenants = {tenant.tenant_id: tenant for tenant in stored}
        if old:
            form.require_unchanged(old, tenants[old.tenant_id])
        elif form["tenantId"].lower() in map(str.lower, tenants):
            form.refuse("tenantId", "Já existe uma empresa com este identificador.")
        edits = _edits(form, old, removed=visit.fields("remove"))
        tenant = _validate(form, old, edits)
        if tenant is not None:
            _check_against_others(services, form, tenant, tenants)
        if tenant is None or form.errors:
            return None
        if tenant != old:
            await save_tenant(connection, services.store.keyring, tenant)
            action = "Alterou a empresa" if old else "Criou a empresa"
            fields = [field.label for field in form.fields if old and field.name in edits]
            await visit.audit(action, tenant.tenant_id, fields=fields, connection=connection)
    return tenant


def _offering(field: Field, stored: Any) -> Field:
    """A list that lacked the stored value would replace it unasked."""
    if field.kind != "select" or stored in dict(field.options):
        return field
    return replace(field, options=[*field.options, (stored, stored)])


def _edits(form: Form, old: Tenant | None, *, removed: Sequence[str]) -> Document:
    """The new value of each field that was touched, by path."""
    before = form_of(old, form.fields) if old else Form(form.fields)
    edits = {
        field.name: read_value(field, form[field.name])
        for field in form.fields
        if form[field.name] != before[field.name] or field.name in removed
    }
    # Otherwise a secret could be read by pointing it at a server of one's own.
    for field in form.fields:
        is_kept = field.name in before.stored_secrets and field.name not in edits
        if is_kept and not edits.keys().isdisjoint((field.sent_to or "").split()):
            form.refuse(field.name, _NEW_ADDRESS)
    sources = old.sources if old else {}
    for name, source in sources.items():
        address = f"sources.{name}.baseUrl"
        if source.headers and address in edits:
            form.refuse(address, _HAS_HEADERS)
    return edits


def _validate(form: Form, old: Tenant | None, edits: Document) -> Tenant | None:
    document = old.model_dump(exclude_defaults=True) if old else {}
    for path, value in edits.items():
        _put(document, path, value)
    try:
        return Tenant.model_validate(document)
    except ValidationError as error:
        needed = {}
        for field in form.fields:
            group, _, key = field.name.rpartition(".")
            if key in _NEEDED_BY_THEIR_GROUP:
                needed[group] = field.name
        form.blame(error, needed)
        return None


def _check_against_others(
    services: Services, form: Form, tenant: Tenant, tenants: dict[str, Tenant]
) -> None:
    """By the rules of `apply`."""
    manifest = Manifest(tenants=(tenant,))
    stored = Records(tenants=tenants)
    for fault in make_plan(manifest, stored, {}, services.catalog, services.settings).faults:
        fault = fault.removeprefix("tenants[0].")
        path = fault.partition(":")[0]
        form.refuse(path, _CLASHES.get(path, fault))


def _get(document: Document, path: str) -> Any:
    value: Any = document
    for key in path.split("."):
        value = (value or {}).get(key)
    return value


def _put(document: Document, path: str, value: Any) -> None:
    """An empty value removes its key, and any group that this leaves empty."""
    key, _, rest = path.partition(".")
    if rest:
        _put(document.setdefault(key, {}), rest, value)
    else:
        document[key] = value
    if document[key] in ("", {}):
        del document[key]
