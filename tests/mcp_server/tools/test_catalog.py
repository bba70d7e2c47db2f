"""An operator's own tools and statements."""

import json

import jsonschema_rs
import pytest
from mcp import MCPError

from mcp_server.kinds.registry import load_catalog
from mcp_server.manage.tools.files import bootstrap
from mcp_server.settings import ServerSettings
from shared.documents import DocumentError, read_document
from shared.errors import SetupError
from tests.support.commands import guarita
from tests.support.waiting import eventually
from tests.support.warehouse import order

DEFINITION = {
    "name": "get_big_orders",
    "title": "Pedidos grandes",
    "description": "Pedidos acima de um valor.",
    "scope": "orders_flow",
    "inputSchema": {
        "type": "object",
        "properties": {"minAmount": {"type": "number", "default": 50}},
    },
    "sql": """SELECT COUNT(*) AS found, AVG(amount) AS mean, 1 AS "last update"
              FROM orders -- :not_a_bind
              WHERE branch_id = :branch_id AND amount > :min_amount
                AND customer NOT LIKE '%:x; DELETE'; -- the end""",
    "metrics": ["found", "mean"],
    "notAdditive": ["mean"],
    "labels": {"found": "Pedidos", "mean": "Média"},
    "units": {"mean": "BRL"},
    "chat": {"keywords": ["grandes"]},
}


def picking(pending):
    return f"""SELECT {pending} AS pending, 0 AS in_progress, 0 AS overdue, 0 AS done_today
               WHERE :branch_id <> '' """


async def pending_of(company, token=None, **arguments):
    result = await company.world.call(
        token or await company.person_token(), "get_picking_status", **arguments
    )
    return result["metricas"]["pending"]


async def test_new_tool_is_one_file_and_works_over_mcp_and_by_keyword(
    definitions, new_world, warehouse
):
    await warehouse.load(orders=[order(1, amount=10), order(2, amount=100), order(3, amount=201)])
    definitions.write("big.yaml", DEFINITION)
    world = await new_world(tool_definitions_dir=definitions.folder)
    company = await world.company(wms=warehouse.source, branches=["SP01", "RJ02"])
    total = await world.call(await company.integrator(), "get_big_orders", minAmount=5)
    assert total["metricas"] == {"found": 3, "mean": None}
    assert "Pedidos: 2\nMédia: R$ 150,50" in await (await company.chat()).ask("grandes")


async def test_result_of_the_wrong_shape_is_an_error_that_says_how(definitions, new_world):
    definitions.write("a.yaml", DEFINITION | {"columns": ["shipDate", "carrier"]})
    definitions.copy("get_picking_status", sql=f"{picking(1)} UNION {picking(2)}")
    world = await new_world(tool_definitions_dir=definitions.folder, worker=False)
    token = await (await world.company()).person_token()
    assert (
        "lacks the columns ship_date, carrier"
        in (await world.call(token, "get_big_orders"))["message"]
    )
    assert "must give one row" in (await world.call(token, "get_picking_status"))["message"]


async def test_rows_past_the_cap_are_never_computed(definitions, new_world, warehouse):
    endless = "SELECT generate_series(1, 1000000000000) AS found WHERE :branch_id <> ''"
    fields = {"metrics": [], "notAdditive": [], "labels": {}, "units": {}, "columns": ["found"]}
    definitions.write("a.yaml", DEFINITION | fields | {"sql": endless})
    world = await new_world(tool_definitions_dir=definitions.folder, worker=False)
    result = await world.call(
        await (await world.company(wms=warehouse.source)).person_token(), "get_big_orders"
    )
    assert (len(result["rows"]), result["truncated"]) == (200, True)


async def test_tenants_folder_is_for_that_tenant_alone(definitions, new_world):
    definitions.copy("get_picking_status", "wms", sql=picking(1))
    definitions.copy("get_picking_status", "acme/wms", sql=picking(2))
    definitions.write("acme/big.yml", DEFINITION)
    world = await new_world(tool_definitions_dir=definitions.folder, worker=False)
    acme, other = await world.company(tenantId="acme"), await world.company()
    assert (await pending_of(acme), await pending_of(other)) == (2, 1)
    assert "get_big_orders" not in await world.tool_names(await other.person_token())

    both = await world.credential(allowedTenantIds=[other.id, "acme"])
    assert "get_big_orders" in await world.tool_names(both)
    assert [await pending_of(c, both, tenantId=c.id) for c in (acme, other)] == [2, 1]
    with pytest.raises(MCPError, match="Unknown tool"):
        await world.call(both, "get_big_orders", tenantId=other.id)


