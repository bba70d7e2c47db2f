"""An operator's own HTTP tools, against a real socket."""

import asyncio
import json
import ssl
from contextlib import asynccontextmanager

import pytest
import trustme
from starlette.responses import JSONResponse, RedirectResponse, Response

from mcp_server.kinds.registry import load_catalog
from mcp_server.settings import ServerSettings
from shared.documents import DocumentError
from tests.support.api import open_api
from tests.support.definitions import Definitions
from tests.support.world import in_own_task, open_world

TEXT = {"type": "string"}
ONCE = {"needs": ["identity"], "notice": "Já existe."}
READ = {
    "name": "ler",
    "title": "Ler",
    "description": "Lê um item.",
    "scope": "erp",
    "inputSchema": {"type": "object", "properties": {"id": TEXT, "q": TEXT}, "required": ["id"]},
    "http": {"source": "erp", "path": "/itens/{id}", "query": {"q": "{q}"}, "notFoundOn": [404]},
    "outputSchema": {
        "properties": {
            "id": TEXT,
            "linhas": {
                "type": "array",
                "items": {
                    "properties": {"nome": TEXT, "preco": {"type": "number"}},
                    "required": ["preco"],
                },
            },
        }
    },
    "units": {"preco": "BRL"},
}
WRITE = READ | {
    "name": "gravar",
    "annotations": {"readOnlyHint": False},
    "http": {
        "source": "erp",
        "method": "POST",
        "path": "/itens",
        "body": {"id": "{id}", "nota": "sobre {q}"},
    },
}
CONFIRMED = WRITE | {
    "name": "baixar",
    "confirm": "Baixar o item {id}?",
    "chat": {
        "keywords": ["baixar"],
        "arguments": {"id": {"take": "code"}},
        "reply": "Baixa {id} feita.",
    },
}
SHARED = CONFIRMED | {
    "name": "cobrar",
    "idempotency": {"by": ["id"]},
    "chat": {},
    "http": WRITE["http"] | {"result": {"id": "{response.itens.0.id}"}},
}
BOOKING = CONFIRMED | {
    "name": "reservar",
    "inputSchema": {
        "type": "object",
        "properties": {"id": TEXT, "q": TEXT, "customerRef": TEXT},
        "required": ["id", "customerRef"],
    },
    "journey": {
        "name": "reserva",
        "step": 1,
        "carries": ["customerRef"],
        "gives": "reserva",
        "keeps": {"reserva": "{response.id}"},
    },
    "chat": {},
}


@pytest.fixture(scope="module")
async def world(stores, tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("http") / "tools")
    for tool in (READ, WRITE, CONFIRMED, SHARED, BOOKING):
        definitions.write(f"{tool['name']}.yaml", tool)
    options = {"tool_definitions_dir": definitions.folder, "http_max_response_bytes": 10_000}
    async with in_own_task(open_world(await stores.new_variables(), **options)) as opened:
        yield opened


@pytest.fixture(scope="module")
async def _api():
    async with open_api() as server:
        yield server


@pytest.fixture
def api(_api):
    _api.requests.clear()
    _api.script.clear()
    return _api


async def token_for(world, source, **person):
    company = await world.company(sources={"erp": source})
    return await company.person_token(scopes=["erp"], **person)


@pytest.fixture
async def token(world, api):
    return await token_for(world, api.source(token="segredo", headers={"X-Api-Key": "chave"}))


async def test_arguments_stay_text_in_path_query_and_body(world, token, api):
    nasty = '../a?b=c#d&e "{q}" \r ç'
    await world.call(token, "ler", id=nasty, q="a&b=c")
    await world.call(token, "ler", id="7")
    await world.call(token, "gravar", id=nasty, q="{id}")
    first, second, third = api.requests
    assert (
        first.target == "/itens/..%2Fa%3Fb%3Dc%23d%26e%20%22%7Bq%7D%22%20%0D%20%C3%A7?q=a%26b%3Dc"
    )
    assert (second.target, third.body) == ("/itens/7", {"id": nasty, "nota": "sobre {id}"})
    assert (first.headers["authorization"], first.headers["x-api-key"]) == (
        "Bearer segredo",
        "chave",
    )
    for dots in ("..", ".", ""):
        assert (await world.call(token, "ler", id=dots))["code"] == "INVALID_ARGUMENTS"


