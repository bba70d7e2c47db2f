import asyncio
import importlib

import pytest

from tests.support.waiting import eventually
from tool_definitions import calculadora

BLOCKING = """
import threading

started = threading.Event()
released = threading.Event()

def wait(numero1, numero2):
    started.set()
    return {"resultado": int(released.wait(10))}
"""


@pytest.fixture
def blocking(tmp_path, monkeypatch):
    """One more module in a built-in pack, from which alone functions are loaded."""
    (tmp_path / "blocking.py").write_text(BLOCKING)
    monkeypatch.setattr(calculadora, "__path__", [*calculadora.__path__, str(tmp_path)])
    return importlib.import_module("tool_definitions.calculadora.blocking")


async def test_function_that_blocks_holds_up_no_other_call(blocking, definitions, new_world):
    definitions.copy("subtracao", python="blocking:wait")
    world = await new_world(tool_definitions_dir=definitions.folder, worker=False)
    company = await world.company(packs=["calculadora"])
    token = await company.person_token()

    held = asyncio.create_task(world.call(token, "subtracao", numero1=1, numero2=2))
    await eventually(blocking.started.is_set)
    assert (await world.call(token, "soma", numero1=1, numero2=2))["resultado"] == 3
    blocking.released.set()
    assert (await held)["resultado"] == 1
