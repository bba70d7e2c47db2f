import asyncio
import os
import re
import subprocess
from pathlib import Path

import pytest

from mcp_server import pack_api
from tests.support.commands import GUARITA
from tool_definitions.protheus.settings import ProtheusSettings

DOCS = Path(__file__).parents[3] / "docs"
MANUAL = (DOCS / "reference/packs/protheus.md").read_text()


def test_every_setting_and_every_name_for_packs_is_listed():
    own = ProtheusSettings.model_fields.keys() - pack_api.PackSettings.model_fields.keys()
    assert [name for name in own if f"`{name.upper()}`" not in MANUAL] == []
    page = (DOCS / "reference/pack-api.md").read_text()
    assert [name for name in pack_api.__all__ if not re.search(rf"`{name}\b", page)] == []


@pytest.mark.slow
async def test_a_push_reindexes_the_wiki(world, agent, exports, tmp_path):
    hook = re.search(r"```sh\n(#!/bin/sh.*?)```", MANUAL, re.S)[1]
    hook = hook.replace("/srv/dicionario", str(exports)).replace("acme", agent.company.id)
    hook = hook.replace("/var/lib/guarita", str(world.settings.guarita_data_dir))
    (tmp_path / "hook").write_text(hook)
    script = f"""
        git init -q --bare ../../bare && install {tmp_path}/hook ../../bare/hooks/post-receive
        git init -q -b main && echo 'Jabuticabas' > nova.md && git add .
        git -c user.name=a -c user.email=a@example.com commit -qm Nova && git push ../../bare main
    """
    env = {"PATH": f"{GUARITA.parent}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    await asyncio.to_thread(
        subprocess.run, ["sh", "-ec", script], cwd=exports / "wiki", env=env, check=True
    )
    assert "Página: `nova`" in await agent("buscar_wiki", termo="jabuticaba")
