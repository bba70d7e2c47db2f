"""The benchmark refuses a wrong reply, and reports a miss as a miss."""

import re
from urllib.parse import urlsplit

import psutil
import pytest

from bench import report
from bench.calls import LEGACY, MODERN, call_case, call_tool, headers_for
from bench.lab import SECRET, Server
from bench.load import Case, Slice, WrongReplyError, drive
from bench.messages import webhook_case
from bench.results import Results
from channel_bridge.simulator.handsets import Handset


@pytest.fixture
def server(world):
    return Server(psutil.Process(), urlsplit(world.url).port)


@pytest.mark.parametrize("protocol", [MODERN, LEGACY])
async def test_each_counted_request_is_an_audited_call(world, company, server, protocol):
    headers = headers_for(await company.person_token(), protocol)

    async def ask(link):
        assert company.id in await call_tool(link, headers, "whoami", {})

    done = await drive(Case("", server.port, [server.process], ask, connections=3), count=10)
    rows = await world.rows("SELECT FROM audit_log WHERE tenant_id = %(id)s", id=company.id)
    assert len(done.latencies) == len(rows) == 10


async def test_a_refusal_or_a_tool_error_voids_the_run(company, server):
    headers = headers_for(await company.person_token())
    bad_argument = Case("", server.port, [], lambda link: call_tool(link, headers, "get_order", {}))
    no_token = await call_case("", server, token=SECRET)
    unsigned = webhook_case("", server, [Handset(company.number, "Ana", "5511900000000", None)])
    for case, why in ((bad_argument, "INVALID_ARGUMENTS"), (no_token, "401"), (unsigned, "401")):
        case.connections = 1
        with pytest.raises(WrongReplyError, match=why):
            await drive(case, count=1)


def without_tables(page):
    return re.sub(r"(?s)(<!-- \w+ -->).*?(<!-- end -->)", r"\1\n\2", page)


def test_published_page_gives_each_verdict_and_keeps_its_prose(tmp_path, monkeypatch):
    costs = {
        "Guarita": 3,
        "FastMCP as shipped": 10,
        "FastMCP tuned": 5,
        "Bare SDK": 1,
        "Toolbox": 1,
    }
    results = Results(figures={"turns/s": 39.0}, warehouse={"get_order": (9.0, 2.0)})
    for name, ms in costs.items():
        part = Slice(seconds=1, cpu_seconds=2 * ms / 1000, database_seconds=0, latencies=[0.1, 0.2])
        results.add(Case(f"{name}, {MODERN}", 0, [], None, slices=[part, part]))
    page = tmp_path / "performance.md"
    prose = without_tables(report.PAGE.read_text())
    page.write_text(prose)
    monkeypatch.setattr(report, "PAGE", page)
    report.publish(results, report.Noise(load_before=0.1, stolen_percent=22))
    for line in (
        f"FastMCP as shipped, {MODERN} | 0.30 (0.30 to 0.30) | ≤ 0.7 | 0.4 | goal |",
        f"FastMCP tuned, {MODERN} | 0.60 (0.60 to 0.60) | ≤ 0.95 | 0.5 | met |",
        f"Bare SDK, {MODERN} | 3.00 (3.00 to 3.00) |  |  |  |",
        "sustained | 39.0 turns/s | ≥ 40 | 100 | **missed** |",
        "taken by the host: 22%",
        "| get_order | 9.00 | 2.00 |",
    ):
        assert line in page.read_text()
    assert without_tables(page.read_text()) == prose
    assert "3.00 ms" in page.with_suffix(".svg").read_text()
