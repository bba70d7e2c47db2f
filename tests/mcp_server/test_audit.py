import asyncio

import pytest
from mcp import MCPError


async def audit_of(company):
    return await company.world.rows(
        "SELECT * FROM audit_log WHERE tenant_id = %(id)s ORDER BY id", id=company.id
    )


async def test_every_call_and_refusal_has_its_row_before_the_answer(world, company):
    user = await company.person(scopes=["stock_summary"])
    token = await company.token_of(user)
    result = await world.call(token, "get_stock_summary")
    await world.call(token, "get_stock_summary", traceId="meu-rotulo")
    await world.call(token, "get_stock_summary", branchId="RJ02")
    await world.call(token, "get_stock_summary", extra=1)
    for name in ("get_order", "111.222.333-44"):
        with pytest.raises(MCPError):
            await world.call(token, name)
    await world.rpc(await company.person_token(active=False))

    rows = await audit_of(company)
    assert [(row["tool"], row["result"], row["branch_id"]) for row in rows] == [
        ("get_stock_summary", "ok", "SP01"),
        ("get_stock_summary", "ok", "SP01"),
        ("get_stock_summary", "BRANCH_NOT_ALLOWED", None),
        ("get_stock_summary", "INVALID_ARGUMENTS", None),
        ("get_order", "UNKNOWN_TOOL", None),
        (None, "UNKNOWN_TOOL", None),
        (None, "ACCESS_DENIED", None),
    ]
    assert rows[0]["trace_id"] == result["traceId"]
    assert rows[1]["trace_label"] == "meu-rotulo" != rows[1]["trace_id"]
    assert all(row["person_id"] and row["credential_id"] for row in rows)
    assert user not in repr(rows)


async def test_concurrent_calls_each_get_a_row(world, company):
    async with world.mcp(await company.person_token()) as client:
        await asyncio.gather(*(client.call_tool("whoami", {}) for _ in range(40)))
    assert len({row["trace_id"] for row in await audit_of(company)}) == 40


async def test_strangers_share_a_row_past_a_cap(new_world, stores):
    variables = {**await stores.new_variables(), "REDIS_URL": "redis://127.0.0.1:1"}
    world = await new_world(variables, person_calls_per_minute=3, worker=False)
    assert {(await world.rpc("errado")).status_code for _ in range(5)} == {401}
    rows = await world.rows("SELECT result, calls FROM audit_log ORDER BY id")
    assert rows == [{"result": "UNAUTHENTICATED", "calls": calls} for calls in (1, 1, 1, 2)]


async def test_no_figures_leave_when_the_audit_cannot_be_written(new_world):
    world = await new_world(worker=False)
    token = await (await world.company()).person_token()
    await world.store.db.execute("ALTER TABLE audit_log ADD CHECK (false)")
    assert set(await world.call(token, "get_stock_summary")) == {"code", "message"}


async def test_refusals_past_the_rate_are_counted_in_one_row(new_world):
    world = await new_world(person_calls_per_minute=3, worker=False)
    company = await world.company()
    user = await company.person()
    token = await company.token_of(user)
    other = await company.person_token()

    async def counts():
        rows = await world.rows("SELECT result, calls FROM audit_log ORDER BY result, calls")
        return [(row["result"], row["calls"]) for row in rows]

    def call(token, name):
        return world.rpc(token, "tools/call", {"name": name})

    await asyncio.gather(*(call(token, f"made_up_{number}") for number in range(40)))
    for _ in range(5):
        await call(other, "made_up")
    assert await counts() == [("RATE_LIMITED", 2), ("RATE_LIMITED", 37), *[("UNKNOWN_TOOL", 1)] * 6]

    await company.update_person(user, active=False)
    await asyncio.gather(*(call(token, "whoami") for _ in range(20)))
    assert (await counts())[:4] == [*[("ACCESS_DENIED", 1)] * 3, ("ACCESS_DENIED", 17)]
