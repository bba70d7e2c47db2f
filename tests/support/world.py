"""Server, ingress, worker and Graph stand-in on real sockets, in the tests' own event loop."""

import asyncio
import json
import secrets
import tempfile
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from channel_bridge.channels.whatsapp.templates import TEMPLATES, definition_of
from channel_bridge.ingress import open_ingress
from channel_bridge.simulator.deliveries import Deliveries
from channel_bridge.simulator.graph_api import Account, GraphStandIn
from channel_bridge.worker import open_worker
from guarita.settings import StackSettings
from mcp_server.app import open_server
from mcp_server.kinds.registry import load_catalog
from mcp_server.manage.apply.commit import apply_manifest
from mcp_server.manage.apply.manifest import read_manifest
from mcp_server.tools.catalog import Catalog
from shared.db.config_cache import MAX_AGE_SECONDS
from shared.db.store import open_store
from shared.web.serving import listen, local_url, serving
from tests.support.chat import Chat

ALL_SCOPES = ["receiving_status", "stock_summary", "picking_status", "orders_flow", "billed_orders"]


# By database address, since two worlds on one database are replicas of each other.
_open_stores = defaultdict(list)


@asynccontextmanager
async def open_known_store(settings):
    """A store that `World.settle` can reach while it is open."""
    stores = _open_stores[settings.require("database_url")]
    async with open_store(settings) as store:
        stores.append(store)
        try:
            yield store
        finally:
            stores.remove(store)


def digits(count):
    return "".join(secrets.choice("123456789") for _ in range(count))


@dataclass
class World:
    url: str
    settings: StackSettings
    store: object
    meta: GraphStandIn
    accounts: dict
    http: httpx2.AsyncClient
    catalog: Catalog

    @property
    def database_url(self):
        return self.settings.require("database_url")

    async def apply(self, document, **options):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "file.json")
            path.write_text(json.dumps(document))
            return await self.apply_file(path, **options)

    async def apply_file(self, path, **options):
        manifest = read_manifest(path)
        report = await apply_manifest(
            manifest, path, self.store, self.catalog, self.settings, **options
        )
        # Even what is new needs it: a background job may have just cached the list of tenants.
        await self.settle()
        return report

    async def settle(self):
        """Have every runtime in this process see what has been written to the database."""
        for store in list(_open_stores[self.database_url]):
            await store.cache.catch_up()

    async def outlast_caches(self):
        """Let what is cached expire: for runtimes in other processes, or to test the expiry."""
        await asyncio.sleep(MAX_AGE_SECONDS)

    async def company(self, **fields):
        """A new tenant on `mock`, with a number at the Graph stand-in."""
        tenant = {
            "tenantId": f"t{digits(8)}",
            "name": "Ferragens Teste",
            "phoneNumberId": digits(15),
            "businessAccountId": digits(15),
            "accessToken": secrets.token_hex(8),
            "appSecret": secrets.token_hex(8),
            "wms": {"type": "mock"},
            **fields,
        }
        await self.apply({"tenants": [tenant]})
        self.accounts[tenant["phoneNumberId"]] = Account(
            tenant["accessToken"], tenant["appSecret"], tenant["businessAccountId"]
        )
        return Company(self, tenant)

    async def credential(self, **fields):
        token = secrets.token_hex(16)
        await self.apply({"mcpClients": [{"id": f"c{digits(8)}", "token": token, **fields}]})
        return token

    def worker(self, **overrides):
        return open_worker(self.settings.model_copy(update=overrides), open_store=open_known_store)

    def mcp(self, token, **options):
        return mcp_client(f"{self.url}/mcp", {"Authorization": f"Bearer {token}"}, **options)

    async def call(self, token, tool, **arguments):
        """A tool's structured result, or its `{code, message}`."""
        async with self.mcp(token) as client:
            result = await client.call_tool(tool, arguments)
        assert result.is_error == ("outcome" not in result.structured_content)
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def tool_names(self, token):
        async with self.mcp(token) as client:
            return {tool.name for tool in (await client.list_tools()).tools}

    async def rpc(self, token, method="tools/list", params=None, **options):
        headers = {"Accept": "application/json", **options.pop("headers", {})}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}})
        headers["Content-Type"] = "application/json"
        url = self.url + options.pop("path", "/mcp")
        return await self.http.post(url, content=body, headers=headers)

    async def rows(self, sql, **params):
        return await self.store.db.all(sql, params)


