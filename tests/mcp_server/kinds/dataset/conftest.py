from dataclasses import dataclass
from functools import partial

import pytest

from tests.support.datasets import BRANCHES, COLUMNS, SALES, load_table, sales_with
from tests.support.definitions import Definitions
from tests.support.random_questions import EVERYTHING
from tests.support.world import in_own_task, open_world

FILES = [
    SALES,
    EVERYTHING,
    SALES
    | {
        "name": "money",
        "dataset": SALES["dataset"] | {"measures": {"valor": {"sum": "amount", "unit": "BRL"}}},
    },
    sales_with(
        "orders",
        dimensions={"pedido": {"key": "order_id", "perBranch": True, "show": ["cliente", "data"]}},
        columns={"data": {"column": "billed_at", "unit": "date"}},
        measures={
            "maximo": {"max": "amount", "unit": "BRL"},
            "medio": {"mean": "amount", "decimals": 1},
            "quantidade": {"sum": "order_id", "sameUnitBy": "cliente"},
            "de_a": {"count": "*", "where": "customer = 'A'"},
            "parte_de_a": {"ratio": ["de_a", "linhas"], "unit": "%"},
        },
        segments={"antigos": {"where": "billed_at < :today_start", "defaultPeriod": "all"}},
    ),
    SALES
    | {
        "name": "balances",
        "dataset": {
            "source": "SELECT branch_id, billed_at, customer_id, customer, amount FROM sales",
            "branch": "branch_id",
            "time": "billed_at",
            "dimensions": {"produto": {"key": "customer_id", "label": "customer"}},
            "measures": {"saldo": {"sum": "amount", "balance": True}},
            "segments": {"zerados": {"where": "amount = 0"}},
        },
    },
    sales_with(
        "protheus",
        source="SELECT s.*, TO_CHAR(billed_at, 'YYYYMMDD') AS emissao FROM sales s",
        time={"column": "emissao", "stored": "yyyymmdd"},
    ),
    sales_with("snapshot", time=None, branch=None) | {"perBranch": False},
    SALES
    | {
        "name": "only_money",
        "dataset": SALES["dataset"] | {"measures": {"valor": {"sum": "amount", "unit": "BRL"}}},
    },
    sales_with("extra", source="SELECT * FROM not_there", optional=True),
]


@pytest.fixture(scope="package")
def dataset_folder(tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("datasets") / "tools")
    for file in FILES:
        definitions.write(f"{file['name']}.yaml", file)
    return definitions.folder


@pytest.fixture(scope="module")
async def world(stores, dataset_folder):
    variables = await stores.new_variables(redis_number=0)
    # `make fuzz` makes thousands of calls as one person.
    limits = {"person_calls_per_minute": 10**6}
    opening = open_world(variables, worker=False, tool_definitions_dir=dataset_folder, **limits)
    async with in_own_task(opening) as opened:
        yield opened


@pytest.fixture(scope="module")
async def database(stores):
    return await stores.new_database_url()


@dataclass
class Shop:
    """A company on the sales table."""

    company: object
    url: str

    async def load(self, *rows, **types):
        await load_table(self.url, "sales", COLUMNS | types, rows)

    async def caller(self, tool="sales", **person):
        """Calls `tool` as a new person, over all of their branches unless told otherwise."""
        token = await self.company.person_token(**{"branchIds": BRANCHES, **person})
        return partial(self.company.world.call, token, tool, branchId="*")


@pytest.fixture
async def shop(world, database):
    return Shop(await world.company(wms={"type": "postgres", "url": database}), database)
