import pytest

from tests.support.protheus import Customer, OnPostgres, OnServer, everything, write_files
from tests.support.world import in_own_task, open_world


@pytest.fixture(scope="module")
async def world(stores, tmp_path_factory):
    variables = await stores.new_variables(redis_number=0)
    folder = tmp_path_factory.mktemp("tools")
    async with in_own_task(open_world(variables, tool_definitions_dir=folder)) as opened:
        yield opened


@pytest.fixture(scope="module")
async def on_postgres(stores):
    url = await stores.new_database_url()
    return OnPostgres({"type": "postgres", "url": url}, url)


@pytest.fixture(scope="module")
def on_oracle(oracle):
    if oracle.is_emulated:
        return OnPostgres(oracle.source, oracle.emulator_url)
    return OnServer(oracle, "CHAR", "NUMBER")


@pytest.fixture(scope="module")
def on_sqlserver(sqlserver):
    return OnServer(sqlserver, "varchar", "float")


@pytest.fixture(
    scope="module",
    params=["postgres", "oracle", pytest.param("sqlserver", marks=pytest.mark.engines)],
)
def database(request):
    return request.getfixturevalue(f"on_{request.param}")


@pytest.fixture(scope="module")
def protheus(world, database):
    """Loads the rows, and gives someone who sees everything, with the files for those options."""
    customers = {}

    async def with_rows(erp, **options):
        await database.load(erp)
        if repr(options) not in customers:
            company = await world.company(wms=database.source, packs=["wms", "analises"])
            write_files(company, **options)
            customers[repr(options)] = Customer(company, await everything(company))
        return customers[repr(options)]

    return with_rows
