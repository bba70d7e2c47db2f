import time

import pytest
from mcp import MCPError

from shared.db.keyring import Keyring
from shared.web.sender_tokens import Sender, sign_sender

TWO = [{"code": "SP01", "description": "São Paulo"}, "RJ02"]


def sender_token(company, *user_ids, keyring=None, now=None):
    sender = Sender(
        tenant_id=company.id,
        channel="whatsapp",
        user_ids=user_ids,
        conversation_id="c",
        message_id=1,
        trace_id="t",
    )
    keyring = keyring or company.world.store.keyring
    return sign_sender(sender, keyring.sender_token_key, now=now)


@pytest.mark.parametrize(
    ("scope", "tools"),
    [
        ("receiving_status", {"get_inbound_status", "get_inbound_products"}),
        ("stock_summary", {"get_stock_summary", "find_product"}),
        ("picking_status", {"get_picking_status"}),
        ("orders_flow", {"get_orders_flow_by_date", "get_order"}),
        ("billed_orders", {"get_billed_orders_count"}),
    ],
)
async def test_a_scope_opens_its_tools(world, company, scope, tools):
    for token in (
        await company.person_token(scopes=[scope]),
        await company.integrator(scopes=[scope]),
    ):
        assert await world.tool_names(token) == {*tools, "whoami"}


async def test_forbidden_tool_answers_like_an_unknown_one(world, company):
    token, answers = await company.person_token(scopes=["picking_status"]), []
    for name in ("get_stock_summary", "get_other_summary"):
        with pytest.raises(MCPError) as raised:
            await world.call(token, name, wrong=1)
        answers.append((raised.value.code, raised.value.message.replace(name, "")))
    assert answers[0] == answers[1]


async def test_empty_scopes_level_zero_or_no_pack_open_nothing(world, company):
    without_pack = await world.company(packs=[])
    for token in (
        await company.person_token(scopes=[]),
        await company.person_token(maxInfoLevel=0),
        await company.integrator(scopes=[]),
        await without_pack.person_token(),
    ):
        assert await world.tool_names(token) == {"whoami"}


async def test_integrator_without_scopes_gets_only_read_only_tools(new_world, definitions):
    definitions.copy("get_order", annotations={"readOnlyHint": False})
    world = await new_world(tool_definitions_dir=definitions.folder, worker=False)
    company = await world.company()
    everything = await world.tool_names(await company.integrator(scopes=["*"]))
    assert everything - await world.tool_names(await company.integrator()) == {"get_order"}


async def test_money_needs_level_two(world, company):
    token = await company.person_token(maxInfoLevel=1)
    stock = await world.call(token, "get_stock_summary")
    assert (
        set(stock["metricas"])
        == set(stock["labels"])
        == {"skus", "onHand", "reserved", "available"}
    )
    [row] = (await world.call(token, "get_order", orderId="10001"))["rows"]
    assert "customer" in row
    assert "amount" not in row


async def test_several_branches_and_none_named_is_a_question(world, company):
    result = await world.call(await company.person_token(branchIds=TWO), "get_stock_summary")
    assert (result["outcome"], "metricas" in result) == ("needs_input", False)
    assert result["next"] == {
        "tool": "get_stock_summary",
        "argument": "branchId",
        "prompt": "De qual filial?",
        "choices": [
            {"value": "SP01", "label": "SP01 · São Paulo"},
            {"value": "RJ02", "label": "RJ02"},
        ],
    }


async def test_branch_outside_the_profile_is_refused(world, company):
    await company.person(branchIds=TWO)
    error = await world.call(await company.person_token(), "get_stock_summary", branchId="RJ02")
    assert error == {
        "code": "BRANCH_NOT_ALLOWED",
        "message": "Unknown branch 'RJ02'. Choose one of: SP01.",
    }


