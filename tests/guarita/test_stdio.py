import json
import os
from contextlib import asynccontextmanager

import jwt
import mcp_types
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from starlette.responses import Response

from tests.support.api import open_api
from tests.support.commands import GUARITA, guarita, is_alive
from tests.support.model_server import call, calls, says
from tests.support.waiting import eventually
from tests.support.warehouse import stock

HELLO = {
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2024-11-05", "capabilities": {}},
}


async def piped(tool, arguments, *flags, env=None):
    """The call's result, and the log. Every line of stdout must be protocol."""
    asked = {"id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    lines = "".join(json.dumps({"jsonrpc": "2.0", **line}) + "\n" for line in (HELLO, asked))
    done = await guarita("stdio", *flags, env=env, stdin=lines)
    assert done.returncode == 0, done.stderr
    _, answer = map(json.loads, done.stdout.splitlines())
    return answer["result"]["structuredContent"], done.stderr


@asynccontextmanager
async def client_of(*flags, env, **options):
    program = StdioServerParameters(
        command=str(GUARITA), args=["stdio", *flags], env=os.environ | env
    )
    async with Client(stdio_client(program), **options) as client:
        yield client


@pytest.mark.slow
async def test_credential_has_the_same_tools_until_it_is_revoked(world, company):
    token = await company.person_token(scopes=["stock_summary"], maxInfoLevel=1)
    names = ("database_url", "redis_url", "guarita_secret_key")
    env = {name.upper(): world.settings.require(name) for name in names} | {"GUARITA_TOKEN": token}
    async with client_of(env=env) as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert names == await world.tool_names(token)
        result = (await client.call_tool("get_stock_summary")).structured_content
        assert result["metricas"] == (await world.call(token, "get_stock_summary"))["metricas"]
        await company.update(active=False)
        await world.outlast_caches()
        with pytest.raises(MCPError, match="no active access"):
            await client.call_tool("get_stock_summary")
    refused = await guarita("stdio", env=env | {"GUARITA_TOKEN": "errado"})
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "GUARITA_TOKEN was refused" in refused.stderr


@pytest.mark.slow
async def test_embedded_stores_are_started_shared_and_stopped(folder):
    token = "um-token-do-servidor"
    env = {
        "GUARITA_DATA_DIR": str(folder / "data"),
        "MCP_SERVER_TOKEN": token,
        "GUARITA_TOKEN": token,
    }
    async with client_of(env=env, mode="legacy"):
        pids = json.loads((folder / "data/stack.json").read_text())["pids"].values()
        assert {is_alive(pid) for pid in pids} == {True}
        assert (await piped("whoami", {}, env=env))[0]["kind"] == "integrator"
    await eventually(lambda: not any(map(is_alive, pids)))


async def test_pack_reads_the_environments_database_and_audits_to_the_log(warehouse):
    await warehouse.load(stock_daily_summary=[stock(on_hand=1240)])
    env = {"DATA_BACKEND": "postgres", "POSTGRES_URL": warehouse.source["url"]}
    result, log = await piped("get_stock_summary", {}, "--pack=wms", "--branch=SP01", env=env)
    assert result["metricas"]["onHand"] == 1240
    [row] = [line for line in map(json.loads, log.splitlines()) if line["event"] == "audit"]
    assert (row["tool"], row["branch_id"], row["result"]) == ("get_stock_summary", "SP01", "ok")


async def test_crm_alone_sends_the_token_or_a_jwt():
    key = rsa.generate_private_key(65537, 2048)
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    async with open_api() as api:
        for secrets in (
            {"ACME_CRM_TOKEN": "sk_test_xxx"},
            {"ACME_JWT_PRIVATE_KEY": pem.decode(), "GUARITA_USER_EMAIL": "ana@example.com"},
        ):
            await piped(
                "get_user",
                {"user_id": "42"},
                "--pack=crm",
                env={"ACME_CRM_BASE_URL": api.url, **secrets},
            )
    token, signed = (request.headers["authorization"].split()[1] for request in api.requests)
    claims = jwt.decode(
        signed, key.public_key(), ["RS256"], audience="acme-crm", issuer="hermes-mcp"
    )
    assert (token, claims["sub"]) == ("sk_test_xxx", "ana@example.com")


async def test_older_client_is_asked_to_confirm_over_stdio():
    shown = []

    async def accept(_, params):
        shown.append(params.message)
        return mcp_types.ElicitResult(action="accept", content={"aceito": True})

    answers = {
        None: {},
        "requestedAmount": {"requestedAmount": 5000},
        "offerId": {"offerId": "offer-1"},
    }
    async with client_of(
        "--pack=consignado", "--sample", env={}, mode="legacy", elicitation_callback=accept
    ) as client:
        result = await client.call_tool("resolve_identity_by_cpf", {"cpf": "11122233344"})
        while step := result.structured_content.get("next"):
            result = await client.call_tool(
                step["tool"], step["arguments"] | answers[step["argument"]]
            )
    assert "formalizationUrl" in result.structured_content
    [terms] = shown
    assert "Você recebe: R$ 5.000,00" in terms


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "Set GUARITA_TOKEN"),
        (["--pack=crn"], "Did you mean 'crm'?"),
        (["--pack=crm"], "Set ACME_CRM_BASE_URL"),
    ],
)
async def test_missing_setting_is_one_line_on_stderr(flags, said):
    done = await guarita("stdio", *flags)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert said in done.stderr


async def test_chat_starts_the_pack_and_uses_the_model_or_the_rules(model):
    model.script(
        calls(call("soma", {"numero1": 25, "numero2": 13})),
        says("Você tem 38 maçãs."),
        Response(status_code=400),
    )
    env = {"LLM_BASE_URL": f"{model.url}/v1", "LLM_API_KEY": "sk", "LLM_MODEL": "modelo"}
    lines = "Eu tenho 25 maçãs e ganhei mais 13\nDivida 100 por 4\nsair\n"
    done = await guarita("chat", "--pack", "calculadora", env=env, stdin=lines)
    assert (done.returncode, done.stderr.count("Traceback")) == (0, 0)
    for shown in ("Ferramenta: soma", '"resultado": 38', "Você tem 38 maçãs.", "100 ÷ 4 = *25*"):
        assert shown in done.stdout


async def test_pack_that_reads_another_packs_source_runs_alone():
    result, _ = await piped(
        "analyze_stock", {"by": ["produto"]}, "--pack=analises", "--sample", env={}
    )
    assert len(result["rows"]) == 24
