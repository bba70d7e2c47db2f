import json
import time

import pytest
from starlette.responses import RedirectResponse, Response

from shared.documents import DocumentError
from tests.support.issuer import open_issuer
from tests.support.oauth import CALLBACK, App, error_of, new_account, new_app, register
from tests.support.panel import words
from tests.support.world import in_own_task, open_world

INVALID_CLIENT = (401, "invalid_client")


@pytest.fixture(scope="module")
async def world(stores):
    """Reads clients' documents from this machine only."""
    options = {"oauth_client_documents": "loopback", "oauth_registrations_per_minute": 1000}
    async with in_own_task(open_world(await stores.new_variables(), worker=False, **options)) as w:
        yield w


@pytest.fixture(scope="module")
async def site():
    async with open_issuer() as issuer:
        yield issuer


def publish(world, site, **fields):
    path = f"/client{len(site.documents)}.json"
    document = {"client_id": site.url + path, "client_name": "Editor", "redirect_uris": [CALLBACK]}
    site.documents[path] = document | fields
    return App(world, site.url + path)


async def test_registration_ignores_scopes_and_placeholders(world, account):
    response = await register(world, scope="openid anything", logo_uri="", jwks=None)
    assert response.status_code == 201
    assert "client_secret" not in response.json()
    app = App(world, response.json()["client_id"])
    assert (await app.redeem(await app.code(account, scope="offline_access x"))).status_code == 200


@pytest.mark.parametrize(
    "uri",
    [
        "javascript:alert(1)",
        "data:text/html,x",
        "http://other.test/callback",
        "http://localhost.other.test/callback",
        "http://localhost@other.test/callback",
        "http://localhost\\@other.test/",
        "https://claude.ai@other.test/",
        "https://other.test/#part",
        "https://other.test/\r\nX: y",
    ],
)
async def test_unsafe_redirect_is_refused_wherever_it_is_written(world, uri):
    assert error_of(await register(world, redirect_uris=[uri])) == (400, "invalid_redirect_uri")
    with pytest.raises(DocumentError, match=r"oauthClients\[0\]\.redirectUris\[0\]: must be https"):
        await new_app(world, redirectUris=[uri])


async def test_loopback_redirects_match_on_any_port_and_others_exactly(world):
    uris = ["http://localhost/callback", "http://[::1]:9/cb", "https://app.test/cb", "cursor://a/b"]
    app = await new_app(world, redirectUris=uris)
    for uri in [*uris, "http://localhost:54321/callback", "http://[::1]:54321/cb"]:
        assert (await app.tab(redirect_uri=uri).open()).status_code == 200
    for uri in [
        "",
        "http://localhost:54321/other",
        "http://localhost:54321/callback?x=1",
        "http://127.0.0.1:54321/callback",
        "http://localhost:1@other.test/callback",
        "https://app.test:8443/cb",
        "https://app.test/cb/",
    ]:
        assert (await app.tab(redirect_uri=uri).open()).status_code == 400


async def test_bad_metadata_names_the_field(world):
    for field, value in [
        ("grant_types", ["client_credentials"]),
        ("token_endpoint_auth_method", "tls_client_auth"),
        ("token_endpoint_auth_method", "private_key_jwt"),
        ("jwks", {"keys": [1, {"kty": "oct", "k": "eA"}]}),
        ("client_name", ["x"]),
    ]:
        response = await register(world, **{field: value})
        assert error_of(response) == (400, "invalid_client_metadata")
        assert response.json()["error_description"].startswith(field)
    for body in (b"", b"[]", b"\xff", b"[" * 5000):
        response = await world.http.post(f"{world.url}/oauth/register", content=body)
        assert error_of(response) == (400, "invalid_client_metadata")


async def test_client_with_a_secret_must_show_it_and_only_its_hash_is_kept(world, account):
    registered = (await register(world, token_endpoint_auth_method=None)).json()
    dynamic = App(world, registered["client_id"], registered["client_secret"])
    for app in (dynamic, await new_app(world, clientSecret="um+segredo/longo=")):
        code = await app.code(account)
        for secret in ("", "wrong"):
            assert error_of(await app.redeem(code, client_secret=secret)) == INVALID_CLIENT
        tokens = (await app.redeem(code)).json()
        basic = {"auth": (app.client_id, app.secret), "client_id": "", "client_secret": ""}
        assert (await app.refresh(tokens, **basic)).status_code == 200
        assert app.secret not in str(await world.rows("SELECT * FROM oauth_clients"))


async def test_only_unused_registrations_expire(world, account):
    used, unused = [App(world, (await register(world)).json()["client_id"]) for _ in range(2)]
    await used.connect(account)
    await world.store.db.execute(
        "UPDATE oauth_clients SET expires_at = expires_at - interval '1 d'"
    )
    assert [(await app.tab().open()).status_code for app in (used, unused)] == [200, 400]
    await register(world)
    assert not await world.rows("SELECT FROM oauth_clients WHERE id = %(id)s", id=unused.client_id)


