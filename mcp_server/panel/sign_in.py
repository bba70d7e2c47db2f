"""Signing in and out, and changing one's own password."""

import re
from dataclasses import replace
from datetime import timedelta

from starlette.responses import Response

from mcp_server.auth import passwords
from mcp_server.auth.accounts import Account, Accounts, SignInError, new_account, save_account
from mcp_server.manage.changes import writing
from mcp_server.panel.forms import Field, Form
from mcp_server.services import Services
from shared.errors import SetupError
from shared.pages.sessions import (
    SESSION_COOKIE,
    SIGN_IN_PATH,
    Operator,
    end_session,
    find_operator,
    start_session,
)
from shared.pages.visits import OperatorVisit, Visit

PASSWORD_HINT = f"De {passwords.MIN_LENGTH} a {passwords.MAX_LENGTH} caracteres."

_OWN_PAGE = re.compile(r"/(admin|conversations)([/?][!-~]*)?")
_NO_PANEL = "Esta conta não tem acesso ao painel."


async def sign_in(services: Services, visit: Visit) -> Response:
    if not visit.is_post:
        return visit.render("sign_in.html", error="")
    try:
        account = await _check(services, visit, visit.field("username"), visit.field("password"))
    except SignInError as error:
        status = 429 if error.retry_after_seconds else 422
        return visit.render("sign_in.html", status=status, error=str(error))
    session = await _open_session(services, account)
    if session is None:
        return visit.render("sign_in.html", status=403, error=_NO_PANEL)
    wanted = visit.query("next")
    response = visit.redirect(wanted if _OWN_PAGE.fullmatch(wanted) else "/admin")
    visit.cookies.set(response, SESSION_COOKIE, session)
    return response


async def sign_out(services: Services, visit: OperatorVisit) -> Response:
    await end_session(services.store.db, visit.cookies.get(visit.request, SESSION_COOKIE))
    response = visit.redirect(SIGN_IN_PATH, "Você saiu.")
    visit.cookies.delete(response, SESSION_COOKIE)
    return response


async def change_password(services: Services, visit: OperatorVisit) -> Response:
    form = Form(
        [
            Field("current", "Senha atual", "secret"),
            Field("new", "Nova senha", "secret", PASSWORD_HINT),
        ]
    )
    if visit.is_post:
        form.read(visit)
        try:
            account = await _check(services, visit, visit.operator.username, form["current"])
            account = await with_password(account, form, "new")
        except SignInError as error:
            form.refuse("current", str(error) if error.retry_after_seconds else "Senha incorreta.")
        if not form.errors:
            async with writing(services.store) as connection:
                await save_account(connection, account)
                await visit.audit(
                    "Trocou a própria senha", account.tenant_id, connection=connection
                )
            return visit.redirect(SIGN_IN_PATH, "Senha trocada. Entre com a nova.")
    return visit.render("password.html", status=form.status, form=form)


async def with_password(account: Account, form: Form, name: str) -> Account:
    """`account` with the password typed in the field `name`, which is refused if it is unfit."""
    try:
        fresh = await new_account(account.username, form[name])
    except SetupError:
        form.refuse(name, f"Use {PASSWORD_HINT.lower()}")
        return account
    return replace(
        account, password_hash=fresh.password_hash, has_sample_password=fresh.has_sample_password
    )


async def _check(services: Services, visit: Visit, username: str, password: str) -> Account:
    client = visit.request.client
    return await _accounts(services).sign_in(
        username, password, address=client.host if client else ""
    )


async def _open_session(services: Services, account: Account) -> str | None:
    if account.role is None:
        return None
    store = services.store
    operator = Operator(account.username, account.tenant_id)
    lasting = timedelta(hours=services.settings.admin_session_hours)
    session = await start_session(store.db, operator, lasting=lasting)
    # A change to the account ends its sessions, but missed this one if it came a moment ago.
    await store.cache.catch_up()
    is_unchanged = await _accounts(services).get(account.username) == account
    return session if is_unchanged and await find_operator(store.db, session) else None


def _accounts(services: Services) -> Accounts:
    return Accounts(services.store, services.rate_limits, services.settings)
