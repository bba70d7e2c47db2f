import json

import pytest

from mcp_server.catalog import Catalog, load_tools
from shared.documents import DocumentError
from tests.support.warehouse import order
from tests.support.world import CATALOG

DEFINITION = {
    "name": "get_big_orders",
    "operation": "big_orders",
    "title": "Pedidos grandes",
    "description": "Pedidos acima de um valor.",
    "scope": "orders_flow",
    "inputSchema": {
        "type": "object",
        "properties": {"minAmount": {"type": "number", "default": 50}},
    },
    "sql": """SELECT COUNT(*) AS found, AVG(amount) AS mean FROM orders -- :not_a_bind
              WHERE branch_id = :branch_id AND amount > :min_amount AND customer NOT LIKE '%:x';""",
    "metrics": ["found", "mean"],
    "notAdditive": ["mean"],
    "labels": {"found": "Pedidos", "mean": "Média"},
    "units": {"mean": "BRL"},
    "chat": {"keywords": ["grandes"]},
}


def load(tmp_path, **changes):
    (tmp_path / "wms").mkdir()
    (tmp_path / "wms" / "tool.yaml").write_text(json.dumps(DEFINITION | changes))
    return Catalog(load_tools(tmp_path), CATALOG.samples)


async def test_new_tool_is_one_file_and_works_over_mcp_and_by_keyword(
    tmp_path, new_world, warehouse
):
    await warehouse.load(orders=[order(1, amount=10), order(2, amount=100), order(3, amount=201)])
    world = await new_world(catalog=load(tmp_path))
    company = await world.company(wms=warehouse.source, branches=["SP01", "RJ02"])
    total = await world.call(await company.integrator(), "get_big_orders", minAmount=5)
    assert total["metricas"] == {"found": 3, "mean": None}
    assert "Pedidos: 2\nMédia: R$ 150,50" in await (await company.chat()).ask("grandes")


async def test_missing_result_column_is_named(tmp_path, new_world):
    world = await new_world(catalog=load(tmp_path, columns=["shipDate"]), worker=False)
    error = await world.call(await (await world.company()).person_token(), "get_big_orders")
    assert "lacks the columns ship_date" in error["message"]


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"scop": "x"}, "scop: unknown key. Did you mean 'scope'?"),
        ({"name": "Get.Orders"}, "name: String should match"),
        ({"name": "whoami"}, "name: another tool"),
        ({"sql": "SELECT 1 AS found"}, "sql: must filter by :branch_id"),
        (
            {"sql": "SELECT :branch_id, :min_amunt"},
            "'min_amunt' is not declared. Did you mean 'min_amount'?",
        ),
        ({"infoLevels": {"means": 3}}, "infoLevels: 'means' is not declared"),
        ({"inputSchema": {"type": "array"}}, "inputSchema: must have `type: object`"),
        ({"inputSchema": {"type": "object", "properties": {"branch_id": {}}}}, "is the server's"),
        (
            {"inputSchema": {"type": "object", "properties": {"minAmount": {"type": "x"}}}},
            "inputSchema:",
        ),
    ],
)
def test_complaint_names_the_file_and_the_field(tmp_path, changes, complaint):
    with pytest.raises(DocumentError, match=r"tool\.yaml: ") as raised:
        load(tmp_path, **changes)
    assert complaint in str(raised.value)