async def test_edits_are_picked_up_and_a_broken_one_leaves_the_last_good(definitions, new_world):
    world = await new_world(tool_definitions_dir=definitions.folder, worker=False)
    company = await world.company()
    token = await company.person_token()

    async def becomes(pending):
        async def check():
            return await pending_of(company, token) == pending

        await eventually(check)

    path = definitions.copy("get_picking_status", sql=picking(1001))
    await becomes(1001)
    path.write_text("name: get_picking_status\nsql: [")
    assert "line 2" in (await eventually(lambda: world.catalog.faults))[path]
    assert await pending_of(company, token) == 1001
    definitions.copy("get_picking_status", sql=picking(1002))
    definitions.write("big.yaml", DEFINITION)
    await becomes(1002)
    await eventually(lambda: world.rows("SELECT name FROM mcp_tools WHERE name = 'get_big_orders'"))
    assert world.catalog.faults == {}


def test_file_broken_from_the_start_withholds_its_tool_and_removing_it_restores_the_built_in(
    definitions,
):
    path = definitions.write("acme/estoque.yaml", "name: get_stock_summary\nscope: [")
    catalog = load_catalog(ServerSettings(tool_definitions_dir=definitions.folder))
    assert (
        "get_stock_summary" in catalog.of("acme"),
        "get_stock_summary" in catalog.of("beta"),
    ) == (False, True)
    path.unlink()
    assert catalog.refresh()
    assert "get_stock_summary" in catalog.of("acme")


async def test_tenants_statement_wins_over_its_file_the_variable_and_the_common_file(
    definitions, new_world, warehouse, monkeypatch
):
    monkeypatch.setenv("POSTGRES_QUERY_PICKING", picking(2))
    definitions.copy("get_picking_status", sql=picking(1))
    for tenant in ("own-file", "own-setting"):
        definitions.copy("get_picking_status", tenant, sql=picking(3))
    world = await new_world(tool_definitions_dir=definitions.folder, worker=False)
    companies = [
        await world.company(),
        await world.company(wms=warehouse.source),
        await world.company(wms=warehouse.source, tenantId="own-file"),
        await world.company(
            wms=warehouse.source | {"queries": {"PICKING": picking(4)}}, tenantId="own-setting"
        ),
    ]
    assert [await pending_of(company) for company in companies] == [1, 2, 3, 4]


@pytest.mark.parametrize("dialect", ["POSTGRES", "ORACLE"])
def test_each_documented_variable_is_known_and_checked(monkeypatch, dialect):
    for name in (
        "INBOUND",
        "INBOUND_PRODUCTS",
        "STOCK",
        "PICKING",
        "ORDERS_FLOW_BY_DATE",
        "BILLED_ORDERS_COUNT",
    ):
        monkeypatch.setenv(f"{dialect}_QUERY_{name}", "SELECT 1 FROM t")
    monkeypatch.setenv(f"{dialect}_QUERY_STOK", "SELECT 1")
    with pytest.raises(SetupError) as raised:
        load_catalog(ServerSettings())
    assert str(raised.value).count("must filter by :branch_id") == 6
    assert f"{dialect}_QUERY_STOK: no tool has the operation 'stok'. Did you mean 'stock'?" in str(
        raised.value
    )


@pytest.mark.parametrize(
    ("wms", "complaint"),
    [
        (
            {"type": "mock", "queries": {"stock": "DELETE FROM t"}},
            "wms.queries.stock: must be exactly one SELECT",
        ),
        ({"type": "edge-agent", "queries": {"picking": picking(1)}}, "SQL never travels"),
    ],
)
async def test_apply_checks_a_tenants_statements(world, wms, complaint):
    with pytest.raises(DocumentError, match=complaint):
        await world.company(wms=wms)


