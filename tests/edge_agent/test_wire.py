"""The documented wire format, spoken by hand."""

import asyncio
import uuid

import pytest

from shared.documents import DocumentError
from tests.support.edge import agent, agents_online, legacy_agent, put_behind_the_edge, token_of
from tests.support.waiting import eventually

PICKING = {
    "columns": ["pending", "inProgress", "overdue", "doneToday"],
    "rows": [[1, {"decimal": "2"}, 0, None]],
}


def post(company, path, token=None, **fields):
    body = {"version": 1, "tenantId": company.id, "agentId": "a1", **fields}
    headers = {"Authorization": f"Bearer {token or token_of(company)}"}
    return company.world.http.post(f"{company.world.url}/edge/{path}", json=body, headers=headers)


async def status_of_probe(company, token=None, **fields):
    return (await post(company, "poll", token, waitMs=0, probe=True, **fields)).status_code


@pytest.fixture
async def company(world):
    company = await world.company()
    await put_behind_the_edge(company)
    return company


async def call_and_take(company):
    """Start a call, and take its command with a poll that then does nothing more."""
    polling = asyncio.create_task(post(company, "poll", waitMs=10_000))
    await eventually(lambda: agents_online(company))
    token = await company.person_token()
    call = asyncio.create_task(company.world.call(token, "get_picking_status", traceId="rotulo"))
    [command] = (await polling).json()["commands"]
    return call, command


async def test_command_is_a_name_and_values_and_its_result_is_taken_once_from_its_own_tenant(
    world, company
):
    other = await world.company()
    await put_behind_the_edge(other)
    call, command = await call_and_take(company)
    assert 0 < command["ttlMs"] <= 15_000
    assert command["query"].pop("localNow")
    assert command["query"] == {
        "operation": "picking",
        "timezone": "America/Sao_Paulo",
        "branchId": "SP01",
        "arguments": {},
    }

    async def answer(sender, token=None, command_id=command["id"]):
        return (await post(sender, "result", token, id=command_id, outcome=PICKING)).status_code

    assert await answer(other) == await answer(company, command_id=str(uuid.uuid4())) == 404
    assert await answer(company, token_of(other)) == 401
    assert sorted(await asyncio.gather(answer(company), answer(company))) == [204, 404]
    assert (await call)["metricas"] == {
        "pending": 1,
        "inProgress": 2,
        "overdue": 0,
        "doneToday": None,
    }


async def test_command_that_the_next_poll_does_not_list_is_offered_again(company):
    call, command = await call_and_take(company)
    held = await post(company, "poll", waitMs=0, holding=[command["id"]])
    assert held.json()["commands"] == []
    [again] = (await post(company, "poll", waitMs=0)).json()["commands"]
    await post(company, "result", id=again["id"], outcome=PICKING)
    assert (again["id"], (await call)["outcome"]) == (command["id"], "ok")


async def test_command_handed_to_a_dead_poll_goes_to_another_agent(company):
    call, _ = await call_and_take(company)
    async with agent(company):
        assert (await call)["outcome"] == "ok"


@pytest.mark.parametrize(
    "outcome",
    [
        {"columns": ["pending"], "rows": [[1]]},
        {**PICKING, "rows": [[1, {"decimal": "x"}, 0, 0]]},
        {**PICKING, "rows": [[1, {}, 0, 0]]},
        {"error": {"code": "ACCESS_DENIED", "message": "não"}},
    ],
)
async def test_odd_result_is_a_source_failure(company, outcome):
    call, command = await call_and_take(company)
    await post(company, "result", id=command["id"], outcome=outcome)
    assert (await call)["code"] == "SOURCE_FAILED"


async def test_other_version_wrong_token_and_inactive_tenant_are_refused(world, company):
    response = await post(company, "poll", waitMs=0, version=2)
    assert (response.status_code, "only version 1" in response.text) == (400, True)
    assert (await world.http.post(f"{world.url}/edge/poll", json={})).status_code == 401
    assert [await status_of_probe(company, token) for token in (None, "errado")] == [200, 401]
    assert await status_of_probe(company, tenantId="ninguem") == 401
    await company.update(active=False)
    assert await status_of_probe(company) == 401


async def test_two_tenants_cannot_have_one_token(world, company):
    with pytest.raises(DocumentError, match=r"edgeAgent\.token: is 't\d+''s too"):
        await world.company(edgeAgent={"token": token_of(company)})


async def test_shared_token_works_only_while_one_edge_tenant_lacks_its_own(new_world):
    world = await new_world(edge_agent_shared_token="comum", edge_poll_wait_ms=50, worker=False)
    first, direct, own = [
        await world.company(wms={"type": kind}, edgeAgent={"token": token})
        for kind, token in [("edge-agent", ""), ("mock", ""), ("edge-agent", "proprio")]
    ]
    assert [await status_of_probe(company, "comum") for company in (first, direct, own)] == [
        200,
        401,
        401,
    ]
    assert (await post(first, "poll", "comum", waitMs=600_000)).json()["commands"] == []
    await own.update(edgeAgent=None)
    assert [await status_of_probe(company, "comum") for company in (first, own)] == [401, 401]


async def test_legacy_agent_wants_its_token_and_runs_no_sql_that_it_is_sent(world, company):
    query = {
        "operation": "stock",
        "timezone": "UTC",
        "localNow": "2026-12-01T10:00:00",
        "branchId": "A",
    }
    async with legacy_agent(company) as url:

        async def ask(token=None, tenant=company.id, **changes):
            body = {
                "version": 1,
                "tenantId": tenant,
                "id": str(uuid.uuid4()),
                "ttlMs": 5000,
                "query": query | changes,
            }
            headers = {"Authorization": f"Bearer {token or token_of(company)}"}
            response = await world.http.post(f"{url}/agent/query", json=body, headers=headers)
            answer = response.json()
            return answer.get("code") or answer.get("error", {}).get("code") or answer["columns"]

        assert (await world.http.get(f"{url}/health")).json() == {"status": "ok"}
        assert await ask(sql="SELECT 1 AS x") == [
            "skus",
            "onHand",
            "reserved",
            "available",
            "stockValue",
            "dataDate",
        ]
        assert await ask("errado") == "UNAUTHENTICATED"
        assert await ask(tenant="outro") == "TENANT_NOT_ALLOWED"
        assert await ask(operation="SELECT 1") == "OPERATION_UNKNOWN"
        assert await ask(branchId=None) == await ask(arguments={"x": 1}) == "INVALID_ARGUMENTS"
