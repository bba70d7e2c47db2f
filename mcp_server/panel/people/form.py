"""A person as a form, and back."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import ValidationError

from mcp_server.auth.people import Person
from mcp_server.manage.apply.manifest import IdentityEntry, PersonEntry
from mcp_server.manage.roster.phones import read_phone, spell_phone, whatsapp_id
from mcp_server.manage.roster.remarks import CellError
from mcp_server.manage.roster.restrictions import read_restrictions, spell_restrictions
from mcp_server.panel.forms import REQUIRED, Field, Form, read_branches, show_branches
from mcp_server.panel.tool_choices import scope_field
from mcp_server.tools.catalog import Catalog
from shared.identities import WHATSAPP
from shared.tenants.tenant import Tenant
from shared.wire import Branch, Restrictions

_LONGEST_TEXT = 200
_RESTRICTIONS_HINT = (
    "Uma por linha, como vendedor: 000005, 000007. A pessoa vê só os dados desses códigos, "
    "e perde as ferramentas que não sabem separá-los."
)


def form_of(person: Person, tenant: Tenant, catalog: Catalog) -> Form:
    phone = whatsapp_id(person)
    others = sorted(person.identities - {(WHATSAPP, phone)})
    branches, chosen = _branch_field(person, tenant)
    fields = [
        Field("name", "Nome"),
        Field("phone", "WhatsApp", hint="Com DDD. De outro país, com + e o código."),
        Field("email", "E-mail"),
        Field("maxInfoLevel", "Nível", "number", "1 vê quantidades; 2 vê também valores em R$."),
        scope_field(catalog, tenant, person.scopes),
        branches,
        Field("only", "Restrições", "textarea", _RESTRICTIONS_HINT),
        Field("identities", "Outros canais", "textarea", "Um por linha, como mcp/ana."),
        Field("active", "Pessoa ativa", "checkbox", "Desativada, perde o acesso em todo canal."),
    ]
    values = {
        "name": person.name or "",
        "phone": spell_phone(phone) if phone else "",
        "email": person.email or "",
        "maxInfoLevel": str(person.max_info_level),
        "scopes": sorted(person.scopes),
        "branchIds": chosen,
        "only": spell_restrictions(person.only, separator="\n"),
        "identities": "\n".join(f"{channel}/{user_id}" for channel, user_id in others),
        "active": person.active,
    }
    return Form(fields, values)


def read_person(form: Form, old: Person, catalog: Catalog) -> Person | None:
    """`old` as the form would have it, or `None` if the form has errors."""
    for name in ("name", "email"):
        if len(form[name]) > _LONGEST_TEXT:
            form.refuse(name, f"Use até {_LONGEST_TEXT} caracteres.")
    identities = [*_phone(form, old), *_other_identities(form)]
    if not identities and "identities" not in form.errors:
        form.refuse("phone", REQUIRED)
    only = _restrictions(form, old, catalog)
    document = {name: form[name] for name in ("name", "email", "scopes", "maxInfoLevel", "active")}
    # An entry needs an identity. The real ones were checked above, each against its own field.
    document |= {"tenantId": old.tenant_id, "channel": "form", "userId": "form"}
    try:
        entry = PersonEntry.model_validate(document | {"branchIds": _branches(form, old)})
    except ValidationError as error:
        form.blame(error)
    if form.errors:
        return None
    distinct = {identity.key: identity for identity in identities}.values()
    return replace(
        old,
        name=entry.name,
        email=entry.email,
        scopes=frozenset(entry.scopes),
        max_info_level=entry.max_info_level,
        branches=entry.branch_ids,
        only=only,
        active=entry.active,
        identities=frozenset((identity.channel, identity.user_id) for identity in distinct),
    )


def _branch_field(person: Person, tenant: Tenant) -> tuple[Field, object]:
    if tenant.branches is None:
        field = Field(
            "branchIds",
            "Filiais",
            "branches",
            hint="Uma por linha, como SP01 = São Paulo.",
            invalid="Há uma filial repetida.",
        )
        return field, show_branches(branch.to_wire() for branch in person.branches)
    labels = {branch.code: f"{branch.code} (fora da lista)" for branch in person.branches}
    labels |= {branch.code: branch.label for branch in tenant.branches}
    field = Field("branchIds", "Filiais", "choices", options=sorted(labels.items()))
    return field, [branch.code for branch in person.branches]


def _branches(form: Form, old: Person) -> list[Branch | str] | list[dict[str, str]]:
    chosen = form["branchIds"]
    if isinstance(chosen, str):
        return read_branches(chosen)
    kept = [branch for branch in old.branches if branch.code in chosen]
    kept_codes = {branch.code for branch in kept}
    added = [code for code in chosen if code not in kept_codes]
    return [*kept, *added]


def _restrictions(form: Form, old: Person, catalog: Catalog) -> Restrictions:
    tools = [tool.definition for tool in catalog.of(old.tenant_id).values()]
    try:
        return read_restrictions(form["only"], tools, held=old.only)
    except CellError as error:
        form.refuse("only", error.portuguese)
        return old.only


def _phone(form: Form, old: Person) -> Iterator[IdentityEntry]:
    typed = form["phone"]
    stored = whatsapp_id(old)
    try:
        if typed:
            phone = stored if stored and typed == spell_phone(stored) else read_phone(typed)
            yield IdentityEntry.model_validate({"channel": WHATSAPP, "userId": phone})
    except CellError as error:
        form.refuse("phone", error.portuguese)


def _other_identities(form: Form) -> Iterator[IdentityEntry]:
    for line in filter(str.strip, form["identities"].splitlines()):
        channel, _, user_id = line.partition("/")
        try:
            yield IdentityEntry.model_validate({"channel": channel, "userId": user_id})
        except ValidationError:
            form.refuse("identities", f"“{line[:60]}” não é um canal/identificador válido.")