async def test_only_declared_fields_pass_and_only_at_the_callers_level(world, token, api):
    body = {"id": None, "senha": "x", "linhas": [{"nome": "a\0", "preco": 2.5, "custo": 1}]}
    api.script.extend([JSONResponse(body, headers={"Set-Cookie": "who=ana"})] * 2)
    result = await world.call(token, "ler", id="1")
    assert (result["linhas"], {"id", "senha"} & set(result)) == (
        [{"nome": "a", "preco": 2.5}],
        set(),
    )
    low = await token_for(world, api.source(), maxInfoLevel=1)
    assert (await world.call(low, "ler", id="1"))["linhas"] == [{"nome": "a"}]
    await world.call(token, "ler", id="1")
    assert "cookie" not in api.requests[-1].headers


@pytest.mark.parametrize(
    ("response", "code", "said"),
    [
        (JSONResponse({"linhas": [{"preco": "segredo"}]}), "SOURCE_FAILED", "linhas[0].preco"),
        (Response("<html>segredo"), "SOURCE_FAILED", "other than JSON"),
        (Response(json.dumps({"id": "x" * 10_000})), "SOURCE_FAILED", "over 10000 bytes"),
        (Response("segredo", 401), "SOURCE_FAILED", "denied access"),
        (Response("segredo", 422), "SOURCE_REFUSED", "HTTP 422"),
        (Response("segredo", 500), "SOURCE_UNAVAILABLE", "HTTP 500"),
        (RedirectResponse("http://127.0.0.1:1/itens/1"), "SOURCE_FAILED", "redirect"),
    ],
)
async def test_failure_is_named_and_quotes_nothing(world, token, api, response, code, said):
    api.script.append(response)
    error = await world.call(token, "ler", id="1")
    assert (error["code"], len(api.requests)) == (code, 1)
    assert said in error["message"]
    assert "segredo" not in error["message"]


async def test_not_found_is_an_outcome_and_a_read_follows_a_redirect_on_the_source(
    world, token, api
):
    api.script.extend([Response(status_code=404), RedirectResponse("/novo/1")])
    assert (await world.call(token, "ler", id="1"))["outcome"] == "not_found"
    assert (await world.call(token, "ler", id="1"))["id"] == "3"
    api.script.append(RedirectResponse("/novo"))
    assert (await world.call(token, "gravar", id="1"))["code"] == "SOURCE_FAILED"


async def test_a_read_is_retried_and_a_write_is_not(world, token, api):
    api.script.append(Response(status_code=503))
    assert (await world.call(token, "ler", id="1"))["id"] == "2"
    api.script.append(Response(status_code=503))
    assert (await world.call(token, "gravar", id="1"))["code"] == "SOURCE_UNAVAILABLE"
    assert len(api.requests) == 3


async def test_slow_dead_and_missing_sources_have_their_own_codes(world, api):
    api.script.append(lambda response: asyncio.sleep(0.5, response))
    for source, code in [
        (api.source(timeoutMs=100), "SOURCE_TIMEOUT"),
        ({"baseUrl": "http://127.0.0.1:1"}, "SOURCE_UNAVAILABLE"),
        ({"type": "mock"}, "SOURCE_NOT_CONFIGURED"),
    ]:
        assert (await world.call(await token_for(world, source), "ler", id="1"))["code"] == code


