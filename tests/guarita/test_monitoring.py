import secrets
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families
from starlette.responses import Response
from starlette.routing import Route

from channel_bridge.operations import heartbeat
from shared.errors import SetupError
from shared.process.settings import Settings
from shared.process.tracing import configure_tracing
from shared.web.serving import listen, local_url, serving
from tests.support.commands import running_stack
from tests.support.stores import run_sql
from tests.support.waiting import eventually
from tests.support.world import mcp_client

CPF = "529.982.247-25"


class Scrape:
    def __init__(self, response):
        assert response.status_code == 200, response.text
        self.text = response.text
        families = list(text_string_to_metric_families(self.text))
        assert len({family.name for family in families}) == len(families)
        self.samples = [sample for family in families for sample in family.samples]

    def __call__(self, name, **labels):
        """The sum of the matching series; `None` if there is none."""
        found = [s for s in self.samples if s.name == name and labels.items() <= s.labels.items()]
        return sum(sample.value for sample in found) if found else None


async def scrape(world):
    return Scrape(await world.http.get(f"{world.url}/metrics"))


async def scrape_until(world, check):
    async def matching():
        figures = await scrape(world)
        return figures if check(figures) else None

    return await eventually(matching)


async def test_calls_are_counted_and_made_up_names_make_no_series(world, company):
    token = await company.person_token()
    for tool in (*["get_stock_summary"] * 2, "get_order", "inventada", "outra_inventada"):
        await world.rpc(token, "tools/call", {"name": tool, "arguments": {}})
    figures = await scrape(world)
    calls = {"name": "guarita_calls_total", "tenant": company.id}
    assert figures(**calls, pack="wms", result="ok") == 2
    assert figures(**calls, pack="", result="UNKNOWN_TOOL") == 2
    assert figures(**calls, pack="wms", result="INVALID_ARGUMENTS") == 1
    assert figures("guarita_call_seconds_count", tool="get_stock_summary", result="ok") >= 2
    assert figures("guarita_call_seconds_count", tool="get_order", result="error") >= 1
    assert "inventada" not in figures.text


async def test_an_edge_tenant_with_no_agent_shows_as_zero(world, company):
    token = secrets.token_hex(16)
    remote = await world.company(wms={"type": "edge-agent"}, edgeAgent={"token": token})
    await world.settle()
    figures = await scrape(world)
    assert figures("guarita_edge_agents", tenant=remote.id) == 0
    assert figures("guarita_edge_agents", tenant=company.id) is None

    poll = {"version": 1, "tenantId": remote.id, "agentId": "a", "waitMs": 1, "holding": []}
    await world.http.post(f"{world.url}/edge/poll", json=poll, headers={"x-mcp-token": token})
    figures = await scrape(world)
    assert figures("guarita_edge_agents", tenant=remote.id) == 1
    assert figures("guarita_edge_last_seen_timestamp_seconds", tenant=remote.id) > 1e9


async def test_queue_expired_token_and_the_workers_own_figures(new_world, monkeypatch, tmp_path):
    monkeypatch.setattr(heartbeat, "_HEARTBEAT_SECONDS", 0.3)
    world = await new_world(worker=False)
    company = await world.company()
    chat = await company.chat()
    valid = company.tenant["accessToken"]
    await company.update(accessToken="vencido")
    await chat.say("estoque")
    inbox, outbox = ({"tenant": company.id, "queue": queue} for queue in ("inbox", "outbox"))
    figures = await scrape(world)
    assert (figures("guarita_workers"), figures("guarita_redis_up")) == (0, 1)
    assert figures("guarita_queue_waiting", **inbox) == 1
    assert figures("guarita_queue_age_seconds", **inbox) > 0
    assert figures("guarita_queue_age_seconds", **outbox) == 0
    assert figures("guarita_webhook_seconds_count", result="200") >= 1

    sends = {"name": "guarita_sends_total", "tenant": company.id}
    async with world.worker(worker_heartbeat_file=tmp_path / "alive"):
        figures = await scrape_until(world, lambda now: now(**sends, result="190"))
        assert figures("guarita_workers") == 1
        assert figures("guarita_turn_seconds_count") >= 1
        assert figures("guarita_step_seconds_count", step="tool", result="ok") >= 1
        held = {"name": "guarita_queue_errors", **outbox, "state": "retrying", "reason": "190"}
        await scrape_until(world, lambda now: now(**held) == 1)
        await company.update(accessToken=valid)
        figures = await scrape_until(world, lambda now: now(**sends, result="sent"))
    assert figures("guarita_queue_waiting", tenant=company.id) == 0
    assert figures("guarita_queue_errors", tenant=company.id) is None
    assert (tmp_path / "alive").exists()


async def test_tokens_are_the_tenants_total(world, company):
    await run_sql(
        world.database_url,
        "INSERT INTO usage_days SELECT %s, current_date - n, 70, 5, 0, 0, 0, 0.5 "
        "FROM generate_series(0, 1) AS n",
        [company.id],
    )
    figures = await scrape(world)
    assert figures("guarita_model_tokens_total", tenant=company.id, direction="input") == 140
    assert figures("guarita_cost_reais_total", tenant=company.id) == 1