def schema_with(**fields):
    return {
        "inputSchema": {"type": "object", "properties": {"minAmount": {"type": "number"}}, **fields}
    }


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"scop": "x"}, "scop: unknown key. Did you mean 'scope'?"),
        ({"name": "Get.Orders"}, "name: String should match"),
        ({"name": "x" * 41}, "name: String should have at most 40"),
        ({"name": "whoami"}, "name: 'whoami' is the server's own"),
        ({"operation": "stock"}, "operation: 'stock' is get_stock_summary's"),
        ({"sql": "SELECT 1 AS found -- :branch_id"}, "sql: must filter by :branch_id"),
        ({"sql": "SELECT $$ :branch_id $$"}, "sql: must filter by :branch_id"),
        ({"dated": True}, "sql: must filter by :period_start"),
        (
            {"sql": "SELECT :branch_id, :min_amunt"},
            "'min_amunt', which is not declared. Did you mean 'min_amount'?",
        ),
        ({"sql": "SELECT :branch_id, $1"}, "must write its binds as :name"),
        ({"sql": "SELECT :branch_id; SELECT 2"}, "exactly one SELECT"),
        ({"sql": "UPDATE t SET a = :branch_id"}, "exactly one SELECT"),
        ({"sql": "WITH d AS (DELETE FROM t RETURNING 1) SELECT :branch_id"}, "has DELETE"),
        ({"sql": "SELECT :branch_id INTO copy"}, "has INTO"),
        ({"sql": "SELECT :branch_id FROM t FOR UPDATE"}, "has UPDATE"),
        ({"sql": "SELECT pg_catalog.SET_CONFIG(:branch_id, 'off', false)"}, "has SET_CONFIG"),
        ({"sql": 'SELECT "set_config"(:branch_id, 1, false)'}, "has set_config"),
        ({"sql": "SELECT :branch_id) x, (SELECT 1"}, "not closed"),
        ({"sql": "SELECT :branch_id, 'a"}, "not closed"),
        ({"sql": "SELECT q'[it's :branch_id]' FROM dual"}, "must filter by :branch_id"),
        ({"sql": "WITH FUNCTION f RETURN 1 SELECT :branch_id"}, "exactly one SELECT"),
        (
            {"sql": {"default": DEFINITION["sql"], "oracle": "SELECT 1 FROM dual"}},
            "sql.oracle: must filter",
        ),
        ({"python": "operations:add"}, "one of `sql`, `http`, `python` and `dataset`"),
        ({"sql": None}, "one of `sql`, `http`, `python` and `dataset`"),
        ({"sql": None, "SQL": "SELECT 1"}, "SQL: unknown key. Did you mean 'sql'?"),
        ({"confirm": "Sim?"}, "confirm: only a tool with `http` can have it"),
        ({"infoLevels": {"means": 3}}, "infoLevels: 'means' is not declared"),
        ({"inputSchema": {"type": "array"}}, "inputSchema: must have `type: object`"),
        (schema_with(properties={"branch_id": {}}), "is the server's"),
        (schema_with(properties={"año": {}}), "ASCII"),
        (
            schema_with(properties={"minAmount": {"type": "x"}}),
            "inputSchema: properties.minAmount.type",
        ),
        (schema_with(properties={"minAmount": {"type": "array"}}), "is bound"),
        (schema_with(properties={"minAmount": {"$ref": "#/a"}}), "mishandle `$ref`"),
        (schema_with(anyOf=[{}]), "mishandle `anyOf`"),
        (schema_with(required=["min"]), "required: 'min' is not declared"),
    ],
)
def test_complaint_names_the_file_and_the_field(definitions, changes, complaint):
    path = definitions.write("tool.yaml", DEFINITION | changes)
    fault = load_catalog(ServerSettings(tool_definitions_dir=definitions.folder)).faults[path]
    assert fault.startswith(f"{path}: ")
    assert complaint in fault


