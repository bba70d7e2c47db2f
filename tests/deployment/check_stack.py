import json
import ssl
from base64 import b64encode
from contextlib import AsyncExitStack, asynccontextmanager
from types import SimpleNamespace

import httpx2
import pytest
import trustme
from dotenv import dotenv_values
from starlette.responses import JSONResponse
from starlette.routing import Route

from channel_bridge.simulator.deliveries import Deliveries
from channel_bridge.simulator.graph_api import Account, GraphStandIn
from shared.web.serving import listen, local_url, serving
from tests.deployment.services import Host, free_ports, resolve
from tests.support.oauth import PASSWORD, App, register
from tests.support.stores import public_folder
from tests.support.waiting import eventually
from tests.support.world import Company, in_own_task

pytestmark = pytest.mark.timeout(900)

PHONE = "5511988880001"
AGENT_TOKEN = "um-token-longo-para-o-agente"
TENANT = {
    "tenantId": "acme",
    "name": "Acme",
    "phoneNumberId": "109876543210987",
    "accessToken": "token-da-meta",
    "appSecret": "segredo-do-app",
    "verifyToken": "verifica",
    "wms": {"type": "edge-agent"},
    "edgeAgent": {"token": AGENT_TOKEN},
}
RITA = {"tenantId": "acme", "channel": "whatsapp", "userId": PHONE}
FILE = {
    "tenants": [TENANT],
    "userAccess": [{**RITA, "name": "Rita", "scopes": ["stock_summary"], "branchIds": ["SP01"]}],
    "oauthUsers": [{"username": "rita", "password": PASSWORD, "actsAs": RITA}],
}


class Deployment:
    def __init__(self, tools, checkout, folder):
        self.tools = tools
        self.checkout = checkout
        self.host = Host(folder, tools)
        self.env = dotenv_values(checkout / ".env")
        self.url = self.env["PUBLIC_URL"]
        self.runtimes = AsyncExitStack()
        self.authority = folder / "volume-certificates/caddy/pki/authorities/local/root.crt"

    def container(self, name, *files, folder=".", **env):
        services = resolve(self.tools, self.checkout / folder, *files, env=env)
        self.host.build(services)
        return self.host.container(name, services[name])

    async def start_runtimes(self):
        enter = self.runtimes.enter_async_context
        workers = resolve(self.tools, self.checkout)["worker"]
        self.server = await enter(self.container("server").running())
        self.ingress = await enter(self.container("ingress").running())
        for _ in range(workers["deploy"]["replicas"]):
            await enter(self.container("worker").running())

    def client(self, certificate=None):
        context = ssl.create_default_context(cafile=self.authority)
        if certificate:
            certificate.configure_cert(context)
        return httpx2.AsyncClient(verify=context, trust_env=False, timeout=30)

    @asynccontextmanager
    async def agent(self, *files):
        tools = self.checkout / "deploy/edge/tools"
        tools.mkdir(exist_ok=True)
        (tools / "ca.pem").write_text(self.authority.read_text())
        example = (self.checkout / "deploy/edge/.env.example").read_text()
        (self.checkout / "deploy/edge/.env").write_text(
            f"{example}\nEDGE_CORE_URL={self.url}\nEDGE_AGENT_TENANT_ID=acme\nEDGE_DATA_BACKEND=mock\n"
            f"EDGE_AGENT_TOKEN={AGENT_TOKEN}\nEDGE_AGENT_CA_FILE=/tools/ca.pem\n"
        )
        async with self.container("agent", *files, folder="deploy/edge").running():
            await eventually(self._has_agent, seconds=60)
            yield

    async def _has_agent(self):
        url = f"http://127.0.0.1:{self.host.ports['server']}/metrics"
        scraped = await self.http.get(url, headers={"x-mcp-token": self.env["METRICS_TOKEN"]})
        return 'guarita_edge_agents{tenant="acme"} 1.0' in scraped.text

    async def ask(self, text):
        return await Company(self, TENANT).phone(PHONE).ask(text)


@asynccontextmanager
async def open_deployment(tools, checkout):
    async def find_account(_):
        return Account(TENANT["accessToken"], TENANT["appSecret"])

    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        graph = stack.enter_context(listen("127.0.0.1", 0))
        with (checkout / ".env").open("a") as env:
            env.write(f"\nMETA_GRAPH_BASE_URL={local_url(graph)}\n")
        up = Deployment(tools, checkout, stack.enter_context(public_folder()))
        for name in ("postgres", "valkey"):
            await enter(up.container(name).running())
        up.gateway = await enter(up.container("gateway").running())
        up.http = await enter(up.client())
        up.meta = GraphStandIn(Deliveries(up.http, f"{up.url}/meta/webhook"), find_account)
        await enter(serving(up.meta.routes, graph))
        await enter(up.runtimes)
        stack.push_async_callback(up.meta.deliveries.close)
        await up.start_runtimes()
        await up.server.output("guarita", "apply", "/dev/stdin", stdin=json.dumps(FILE).encode())
        yield up


@pytest.fixture(scope="module")
async def up(tools, checkout):
    async with in_own_task(open_deployment(tools, checkout)) as deployment:
        yield deployment