async def test_key_is_each_callers_own(world, api):
    company = await world.company(sources={"erp": api.source()})
    ana, bia = [await company.person_token(scopes=["erp"]) for _ in range(2)]
    made = [await world.call(who, "gravar", id="1", idempotencyKey="k") for who in (ana, ana, bia)]
    assert [result["id"] for result in made] == ["1", "1", "2"]
    assert len(set(api.keys("/itens"))) == 2
    assert (await world.call(ana, "gravar", id="2", idempotencyKey="k"))[
        "code"
    ] == "IDEMPOTENCY_CONFLICT"


async def test_confirmation_id_allows_one_write(world, token, api):
    confirmed = {"confirmationId": (await world.call(token, "baixar", id="7"))["confirmationId"]}
    first, again = [await world.call(token, "baixar", id="7", **confirmed) for _ in range(2)]
    other = await world.call(token, "baixar", id="7", idempotencyKey="new", **confirmed)
    assert (first, other["outcome"], len(api.requests)) == (again, "needs_confirmation", 1)


async def test_own_tool_is_confirmed_in_chat_and_no_follow_up_repeats_it(world, api):
    chat = await (await world.company(sources={"erp": api.source()})).chat(scopes=["erp"])
    assert await chat.ask("baixar 4471") == "Baixar o item 4471?"
    terms = chat.last
    assert await chat.tap("Confirmar") == "Baixa 1 feita."
    await chat.tap("Confirmar", on=terms)
    await chat.ask("e 4472?")
    assert [request.body for request in api.requests] == [{"id": "4471"}]


async def test_trying_again_in_chat_repeats_the_key(world, api):
    chat = await (await world.company(sources={"erp": api.source()})).chat(scopes=["erp"])
    await chat.ask("baixar 4471")
    api.script.extend([Response(status_code=500)] * 2)
    await chat.tap("Confirmar")
    await chat.tap("Tentar de novo")
    assert await chat.tap("Tentar de novo") == "Baixa 3 feita."
    assert len(set(api.keys("/itens"))) == 1


async def test_lost_write_that_the_person_asks_for_again_repeats_its_key(world, api):
    chat = await (await world.company(sources={"erp": api.source()})).chat(scopes=["erp"])

    async def write(item):
        await chat.ask(f"baixar {item}")
        return await chat.tap("Confirmar")

    api.script.append(Response(status_code=500))
    await write(4471)
    assert await write(4472) == "Baixa 2 feita."
    assert await write(4471) == (
        "Isso já tinha sido pedido antes, e foi feito uma vez só.\n\nBaixa 3 feita."
    )
    assert await write(4471) == "Baixa 4 feita."
    lost, other, settled, new = api.keys("/itens")
    assert (lost, len({lost, other, new})) == (settled, 3)


async def test_any_journey_settles_its_customers_lost_write_and_then_writes_freely(world, api):
    company = await world.company(sources={"erp": api.source()})
    ana, bia = [await company.integrator(scopes=["erp"]) for _ in range(2)]

    async def book(token, customer):
        return await world.call(
            token, "reservar", id="7", customerRef=customer, acceptance={"by": "phone"}
        )

    api.script.append(Response(status_code=500))
    await book(ana, "c1")
    results = [await book(bia, customer) for customer in ("c2", "c1", "c1")]
    assert [result.get("alreadyDone") for result in results] == [None, True, None]
    lost, other, settled, new = api.keys("/itens")
    assert (lost, len({lost, other, new})) == (settled, 3)


async def test_shared_key_lends_neither_consent_nor_level(world, api):
    company = await world.company(sources={"erp": api.source()})
    ana, bia = [await company.person_token(scopes=["erp"], maxInfoLevel=n) for n in (2, 1)]
    asked = await world.call(ana, "cobrar", id="7")
    api.script.append(Response(status_code=500))
    api.script.append(JSONResponse({"itens": [{"id": "a"}], "linhas": [{"preco": 2}]}))
    confirmed = {"id": "7", "confirmationId": asked["confirmationId"]}
    await world.call(ana, "cobrar", **confirmed)
    assert (await world.call(bia, "cobrar", id="7", q="x"))["outcome"] == "needs_confirmation"
    made, replayed = (
        await world.call(ana, "cobrar", **confirmed),
        await world.call(bia, "cobrar", id="7"),
    )
    assert (made["id"], made["linhas"], replayed["linhas"]) == ("a", [{"preco": 2}], [{}])
    assert "preco" not in str(replayed)


