"""Everything that states the version takes it from one place."""

import re
import tomllib
from pathlib import Path

import pytest

import shared
from tests.support.commands import GUARITA, guarita
from tests.support.edge import GUARITA_EDGE

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("program", [GUARITA, GUARITA_EDGE], ids=lambda program: program.name)
async def test_command_prints_the_version(program):
    done = await guarita("--version", program=program)
    assert done.stdout == f"{program.name}, version {shared.__version__}\n"


@pytest.mark.parametrize("folder", [".", "deploy/edge"])
def test_wheel_takes_its_version_from_the_same_file(folder):
    project = tomllib.loads((ROOT / folder / "pyproject.toml").read_text())
    source = ROOT / folder / project["tool"]["hatch"]["version"]["path"]
    assert "version" in project["project"]["dynamic"]
    assert source.samefile(shared.__file__)


async def test_server_reports_the_version(world, company):
    headers = {"Authorization": f"Bearer {await company.integrator()}"}
    response = await world.http.get(f"{world.url}/api/runtime", headers=headers)
    assert response.json()["version"] == shared.__version__


def test_docs_name_the_current_wheel():
    text = "".join(page.read_text() for page in ROOT.glob("docs/**/*.md"))
    assert set(re.findall(r"guarita(?:_edge)?-([\d.]+)-py3", text)) == {shared.__version__}
