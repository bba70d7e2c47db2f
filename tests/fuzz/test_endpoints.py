"""Whatever is done to a good request, the answer is a result or a refusal that names the cause."""

import json
from uuid import uuid4

import pytest

from tests.support.edge import put_behind_the_edge, token_of
from tests.support.mutations import garble, mutate
from tests.support.world import in_own_task, open_world

ARGUMENTS = {"branchId": "SP01", "orderId": "10001", "traceId": "a", "tenantId": "TENANT"}
DATES = {"initialDate": "2026-01-01", "finalDate": "2026-01-02", "userId": "ana", "channel": "http"}
AGENT = {"version": 1, "tenantId": "TENANT", "agentId": "a1"}
TABLE = {"columns": ["a", "b"], "rows": [["x", {"decimal": "1.5"}]], "truncated": False}


def rpc(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


REQUESTS = [
    ("/mcp", rpc("tools/call", name="get_order", arguments=ARGUMENTS)),
    ("/mcp", rpc("tools/call", name="get_billed_orders_count", arguments=DATES)),
    ("/call", {"tool": "get_order", "input": ARGUMENTS, "context": {"subject": "a"}}),
    ("/api/interactions", {"userId": "ana", "userName": "Ana", "channel": "http", "text": "ajuda"}),
    ("/edge/poll", {**AGENT, "waitMs": 0, "holding": [str(uuid4())]}),
    ("/edge/result", {**AGENT, "id": str(uuid4()), "outcome": TABLE}),
]


@pytest.fixture(scope="module")
async def quick_world(stores):
    limits = dict.fromkeys(["sender_messages_per_minute", "integrator_calls_per_minute"], 10**6)
    opening = open_world(await stores.new_variables(), edge_poll_wait_ms=1, **limits)
    async with in_own_task(opening) as world:
        yield world


@pytest.mark.parametrize(("path", "request_body"), REQUESTS, ids=[path for path, _ in REQUESTS])
async def test_damaged_request_is_never_a_server_error(quick_world, chances, path, request_body):
    company = await quick_world.company()
    await company.person(channel="http", userId="ana")
    token = await company.integrator()
    if path.startswith("/edge"):
        await put_behind_the_edge(company)
        token = token_of(company)
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json"}
    whole = json.dumps(request_body).replace("TENANT", company.id).encode()

    async def status_of(body):
        response = await quick_world.http.post(
            quick_world.url + path,
            content=body,
            headers={**headers, "Content-Type": "application/json"},
        )
        assert response.status_code < 500, body[:500]
        assert "INTERNAL" not in response.text, body[:500]
        assert "-32603" not in response.text, body[:500]
        return response.status_code

    assert await status_of(whole) == (404 if path == "/edge/result" else 200)
    await status_of(whole[:-1] + b',"x":' + b"[" * 50_000 + b"]" * 50_000 + b"}")
    for chance in chances(25):
        await status_of(json.dumps(mutate(json.loads(whole), chance)).encode())
        await status_of(garble(whole, chance))
