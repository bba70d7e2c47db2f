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


async def test_strangers_are_audited_up_to_a_cap(new_world, stores):
    variables = {**await stores.new_variables(), "REDIS_URL": "redis://127.0.0.1:1"}
    world = await new_world(variables, person_calls_per_minute=3, worker=False)
    assert {(await world.rpc("errado")).status_code for _ in range(5)} == {401}
    assert await world.rows("SELECT result FROM audit_log") == [{"result": "UNAUTHENTICATED"}] * 3


async def test_no_figures_leave_when_the_audit_cannot_be_written(new_world):
    world = await new_world(worker=False)
    token = await (await world.company()).person_token()
    await world.store.db.execute("ALTER TABLE audit_log ADD CHECK (false)")
    assert set(await world.call(token, "get_stock_summary")) == {"code", "message"}
