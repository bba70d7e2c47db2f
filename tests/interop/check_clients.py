"""Each client, by token and by OAuth. The token is chatgpt.teste's, who may not see money."""

import json
import re
import shutil

import pytest

from shared.web.serving import listen, local_url, serving
from tests.interop.machine import HERE, TOOLS
from tests.interop.messages_api import MessagesApi

CALLS = {"mcp__guarita__whoami": {}, "mcp__guarita__get_stock_summary": {"branchId": "0101"}}
HERMES_CALLS = """
import json, sys
from tools import mcp_tool, registry
mcp_tool.discover_mcp_tools()
for name, arguments in json.loads(sys.argv[1]):
    print(registry.registry.dispatch(name, arguments))
mcp_tool.shutdown_mcp_servers()
"""

both_ways = pytest.mark.parametrize("way", ["token", "oauth"])


def assert_own_view(output, way):
    assert ("Claude Teste" if way == "oauth" else "ChatGPT Teste") in output, output
    assert "onHand" in output, output
    assert ("stockValue" in output) == (way == "oauth")


async def run_sdk(machine, way, token, *command):
    if way == "oauth":
        return await machine.run_signing_in(*command, machine.url)
    return await machine.run(*command, machine.url, token)


@both_ways
async def test_typescript_sdk(machine, token, way):
    script = shutil.copy(HERE / "sdk_client.mjs", TOOLS)
    assert_own_view(await run_sdk(machine, way, token, "node", script), way)


@both_ways
async def test_python_sdk_1(machine, token, way):
    python = TOOLS / "mcp1/bin/python"
    assert_own_view(await run_sdk(machine, way, token, python, HERE / "sdk_client.py"), way)


@both_ways
@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_inspector(machine, token, era, way):
    inspector = ["mcp-inspector", "--cli", machine.url, "--protocol-era", era]
    if way == "token":
        inspector += ["--header", f"Authorization: Bearer {token}"]
    call = [*inspector, "--method", "tools/call", "--tool-name"]
    output = await (machine.run if way == "token" else machine.run_signing_in)(*call, "whoami")
    output += await machine.run(
        *call, "get_stock_summary", "--tool-args-json", '{"branchId":"0101"}'
    )
    assert_own_view(output, way)
    listing = await machine.run(*inspector, "--method", "tools/list", "--strict")
    assert "get_stock_summary" in listing
    assert not re.search(r"\b[1-9]\d* errors?,", listing)


async def test_inspector_with_a_client_document(machine, client_document):
    call = ["--method", "tools/call", "--tool-name", "whoami"]
    identity = ["--client-metadata-url", client_document.url]
    output = await machine.run_signing_in("mcp-inspector", "--cli", machine.url, *identity, *call)
    assert "Claude Teste" in output
    assert client_document.reads == 1


@pytest.fixture
async def model(machine):
    api = MessagesApi(CALLS)
    with listen("127.0.0.1", 0) as listener:
        machine.variables |= {
            "ANTHROPIC_BASE_URL": local_url(listener),
            "ANTHROPIC_API_KEY": "exemplo-key",
            "ENABLE_TOOL_SEARCH": "false",
        }
        async with serving(api.routes, listener):
            yield api


@pytest.mark.parametrize("way", ["token", "oauth", "stdio"])
async def test_claude_code(machine, model, token, way):
    if way == "stdio":
        config = json.loads(await machine.connect("claude-desktop", "--token", token))
        server = json.dumps(config["mcpServers"]["guarita"])
        await machine.run("claude", "mcp", "add-json", "guarita", server)
    else:
        options = ["--token", token] if way == "token" else []
        pasted = await machine.connect("claude-code", *options)
        await machine.run("bash", "-c", pasted)
    if way == "oauth":
        assert "Connected" not in await machine.run("claude", "mcp", "list")
        await machine.run_signing_in("claude", "mcp", "login", "guarita", "--no-browser")
    assert "Connected" in await machine.run("claude", "mcp", "list")
    output = await machine.run("claude", "-p", "estoque", "--allowedTools", "mcp__guarita")
    assert_own_view(output, way)
    assert ("mcp__guarita__get_billed_orders_count" in model.offered) == (way == "oauth")


@both_ways
async def test_hermes(machine, token, way):
    config = machine.home / ".hermes/config.yaml"
    config.parent.mkdir()
    options = ["--token", token] if way == "token" else []
    config.write_text(await machine.connect("hermes", *options))
    if way == "oauth":
        await machine.run_signing_in("hermes", "mcp", "login", "guarita")
    assert "get_stock_summary" in await machine.run("hermes", "mcp", "test", "guarita")
    # Three errors in a row would lock the server out, so "not found" must not be one.
    misses = [("mcp__guarita__find_product", {"query": "não existe", "branchId": "0101"})] * 3
    calls = json.dumps([*misses, *CALLS.items()])
    output = await machine.run(TOOLS / "hermes/bin/python", "-c", HERMES_CALLS, calls)
    assert "not_found" in output, output
    assert_own_view(output, way)
