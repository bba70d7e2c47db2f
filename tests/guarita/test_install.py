"""The project as a stranger installs it: in a new environment, away from the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_demo_answers(folder, source):
    def run(*command):
        return subprocess.run(
            command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    run(sys.executable, "-m", "venv", "env")
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run("env/bin/pip", "wheel", "--no-deps", ROOT)
        [target] = folder.glob("guarita-*.whl")
    run("env/bin/pip", "install", "--constraint", ROOT / "constraints.txt", target)
    assert "Em estoque: " in run(
        "env/bin/guarita", "demo", "--check", "--port=0", "--data-dir=data"
    )


def test_edge_wheel_installs_alone_and_runs(folder):
    def run(*command, **options):
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)

    run(sys.executable, "-m", "venv", "env", check=True)
    run("env/bin/pip", "wheel", "--no-deps", ROOT / "deploy" / "edge", check=True)
    [wheel] = folder.glob("guarita_edge-*.whl")
    run("env/bin/pip", "install", "--constraint", ROOT / "constraints.txt", wheel, check=True)
    for absent in ("mcp", "openai", "arq", "redis", "mcp_server", "channel_bridge", "guarita"):
        assert "ModuleNotFoundError" in run("env/bin/python", "-c", f"import {absent}").stderr
    run(
        "env/bin/python",
        "-c",
        "import edge_agent.reverse_client, edge_agent.legacy_server",
        check=True,
    )
    env = {"EDGE_DATA_BACKEND": "mock", "EDGE_AGENT_MODE": "legacy-server"}
    assert run("env/bin/guarita-edge", "check", env=env, check=True).stdout.count("ok ") == 9