async def test_empty_branches_means_none(world, company):
    token = await company.person_token(branchIds=[])
    assert (await world.call(token, "get_stock_summary"))["code"] == "NO_BRANCHES"
    assert (await world.call(token, "get_stock_summary", branchId="SP01"))[
        "code"
    ] == "BRANCH_NOT_ALLOWED"


async def test_tenants_own_branch_list_bounds_its_people(world):
    company = await world.company(branches=[{"code": "RJ02", "description": "Rio"}])
    whoami = await world.call(await company.person_token(branchIds=TWO), "whoami")
    assert whoami["branches"] == [{"code": "RJ02", "description": "Rio"}]


async def test_person_cannot_name_another_person_or_tenant(world, company):
    me, other = await company.person(), await company.person()
    token, elsewhere = await company.token_of(me), await world.company()

    async def outcome(**arguments):
        result = await world.call(token, "get_stock_summary", **arguments)
        return result.get("code") or result["outcome"]

    assert await outcome(tenantId=company.id, userId=me, channel="whatsapp") == "ok"
    assert await outcome(userId=other) == await outcome(userId="ninguem") == "USER_NOT_ALLOWED"
    assert (
        await outcome(tenantId=elsewhere.id) == await outcome(tenantId="x") == "TENANT_NOT_ALLOWED"
    )


async def test_integrator_naming_a_user_gets_that_persons_view(world, company):
    await company.person(branchIds=TWO)
    user = await company.person(scopes=["stock_summary"], maxInfoLevel=1, branchIds=["RJ02"])
    gone = await company.person(active=False)
    token = await company.integrator()

    result = await world.call(token, "get_stock_summary", userId=user)
    assert (result["branchId"], "stockValue" in result["metricas"]) == ("RJ02", False)
    with pytest.raises(MCPError, match="Unknown tool"):
        await world.call(token, "get_picking_status", userId=user)
    for named in ({"userId": "ninguem"}, {"userId": gone}, {"userId": user, "channel": "http"}):
        assert (await world.call(token, "get_stock_summary", **named))["code"] == "USER_NOT_ALLOWED"


async def test_user_id_on_two_channels_needs_the_channel(world, company):
    await company.person(channel="http", userId="ana", branchIds=["SP01"])
    await company.person(channel="cli", userId="ana", branchIds=["RJ02"])
    token = await company.integrator()
    assert "Add channel" in (await world.call(token, "get_stock_summary", userId="ana"))["message"]
    result = await world.call(token, "get_stock_summary", userId="ana", channel="cli")
    assert result["branchId"] == "RJ02"


async def test_integrator_of_several_tenants_is_asked_which(world):
    first, second = [await world.company(branches=["SP01"]) for _ in range(2)]
    token = await world.credential(allowedTenantIds=[first.id, second.id])
    step = (await world.call(token, "get_stock_summary"))["next"]
    assert {choice["value"] for choice in step["choices"]} == {first.id, second.id}
    assert (await world.call(token, "get_stock_summary", tenantId=second.id))[
        "tenantId"
    ] == second.id


async def test_star_and_the_server_token_reach_every_active_tenant(new_world):
    world = await new_world(mcp_server_token="token-global", worker=False)
    companies = [await world.company(active=active) for active in (True, True, False)]
    for token in ("token-global", await world.credential(allowedTenantIds=["*"])):
        reached = (await world.call(token, "whoami"))["tenantIds"]
        assert set(reached) == {companies[0].id, companies[1].id}


async def test_whoami(world, company):
    token = await company.person_token(scopes=["stock_summary"], branchIds=TWO)
    result = await world.call(token, "whoami")
    assert (
        result.items()
        >= {
            "outcome": "ok",
            "kind": "person",
            "name": "Ana Teste",
            "tenantId": company.id,
            "scopes": ["stock_summary"],
            "maxInfoLevel": 2,
            "branches": [{"code": "SP01", "description": "São Paulo"}, {"code": "RJ02"}],
        }.items()
    )


