"""Today's server serves an edge agent that was installed at a release and never upgraded.

The agent here speaks wire version 1 by hand, and shares no code with today's. It refuses what
0.1.0's refused, and answers with the outcomes that the released agent gave.
"""

import asyncio
import re
import uuid
from contextlib import asynccontextmanager, suppress
from datetime import date, datetime
from zoneinfo import ZoneInfo

import jsonschema_rs
import pytest
import yaml
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from mcp_server.manage.fleet import Fleet
from tests.releases.recordings import read_json
from tests.support.api import open_api
from tests.support.datasets import SALES
from tests.support.edge import put_behind_the_edge
from tests.support.waiting import eventually


class OldAgent:
    """An `assert` that fails in here is a message that the released agent would have refused."""

    def __init__(self, release, company):
        self.company = company
        self.token = f"token-of-{company.id}"
        self.exchanges = read_json(release / "edge_exchanges.json")
        self.outcomes = {e["query"]["operation"]: e["outcome"] for e in self.exchanges}
        self.queries = []
        self.holding = set()
        self.definitions = {}
        for file in release.glob("tools/wms/*.yaml"):
            definition = yaml.safe_load(file.read_text("utf-8"))
            self.definitions[definition["operation"]] = definition

    def run(self, command):
        uuid.UUID(command["id"])
        assert isinstance(command["ttlMs"], int)
        assert command["ttlMs"] > 0
        query = command["query"]
        ZoneInfo(query["timezone"])
        assert datetime.fromisoformat(query["localNow"]).tzinfo is None
        assert len(query["operation"]) <= 64
        if query["operation"] not in self.definitions:
            message = f"The edge agent has no operation {query['operation']!r}."
            return {"error": {"code": "OPERATION_UNKNOWN", "message": message}}
        assert re.fullmatch(r"[^\x00]{1,64}", query["branchId"])

        definition = self.definitions[query["operation"]]
        schema = {"properties": {}, **definition.get("inputSchema", {})}
        schema["additionalProperties"] = False
        jsonschema_rs.validate(schema, query.get("arguments", {}), validate_formats=True)
        if definition.get("dated"):
            first, last = map(date.fromisoformat, query["period"])
            assert 0 <= (last - first).days < 366
        self.queries.append(query)
        return self.outcomes[query["operation"]]

    async def post(self, path, fields):
        world = self.company.world
        body = {"version": 1, "tenantId": self.company.id, "agentId": "5f0c2a9e7b1d4c38", **fields}
        headers = {"Authorization": f"Bearer {self.token}"}
        response = await world.http.post(world.url + path, json=body, headers=headers)
        assert response.is_success, response.text
        return response

    async def poll(self, *, probe=False):
        fields = {"holding": list(self.holding), "waitMs": 26250, "probe": probe}
        answer = (await self.post("/edge/poll", fields)).json()
        assert isinstance(answer.get("source"), str | None)
        assert isinstance(answer.get("commands", []), list)
        return answer.get("commands", [])

    async def keep_polling(self):
        """A poll is always open. It lists the commands whose results are still on their way."""
        async with asyncio.TaskGroup() as group:
            while True:
                for command in await self.poll():
                    if command["id"] not in self.holding:
                        self.holding.add(command["id"])
                        group.create_task(self.report(command))

    async def report(self, command):
        await self.post("/edge/result", {"id": command["id"], "outcome": self.run(command)})
        self.holding.remove(command["id"])

    async def answer_request(self, request):
        assert request.headers["authorization"] == f"Bearer {self.token}"
        command = await request.json()
        assert command["version"] == 1
        assert command["tenantId"] == self.company.id
        return JSONResponse(self.run(command))


@asynccontextmanager
async def polling(agent):
    company = agent.company
    await company.update(wms={"type": "edge-agent"}, edgeAgent={"token": agent.token})
    assert await agent.poll(probe=True) == []
    task = asyncio.create_task(agent.keep_polling())
    try:
        sql = "SELECT FROM edge_agents WHERE tenant_id = %(id)s"
        await eventually(lambda: company.world.rows(sql, id=company.id))
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


