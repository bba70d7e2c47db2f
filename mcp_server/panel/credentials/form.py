"""A credential as a form, and back."""

import secrets
from dataclasses import replace
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from mcp_server.auth.credentials import EVERY, Credential
from mcp_server.auth.people import Person
from mcp_server.panel.forms import Field, Form
from mcp_server.panel.tenants.lookup import by_name
from mcp_server.panel.tool_choices import scope_field
from mcp_server.services import Services
from shared.pages.formats import DEFAULT_ZONE
from shared.subscriptions.wire import SCOPE as SUBSCRIPTIONS_SCOPE
from shared.tenants.tenant import Tenant

_SCOPES_HINT = "Só para um integrador. Sem nenhum, valem as ferramentas que só leem."
_PERSON = Field(
    "person",
    "Age como",
    "person",
    "Um integrador vê todas as filiais e valores.",
    options=[("", "Um integrador")],
)


def blank_credential(tenant: Tenant | None) -> Credential:
    """Its id is made up here, so that nobody learns which ids other tenants have taken."""
    owner = tenant.tenant_id[:50] if tenant else "plataforma"
    reach = [tenant.tenant_id] if tenant else []
    return Credential(f"{owner}-{secrets.token_hex(4)}", allowed_tenant_ids=reach)


async def form_of(
    services: Services, credential: Credential, tenant: Tenant | None, *, is_new: bool
) -> Form:
    fields = [
        Field("name", "Nome", hint="Para que serve, como ERP ou Claude Code."),
        Field("expires", "Vale até", "date", "Em branco, não expira."),
    ]
    if not credential.person_id:
        fields += await _integrator_fields(services, credential, tenant, is_new=is_new)
    values = {
        "name": credential.name or "",
        "expires": _last_day(credential, tenant),
        "tenants": credential.allowed_tenant_ids or [],
        "scopes": credential.scopes or [],
    }
    return Form(fields, values)


def read_credential(
    form: Form, old: Credential, tenant: Tenant | None, person: Person | None = None
) -> Credential:
    """`old` as the form would have it. Usable only if the form has no errors."""
    form.require("name")
    new = replace(old, name=form["name"][:200])
    if form["expires"] != _last_day(old, tenant):
        new = replace(new, expires_at=_read_expiry(form, _zone(tenant)))
    if "tenants" in form.values:
        form.require("tenants")
        new = replace(new, allowed_tenant_ids=sorted(set(form["tenants"])))
    if set(form["scopes"]) != set(old.scopes or ()):
        new = replace(new, scopes=sorted(set(form["scopes"])) or None)
    if person:
        if form["scopes"]:
            form.refuse(
                "scopes", "A credencial de uma pessoa tem os escopos dela. Desmarque estes."
            )
        return replace(new, person_id=person.id, allowed_tenant_ids=None)
    return new


async def _integrator_fields(
    services: Services, credential: Credential, tenant: Tenant | None, *, is_new: bool
) -> list[Field]:
    offered = list(credential.scopes or ())
    if tenant is None or tenant.subscriptions.enabled:
        offered.append(SUBSCRIPTIONS_SCOPE)
    scopes = scope_field(services.catalog, tenant, offered, _SCOPES_HINT)
    if tenant:
        return [_PERSON, scopes] if is_new else [scopes]
    tenants = [(each.tenant_id, each.name) for each in by_name(await services.store.tenants.all())]
    tenants.append((EVERY, "Todas, até as futuras"))
    return [Field("tenants", "Empresas", "choices", options=tenants), scopes]


def _read_expiry(form: Form, zone: ZoneInfo) -> datetime | None:
    if not form["expires"]:
        return None
    try:
        day = date.fromisoformat(form["expires"])
    except ValueError:
        day = None
    # The end of the last possible day would overflow in UTC.
    if day is None or day < datetime.now(zone).date() or day == date.max:
        form.refuse("expires", "Use uma data de hoje em diante.")
        return None
    return datetime.combine(day, time(23, 59, 59), zone)


def _last_day(credential: Credential, tenant: Tenant | None) -> str:
    end = credential.expires_at
    return end.astimezone(_zone(tenant)).date().isoformat() if end else ""


def _zone(tenant: Tenant | None) -> ZoneInfo:
    return tenant.zone if tenant else DEFAULT_ZONE