def rpc(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


async def test_each_path_reaches_its_runtime_and_metrics_reach_nobody(up):
    token = {"Authorization": f"Bearer {up.env['METRICS_TOKEN']}"}
    expected = {
        **dict.fromkeys(["/health", "/ready", "/admin/login", "/conversations/live.js"], 200),
        **dict.fromkeys(["/mcp", "/tools", "/api/runtime", "/api/interactions/x"], 401),
        **dict.fromkeys(["/metrics", "/metrics/", "//metrics", "/simulator", "/wiki"], 404),
        "/.well-known/oauth-protected-resource/mcp": 200,
        "/meta/webhook?hub.mode=subscribe&hub.verify_token=verifica&hub.challenge=1": 200,
        "/": 302,
    }
    found = {
        path: (await up.http.get(up.url + path, headers=token)).status_code for path in expected
    }
    assert found == expected


async def test_sign_in_webhook_and_edge_poll(up):
    up.http.cookies.clear()
    described = await up.http.get(f"{up.url}/.well-known/oauth-authorization-server")
    assert described.json()["issuer"] == up.url
    app = App(up, (await register(up)).json()["client_id"])
    tokens = await app.connect(SimpleNamespace(username="rita", entry={"password": PASSWORD}))
    async with up.agent():
        answer = await up.http.post(
            f"{up.url}/mcp",
            json=rpc("tools/call", name="get_stock_summary", arguments={}),
            headers={"Authorization": f"Bearer {tokens['access_token']}"},
        )
        assert answer.json()["result"]["structuredContent"]["metricas"]["onHand"] > 0
        assert "Em estoque" in await up.ask("estoque")
        await up.server.output("guarita", "doctor")
        await up.server.output("guarita", "admin", "create", "operador")


async def test_image_runs_as_nobody_special_and_serves_stdio(up):
    assert (await up.server.output("id", "-u")).strip() != b"0"
    session = [
        rpc("initialize", protocolVersion="2025-11-25", capabilities={}),
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        rpc("tools/list") | {"id": 2},
    ]
    lines = "".join(json.dumps(message) + "\n" for message in session).encode()
    command = ["stdio", "--pack", "crm", "--sample"]
    alone = up.host.container(
        "run", {"image": "guarita:local", "command": command, "environment": {}}
    )
    _, answer = (await alone.output(*alone.command, stdin=lines)).splitlines()
    assert "get_user" in {tool["name"] for tool in json.loads(answer)["result"]["tools"]}


@asynccontextmanager
async def other_gateway(up, scheme="https", **env):
    port, up.host.ports["gateway"] = free_ports(2)
    url = f"{scheme}://localhost:{port}"
    async with up.container("gateway", GATEWAY_ADDRESS=url, **env).running() as gateway:
        yield url, gateway


async def test_client_certificates_guard_their_paths_only(up):
    authority = trustme.CA()
    der = b64encode(ssl.PEM_cert_to_DER_cert(authority.cert_pem.bytes().decode())).decode()
    paths = ("/mcp", "/mcp/", "/api/interactions/x", "/health")

    async def statuses(certificate):
        async with up.client(certificate) as http:
            return [(await http.get(url + path)).status_code for path in paths]

    async with other_gateway(up, GATEWAY_CLIENT_CA=der) as (url, _):
        assert await statuses(None) == [403, 403, 403, 200]
        assert await statuses(authority.issue_cert("erp.example")) == [401, 401, 401, 200]
        with pytest.raises((httpx2.TransportError, ssl.SSLError)):
            await statuses(trustme.CA().issue_cert("erp.example"))


@pytest.mark.parametrize(
    ("trusted", "visitor"), [("", "127.0.0.1"), ("127.0.0.1/32", "203.0.113.9")]
)
async def test_the_rest_goes_to_a_site_and_only_a_trusted_proxy_names_the_visitor(
    up, trusted, visitor
):
    async def echo(request):
        return JSONResponse(request.headers["x-forwarded-for"])

    with listen("127.0.0.1", 0) as site:
        ports = up.host.ports
        env = {"GATEWAY_SITE": local_url(site), "GATEWAY_TRUSTED_PROXIES": trusted}
        real = ports["ingress"]
        ports["ingress"] = site.getsockname()[1]
        async with (
            serving([Route("/{path:path}", echo)], site),
            other_gateway(up, "http", **env) as (url, _),
        ):
            ports["ingress"] = real
            claimed = {"X-Forwarded-For": "198.51.100.1, 203.0.113.9"}
            assert (await up.http.get(f"{url}/conversations", headers=claimed)).json() == visitor
            assert (await up.http.get(f"{url}/wiki/tabelas")).status_code == 200
            assert (await up.http.get(f"{url}/metrics")).status_code == 404


async def test_backup_and_restore_through_pipes(up):
    saved = await up.server.output("guarita", "backup", "-")
    restore = ("guarita", "restore", "--replace", "-")
    assert b"Stop Guarita" in (await up.server.run(*restore, stdin=saved)).stderr
    await up.runtimes.aclose()
    assert not await up.server.is_healthy()
    headers = {"x-mcp-token": "sigiloso"}
    down = await up.http.get(f"{up.url}/meta/webhook?hub.verify_token=sigiloso", headers=headers)
    assert down.status_code == 502
    assert "/meta/webhook" in up.gateway.log.read_text()
    assert "sigiloso" not in up.gateway.log.read_text()

    assert b"guarita_before_" in await up.server.output(*restore, stdin=saved)
    await up.start_runtimes()
    async with up.agent():
        assert "Em estoque" in await up.ask("estoque")


async def test_development_overlays_reload(up):
    await up.runtimes.aclose()
    source = up.checkout / "shared/web/probes.py"

    async def says(words):
        return words in (await up.http.get(f"{up.url}/ready")).text

    async with AsyncExitStack() as stack:
        for name in ("server", "ingress", "worker"):
            container = up.container(name, "compose.yaml", "deploy/compose.dev.yaml")
            await stack.enter_async_context(container.running())
        await stack.enter_async_context(up.agent("compose.yaml", "compose.dev.yaml"))
        source.write_text(source.read_text().replace('"status": "ready"', '"status": "edited"'))
        await eventually(lambda: says("edited"), seconds=90)
