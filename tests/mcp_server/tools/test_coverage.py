"""Branches are checked, defaulted and asked for in the gate, whatever the tool's kind."""

import pytest
from starlette.responses import JSONResponse

from tests.support.api import open_api
from tests.support.definitions import Definitions
from tests.support.world import in_own_task, open_world

TEXT = {"type": "string"}


def http_tool(name, branch_schema=None, *, required=False, **keys):
    properties = {"branchId": branch_schema} if branch_schema else {}
    return {
        "name": name,
        "title": "Saldo",
        "description": "O saldo de uma filial.",
        "scope": "erp",
        "inputSchema": {
            "type": "object",
            "properties": properties,
            "required": ["branchId"] if required else [],
        },
        "http": {"source": "erp", "path": "/saldo", "query": {"filial": "{branchId}"}},
        "outputSchema": {"properties": {"saldo": {"type": "number"}}},
        "labels": {"saldo": "Saldo"},
        "chat": {"keywords": [name]},
        **keys,
    }


PER_BRANCH = [
    http_tool("marcado", perBranch=True),
    http_tool("ambos", TEXT, perBranch=True),
    http_tool("opcional", TEXT),
    http_tool("exigido", TEXT, required=True),
    http_tool("padrao", TEXT | {"default": "RJ02"}),
    http_tool("lista", {"type": "array", "items": TEXT}),
    http_tool("solto", {"description": "De qualquer tipo."}),
]
NAMES = [tool["name"] for tool in PER_BRANCH]
OTHERS = [
    http_tool("numerico", {"type": "integer"}),
    http_tool("livre", TEXT, perBranch=False),
    http_tool(
        "cobrar",
        perBranch=True,
        inputSchema={"type": "object", "properties": {"id": TEXT}},
        annotations={"readOnlyHint": False},
        idempotency={"by": ["id"]},
        http={"source": "erp", "method": "POST", "path": "/{branchId}/cobrancas/{id}"},
    ),
]


@pytest.fixture(scope="module")
async def world(stores, tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("coverage") / "tools")
    for tool in PER_BRANCH + OTHERS:
        definitions.write(f"{tool['name']}.yaml", tool)
    definitions.copy("soma", perBranch=True)
    opening = open_world(await stores.new_variables(), tool_definitions_dir=definitions.folder)
    async with in_own_task(opening) as opened:
        yield opened


@pytest.fixture
async def api():
    async with open_api(JSONResponse({"saldo": 10})) as opened:
        yield opened


@pytest.fixture
async def company(world, api):
    return await world.company(
        sources={"erp": api.source()},
        packs=["wms", "calculadora"],
        branches=["SP01", "RJ02", "0101", "0102"],
    )


def token_with(company, *branches):
    return company.person_token(scopes=["erp", "calculadora"], branchIds=list(branches))


def targets(api):
    return [request.target for request in api.requests]


async def test_star_is_the_total_of_the_callers_own_branches_and_names_them(world, company):
    user_id = await company.person(branchIds=["SP01", "RJ02"])
    token = await company.token_of(user_id)
    parts = [await world.call(token, "get_stock_summary", branchId=b) for b in ("SP01", "RJ02")]
    total = await world.call(token, "get_stock_summary", branchId="*")
    assert (total["branchId"], total["branchIds"]) == (None, ["SP01", "RJ02"])
    assert total["metricas"]["onHand"] == sum(part["metricas"]["onHand"] for part in parts)

    integrator = await company.integrator()
    whole = await world.call(integrator, "get_stock_summary", branchId="*")
    narrowed = await world.call(integrator, "get_stock_summary", branchId="*", userId=user_id)
    assert whole["branchIds"] == ["SP01", "RJ02", "0101", "0102"]
    assert narrowed["branchIds"] == ["SP01", "RJ02"]


async def test_star_names_a_lone_branch_and_needs_at_least_one(world, company):
    lone = await world.call(await company.person_token(), "get_stock_summary", branchId="*")
    assert (lone["branchId"], lone["branchIds"]) == ("SP01", ["SP01"])
    nowhere = await company.person_token(branchIds=[])
    assert (await world.call(nowhere, "get_stock_summary", branchId="*"))["code"] == "NO_BRANCHES"


