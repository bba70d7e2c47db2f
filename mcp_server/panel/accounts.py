"""Password accounts: who signs in to the panel, or connects an MCP client by OAuth."""

from dataclasses import replace

from starlette.responses import Response

from mcp_server.auth.accounts import Account, check_username, read_accounts, save_account
from mcp_server.auth.people import Person
from mcp_server.manage.changes import changed_fields, writing
from mcp_server.manage.credentials import Block
from mcp_server.panel.forms import Field, Form
from mcp_server.panel.paging import Paging, is_wanted
from mcp_server.panel.people.lookup import pick_person
from mcp_server.panel.sign_in import PASSWORD_HINT, with_password
from mcp_server.panel.tenants.lookup import by_name
from mcp_server.services import Services
from shared.pages.visits import OperatorVisit, PageError

ROLES = {
    "tenant_admin": "Admin da empresa",
    "platform_admin": "Admin da plataforma",
    "": "Só clientes MCP",
}

_PERSON_HINT = "Para conectar clientes MCP por OAuth com o acesso dela. Escolha a empresa e busque."


async def index(services: Services, visit: OperatorVisit) -> Response:
    everyone = (await _read(services)).values()
    accounts = [
        account
        for account in everyone
        if is_wanted(visit, account.username, account.name, account.tenant_id)
    ]
    context = Paging.of(visit).of_list(accounts)
    blocks = {each.username: await _block_of(services, each) for each in context["rows"]}
    return visit.render("accounts.html", roles=ROLES, blocks=blocks, **context)


async def _block_of(services: Services, account: Account) -> Block | None:
    """An admin still signs in to the panel when their person is switched off."""
    tenant_id = account.tenant_id
    if account.role is None and account.person_id:
        person = await services.people.get(account.person_id)
        if person is None or not person.active:
            return "person_off"
        tenant_id = person.tenant_id
    tenant = await services.store.tenants.get(tenant_id) if tenant_id else None
    return "tenant_off" if tenant and not tenant.active else None


async def edit(services: Services, visit: OperatorVisit) -> Response:
    """Without a `username` in the path, creates one."""
    accounts = await _read(services)
    username = visit.request.path_params.get("username")
    if username and username not in accounts:
        raise PageError
    old = accounts.get(username or "")
    form = await _form_of(services, visit, old)
    if visit.is_post:
        form.read(visit)
    person = None
    if form["tenant"]:
        person = await pick_person(services, visit, form, "person", form["tenant"])
    if form.is_sent:
        new = await _read_account(form, old, person)
        keeps_access = new.active and new.role == "platform_admin"
        if username == visit.operator.username and not keeps_access:
            form.refuse("role", "Você não pode tirar o seu próprio acesso.")
        if not form.errors and await _save(services, visit, form, old, new):
            return visit.redirect("/admin/accounts", "Conta salva.")
    return visit.render("account.html", status=form.status, form=form, account=old)


async def _read(services: Services) -> dict[str, Account]:
    async with services.store.db.connection() as connection:
        return {account.username: account for account in await read_accounts(connection)}


async def _form_of(services: Services, visit: OperatorVisit, account: Account | None) -> Form:
    tenants = [("", "Nenhuma")]
    tenants += [(tenant.tenant_id, tenant.name) for tenant in by_name(await visit.tenants())]
    fields = [
        Field("name", "Nome"),
        Field("role", "Papel", "select", options=list(ROLES.items())),
        Field(
            "tenant",
            "Empresa",
            "select",
            hint="A que a conta administra, ou a da pessoa.",
            options=tenants,
        ),
        Field("person", "Pessoa", "person", _PERSON_HINT, options=[("", "Nenhuma")]),
        Field("password", "Senha", "secret", "Em branco, não muda." if account else PASSWORD_HINT),
        Field("active", "Conta ativa", "checkbox"),
    ]
    if account is None:
        first = Field("username", "Usuário", hint="Como ana.souza.")
        return Form([first, *fields], {"role": "tenant_admin", "active": True})
    person = await services.people.get(account.person_id) if account.person_id else None
    values = {
        "name": account.name or "",
        "role": account.role or "",
        "tenant": account.tenant_id or (person.tenant_id if person else ""),
        "person": str(person.id) if person else "",
        "active": account.active,
    }
    return Form(fields, values)


async def _read_account(form: Form, old: Account | None, person: Person | None) -> Account:
    account = replace(
        old or Account(_username(form), ""),
        name=form["name"] or None,
        role=form["role"] or None,
        tenant_id=form["tenant"] if form["role"] == "tenant_admin" else None,
        person_id=person.id if person else None,
        active=form["active"],
    )
    if form["role"] != "platform_admin" or form["person"]:
        form.require("tenant")
    if not form["role"]:
        form.require("person")
    if account.username and (form["password"] or not old):
        return await with_password(account, form, "password")
    return account


def _username(form: Form) -> str:
    try:
        return check_username(form["username"])
    except ValueError:
        form.refuse("username", "Use letras sem acento, números e ponto, sem espaços.")
        return ""


async def _save(
    services: Services, visit: OperatorVisit, form: Form, old: Account | None, new: Account
) -> bool:
    async with writing(services.store) as connection:
        accounts = {account.username: account for account in await read_accounts(connection)}
        if old:
            form.require_unchanged(old, accounts.get(old.username))
        elif new.username in accounts:
            form.refuse("username", "Já existe uma conta com este usuário.")
        if new != old and not form.errors:
            await save_account(connection, new)
            changed = changed_fields(old or new, new)
            action = "Alterou uma conta" if old else "Criou uma conta"
            # An account that is only a person's sign-in may be named after them.
            target = new.username if new.role else new.person_id
            await visit.audit(action, new.tenant_id, target, fields=changed, connection=connection)
    return not form.errors
