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