async def test_metrics_are_not_public(world, new_world):
    async def status(world, **headers):
        return (await world.http.get(f"{world.url}/metrics", headers=headers)).status_code

    assert await status(world, **{"X-Forwarded-For": "203.0.113.9"}) == 401
    assert await status(await new_world(worker=False, public_url="https://a.example")) == 401
    guarded = await new_world(worker=False, metrics_token="certo")
    assert await status(guarded) == await status(guarded, Authorization="Bearer errado") == 401
    assert await status(guarded, Authorization="Bearer certo") == 200


async def test_ready_follows_the_database_and_not_redis(new_world, stores):
    variables = await stores.new_variables() | {"REDIS_URL": "redis://127.0.0.1:1/0"}
    world = await new_world(variables, worker=False)

    async def status(path):
        return (await world.http.get(world.url + path)).status_code

    assert (await status("/ready"), (await scrape(world))("guarita_redis_up")) == (200, 0)
    await stores.set_reachable(world.database_url, False)
    await world.outlast_caches()
    assert (await status("/ready"), await status("/health")) == (503, 200)
    refusal = await world.rpc("any-token")
    assert (refusal.status_code, refusal.json()["code"]) == (503, "UNAVAILABLE")
    assert (await scrape(world))("guarita_database_up") == 0
    await stores.set_reachable(world.database_url, True)

    async def is_ready():
        return await status("/ready") == 200

    await eventually(is_ready)


class Collector:
    """Takes OTLP over HTTP, and only with its key."""

    def __init__(self):
        self.spans = []
        self.bytes = b""

    async def take(self, request):
        if request.headers.get("x-key") != "chave":
            return Response(status_code=401)
        body = await request.body()
        self.bytes += body
        for batch in ExportTraceServiceRequest.FromString(body).resource_spans:
            service = attributes_of(batch.resource)["service.name"]
            self.spans += [(service, span) for scope in batch.scope_spans for span in scope.spans]
        return Response(media_type="application/x-protobuf")

    def path_to(self, span):
        parents = [each for _, each in self.spans if each.span_id == span.parent_span_id]
        assert len(parents) == bool(span.parent_span_id)
        assert all(parent.trace_id == span.trace_id for parent in parents)
        return [*(self.path_to(parents[0]) if parents else []), span.name]

    def of(self, trace_id):
        return [(service, span) for service, span in self.spans if span.trace_id.hex() == trace_id]


def attributes_of(holder):
    return {pair.key: pair.value.string_value for pair in holder.attributes}


@asynccontextmanager
async def open_collector():
    collector = Collector()
    with listen("127.0.0.1", 0) as listener:
        collector.url = local_url(listener)
        async with serving([Route("/v1/traces", collector.take, methods=["POST"])], listener):
            yield collector


@pytest.mark.slow
async def test_one_trace_runs_from_webhook_to_sql_and_quotes_nothing(folder, stores):
    variables = await stores.new_variables()
    token = "exemplo-ana-claude-code"
    theirs = secrets.token_hex(16)
    async with open_collector() as collector:
        env = {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url}
        env |= {"OTEL_EXPORTER_OTLP_HEADERS": "x-key=chave", **variables}
        async with running_stack(folder, "demo", env=env) as demo:
            url = demo.stack["mcpUrl"]
            headers = {"x-mcp-token": token}
            async with mcp_client(url, headers) as client:
                assert (await client.call_tool("get_stock_summary", {"branchId": CPF})).is_error
                found = await client.call_tool("find_product", {"query": f"sigiloso {CPF}"})
            async with httpx2.AsyncClient(trust_env=False) as http:
                call = {"name": "nome_sigiloso", "arguments": {}}
                call["_meta"] = {"traceparent": f"00-{theirs}-{'1' * 16}-01"}
                body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
                refusal = await http.post(url, json=body, headers=headers)
                assert "nome_sigiloso" in refusal.text
    [(first,)] = await run_sql(variables["DATABASE_URL"], "SELECT trace_id FROM inbox LIMIT 1")

    paths = {(service, *collector.path_to(span)) for service, span in collector.of(first)}
    assert ("guarita-web", "webhook", "turn", "tool", "call", "sql") in paths
    assert ("guarita-worker", "webhook", "send") in paths
    [sql] = [attributes_of(span) for _, span in collector.of(first) if span.name == "sql"]
    assert sql == {"guarita.source": "postgres", "guarita.operation": "stock"}
    direct = collector.of(found.structured_content["traceId"])
    assert sorted(collector.path_to(span) for _, span in direct) == [["call"], ["call", "sql"]]
    [(_, joined)] = collector.of(theirs)
    assert attributes_of(joined).keys() == {"error.type", "guarita.trace_id"}
    for private in (CPF, "sigiloso", "estoque", "5511", "exemplo-", "SELECT", "postgresql://"):
        assert private.encode() not in collector.bytes


def test_tracing_without_its_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "opentelemetry.sdk.trace", None)
    settings = Settings(otel_exporter_otlp_endpoint="http://127.0.0.1:1")
    with pytest.raises(SetupError, match="`otel` extra"):
        configure_tracing(settings, process="tests")
