"""Password accounts: who signs in to the panel, or connects an MCP client by OAuth."""

from dataclasses import replace

from starlette.responses import Response

from mcp_server.auth.accounts import Account, check_username, read_accounts, save_account
from mcp_server.manage.changes import changed_fields, writing
from mcp_server.panel.forms import Field, Form
from mcp_server.panel.paging import Paging, is_wanted
from mcp_server.panel.people.lookup import handle_of, person_in_field
from mcp_server.panel.sign_in import PASSWORD_HINT, with_password
from mcp_server.panel.tenants.lookup import by_name
from mcp_server.services import Services
from shared.pages.visits import OperatorVisit, PageError

ROLES = {
    "tenant_admin": "Admin da empresa",
    "platform_admin": "Admin da plataforma",
    "": "Só clientes MCP",
}


async def index(services: Services, visit: OperatorVisit) -> Response:
    everyone = (await _read(services)).values()
    accounts = [
        account
        for account in everyone
        if is_wanted(visit, account.username, account.name, account.tenant_id)
    ]
    return visit.render("accounts.html", roles=ROLES, **Paging.of(visit).of_list(accounts))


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
        new = await _read_account(services, form, old)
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
        Field("password", "Senha", "secret", "Em branco, não muda." if account else PASSWORD_HINT),
        Field("role", "Papel", "select", options=list(ROLES.items())),
        Field(
            "tenant",
            "Empresa",
            "select",
            hint="A que a conta administra, ou a da pessoa.",
            options=tenants,
        ),
        Field("person", "Pessoa", hint="Para conectar clientes MCP por OAuth com o acesso dela."),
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
        "person": handle_of(person) if person else "",
        "active": account.active,
    }
    return Form(fields, values)


async def _read_account(services: Services, form: Form, old: Account | None) -> Account:
    account = replace(
        old or Account(_username(form), ""),
        name=form["name"] or None,
        role=form["role"] or None,
        tenant_id=form["tenant"] if form["role"] == "tenant_admin" else None,
        person_id=None,
        active=form["active"],
    )
    if form["role"] == "tenant_admin" or form["person"]:
        form.require("tenant")
    if not form["role"]:
        form.require("person")
    if form["person"] and form["tenant"]:
        person = await person_in_field(services, form["tenant"], form, "person")
        if person:
            account = replace(account, person_id=person.id)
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
        if not old and any(a.username == new.username for a in await read_accounts(connection)):
            form.refuse("username", "Já existe uma conta com este usuário.")
        elif new != old:
            await save_account(connection, new)
            changed = changed_fields(old or new, new)
            action = "Alterou uma conta" if old else "Criou uma conta"
            # An account that is only a person's sign-in may be named after them.
            target = new.username if new.role else new.person_id
            await visit.audit(action, new.tenant_id, target, fields=changed, connection=connection)
    return not form.errors
