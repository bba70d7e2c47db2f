"""`make test-windows`: the edge wheel on Python for Windows, under Wine, against a real server."""

import pytest

from guarita.settings import StackSettings
from tests.windows import wine


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    wine.require_programs()
    machine = wine.Windows(tmp_path_factory.mktemp("wine"))
    try:
        wine.install_windows(machine)
        wine.install_python(machine, StackSettings().guarita_conda_channel)
        wine.install_agent(machine)
        yield machine
    finally:
        machine.shut_down()
