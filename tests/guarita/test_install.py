"""The project as a stranger installs it: in a new environment, away from the checkout."""

import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from shared import __version__
from tests.support.commands import running_stack
from tests.support.world import mcp_client

ROOT = Path(__file__).parents[2]

ONE_TOOL_A_PACK = [
    ("get_stock_summary", {}, '"onHand"'),
    ("soma", {"numero1": 15, "numero2": 7}, '"resultado":22'),
    ("lookup_customer_by_phone", {"phone": "+5511999999999"}, '"needsCpf":true'),
    ("get_user", {"user_id": "42"}, "Padaria Estrela"),
    ("campos", {"tabela": "SA1"}, "A1_COD"),
]

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]


@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_installed_demo_answers_with_every_pack(folder, source):
    def run(*command):
        return subprocess.run(
            command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    run(sys.executable, "-m", "venv", "env")
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run("env/bin/pip", "wheel", "--no-deps", ROOT)
        [target] = folder.glob(f"guarita-{__version__}-*.whl")
    run("env/bin/pip", "install", "--constraint", ROOT / "constraints.txt", target)
    async with running_stack(folder, "demo", program=folder / "env/bin/guarita") as demo:
        assert "Em estoque: " in demo.output
        url = demo.stack["url"]
        async with mcp_client(f"{url}/mcp", {"x-mcp-token": "exemplo-integrador-demo"}) as client:
            for tool, arguments, expected in ONE_TOOL_A_PACK:
                assert expected in (await client.call_tool(tool, arguments)).content[0].text
        async with httpx2.AsyncClient(trust_env=False, follow_redirects=True) as http:
            for page in ("/admin", "/admin/static/pages.css", "/simulator"):
                assert (await http.get(url + page)).status_code == 200


def test_edge_wheel_installs_alone_and_runs(folder):
    def run(*command, **options):
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)

    run(sys.executable, "-m", "venv", "env", check=True)
    run("env/bin/pip", "wheel", "--no-deps", ROOT / "deploy" / "edge", check=True)
    [wheel] = folder.glob(f"guarita_edge-{__version__}-*.whl")
    run("env/bin/pip", "install", "--constraint", ROOT / "constraints.txt", wheel, check=True)
    for absent in ("mcp", "openai", "arq", "redis", "mcp_server", "channel_bridge", "guarita"):
        assert "ModuleNotFoundError" in run("env/bin/python", "-c", f"import {absent}").stderr
    run(
        "env/bin/python",
        "-c",
        "import edge_agent.reverse_client, edge_agent.legacy_server",
        check=True,
    )
    assert __version__ in run("env/bin/guarita-edge", "--version", check=True).stdout
    env = {"EDGE_DATA_BACKEND": "mock", "EDGE_AGENT_MODE": "legacy-server"}
    checked = " ".join(run("env/bin/guarita-edge", "check", env=env, check=True).stdout.split())
    assert all(f"ok {name} " in checked for name in ("database", "stock", "analyze_billing"))
