import json

import jwt
import pytest

from tests.support.api import open_api
from tool_definitions.crm import sandbox

MAIL = {"to": "compras@estrela.example", "subject": "Seu pedido", "body_markdown": "Saiu."}


@pytest.fixture
async def crm(world):
    """A CRM that trusts one tenant's published keys."""

    async def public_keys():
        return (await world.http.get(f"{world.url}/.well-known/jwks/{api.company.id}")).json()

    async with open_api(sandbox.create(public_keys)) as api:
        api.settings = {"crm": api.source(jwt={"issuer": "emissor", "audience": "acme-crm"})}
        api.company = await world.company(packs=["crm"], sources=api.settings)
        yield api


@pytest.fixture
async def token(crm):
    return await crm.company.person_token(scopes=["crm"], email="ana@example.com")


async def test_documented_lines_work_from_a_plain_curl(world, token, crm):
    async def curl(line):
        headers = {"x-mcp-token": token, "Content-Type": "application/x-www-form-urlencoded"}
        return (await world.http.post(f"{world.url}/mcp", content=line, headers=headers)).json()[
            "result"
        ]

    hello = await curl(
        '{"jsonrpc":"2.0","id":1,"method":"initialize",\n'
        '"params":{"protocolVersion":"2024-11-05","capabilities":{}}}'
    )
    assert (hello["protocolVersion"], {"tools", "resources"} <= set(hello["capabilities"])) == (
        "2024-11-05",
        True,
    )
    listed = await curl('{"jsonrpc":"2.0","id":2,"method":"tools/list"}')
    assert {tool["name"] for tool in listed["tools"]} == {
        "search_orders",
        "get_user",
        "send_email",
        "whoami",
    }
    called = await curl(
        '{"jsonrpc":"2.0","id":3,"method":"tools/call",\n'
        '"params":{"name":"search_orders","arguments":{"customer_id":"42","status":"open"}}}'
    )
    assert [o["id"] for o in json.loads(called["content"][0]["text"])["orders"]] == [
        "1041",
        "1056",
        "1098",
    ]
    assert crm.requests[0].target == "/v2/orders?customer=42&status=open&limit=20"


async def test_crm_is_told_who_calls_by_a_five_minute_jwt(world, token, crm):
    user = await world.call(token, "get_user", user_id="42")
    assert (user["tier"], user["lifetime_value"], "internal_notes" in user) == (
        "ouro",
        3185.5,
        False,
    )
    signed = crm.requests[0].headers["authorization"]
    claims = jwt.decode(signed.split()[1], options={"verify_signature": False})
    assert (claims["iss"], claims["exp"] - claims["iat"]) == ("emissor", 300)
    recorded = await world.http.get(f"{crm.url}/calls", headers={"Authorization": signed})
    assert recorded.json()["data"][0]["caller"] == "ana@example.com"


async def test_no_one_else_gets_in(world, crm, company):
    nameless = [await crm.company.person_token(scopes=["crm"]), await crm.company.integrator()]
    for token in nameless:
        assert (await world.call(token, "get_user", user_id="42"))["code"] == "USER_NOT_ALLOWED"
    other = await world.company(packs=["crm"], sources=crm.settings)
    token = await other.person_token(scopes=["crm"], email="ana@example.com")
    assert "HTTP 401" in (await world.call(token, "get_user", user_id="42"))["message"]
    assert (await world.http.get(f"{world.url}/.well-known/jwks/{company.id}")).status_code == 404
    [key] = (await world.http.get(f"{world.url}/.well-known/jwks/{other.id}")).json()["keys"]
    assert set(key) == {"kty", "n", "e", "kid", "use", "alg"}


async def test_call_works_after_three_not_found_outcomes(world):
    company = await world.company(packs=["crm"], sources={"crm": {"type": "mock"}})
    token = await company.person_token(scopes=["crm"], email="ana@example.com")
    results = [await world.call(token, "get_user", user_id=id_) for id_ in ("1", "2", "a/b", "42")]
    assert [result["outcome"] for result in results] == ["not_found"] * 3 + ["ok"]


async def test_one_email_per_recipient_and_subject_in_24_hours(world, token, crm):
    colleague = await crm.company.person_token(scopes=["crm"], email="bia@example.com")
    first = await world.call(token, "send_email", **MAIL)
    assert first["queued"] is True
    same = MAIL | {"to": "Compras@Estrela.example", "body_markdown": "Outro texto."}
    assert await world.call(colleague, "send_email", **same) == first
    [sent] = crm.requests
    assert sent.body == {
        "to": MAIL["to"],
        "subject": "Seu pedido",
        "body": "Saiu.",
        "template": None,
    }

    other = await world.call(token, "send_email", **MAIL | {"subject": "Outro"})
    age = "UPDATE call_state SET expires_at = expires_at - interval '24h' WHERE tenant_id = %(id)s"
    await world.store.db.execute(age, {"id": crm.company.id})
    later = await world.call(token, "send_email", **MAIL)
    assert len({result["message_id"] for result in (first, other, later)}) == 3
    injected = MAIL | {"subject": "Oi\nBcc: x@example.com"}
    assert (await world.call(token, "send_email", **injected))["code"] == "INVALID_ARGUMENTS"