async def test_registration_limit_is_shared_by_replicas(new_world, stores):
    variables = await stores.new_variables()
    one, two = [
        await new_world(variables, worker=False, oauth_registrations_per_minute=2) for _ in range(2)
    ]
    answers = [await register(world) for world in (one, two, one)]
    assert [answer.status_code for answer in answers] == [201, 201, 429]
    assert 1 <= int(answers[2].headers["retry-after"]) <= 60


async def test_by_default_documents_on_this_machine_are_not_fetched(new_world, site):
    world = await new_world(worker=False)
    site.fetched.clear()
    for client_id in (f"{site.url}/c.json", f"{site.url.replace('http', 'https')}/c.json"):
        assert (await App(world, client_id).tab().open()).status_code == 400
    assert site.fetched == []


async def test_document_client_connects_on_any_port_and_is_read_once(world, site, account):
    app = publish(world, site, redirect_uris=["http://localhost/callback"])
    assert "Publicado por 127.0.0.1" in words(await app.tab().sign_in(account.username))
    assert (await app.refresh(await app.connect(account))).status_code == 200
    path = app.client_id.removeprefix(site.url)
    assert site.fetched.count(path) == 1

    site.documents[path]["redirect_uris"] = ["https://app.test/cb"]
    await world.store.db.execute("UPDATE oauth_clients SET saved_at = now() - interval '6 min'")
    assert (await app.tab().open()).status_code == 400


async def test_file_wins_over_a_document_and_can_shut_its_client_out(world, site):
    app = publish(world, site)
    await new_app(world, clientId=app.client_id, name="Do arquivo")
    assert "Do arquivo" in words(await app.tab().open())
    assert app.client_id.removeprefix(site.url) not in site.fetched
    await new_app(world, clientId=app.client_id, active=False)
    assert (await app.tab().open()).status_code == 400


async def test_operator_can_allow_listed_clients_only(new_world, site):
    closed = {"oauth_dynamic_registration": False, "oauth_client_documents": "off"}
    world = await new_world(worker=False, **closed)
    server = (await world.http.get(f"{world.url}/.well-known/oauth-authorization-server")).json()
    assert "registration_endpoint" not in server
    assert not server["client_id_metadata_document_supported"]
    assert (await register(world)).status_code == 403
    assert (await publish(world, site).tab().open()).status_code == 400


async def test_document_must_be_small_direct_and_about_itself(world, site):
    site.documents["/moved"] = RedirectResponse(publish(world, site).client_id)
    for app, cause in [
        (publish(world, site, client_id="https://other.test/c.json"), "own address"),
        (publish(world, site, padding="x" * 20_000), "over 16384 bytes"),
        (publish(world, site, token_endpoint_auth_method="client_secret_post"), "needs none"),
        (App(world, f"{site.url}/moved"), "redirects"),
        (App(world, f"{site.url}/missing"), "HTTP 404"),
        (App(world, f"{site.url}/a/../keys"), "unknown"),
    ]:
        page = await app.tab().open()
        assert page.status_code == 400
        assert cause in words(page)


async def test_document_that_also_allows_none_needs_no_assertion(world, site, company):
    app = publish(
        world,
        site,
        token_endpoint_auth_method="private_key_jwt",
        token_endpoint_auth_methods_supported=["none", "private_key_jwt"],
        jwks_uri=site.jwks_url,
    )
    assert "access_token" in await app.connect(await new_account(company))


@pytest.mark.parametrize("inline", [False, True])
async def test_assertion_must_be_signed_for_this_server_and_works_once(
    world, site, account, inline
):
    keys = {"jwks": site.documents["/keys"]} if inline else {"jwks_uri": site.jwks_url}
    app = publish(world, site, token_endpoint_auth_method="private_key_jwt", **keys)
    code = await app.code(account)
    claims = {"iss": app.client_id, "sub": app.client_id, "aud": f"{world.url}/oauth/token"}
    wrong = [{"aud": "https://other.test"}, {"sub": "x"}, {"jti": None}, {"exp": time.time() + 9e3}]
    for assertion in ["", *(site.sign(**claims | change) for change in wrong)]:
        assert error_of(await app.redeem(code, client_assertion=assertion)) == INVALID_CLIENT
    proof = {"client_assertion": site.sign(**claims), "client_id": ""}
    tokens = (await app.redeem(code, **proof)).json()
    assert error_of(await app.refresh(tokens, **proof)) == INVALID_CLIENT


async def test_document_saved_with_a_bom_is_read(world, site, account):
    app = publish(world, site)
    path = app.client_id.removeprefix(site.url)
    site.documents[path] = Response(json.dumps(site.documents[path]).encode("utf-8-sig"))
    assert "access_token" in await app.connect(account)