@dataclass
class Company:
    world: World
    tenant: dict
    people: dict = field(default_factory=dict)

    @property
    def id(self):
        return self.tenant["tenantId"]

    @property
    def number(self):
        return self.tenant["phoneNumberId"]

    async def update(self, **fields):
        self.tenant |= fields
        await self.world.apply({"tenants": [self.tenant]})

    def approve_templates(self):
        """Returns them by kind, as the Graph stand-in holds them."""
        library = self.world.meta.libraries[self.tenant["businessAccountId"]]
        templates = {kind: library.create(definition_of(kind)) for kind in TEMPLATES}
        for template in templates.values():
            template.review("APPROVED")
        return templates

    async def person(self, **fields):
        """Returns the person's user id."""
        person = {
            "tenantId": self.id,
            "channel": "whatsapp",
            "userId": f"55119{digits(8)}",
            "name": "Ana Teste",
            "scopes": [*ALL_SCOPES, "calculadora"],
            "maxInfoLevel": 2,
            "branchIds": [{"code": "SP01", "description": "São Paulo"}],
            **fields,
        }
        await self.world.apply({"userAccess": [person]})
        self.people[person["userId"]] = person
        return person["userId"]

    async def update_person(self, user_id, **fields):
        await self.person(**self.people[user_id] | fields)

    async def token_of(self, user_id):
        channel = self.people[user_id]["channel"]
        acts_as = {"tenantId": self.id, "channel": channel, "userId": user_id}
        return await self.world.credential(actsAs=acts_as)

    async def person_token(self, **fields):
        return await self.token_of(await self.person(**fields))

    async def integrator(self, **fields):
        return await self.world.credential(allowedTenantIds=[self.id], **fields)

    def phone(self, wa_id=None, user_id=None):
        handset = self.world.meta.handset(self.number, name="Ana", wa_id=wa_id, user_id=user_id)
        return Chat(self, handset)

    async def chat(self, **fields):
        """A new person, with their phone in hand."""
        return self.phone(await self.person(**fields))


# Making a TLS context takes longer than most tests.
_TLS = httpx2.create_ssl_context()


@asynccontextmanager
async def mcp_client(url, headers, **options):
    """The SDK's client, checking every result against the tool's output schema."""
    async with httpx2.AsyncClient(
        headers=headers, timeout=30, verify=_TLS, trust_env=False
    ) as http:
        try:
            async with Client(streamable_http_client(url, http_client=http), **options) as client:
                yield client
        except ExceptionGroup as group:
            while isinstance(group, ExceptionGroup):
                group = group.exceptions[0]
            raise group from None


@asynccontextmanager
async def open_world(variables, *, worker=True, port=0, **overrides):
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        web, graph = (stack.enter_context(listen("127.0.0.1", n)) for n in (port, 0))
        url = local_url(web)
        settings = StackSettings(
            **{
                **{name.lower(): value for name, value in variables.items()},
                "mcp_server_url": f"{url}/mcp",
                "meta_graph_base_url": local_url(graph),
                # Nothing listens there, and no test can reach a real model by mistake.
                "llm_base_url": "http://127.0.0.1:1/v1",
                "retry_delay_ms": 20,
                "sweep_interval_ms": 100,
                "send_status_wait_ms": 1000,
                **overrides,
            }
        )
        http = await enter(httpx2.AsyncClient(timeout=30, verify=_TLS, trust_env=False))
        accounts = {}

        async def find_account(number):
            return accounts.get(number)

        async def list_accounts():
            return list(accounts.values())

        meta = GraphStandIn(Deliveries(http, f"{url}/meta/webhook"), find_account, list_accounts)
        catalog = load_catalog(settings)
        server = await enter(open_server(settings, catalog, open_store=open_known_store))
        ingress = await enter(open_ingress(settings, open_store=open_known_store))
        await enter(serving([*server, *ingress], web, max_requests=settings.max_requests_in_hand))
        stack.push_async_callback(meta.deliveries.close)
        await enter(serving(meta.routes, graph))
        store = await enter(open_known_store(settings))
        world = World(url, settings, store, meta, accounts, http, catalog)
        if worker:
            await enter(world.worker())
        yield world


@asynccontextmanager
async def in_own_task(context):
    """Enter and leave `context` in one task, as the SDK needs. A fixture's halves run in two."""
    entered = asyncio.get_running_loop().create_future()
    done = asyncio.Event()

    async def hold():
        async with context as value:
            entered.set_result(value)
            await done.wait()

    task = asyncio.create_task(hold())
    await asyncio.wait([task, entered], return_when=asyncio.FIRST_COMPLETED)
    try:
        if task.done():
            task.result()
        yield entered.result()
    finally:
        done.set()
        await task