async def test_changes_reach_a_server_that_has_them_cached(world, company):
    user = await company.person()
    token = await company.token_of(user)
    assert "get_stock_summary" in await world.tool_names(token)

    await company.update_person(user, scopes=["picking_status"])
    assert "get_stock_summary" not in await world.tool_names(token)
    await company.update_person(user, active=False)
    assert (await world.rpc(token)).status_code == 403
    await company.update_person(user, active=True)
    assert (await world.rpc(token)).status_code == 200
    await company.update(active=False)
    assert (await world.rpc(token)).status_code == 403


async def test_credential_revoked_by_hand_stops_working(world, company):
    token = await company.integrator(id=f"erp-{company.id}")
    assert (await world.rpc(token)).status_code == 200
    await world.store.db.execute(
        f"UPDATE mcp_clients SET active = false WHERE id = 'erp-{company.id}'"
    )
    await world.outlast_caches()
    assert (await world.rpc(token)).status_code == 401


async def test_tool_switched_off_in_either_place_is_gone(new_world, stores, definitions):
    variables = await stores.new_variables()
    first = await new_world(variables, worker=False)
    await first.store.db.execute("UPDATE mcp_tools SET active = false WHERE name = 'get_order'")
    # A second start syncs the definitions again, and must leave the operator's switch alone.
    definitions.copy("find_product", active=False)
    world = await new_world(variables, tool_definitions_dir=definitions.folder, worker=False)
    token = await (await world.company()).person_token()

    assert len(await world.rows("SELECT name FROM mcp_tools")) == len(world.catalog.of(None))
    assert not {"get_order", "find_product"} & await world.tool_names(token)
    for tool, arguments in [("get_order", {"orderId": "1"}), ("find_product", {"query": "a"})]:
        with pytest.raises(MCPError, match="Unknown tool"):
            await world.call(token, tool, **arguments)


async def test_sender_token_must_be_ours_and_fresh(world, company):
    user = await company.person()
    foreign = Keyring(secret_key=b"outra chave", data_key=b"x")
    assert (await world.rpc(sender_token(company, user, now=time.time() - 290))).status_code == 200
    assert (await world.rpc(sender_token(company, user, now=time.time() - 301))).status_code == 401
    assert (await world.rpc(sender_token(company, user, keyring=foreign))).status_code == 401


async def test_sender_whose_ids_are_two_people_is_neither(world, company):
    ids = await company.person(), await company.person(userId="BR.1234")
    assert (await world.rpc(sender_token(company, *ids))).status_code == 403


async def test_guest_gets_only_tools_marked_for_guests(new_world, definitions):
    definitions.copy("find_product", guests=True)
    world = await new_world(tool_definitions_dir=definitions.folder, worker=False)
    closed = await world.company()
    company = await world.company(guests={"scopes": ["stock_summary"]})
    gone, guest = await company.person(active=False), sender_token(company, "5511900000000")

    assert await world.tool_names(guest) == {"find_product", "whoami"}
    whoami = await world.call(guest, "whoami")
    assert (whoami["kind"], whoami["maxInfoLevel"], whoami["branches"]) == ("guest", 1, [])
    assert (await world.rpc(sender_token(company, gone))).status_code == 403
    assert (await world.rpc(sender_token(closed, "5511900000000"))).status_code == 403


@pytest.mark.parametrize("redis", ["up", "down"])
async def test_calls_over_the_rate_are_refused_with_a_wait(new_world, stores, redis):
    variables = await stores.new_variables()
    if redis == "down":
        variables["REDIS_URL"] = "redis://127.0.0.1:1"
    world = await new_world(variables, person_calls_per_minute=2, worker=False)
    company = await world.company()
    token = await company.person_token()
    results = [await world.call(token, "whoami") for _ in range(3)]
    assert [result.get("code") for result in results] == [None, None, "RATE_LIMITED"]
    assert "Try again in" in results[2]["message"]
    assert (await world.call(await company.person_token(), "whoami"))["outcome"] == "ok"
