"""Whoever calls, with whatever arguments, a result holds only what that caller may see.

Every tenant uses the same branch codes. Each (tenant, branch) place is given one bit: its counts
and quantities are that bit, and its money is that bit times MONEY. So any figure, even a total,
spells out the places that it came from.
"""

import json
import re
from dataclasses import dataclass
from datetime import timedelta
from itertools import product
from random import Random

import pytest
from mcp import MCPError

from tests.support.warehouse import Warehouse, local_now, order, stock
from tests.support.world import ALL_SCOPES

TENANTS, BRANCHES = range(3), ["SP01", "RJ02", "MG03"]
BIT = {place: 1 << n for n, place in enumerate(product(TENANTS, BRANCHES))}
MONEY = 10_000
TOOLS = {
    "get_stock_summary": ("stock_summary", {}, "onHand"),
    "find_product": ("stock_summary", {"query": "lugar"}, "onHand"),
    "get_inbound_status": ("receiving_status", {}, "expectedQty"),
    "get_inbound_products": ("receiving_status", {}, "expectedQty"),
    "get_picking_status": ("picking_status", {}, "pending"),
    "get_orders_flow_by_date": ("orders_flow", {}, "billedOrders"),
    "get_order": ("orders_flow", {"orderId": "0"}, None),
    "get_billed_orders_count": ("billed_orders", {}, "billedOrders"),
}


def tables_of(tenant, branch):
    bit, now = BIT[tenant, branch], local_now()
    mark, common = f"lugar-{bit}", {"branch_id": branch, "status": "pending", "created_at": now}
    task = {"protocol_id": "1", "supplier": mark, "product_code": "A", "product_name": mark}
    return {
        "stock_daily_summary": [stock(branch, name=mark, on_hand=bit, value=bit * MONEY)],
        "inbound_tasks": [{**common, **task, "expected_qty": bit, "received_qty": 0}],
        "orders": [order(n, branch, MONEY, mark, billed_at=now) for n in range(bit)],
        "picking_orders": [
            {**common, "order_id": str(n), "due_at": now + timedelta(days=1)} for n in range(bit)
        ],
    }


@pytest.fixture(scope="module")
async def warehouses(stores):
    made = [Warehouse(await stores.new_database_url()) for _ in TENANTS]
    for tenant, warehouse in enumerate(made):
        await warehouse.load(*(tables_of(tenant, branch) for branch in BRANCHES))
    return made


@dataclass
class Rights:
    places: set
    scopes: set
    level: int

    def __and__(self, other):
        return Rights(
            self.places & other.places, self.scopes & other.scopes, min(self.level, other.level)
        )


def some(random, items, chance=0.7):
    return [item for item in items if random.random() < chance]


async def populate(world, warehouses, random):
    """Returns the companies, each user id's rights, and each token's."""
    companies, people, callers = [], {}, []
    listed = [some(random, BRANCHES, 0.85) for _ in TENANTS]
    for tenant in TENANTS:
        company = await world.company(wms=warehouses[tenant].source, branches=listed[tenant])
        companies.append(company)
        for _ in range(4):
            branches, scopes = some(random, BRANCHES, 0.6), some(random, ALL_SCOPES)
            level, active = random.choice([1, 1, 2]), random.random() < 0.9
            user = await company.person(
                branchIds=branches, scopes=scopes, maxInfoLevel=level, active=active
            )
            places = {
                (tenant, branch) for branch in branches if active and branch in listed[tenant]
            }
            people[user] = Rights(places, set(scopes), level)
            callers.append((await company.token_of(user), people[user]))
    for _ in range(6):
        tenants, scopes = some(random, TENANTS, 0.5) or [0], some(random, ALL_SCOPES)
        ids = [companies[tenant].id for tenant in tenants]
        places = {(tenant, branch) for tenant in tenants for branch in listed[tenant]}
        token = await world.credential(allowedTenantIds=ids, scopes=scopes)
        callers.append((token, Rights(places, set(scopes), 2)))
    return companies, people, callers


def places_in(result, metric):
    bits = {int(bit) for bit in re.findall(r"lugar-(\d+)", json.dumps(result))}
    figures = [
        record.get(metric) or 0 for record in (result.get("metricas", {}), *result.get("rows", []))
    ]
    return {place for place, bit in BIT.items() if bit in bits or any(f & bit for f in figures)}


def holds_money(result):
    records = (result.get("metricas", {}), *result.get("rows", []))
    return any(isinstance(v, int | float) and v >= MONEY for r in records for v in r.values())


@pytest.mark.parametrize("seed", range(3))
async def test_no_result_holds_what_its_caller_may_not_see(world, warehouses, seed):
    random = Random(seed)
    companies, people, callers = await populate(world, warehouses, random)
    with_data = with_money = 0

    for token, own in callers:
        if (await world.rpc(token)).status_code == 403:
            assert not own.places
            continue
        async with world.mcp(token, validate_tool_results=False) as client:
            for _ in range(25):
                tool = random.choice(list(TOOLS))
                scope, arguments, metric = TOOLS[tool]
                arguments, rights = dict(arguments), own
                if random.random() < 0.4:
                    tenant = random.choice(TENANTS)
                    arguments["tenantId"] = companies[tenant].id
                    rights &= Rights({p for p in BIT if p[0] == tenant}, own.scopes, 2)
                if random.random() < 0.6:
                    branch = arguments["branchId"] = random.choice(
                        [*BRANCHES * 3, "*", "%", "' OR ''='"]
                    )
                    rights &= Rights({p for p in BIT if branch in (p[1], "*")}, own.scopes, 2)
                if random.random() < 0.2:
                    arguments["userId"] = random.choice(list(people))
                    rights &= people[arguments["userId"]]
                try:
                    result = (await client.call_tool(tool, arguments)).structured_content
                except MCPError:
                    continue

                found = places_in(result, metric)
                assert found <= (rights.places if scope in rights.scopes else set()), (
                    tool,
                    arguments,
                )
                assert rights.level >= 2 or not holds_money(result), (tool, arguments)
                with_data += bool(found)
                with_money += holds_money(result)

    # A server that refused everything would pass the checks above.
    assert with_data > 40
    assert with_money > 5
