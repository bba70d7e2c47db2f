"""Calls two tools with Python's `mcp` 1.x: `sdk_client.py URL [TOKEN]`. With no token, OAuth."""

import asyncio
import sys
from urllib.parse import parse_qs, urlsplit

import httpx
from mcp import ClientSession
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientMetadata


class Memory:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


async def say(text):
    sys.stdout.write(f"{text}\n")
    sys.stdout.flush()


async def oauth(url):
    answers = asyncio.Queue()

    async def callback(reader, writer):
        query = parse_qs(urlsplit((await reader.read(65536)).decode().split()[1]).query)
        writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
        writer.close()
        answers.put_nowait((query["code"][0], query["state"][0]))

    port = (await asyncio.start_server(callback, "127.0.0.1", 0)).sockets[0].getsockname()[1]
    metadata = OAuthClientMetadata(redirect_uris=[f"http://127.0.0.1:{port}/callback"])
    return OAuthClientProvider(url, metadata, Memory(), say, answers.get)


async def main(url, token=None):
    proof = (
        {"headers": {"Authorization": f"Bearer {token}"}} if token else {"auth": await oauth(url)}
    )
    async with (
        httpx.AsyncClient(**proof) as http,
        streamable_http_client(url, http_client=http) as (read, write, _),
        ClientSession(read, write) as session,
    ):
        await session.initialize()
        for name, arguments in (("whoami", {}), ("get_stock_summary", {"branchId": "0101"})):
            await say((await session.call_tool(name, arguments)).model_dump_json())


asyncio.run(main(*sys.argv[1:]))
