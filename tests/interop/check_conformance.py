"""The official conformance suite: every scenario that needs none of its fixture tools."""

import json
from collections import Counter

import httpx2
import pytest
from starlette.responses import StreamingResponse
from starlette.routing import Route

from shared.web.serving import listen, local_url, serving

IN_BOTH = "tools-list prompts-list resources-list dns-rebinding-protection"
SCENARIOS = {
    "2025-11-25": f"""{IN_BOTH} server-initialize ping server-session-lifecycle
        server-sse-multiple-streams server-sse-polling""",
    "2026-07-28": f"""{IN_BOTH} server-stateless http-header-validation caching
        server-sse-multiple-streams sep-2164-resource-not-found""",
}


@pytest.fixture
async def proxy(machine):
    """The suite cannot send a token, so this adds one and changes nothing else."""

    async def forward(request):
        headers = [*request.headers.raw, (b"authorization", b"Bearer exemplo-claude-mcp-local")]
        asked = httpx2.Request(
            request.method, machine.url, headers=headers, content=await request.body()
        )
        answer = await machine.http.send(asked, stream=True)

        async def body():
            try:
                async for chunk in answer.aiter_raw():
                    yield chunk
            finally:
                await answer.aclose()

        return StreamingResponse(body(), answer.status_code, answer.headers)

    with listen("127.0.0.1", 0) as listener:
        route = Route("/mcp", forward, methods=["GET", "POST", "DELETE"])
        async with serving([route], listener, grace_seconds=1):
            yield f"{local_url(listener)}/mcp"


def judge(folder, record):
    """Fails on a failed check, but for those that say that they lack a fixture tool."""
    checks = json.loads((folder / "checks.json").read_text())
    for check in checks:
        if check.get("errorMessage", "").startswith("Not testable"):
            check["status"] = "UNTESTABLE"
    counts = Counter(check["status"].lower() for check in checks if check["status"] != "INFO")
    record("checks", ", ".join(f"{count} {status}" for status, count in counts.most_common()))
    assert [check for check in checks if check["status"] == "FAILURE"] == []
    assert checks


@pytest.mark.parametrize(
    ("revision", "scenario"),
    [(revision, name) for revision, names in SCENARIOS.items() for name in names.split()],
)
async def test_server(machine, proxy, record_property, revision, scenario):
    choice = ["--spec-version", revision, "--scenario", scenario]
    await machine.run("conformance", "server", "--url", proxy, *choice, "-o", "out")
    [results] = (machine.home / "out").iterdir()
    judge(results, record_property)


async def test_authorization(machine, record_property):
    server = ["--url", machine.demo.stack["url"], "--resource", machine.url]
    await machine.run_signing_in(
        "conformance", "authorization", "--client-id", "claude-local", *server, "-o", "out"
    )
    metadata, code_grant = (machine.home / "out").iterdir()
    judge(metadata, record_property)
    judge(code_grant, record_property)
