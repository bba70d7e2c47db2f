import pytest

from mcp_server.manage.apply.fixture import FIXTURE
from shared.documents import DocumentError
from tests.support.commands import guarita

TOKEN = "exemplo-claude-mcp-local"


async def test_fixture_loads_at_start_and_again_changes_nothing(new_world, stores):
    variables = await stores.new_variables()
    world = await new_world(variables, test_data_bootstrap_enabled=True, worker=False)
    result = await world.call(TOKEN, "get_stock_summary", branchId="0101")
    assert (result["tenantId"], result["outcome"]) == ("tenant-teste-local", "ok")
    assert (await guarita("bootstrap-test-data", env=variables)).stdout == "Nothing changed.\n"


@pytest.mark.parametrize(
    "public", [{"public_url": "https://guarita.example"}, {"guarita_host": "0.0.0.0"}]
)
async def test_public_server_refuses_sample_secrets(new_world, public):
    with pytest.raises(DocumentError, match=r"mcpClients\[0\]\.token: is a well-known sample"):
        await new_world(test_data_bootstrap_enabled=True, **public)


async def test_public_server_takes_a_fixture_with_its_own_secrets(new_world, tmp_path):
    own = tmp_path / "fixture.yaml"
    own.write_text(FIXTURE.read_text().replace("exemplo-", "so-meu-").replace("123", "-so-meu"))
    world = await new_world(
        test_data_bootstrap_enabled=True,
        test_data_fixture_file=own,
        public_url="https://guarita.example",
        worker=False,
    )
    assert (await world.rpc("so-meu-claude-mcp-local")).status_code == 200


async def test_sample_token_stops_working_when_the_server_goes_public(new_world, stores):
    variables = await stores.new_variables()
    await new_world(variables, test_data_bootstrap_enabled=True, worker=False)
    public = await new_world(variables, public_url="https://guarita.example", worker=False)
    assert (await public.rpc(TOKEN)).status_code == 401