@asynccontextmanager
async def listening(agent):
    app = Starlette(routes=[Route("/agent/query", agent.answer_request, methods=["POST"])])
    async with open_api(app) as api:
        fields = {"token": agent.token, "mode": "legacy-server", "url": api.url}
        await agent.company.update(wms={"type": "edge-agent"}, edgeAgent=fields)
        yield


@pytest.mark.parametrize("connect", [polling, listening])
async def test_released_agent_is_asked_and_understood_as_before(release, world, company, connect):
    agent = OldAgent(release, company)
    token = await company.person_token()
    async with connect(agent), world.mcp(token) as client:
        for exchange in agent.exchanges:
            result = await client.call_tool(exchange["tool"], exchange["arguments"])
            assert not result.is_error, result.structured_content
            assert_holds(result.structured_content, exchange["result"])
            for name in ("operation", "timezone", "branchId", "period", "arguments"):
                assert agent.queries[-1].get(name) == exchange["query"].get(name)

        fleet = Fleet(world.store, world.catalog, world.settings)
        [known] = await fleet.agents_of(await world.store.tenants.require(company.id))
        assert (known.report, known.standings) == (None, {})

        agent.outcomes["stock"] = {
            "columns": [],
            "rows": [],
            "truncated": False,
            "error": {"code": "AGENT_BUSY", "message": "The edge agent is busy."},
        }
        refused = await client.call_tool("get_stock_summary", {})
        assert refused.structured_content["code"] == "AGENT_BUSY"


@pytest.mark.parametrize("connect", [polling, listening])
async def test_released_agent_gives_no_data_under_a_restriction(
    release, new_world, definitions, connect
):
    sql = """SELECT COUNT(*) AS billed_orders, SUM(amount) AS billed_amount FROM orders
             WHERE branch_id = :branch_id AND billed_at >= :period_start AND billed_at < :period_end
               AND (:only_vendedor IS NULL OR seller_id IN (:only_vendedor))"""
    definitions.copy("get_billed_orders_count", sql=sql)
    world = await new_world(tool_definitions_dir=definitions.folder, worker=False)
    company = await world.company()
    token = await company.person_token(only={"vendedor": ["000005"]})
    async with connect(OldAgent(release, company)):
        refused = await world.call(token, "get_billed_orders_count")
        assert refused["code"] == "RESTRICTION_NOT_APPLIED"
        assert "metricas" not in refused
        assert (await world.call(token, "get_stock_summary"))["outcome"] == "ok"


async def test_released_agent_never_runs_its_statement_in_place_of_a_dataset(
    release, new_world, definitions
):
    definitions.write("stock.yaml", SALES | {"name": "get_stock_summary", "operation": "stock"})
    world = await new_world(tool_definitions_dir=definitions.folder, worker=False)
    company = await world.company()
    token = await company.person_token()
    for connect in (polling, listening):
        agent = OldAgent(release, company)
        async with connect(agent):
            refused = await world.call(token, "get_stock_summary", by=["cliente"])
        assert (refused["code"], agent.queries) == ("OPERATION_UNKNOWN", [])
        assert "version 0.2.0" in refused["message"]


async def test_released_agent_is_asked_about_datasets_as_before(release, world):
    """It refuses a dataset's request with any key that it does not know."""
    recorded = release / "dataset_exchanges.json"
    if not recorded.exists():
        pytest.skip("That release had no datasets.")
    company = await world.company(packs=["wms", "analises"])
    token = await company.person_token()
    async with open_api() as agent:
        await put_behind_the_edge(company, mode="legacy-server", url=agent.url)
        for exchange in read_json(recorded):
            agent.script.append(lambda _, outcome=exchange["outcome"]: JSONResponse(outcome))
            result = await world.call(token, exchange["tool"], **exchange["arguments"])
            assert_holds(result, exchange["result"])
            assert agent.requests[-1].body["query"]["dataset"] == exchange["query"]["dataset"]


def assert_holds(today, released):
    """Today's result may have more fields than the release's, at any depth."""
    if isinstance(released, dict):
        for name, part in released.items():
            assert_holds(today[name], part)
    elif isinstance(released, list):
        for ours, theirs in zip(today, released, strict=True):
            assert_holds(ours, theirs)
    else:
        assert today == released
