"""One tool call, to Guarita and to its peers: the same query, and the same check of the reply."""

import itertools
import json
import random
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from bench.lab import SECRET, Lab, Server, peer_environment, serve_peer
from bench.load import Ask, Case, Link, Reply, WrongReplyError
from bench.sites import ORDERS

MODERN = "2026-07-28"
LEGACY = "2025-11-25"

_CLIENT = {"name": "bench", "version": "1"}
_META = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": _CLIENT,
}
_TOOLBOX_SALE = {
    "description": "Return one order.",
    "parameters": [{"name": "number", "type": "integer", "description": "Its id."}],
    "statement": "SELECT id, status, total_cents, customer FROM sales "
    "WHERE branch_id = 'SP01' AND id = $1",
}
_ids = itertools.count(1)


async def call_tool(
    link: Link, headers: Mapping[str, str], name: str, arguments: Mapping[str, Any]
) -> str:
    """The text of a successful result, with a line for each of its blocks."""
    request_id = next(_ids)
    params = {"name": name, "arguments": arguments}
    if headers["MCP-Protocol-Version"] == MODERN:
        headers = {**headers, "Mcp-Method": "tools/call", "Mcp-Name": name}
        params["_meta"] = _META
    reply = await link.post("/mcp", headers, _message("tools/call", id=request_id, params=params))
    match _answer_in(reply):
        case {"id": answered_id, "result": {"content": blocks} as result}:
            if answered_id == request_id and not result.get("isError"):
                return "\n".join(block["text"] for block in blocks)
    raise WrongReplyError(f"{name} answered {reply.status} {reply.body[:500]!r}")


def headers_for(token: str, protocol: str = MODERN) -> dict[str, str]:
    return {
        "Authorization": f"Bearer {token}",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": protocol,
    }


def asking(callers: Iterator[Mapping[str, str]], tools: int = 1) -> Ask:
    """Each request is for a random order, with the next of `callers`' headers."""

    async def ask(link: Link) -> None:
        number = random.randint(1, ORDERS)
        tool = f"sale_{random.randrange(tools)}"
        text = await call_tool(link, next(callers), tool, {"number": number})
        if f'"Cliente {number}."' not in text:
            raise WrongReplyError(f"Order {number} came back as {text}")

    return ask


async def call_case(
    name: str, server: Server, protocol: str = MODERN, token: str = SECRET, **options: Any
) -> Case:
    headers = headers_for(token, protocol)
    if protocol == LEGACY:
        headers |= await _initialize(server, headers)
    ask = asking(itertools.repeat(headers))
    return Case(name, server.port, [server.process], ask, **options)


async def start_peers(lab: Lab, warehouse_url: str) -> dict[str, Server]:
    env = {"BENCH_DATABASE_URL": warehouse_url, "FASTMCP_CHECK_FOR_UPDATES": "off"}
    quiet = {**env, "FASTMCP_TELEMETRY_MODE": "off", "FASTMCP_LOG_LEVEL": "WARNING"}
    return {
        "FastMCP as shipped": await serve_peer(lab, "fastmcp", "with_fastmcp:shipped", env),
        "FastMCP tuned": await serve_peer(lab, "fastmcp", "with_fastmcp:tuned", quiet),
        "Bare SDK": await serve_peer(lab, "fastmcp", "with_sdk:lean", env),
        "Toolbox": await start_toolbox(lab, warehouse_url, "sale_0", _TOOLBOX_SALE),
    }


async def start_toolbox(lab: Lab, warehouse_url: str, name: str, tool: Mapping[str, Any]) -> Server:
    """With that one tool."""
    url = urlsplit(warehouse_url)
    config = lab.folder / f"toolbox-{name}.yaml"
    address = {"host": url.hostname, "port": url.port, "database": url.path[1:]}
    source = {"kind": "postgres", "user": url.username, "password": url.password, **address}
    tools = {name: {"kind": "postgres-sql", "source": "warehouse", **tool}}
    config.write_text(json.dumps({"sources": {"warehouse": source}, "tools": tools}))
    home = await peer_environment("toolbox")
    # The package's command is a Python wrapper around this.
    [program] = home.glob("lib/*/site-packages/toolbox_server/bin/toolbox")
    program.chmod(0o755)
    options = ["--disable-version-check", "--disable-reload", "--log-level", "WARN"]
    return await lab.serve(
        config.stem, [program, "--config", config, "--address", "127.0.0.1", *options], {}
    )


async def _initialize(server: Server, headers: Mapping[str, str]) -> dict[str, str]:
    """The header of the session, if the server keeps one."""
    link = await Link.to(server.port)
    params = {"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": _CLIENT}
    reply = await link.post("/mcp", headers, _message("initialize", id=0, params=params))
    session_id = reply.headers.get(b"mcp-session-id")
    session = {"Mcp-Session-Id": session_id.decode()} if session_id else {}
    await link.post("/mcp", {**headers, **session}, _message("notifications/initialized"))
    link.writer.close()
    return session


def _answer_in(reply: Reply) -> object:
    """The JSON-RPC message, whether it came as JSON or as one server-sent event."""
    if reply.status != 200:
        return None
    if reply.headers.get(b"content-type", b"").startswith(b"text/event-stream"):
        return json.loads(reply.body.partition(b"data:")[2])
    return json.loads(reply.body)


def _message(method: str, **fields: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "method": method, **fields}).encode()
