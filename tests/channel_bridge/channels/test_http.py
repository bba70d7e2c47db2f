import asyncio

import pytest

from channel_bridge.language import phrases
from tests.support.waiting import eventually


async def ask(company, token, text="estoque", *, key=None, **fields):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    body = {"tenantId": company.id, "channel": "http", "userId": "ana", "text": text, **fields}
    headers |= {"Idempotency-Key": key} if key else {}
    return await company.world.http.post(
        f"{company.world.url}/api/interactions", json=body, headers=headers
    )


async def with_ana(company, **fields):
    await company.person(channel="http", userId="ana", **fields)
    return await company.integrator()


async def test_answer_has_text_choices_and_the_audited_trace_id(world, company):
    token = await with_ana(
        company, name=None, branchIds=[{"code": "SP01", "description": "Sé"}, "RJ02"]
    )
    question = (await ask(company, token)).json()
    assert question["choices"] == [
        {"value": "SP01", "label": "SP01 · Sé"},
        {"value": "RJ02", "label": "RJ02"},
    ]
    answer = (await ask(company, token, "RJ02")).json()
    assert (set(answer), answer["choices"]) == ({"text", "choices", "traceId"}, [])
    assert answer["text"].startswith("*Estoque*\nFilial RJ02")
    audited = await world.rows(
        "SELECT tool FROM audit_log WHERE trace_id = %(id)s", id=answer["traceId"]
    )
    assert {"tool": "get_stock_summary"} in audited
    assert (
        (await ask(company, token, "ajuda", userName="Operador"))
        .json()["text"]
        .startswith("Olá, Operador!")
    )


async def test_body_from_a_file_saved_with_a_bom(world, company):
    response = await world.http.post(
        f"{world.url}/api/interactions",
        content='{"userId": "ana", "text": "estoque"}\r\n'.encode("utf-8-sig"),
        headers={"Authorization": f"Bearer {await with_ana(company)}"},
    )
    assert response.json()["text"].startswith("*Estoque*")


@pytest.mark.parametrize("token", [None, "errado"])
async def test_401_names_the_header(company, token):
    response = await ask(company, token)
    assert (response.status_code, "Authorization: Bearer" in response.text) == (401, True)


@pytest.mark.parametrize(
    ("fields", "status", "named"),
    [
        ({"channel": "whatsapp"}, 400, "channel"),
        ({"channel": " WhatsApp"}, 400, "channel"),
        ({"text": " "}, 400, "text"),
        ({"text": "x" * 4097}, 400, "text"),
        ({"text": ["estoque"]}, 400, "text"),
        ({"user": "ana"}, 400, "Did you mean 'userId'?"),
        ({"userId": "a\x00"}, 400, "userId"),
        ({"text": "x" * 2**20}, 413, "limit"),
        ({"userId": "ninguem"}, 403, "userId"),
        ({"tenantId": "outro"}, 403, "tenant"),
    ],
)
async def test_refusals_name_the_cause_and_queue_nothing(world, company, fields, status, named):
    response = await ask(company, await with_ana(company), **fields)
    assert (response.status_code, named in response.json()["message"]) == (status, True)
    assert await world.rows("SELECT id FROM inbox WHERE tenant_id = %(id)s", id=company.id) == []


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b"\xff", b"[" * 5000, rb'{"userId": "a", "text": "\ud800"}']
)
async def test_body_that_is_not_a_json_object_is_400(world, body):
    response = await world.http.post(
        f"{world.url}/api/interactions", content=body, headers={"x-mcp-token": "x"}
    )
    assert response.status_code == 400


async def test_turn_is_within_both_the_credential_and_the_person(company):
    await company.person(
        channel="http", userId="ana", scopes=["stock_summary", "billed_orders"], maxInfoLevel=1
    )
    token = await company.integrator(scopes=["stock_summary", "picking_status"])
    stock = (await ask(company, token)).json()["text"]
    assert ("Em estoque" in stock, "R$" in stock) == (True, False)
    for text in ("faturamento", "separação"):
        assert (await ask(company, token, text)).json()["text"] == phrases.NOT_UNDERSTOOD


async def test_persons_credential_speaks_only_for_that_person(company):
    await with_ana(company)
    token = await company.token_of(await company.person(channel="http", userId="bia"))
    assert (await ask(company, token)).status_code == 403
    assert "Em estoque" in (await ask(company, token, userId="bia", tenantId=None)).json()["text"]


async def test_each_credential_has_its_own_conversation_and_keys(company):
    first = await with_ana(company, branchIds=["SP01", "RJ02"])
    second = await company.integrator()
    assert "Filial RJ02" in (await ask(company, first, "estoque RJ02", key="k")).json()["text"]
    assert (await ask(company, second, key="k")).json()["text"] == "De qual filial?"


async def test_idempotency_key_makes_a_retry_safe(world, company):
    token = await with_ana(company)
    responses = await asyncio.gather(*(ask(company, token, key="k1") for _ in range(4)))
    assert (
        len({response.text for response in [*responses, await ask(company, token, key="k1")]}) == 1
    )
    assert (
        len(await world.rows("SELECT id FROM inbox WHERE tenant_id = %(id)s", id=company.id)) == 1
    )
    assert (await ask(company, token, "separação", key="k1")).status_code == 409


async def test_slow_turn_is_202_with_a_url_that_only_its_credential_can_poll(new_world):
    world = await new_world(interaction_wait_ms=50, worker=False, mcp_server_token="token-global")
    company = await world.company()
    other = await with_ana(company)
    response = await ask(company, "token-global")
    assert (response.status_code, response.headers["location"]) == (202, response.json()["url"])

    def poll(token):
        return world.http.get(response.json()["url"], headers={"x-mcp-token": token})

    async def answered():
        return (await poll("token-global")).json().get("text")

    assert (await poll("token-global")).status_code == 202
    async with world.worker():
        assert "Em estoque" in await eventually(answered)
    assert [(await poll(token)).status_code for token in (other, "errado")] == [404, 401]
    await company.update_person("ana", active=False)
    assert (await poll("token-global")).status_code == 403


async def test_credential_revoked_while_the_message_waits_opens_nothing(new_world):
    world = await new_world(interaction_wait_ms=1, worker=False)
    company = await world.company()
    assert (await ask(company, await with_ana(company))).status_code == 202
    await world.store.db.execute("UPDATE mcp_clients SET active = false")
    await world.settle()
    async with world.worker():
        await eventually(lambda: world.rows("SELECT id FROM outbox"))
    assert await world.rows("SELECT result FROM audit_log ORDER BY id DESC LIMIT 1") == [
        {"result": "ACCESS_DENIED"}
    ]


async def test_flood_is_429(new_world):
    company = await (await new_world(sender_messages_per_minute=1)).company()
    token = await with_ana(company)
    answers = [await ask(company, token) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 429, 429]
    assert answers[-1].headers["Retry-After"] == "60"
