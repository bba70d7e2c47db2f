"""Signing in to a company's API with Basic, or with OAuth 2 client credentials."""

import asyncio
import base64
import json
from urllib.parse import unquote_plus

import pytest
from starlette.responses import JSONResponse
from starlette.routing import Route

from shared.documents import DocumentError
from shared.web.serving import listen, local_url, serving
from tests.support.definitions import Definitions
from tests.support.world import in_own_task, open_world

SECRET = "s3gredo: com+sinais%"
READ = {
    "name": "ler",
    "title": "Ler",
    "description": "Lê.",
    "scope": "erp",
    "http": {"source": "erp", "path": "/itens"},
    "outputSchema": {"properties": {"by": {"type": "string"}}},
}
WRITE = READ | {
    "name": "gravar",
    "annotations": {"readOnlyHint": False},
    "http": READ["http"] | {"method": "POST", "body": {"n": 1}},
}


class Company:
    """A token address that keeps to RFC 6749, and an API that takes only its live tokens."""

    def __init__(self):
        self.asked = []
        self.live = set()
        self.writes = []
        self.grant = {"expires_in": 3600}
        self.routes = [
            Route("/token", self.token, methods=["POST"]),
            Route("/api/itens", self.items, methods=["GET", "POST"]),
        ]

    async def token(self, request):
        form = dict(await request.form())
        self.asked.append((form, request.headers))
        client = [form.get("client_id"), form.get("client_secret")]
        if "authorization" in request.headers:
            pair = base64.b64decode(request.headers["authorization"].removeprefix("Basic "))
            client = [unquote_plus(part) for part in pair.decode().split(":", 1)]
        if client != ["guarita", SECRET] or form["grant_type"] != "client_credentials":
            return JSONResponse({"error": "invalid_client", "error_description": client[1]}, 401)
        token = f"t{len(self.asked)}"
        self.live.add(f"Bearer {token}")
        return JSONResponse({"access_token": token, "token_type": "Bearer", **self.grant})

    async def items(self, request):
        authorization = request.headers.get("authorization")
        if authorization not in self.live:
            return JSONResponse({}, 401)
        if request.method == "POST":
            self.writes.append(await request.json())
        return JSONResponse({"by": authorization})


@pytest.fixture(scope="module")
async def world(stores, tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("sign_in") / "tools")
    for tool in (READ, WRITE):
        definitions.write(f"{tool['name']}.yaml", tool)
    options = {"tool_definitions_dir": definitions.folder, "worker": False}
    async with in_own_task(open_world(await stores.new_variables(), **options)) as opened:
        yield opened


@pytest.fixture
async def erp():
    company = Company()
    with listen("127.0.0.1", 0) as listener:
        company.url = local_url(listener)
        async with in_own_task(serving(company.routes, listener)):
            yield company


@pytest.fixture
def caller(world, erp):
    async def with_source(oauth=None, **fields):
        source = {"type": "http", "baseUrl": f"{erp.url}/api", **fields}
        if oauth is not None:
            client = {"tokenUrl": f"{erp.url}/token", "clientId": "guarita", "clientSecret": SECRET}
            source["oauth"] = client | oauth
        company = await world.company(sources={"erp": source})
        token = await company.person_token(scopes=["erp"])
        return lambda tool="ler": world.call(token, tool)

    return with_source


async def test_basic_is_sent_in_utf_8_and_stored_sealed(world, erp, caller):
    erp.live.add("Basic " + base64.b64encode("joão:senha: 1".encode()).decode())
    call = await caller(basic={"user": "joão", "password": "senha: 1"})
    assert (await call())["outcome"] == "ok"
    await caller({})
    stored = json.dumps([row["config"] for row in await world.rows("SELECT config FROM tenants")])
    assert "clientId" in stored
    assert "senha" not in stored
    assert "s3gredo" not in stored


@pytest.mark.parametrize("client_auth", ["basic", "body"])
async def test_calls_share_one_token(erp, caller, client_auth):
    call = await caller({"scope": "a b", "clientAuth": client_auth}, headers={"X-Key": "k"})
    results = await asyncio.gather(*(call() for _ in range(4)))
    assert {result["by"] for result in results} == {"Bearer t1"}
    [(form, headers)] = erp.asked
    assert form["scope"] == "a b"
    assert "x-key" not in headers


async def test_token_that_has_expired_is_renewed_before_it_is_used(erp, caller):
    erp.grant = {"expires_in": "0"}
    call = await caller({})
    assert [(await call())["by"] for _ in range(2)] == ["Bearer t1", "Bearer t2"]


async def test_revoked_token_is_replaced_and_a_write_is_made_once(erp, caller):
    erp.grant = {}
    call = await caller({})
    await call()
    erp.live.clear()
    assert (await call("gravar"))["by"] == "Bearer t2"
    assert erp.writes == [{"n": 1}]


async def test_api_that_refuses_every_token_is_asked_only_twice(erp, caller):
    erp.grant = {"access_token": "not-known"}
    refused = await (await caller({}))()
    assert (refused["code"], len(erp.asked)) == ("SOURCE_FAILED", 2)


async def test_wrong_secret_is_named_and_not_quoted(caller):
    refused = await (await caller({"clientSecret": "errado"}))()
    assert refused["code"] == "SOURCE_FAILED"
    assert "(HTTP 401, invalid_client)" in refused["message"]
    assert "errado" not in refused["message"]


async def test_token_that_cannot_go_in_a_header_is_refused(erp, caller):
    erp.grant = {"access_token": "a\r\nX-Admin: 1"}
    assert "gave no token" in (await (await caller({}))())["message"]


async def test_person_never_goes_under_the_services_token_where_people_are_named(erp, caller):
    call = await caller({}, jwt={"audience": "erp"})
    assert ((await call())["code"], erp.asked) == ("USER_NOT_ALLOWED", [])


async def test_source_has_one_way_to_sign_in(caller):
    with pytest.raises(DocumentError, match="keep only one of token, basic and oauth"):
        await caller({}, token="fixo")
