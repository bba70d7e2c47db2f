import re

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from tests.support.oauth import CALLBACK, Tab, new_account, new_app, returned

SERVER_METADATA = "/.well-known/oauth-authorization-server"


@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_401_leads_to_a_resource_spelt_as_it_was_typed(world, host, path):
    origin = world.url.replace("127.0.0.1", host)
    refusal = await world.http.post(origin + path, json={})
    assert refusal.status_code == 401
    [url] = re.findall(r'resource_metadata="(.*?)"', refusal.headers["www-authenticate"])
    resource = (await world.http.get(url)).json()
    assert (resource["resource"], resource["authorization_servers"]) == (origin + path, [origin])
    assert "offline_access" not in resource["scopes_supported"]


async def test_only_a_token_that_was_sent_is_called_invalid(world):
    assert "error=" not in (await world.rpc(None)).headers["www-authenticate"]
    assert 'error="invalid_token"' in (await world.rpc("gaccess_x")).headers["www-authenticate"]


async def test_issuer_is_the_same_bytes_everywhere_behind_a_proxy(new_world):
    world = await new_world(public_url="https://Guarita.example:443/", worker=False)
    server = (await world.http.get(world.url + SERVER_METADATA)).json()
    root = (await world.http.get(f"{world.url}/.well-known/oauth-protected-resource")).json()
    tab = (await new_app(world)).tab(resource="https://guarita.example/mcp")
    await tab.sign_in((await new_account(await world.company())).username)
    answer = returned(await tab.submit(decision="allow"))
    issuers = {server["issuer"], *root["authorization_servers"], answer["iss"]}
    assert issuers == {"https://guarita.example"}
    assert server["token_endpoint"] == "https://guarita.example/oauth/token"
    assert tab.cookie.startswith("__Host-")


async def test_metadata_has_what_claude_and_chatgpt_look_for(world):
    response = await world.http.get(
        world.url + SERVER_METADATA, headers={"Origin": "https://a.test"}
    )
    server = response.json()
    assert server["code_challenge_methods_supported"] == ["S256"]
    assert "none" in server["token_endpoint_auth_methods_supported"]
    assert server["client_id_metadata_document_supported"]
    assert server["authorization_response_iss_parameter_supported"]
    assert response.headers["access-control-allow-origin"] == "*"


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "localhost:99999"])
async def test_host_header_cannot_choose_the_issuer(world, host):
    response = await world.http.get(world.url + SERVER_METADATA, headers={"Host": host})
    assert response.status_code == 421
    assert "PUBLIC_URL" in response.text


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


async def test_sdk_client_needs_only_the_url_and_gets_the_persons_tools(world, company):
    account, answer = await new_account(company, scopes=["stock_summary"], maxInfoLevel=1), {}

    async def sign_in(url):
        tab = Tab(world.http, url)
        await tab.sign_in(account.username)
        answer.update(returned(await tab.submit(decision="allow")))

    async def callback():
        return AuthorizationCodeResult(**answer)

    url, metadata = f"{world.url}/mcp", OAuthClientMetadata(redirect_uris=[CALLBACK])
    auth = OAuthClientProvider(url, metadata, Memory(), sign_in, callback)
    async with (
        httpx2.AsyncClient(auth=auth, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        names = {tool.name for tool in (await client.list_tools()).tools}
        stock = (await client.call_tool("get_stock_summary", {})).structured_content
    assert names == await world.tool_names(await company.token_of(account.user_id))
    assert "get_picking_status" not in names
    assert "onHand" in stock["metricas"]
    assert "stockValue" not in stock["metricas"]
