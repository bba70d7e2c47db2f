import httpx2
import pytest

from tests.support.commands import guarita
from tests.support.oauth import PASSWORD, new_account
from tests.support.panel import Visitor, changes_of, errors_in, form_in, words
from tests.support.world import digits


async def log_in(world, username, password, path="/admin/login"):
    """The response, and a visitor with whatever session it gave."""
    async with httpx2.AsyncClient(base_url=world.url, trust_env=False) as http:
        form = form_in(await http.get(path)) | {"username": username, "password": password}
        response = await http.post(path, data=form)
    visitor = Visitor(world.http, world.url, response.cookies.get("guarita_session"), "")
    visitor.csrf = form_in(await visitor.get("/admin/password")).get("csrf")
    return response, visitor


@pytest.fixture
async def username(platform, company):
    name = f"gerente.{digits(6)}"
    fields = {"username": name.upper(), "password": PASSWORD, "tenant": company.id}
    assert (await platform.submit("/admin/new-account", fields)).status_code == 303
    return name


async def test_command_makes_the_first_account_and_resets_its_password(world, stack_env):
    name = f"dona.{digits(6)}"
    created = await guarita("admin", "create", name, env=stack_env)
    response, owner = await log_in(world, name, created.stdout.split()[-1])
    assert "HttpOnly" in response.headers["set-cookie"]
    assert "Nova empresa" in await owner.read("/admin/tenants")
    assert "exists" in (await guarita("admin", "create", name, env=stack_env)).stderr

    await guarita("admin", "reset", name, "--password-stdin", env=stack_env, stdin=f"{PASSWORD}\n")
    assert (await owner.get("/admin")).status_code == 303
    assert (await log_in(world, name, PASSWORD))[0].status_code == 303


async def test_command_sends_an_account_without_a_role_to_its_client(company, platform, stack_env):
    account = await new_account(company, name="Zuleica Prates")
    reset = await guarita("admin", "reset", account.username, env=stack_env)
    assert f"/mcp, and sign in as {account.username}" in reset.stdout
    assert "Trocou a senha de uma conta Zuleica Prates" in await platform.read("/admin/changes")


async def test_sign_in_returns_to_the_page_asked_for_and_nowhere_else(world, username):
    for wanted, reached in [
        ("/conversations?a=1", "/conversations?a=1"),
        ("//outro.example/admin", "/admin"),
        ("https://outro.example", "/admin"),
    ]:
        response, _ = await log_in(world, username, PASSWORD, f"/admin/login?next={wanted}")
        assert response.headers["location"] == reached


async def test_wrong_password_and_account_without_a_role_get_no_session(world, company, username):
    response, visitor = await log_in(world, username, "outra senha")
    assert "Usuário ou senha incorretos." in words(response)
    assert (form_in(response)["username"], visitor.session) == ([username], None)
    response, visitor = await log_in(world, (await new_account(company)).username, PASSWORD)
    assert (response.status_code, visitor.session) == (403, None)


async def test_one_sign_in_opens_both_runtimes_until_signing_out(world, company, username):
    _, visitor = await log_in(world, username, PASSWORD)
    assert company.id in await visitor.read("/admin")
    assert (await visitor.get("/conversations")).status_code == 200
    assert (await visitor.get("/admin/")).headers["location"] == "/admin"
    await visitor.post("/admin/logout")
    assert (await visitor.get("/conversations")).status_code == 303


async def test_switching_an_account_off_ends_its_sessions(world, company, platform, username):
    _, visitor = await log_in(world, username, PASSWORD)
    await platform.submit(f"/admin/accounts/{username}", name="Gerente")
    assert (await visitor.get("/admin")).status_code == 200
    await platform.submit(f"/admin/accounts/{username}", active=None)
    assert (await visitor.get("/admin")).status_code == 303
    assert (await log_in(world, username, PASSWORD))[1].session is None
    assert (await changes_of(company))[-1] == ("Alterou uma conta", "active")


async def test_changing_ones_password_needs_the_current_one(world, username):
    _, visitor = await log_in(world, username, PASSWORD)
    wrong = await visitor.submit("/admin/password", current="não sei", new="senha nova e longa")
    assert errors_in(wrong)["current"] == "Senha incorreta."
    short = await visitor.submit("/admin/password", current=PASSWORD, new="curta")
    assert errors_in(short)["new"] == "Use de 8 a 256 caracteres."
    await visitor.submit("/admin/password", current=PASSWORD, new="senha nova e longa")
    assert (await visitor.get("/admin")).status_code == 303
    assert (await log_in(world, username, "senha nova e longa"))[1].session


async def test_account_form_names_its_mistakes(world, platform, company, username):
    fields = {"username": username, "password": PASSWORD}
    taken = await platform.submit("/admin/new-account", fields, tenant=company.id)
    assert errors_in(taken)["username"] == "Já existe uma conta com este usuário."
    bad = await platform.submit("/admin/new-account", username="José Silva")
    assert errors_in(bad).keys() == {"username", "tenant"}

    await platform.submit(f"/admin/accounts/{username}", role="platform_admin")
    _, visitor = await log_in(world, username, PASSWORD)
    own = await visitor.submit(f"/admin/accounts/{username}", active=None)
    assert errors_in(own) == {"role": "Você não pode tirar o seu próprio acesso."}
