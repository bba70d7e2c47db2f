import asyncio
import unicodedata
from urllib.parse import parse_qsl, urlsplit

import pytest
from starlette.responses import HTMLResponse, RedirectResponse

from shared.documents import DocumentError
from tests.support.issuer import open_issuer
from tests.support.oauth import PASSWORD, App, new_account, register, returned
from tests.support.panel import words


async def test_person_approves_in_chromium_and_lands_on_another_origin(browser, world, company):
    account = await new_account(company, scopes=["stock_summary"], maxInfoLevel=1)
    async with open_issuer() as site, open_issuer() as further:
        site.documents["/callback"] = RedirectResponse(f"{further.url}/done")
        further.documents["/done"] = HTMLResponse("Pronto")
        callback = f"{site.url.replace('127.0.0.1', 'localhost')}/callback"
        registered = await register(world, client_name="<b>Meu\u202e app", redirect_uris=[callback])
        app, page = App(world, registered.json()["client_id"]), await browser.new_page()
        await page.goto(app.tab(redirect_uri=callback).url)
        await page.get_by_label("Usuário").fill(account.username)
        await page.get_by_label("Senha").fill(PASSWORD)
        await page.keyboard.press("Enter")
        await page.get_by_role("heading", name="Permitir o acesso?").wait_for()
        shown = " ".join((await page.inner_text("main")).split())
        async with page.expect_request(f"{callback}?*") as arrival:
            await page.get_by_role("button", name="Permitir").click()
        await page.wait_for_url(f"{further.url}/done")
        request = await arrival.value

    for fact in ("<b>Meu app quer", "Ferragens Teste", "São Paulo", "R$ Não", "Pode alterar Nada"):
        assert fact in shown
    assert "estoque" in shown.lower()
    assert "separação" not in shown.lower()
    answer = dict(parse_qsl(urlsplit(request.url).query))
    assert (request.method, answer["state"], answer["iss"]) == ("GET", "a b&ç", world.url)
    tokens = (await app.redeem(answer["code"], redirect_uri=callback)).json()
    assert (await world.call(tokens["access_token"], "whoami"))["name"] == "Ana Teste"


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"code_challenge": ""}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"resource": "https://other.test/mcp"}, "invalid_target"),
    ],
)
async def test_bad_request_goes_back_with_state_and_issuer(world, app, change, error):
    answer = returned(await app.tab(**change).open())
    assert (answer["error"], answer["state"], answer["iss"]) == (error, "a b&ç", world.url)


async def test_refusing_tells_the_client(world, app, account):
    tab = app.tab()
    await tab.sign_in(account.username)
    answer = returned(await tab.submit(decision="deny"))
    assert (answer["error"], answer["iss"]) == ("access_denied", world.url)
    assert "code" not in answer


async def test_consent_counts_only_from_the_browser_and_request_that_signed_in(app, account):
    tab, stranger = app.tab(), app.tab()
    consent = await tab.sign_in(account.username)
    ticket = consent.text.partition('name="ticket" value="')[2].partition('"')[0]
    assert consent.headers["x-frame-options"] == "DENY"
    assert (await tab.submit(decision="allow", csrf="")).status_code == 403
    await stranger.open()
    for sent in (ticket, "", "zz"):
        assert (await stranger.submit(decision="allow", ticket=sent)).status_code == 400
    tab.page, tab.url = consent, app.tab(redirect_uri="http://localhost:2/callback").url
    assert (await tab.submit(decision="allow")).status_code == 400


async def test_name_and_password_work_as_phones_type_them(app, account):
    typed = f"{unicodedata.normalize('NFD', PASSWORD)} "
    assert "Permitir" in words(await app.tab().sign_in(f"{account.username.title()} ", typed))


async def test_wrong_name_and_wrong_password_look_alike(app, account):
    pages = [await app.tab().sign_in(name, "errada") for name in (account.username, "ninguém\0")]
    assert words(pages[0]) == words(pages[1])
    assert "Usuário ou senha incorretos." in words(pages[0])


async def test_guesses_run_out_even_when_sent_together(app, account):
    await app.tab().sign_in(account.username, "errada")
    await app.tab().sign_in(account.username)
    pages = await asyncio.gather(
        *(app.tab().sign_in(account.username, "errada") for _ in range(12))
    )
    assert sorted(page.status_code for page in pages) == [400] * 10 + [429] * 2
    assert "Tente de novo em 15 min." in words(await app.tab().sign_in(account.username))


async def test_account_without_an_active_person_connects_nothing(company, app, account):
    await company.update_person(account.user_id, active=False)
    assert (await app.tab().sign_in(account.username)).status_code == 403
    await account.update(actsAs=None, role="platform_admin")
    assert "não tem acesso ativo" in words(await app.tab().sign_in(account.username))


async def test_fixture_accounts_sign_in_only_on_a_local_server(new_world, stores):
    variables = await stores.new_variables()
    local = await new_world(variables, test_data_bootstrap_enabled=True, worker=False)
    public = await new_world(variables, public_url="https://guarita.example", worker=False)
    chatgpt = "https://chatgpt.com/connector_platform_oauth_redirect"
    for name in ("claude", "chatgpt", "admin"):
        tab = App(local, "chatgpt-local").tab(redirect_uri=chatgpt)
        assert "vai para chatgpt.com" in words(await tab.sign_in(f"{name}.teste", f"{name}123"))
    page = await App(public, "claude-local").tab().sign_in("claude.teste", "claude123")
    assert "incorretos" in words(page)


async def test_apply_keeps_an_unchanged_password_and_stores_argon2(world, account):
    for entry in (account.entry, account.entry | {"password": None}):
        assert (await world.apply({"oauthUsers": [entry]})).changes == []
    report = await world.apply({"oauthUsers": [account.entry | {"password": 12345678}]})
    assert report.changes == [f"updated account {account.username}: password"]
    [row] = await world.rows("SELECT * FROM oauth_users WHERE username = %(u)s", u=account.username)
    assert row["password_hash"].startswith("$argon2id$")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"password": "curta"}, "password: must have 8 to 256"),
        ({"password": None}, "password: a new account needs one"),
        ({"username": "joão silva"}, "username: must be plain letters"),
        ({"role": None}, "write actsAs"),
        ({"role": "tenant_admin"}, "go together"),
        ({"role": "tenant_admin", "tenantId": "nenhum"}, "unknown tenant"),
        ({"actsAs": {"tenantId": "nenhum", "channel": "mcp", "userId": "x"}}, "no person"),
    ],
)
async def test_apply_names_what_is_wrong_with_an_account(world, change, fault):
    entry = {"username": "nova", "password": PASSWORD, "role": "platform_admin", **change}
    with pytest.raises(DocumentError, match=fault):
        await world.apply({"oauthUsers": [entry]})