async def test_star_is_refused_by_a_tool_that_runs_for_one_branch(world, company, api):
    refused = await world.call(await token_with(company, "SP01", "RJ02"), "marcado", branchId="*")
    assert refused["code"] == "INVALID_ARGUMENTS"
    assert "one branch at a time. Call it for each of: SP01, RJ02." in refused["message"]
    assert targets(api) == []


@pytest.mark.parametrize("tool", NAMES)
async def test_anothers_branch_is_refused_and_ones_own_is_the_default(world, company, api, tool):
    token = await token_with(company, "SP01")
    assert (await world.call(token, tool, branchId="RJ02"))["code"] == "BRANCH_NOT_ALLOWED"
    assert (await world.call(token, tool))["branchId"] == "SP01"
    assert (await world.call(token, tool, branchId="sp01"))["saldo"] == 10
    assert targets(api) == ["/saldo?filial=SP01"] * 2


@pytest.mark.parametrize(
    ("tool", "given"),
    [("lista", ["SP01", "RJ02"]), ("solto", ["RJ02"]), ("solto", {"a": "RJ02"}), ("numerico", 102)],
)
async def test_no_type_carries_anothers_branch_through(world, company, api, tool, given):
    token = await token_with(company, "SP01", "0101")
    assert (await world.call(token, tool, branchId=given))["code"] == "BRANCH_NOT_ALLOWED"
    assert api.requests == []


async def test_branch_goes_in_the_type_that_the_tool_declares(world, company, api):
    token = await token_with(company, "SP01", "0101")
    await world.call(token, "numerico", branchId=101)
    await world.call(token, "lista", branchId=["SP01", "0101"])
    assert targets(api) == ["/saldo?filial=101", "/saldo?filial=SP01&filial=0101"]


async def test_caller_with_several_is_asked_unless_the_default_is_theirs(world, company, api):
    person = await token_with(company, "SP01", "RJ02")
    for token in (person, await company.integrator()):
        asked = await world.call(token, "exigido")
        assert (asked["outcome"], asked["next"]["argument"]) == ("needs_input", "branchId")
    assert api.requests == []
    assert (await world.call(person, "padrao"))["branchId"] == "RJ02"
    assert (await world.call(await token_with(company), "marcado"))["code"] == "NO_BRANCHES"


async def test_tool_that_says_it_has_no_branches_gets_the_argument_as_it_came(world, company, api):
    await world.call(await token_with(company, "SP01"), "livre", branchId="qualquer")
    assert targets(api) == ["/saldo?filial=qualquer"]


async def test_python_tool_is_held_to_branches_and_audited_with_its_own(world, company):
    token = await token_with(company, "SP01")
    refusal = await world.call(token, "soma", numero1=1, numero2=2, branchId="RJ02")
    assert refusal["code"] == "BRANCH_NOT_ALLOWED"
    result = await world.call(token, "soma", numero1=1, numero2=2)
    assert result["resultado"] == 3
    sql = "SELECT branch_id FROM audit_log WHERE trace_id = %(trace)s"
    assert await world.rows(sql, trace=result["traceId"]) == [{"branch_id": "SP01"}]


async def test_shared_write_does_not_replay_another_branchs_answer(world, company, api):
    assert (await world.call(await token_with(company, "RJ02"), "cobrar", id="7"))["saldo"] == 10
    repeated = await world.call(await token_with(company, "SP01"), "cobrar", id="7")
    assert repeated["code"] == "IDEMPOTENCY_CONFLICT"
    assert targets(api) == ["/RJ02/cobrancas/7"]


async def test_chat_asks_for_the_branch_and_names_it(company, api):
    chat = await company.chat(scopes=["erp"], branchIds=["SP01", "RJ02"])
    assert "De qual filial?" in await chat.ask("exigido")
    assert await chat.ask("RJ02") == "*Saldo*\nFilial RJ02\n\nSaldo: 10"
    assert targets(api) == ["/saldo?filial=RJ02"]