def test_bootstrapped_files_load_fit_the_schema_and_are_never_overwritten(tmp_path):
    list(bootstrap(tmp_path))
    catalog, built_in = (
        load_catalog(ServerSettings(tool_definitions_dir=tmp_path)),
        load_catalog(ServerSettings()),
    )
    assert [t.listing for t in catalog.every_tool()] == [t.listing for t in built_in.every_tool()]
    schema = jsonschema_rs.validator_for(json.loads((tmp_path / "tool.schema.json").read_text()))
    for tool in catalog.every_tool():
        assert tool.path.is_relative_to(tmp_path)
        schema.validate(read_document(tool.path))
    assert (schema.is_valid(DEFINITION), schema.is_valid(DEFINITION | {"scop": "x"})) == (
        True,
        False,
    )

    (edited := tmp_path / "wms" / "get_order.yaml").write_text("mine")
    assert f"kept {edited}" in bootstrap(tmp_path)
    assert edited.read_text() == "mine"


async def test_commands_list_check_switch_and_try(definitions, new_world, stores):
    definitions.write("acme/big.yaml", DEFINITION)
    env = {**await stores.new_variables(), "TOOL_DEFINITIONS_DIR": str(definitions.folder)}
    world = await new_world(env, worker=False)
    acme, other = await world.company(tenantId="acme"), await world.company()
    user = await acme.person(maxInfoLevel=1)
    tokens = await acme.token_of(user), await other.person_token()

    def tools(*arguments):
        return guarita("tools", *arguments, env=env)

    async def who_has_get_order():
        await world.settle()
        return ["get_order" in await world.tool_names(token) for token in tokens]

    tried = await tools(
        "test", "get_big_orders", "minAmount=1e12", "--tenant", "acme", "--as", user
    )
    assert json.loads(tried.stdout)["metricas"] == {"found": 0}
    await tools("disable", "get_order", "--tenant", "acme")
    assert await who_has_get_order() == [False, True]
    states = dict(
        line.split()[:2] for line in (await tools("list", "--tenant", "acme")).stdout.splitlines()
    )
    assert (states["get_order"], states["get_big_orders"]) == ("off", "on")
    await tools("disable", "get_order")
    assert (
        "disabled for every tenant"
        in (await tools("enable", "get_order", "--tenant", "acme")).stdout
    )
    assert await who_has_get_order() == [False, False]

    definitions.write("acne/a.yaml", "name: [")
    checked = await tools("check")
    assert checked.returncode == 1
    assert "acne/a.yaml: line 1" in checked.stderr
    assert "'acne' is neither a tenant nor a pack. Did you mean 'acme'?" in checked.stderr


@pytest.mark.parametrize(
    ("tool", "changes"),
    [
        ("soma", {"perBranch": True, "dated": True, "metrics": ["a"], "notAdditive": ["a"]}),
        ("get_user", {"columns": ["a"], "chat": {"row": ["{a}"]}}),
        ("get_user", {"sql": {}, "python": " "}),
        ("get_order", {"http": None, "journey": None, "confirm": ""}),
        ("get_order", {"outputSchema": {"properties": {"rows": {}}}, "cpfArgument": "orderId"}),
    ],
)
def test_keys_that_a_kind_has_no_use_for_load_as_they_did(definitions, tool, changes):
    path = definitions.copy(tool, **changes)
    catalog = load_catalog(ServerSettings(tool_definitions_dir=definitions.folder))
    assert catalog.faults == {}
    assert catalog.of(None)[tool].path == path


async def test_key_with_no_effect_is_named_in_the_log_and_by_check(definitions):
    paths = {
        "dated": definitions.copy("get_user", dated=True),
        "outputSchema": definitions.copy("get_order", outputSchema={"properties": {"rows": {}}}),
        "perBranch": definitions.copy("soma", perBranch=True),
        "http": definitions.copy("search_orders", perBranch=True),
    }
    checked = await guarita("tools", "check", definitions.folder)
    assert checked.returncode == 0
    assert len(checked.stdout.splitlines()) == len(paths) + 1
    for key, path in paths.items():
        assert f"Warning: {path}: {key}: " in checked.stdout

    served = await guarita(
        "stdio", "--pack=calculadora", env={"TOOL_DEFINITIONS_DIR": str(definitions.folder)}
    )
    assert f"{paths['dated']}: dated: has no effect on this `http` tool" in served.stderr