@pytest.mark.parametrize("body", ["OK", "null", "", '{"linhas": []}'])
async def test_write_that_succeeded_is_done_whatever_its_body(world, token, api, body):
    api.script.append(Response(body))
    assert (await world.call(token, "gravar", id="1"))["outcome"] == "ok"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
async def test_response_is_read_as_erps_encode_it(world, token, api, encoding):
    api.script.append(Response('{"id": "Conceição"}'.encode(encoding)))
    assert (await world.call(token, "ler", id="1"))["id"] == "Conceição"


async def test_call_takes_a_body_that_was_saved_with_a_byte_order_mark(world, token):
    body, headers = '{"tool": "whoami"}'.encode("utf-8-sig"), {"x-mcp-token": token}
    assert (await world.http.post(f"{world.url}/call", content=body, headers=headers)).is_success


@asynccontextmanager
async def tls_server(authority):
    """It lets in only a client with a certificate of the same authority."""
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.verify_mode = ssl.CERT_REQUIRED
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.configure_trust(tls)

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(
            b'HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 10\r\n\r\n{"id":"s"}'
        )
        writer.close()
        await writer.wait_closed()

    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls) as server:
        yield f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}"


async def test_client_certificate_and_private_authority(world):
    authority = trustme.CA()
    own = authority.issue_cert("guarita")
    certificate = {"clientCertificate": own.cert_chain_pems[0].bytes().decode()}
    # As it would stand on the one line of a variable.
    key = {"clientKey": own.private_key_pem.bytes().decode().replace("\n", "\\n")}
    async with tls_server(authority) as url:
        source = {"baseUrl": url, "caCertificate": authority.cert_pem.bytes().decode()}
        results = [
            await world.call(await token_for(world, source | extra), "ler", id="1")
            for extra in (certificate | key, {}, certificate)
        ]
    assert [r.get("id") or r["code"] for r in results] == [
        "s",
        "SOURCE_UNAVAILABLE",
        "SOURCE_NOT_CONFIGURED",
    ]
    assert "BEGIN" not in str(await world.rows("SELECT config FROM tenants"))


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ({"type": "http", "url": "http://crm"}, "baseUrl"),
        ({"baseUrl": "http://crm", "headers": {"X-A": "a\nb"}}, "headers.X-A"),
        ({"baseUrl": "http://crm", "clientKey": "/etc/key.pem"}, "clientKey: must be the PEM text"),
    ],
)
async def test_apply_names_a_sources_mistake(world, source, complaint):
    with pytest.raises(DocumentError, match=complaint):
        await world.company(sources={"erp": source})


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"http": {"path": "/{idd}"}}, "'idd' is not declared. Did you mean 'id'?"),
        ({"http": {"path": "http://outro/"}}, "http.path"),
        ({"http": {"path": "/", "method": "POST"}}, "must say `readOnlyHint`"),
        ({"confirm": "Certo?"}, "confirm: only a tool with `readOnlyHint: false`"),
        ({"idempotency": {"by": ["x"]}}, "idempotency.by"),
        ({"journey": {"name": "j", "step": 1, "gives": "x"}}, "journey.gives"),
        (
            {"journey": BOOKING["journey"] | {"carries": [], "oncePerCustomer": ONCE}},
            "oncePerCustomer: the step must write and carry customerRef",
        ),
        ({"cpfArgument": "q"}, "cpfArgument"),
        ({"outputSchema": {}, "units": {}}, "outputSchema"),
    ],
)
def test_definitions_mistake_is_named(definitions, changes, complaint):
    definitions.write("ler.yaml", READ | changes)
    [fault] = load_catalog(ServerSettings(tool_definitions_dir=definitions.folder)).faults.values()
    assert complaint in fault
