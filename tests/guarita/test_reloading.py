import shutil
from pathlib import Path

import httpx2
import pytest

import edge_agent
from shared.web.serving import listen
from tests.support.commands import GUARITA, running
from tests.support.waiting import eventually


@pytest.mark.slow
async def test_a_change_restarts_it_and_a_broken_one_waits_for_the_next(folder):
    code = shutil.copytree(Path(edge_agent.__file__).parent, folder / "code" / "edge_agent")
    settings = code / "settings.py"
    with listen("127.0.0.1", 0) as first, listen("127.0.0.1", 0) as second:
        ports = [listener.getsockname()[1] for listener in (first, second)]
    original = settings.read_text()
    settings.write_text(original.replace("3001", str(ports[0])))
    env = {"EDGE_AGENT_MODE": "legacy-server", "EDGE_DATA_BACKEND": "mock"}
    env |= {
        "EDGE_AGENT_TENANT_ID": "a",
        "EDGE_AGENT_TOKEN": "t" * 32,
        "PYTHONPATH": str(code.parent),
    }

    async def answers(port):
        try:
            return (await http.get(f"http://127.0.0.1:{port}/health")).is_success
        except httpx2.TransportError:
            return False

    program = GUARITA.with_name("guarita-edge")
    async with httpx2.AsyncClient(trust_env=False) as http:
        async with running(folder, "--reload", env=env, program=program) as agent:
            await eventually(lambda: answers(ports[0]), seconds=60)
            settings.write_text("def (")
            await agent.wait_for("SyntaxError")
            settings.write_text(original.replace("3001", str(ports[1])))
            await eventually(lambda: answers(ports[1]), seconds=60)
        assert [await answers(port) for port in ports] == [False, False]
