import asyncio
import shlex
from datetime import UTC, datetime, timedelta

import pytest
import yaml
from click.testing import CliRunner

from mcp_server.cli import credentials
from shared.process.cli import Commands
from tests.support.oauth import new_account, new_app
from tests.support.panel import changes_of
from tests.support.waiting import eventually
from tests.support.world import digits, mcp_client


@pytest.fixture
def cli(world, monkeypatch):
    """The commands in a thread, which spares each call a new interpreter."""
    monkeypatch.setattr("shared.process.logs.silence_logs", lambda: None)
    names = ("database_url", "redis_url", "guarita_secret_key")
    env = {name.upper(): world.settings.require(name) for name in names}
    env["MCP_SERVER_URL"] = f"{world.url}/mcp"

    async def run(line, *, fails=False, advice=False, **variables):
        group = Commands(commands=credentials.COMMANDS)
        result = await asyncio.to_thread(CliRunner().invoke, group, line, env=env | variables)
        assert bool(result.exit_code) == fails, result.output
        return (result.stderr if fails or advice else result.stdout).strip()

    return run


@pytest.fixture
def id_():
    return f"c{digits(8)}"


async def statuses(world, *tokens):
    await world.settle()
    return [(await world.rpc(token)).status_code for token in tokens]


async def test_token_is_shown_once_and_its_use_is_listed(world, company, cli, id_):
    user = await company.person()
    token = await cli(f"credentials create {id_} --tenant {company.id} --as {user}")
    assert token.startswith("guarita_")
    listing = f"credentials list --tenant {company.id}"
    assert (await cli(listing)).split()[-5:] == ["Ana", "Teste", "active", "never", "never"]
    assert (await world.call(token, "whoami"))["name"] == "Ana Teste"
    uses = "SELECT FROM credential_uses WHERE credential_id = %(id)s"
    await eventually(lambda: world.rows(uses, id=id_))
    last_use = datetime.fromisoformat((await cli(listing))[-16:] + "Z")
    assert datetime.now(UTC) - last_use < timedelta(minutes=2)
    assert token not in str(await world.rows("SELECT * FROM mcp_clients"))


async def test_old_token_works_through_the_overlap_only(world, company, cli, id_):
    first = await cli(f"credentials create {id_} --tenant {company.id} --scope stock_summary")
    second = await cli(f"credentials rotate {id_}")
    assert await statuses(world, first, second) == [200, 200]
    assert "get_picking_status" not in await world.tool_names(second)
    assert "old token until" in await cli(f"credentials list --tenant {company.id}")
    third = await cli(f"credentials rotate {id_} --overlap 0")
    assert await statuses(world, first, second, third) == [401, 401, 200]


async def test_revoked_token_stays_dead_whatever_follows(world, company, cli, id_):
    entry = {"id": id_, "token": digits(32), "allowedTenantIds": [company.id]}
    await world.apply({"mcpClients": [entry]})
    second = await cli(f"credentials rotate {id_}")
    await cli(f"credentials revoke {id_}")
    report = await world.apply({"mcpClients": [entry]})
    assert report.changes == []
    assert "rotated or revoked" in report.warnings[0]
    third = await cli(f"credentials rotate {id_}")
    assert await statuses(world, entry["token"], second, third) == [401, 401, 200]


async def test_credential_expires_with_no_write_to_tell_the_cache(world, company, cli, id_):
    token = await cli(f"credentials create {id_} --tenant {company.id} --expires 2s")
    assert (await world.rpc(token)).status_code == 200

    async def is_refused():
        return (await world.rpc(token)).status_code == 401

    await eventually(is_refused)
    assert "has expired" in await cli(f"credentials rotate {id_}", fails=True)
    renewed = await cli(f"credentials rotate {id_} --expires 2999-01-31")
    assert await statuses(world, token, renewed) == [401, 200]
    assert "2999-01-31 23:59" in await cli(f"credentials list --tenant {company.id}")


async def test_oauth_connection_is_listed_and_revoked_like_a_credential(world, company, cli):
    tokens = await (await new_app(world)).connect(await new_account(company))
    id_ = (await world.call(tokens["access_token"], "whoami"))["credentialId"]
    assert id_ in await cli(f"credentials list --tenant {company.id}")
    await cli(f"credentials revoke {id_}")
    assert await statuses(world, tokens["access_token"]) == [401]


async def test_rotation_says_whether_an_earlier_token_still_works(company, cli, id_):
    await cli(f"credentials create {id_} --tenant {company.id} --expires 2999-01-31")
    rotate = f"credentials rotate {id_}"
    assert "The old one stops 20" in await cli(rotate, advice=True)
    assert "No earlier token works" in await cli(f"{rotate} --overlap 0", advice=True)
    await cli(f"credentials revoke {id_}")
    assert "No earlier token works" in await cli(rotate, advice=True)


async def test_tenant_sees_the_changes_to_credentials_that_reach_it_alone(world, company, cli, id_):
    other = await world.company()
    await cli(f"credentials create {id_}-both --tenant {company.id} --tenant {other.id}")
    await cli(f"credentials create {id_} --tenant {company.id}")
    await cli(f"credentials rotate {id_}")
    await cli(f"credentials revoke {id_}")
    await (await new_app(world)).connect(await new_account(company))
    listing = await cli(f"credentials list --tenant {company.id}")
    await cli(f"credentials revoke {listing.splitlines()[-1].split()[0]}")
    assert await changes_of(company) == [
        ("Criou uma credencial",),
        ("Trocou o token de uma credencial",),
        ("Revogou uma credencial",),
        ("Encerrou uma conexão OAuth",),
    ]


async def test_mistakes_are_named(company, cli, id_):
    await cli(f"credentials create {id_} --tenant {company.id}")
    for arguments, cause in [
        (f"create {id_} --tenant {company.id}", "exists"),
        (f"create a:b --tenant {company.id}", "An id is"),
        (f"create x --tenant {company.id}x", f"Did you mean '{company.id}'"),
        (f"create x --tenant {company.id} --scope stock_sumary", "Did you mean 'stock_summary'"),
        (f"create x --tenant {company.id} --as nobody", "0 people"),
        (f"create x --tenant {company.id} --as ''", "0 people"),
        (f"create x --tenant {company.id} --expires 2020-01-01", "in the past"),
        (f"rotate {id_} --overlap 5", "such as 30m"),
        ("revoke nothing", "No credential is called"),
    ]:
        assert cause in await cli(f"credentials {arguments}", fails=True)


async def test_connect_prints_only_what_is_to_be_pasted(world, company, cli):
    who = f"--tenant {company.id} --as {await company.person()}"
    hermes = yaml.safe_load(await cli(f"connect hermes {who}"))["mcp_servers"]["guarita"]
    async with mcp_client(hermes["url"], hermes["headers"]) as client:
        assert (await client.call_tool("whoami")).structured_content["name"] == "Ana Teste"

    public = {"PUBLIC_URL": "https://guarita.example"}
    command = shlex.split(await cli("""connect claude-code --token "a'b$c" """, **public))
    assert command[-3:] == [
        "https://guarita.example/mcp",
        "--header",
        "Authorization: Bearer a'b$c",
    ]
    assert await cli("connect claude-desktop", **public) == "https://guarita.example/mcp"
    assert "public https address" in await cli("connect claude-desktop", fails=True)
