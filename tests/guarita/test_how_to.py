"""docs/own-database.md, followed to the letter against the demo."""

import re
import shlex
from contextlib import AsyncExitStack
from pathlib import Path

import httpx2
import pytest

from tests.support.commands import GUARITA, guarita, running
from tests.support.stores import run_sql
from tests.support.waiting import eventually

PAGE = Path(__file__).parents[2] / "docs" / "own-database.md"


async def ask(demo, chat, text):
    url = f"{demo.stack['url']}/simulator/api/chats/{chat}"
    async with httpx2.AsyncClient(trust_env=False) as http:

        async def reply():
            last = (await http.get(url)).json()["bubbles"][-1]
            return last["from_business"] and last["payload"]["text"]["body"]

        await http.post(url, json={"text": text})
        return await eventually(reply)


@pytest.mark.slow
async def test_another_schema_reaches_whatsapp_through_the_edge(demo, stores, folder):
    database = await stores.new_database_url()
    page = PAGE.read_text().replace("http://127.0.0.1:3000", demo.stack["url"])
    page = page.replace("postgresql://leitor:senha@127.0.0.1/acme", database)
    env = {"GUARITA_DATA_DIR": str(demo.data_dir)}
    printed = {}

    async with AsyncExitStack() as stack:

        async def run(line):
            name, *arguments = shlex.split(line)
            program = GUARITA.with_name(name)
            if arguments == ["&"]:
                agent = await stack.enter_async_context(running(folder, program=program))
                await agent.wait_for("connected")
            else:
                result = await guarita(*arguments, program=program, env=env, cwd=folder)
                assert result.returncode == (line == "guarita-edge check"), result.stderr
                printed[line] = " ".join(result.stdout.split())

        for kind, title, body in re.findall(r'```(\w+)(?: title="(.*?)")?\n(.*?)```', page, re.S):
            if title:
                (folder / title).write_text(body)
            elif kind == "sql":
                await run_sql(database, body)
            elif kind == "sh":
                for line in body.splitlines():
                    await run(line)
            else:
                printed["answer"] = await ask(demo, "109876543210987/5541988880001", "estoque")
                assert printed["answer"].startswith(body)

    assert all(ok in printed["guarita-edge check"] for ok in ("ok database", "ok stock", "ok link"))
    assert "FROM saldos" in printed["guarita-edge statements"]
    assert "answer" in printed


async def test_demos_third_tenant_is_answered_by_its_edge_process(demo):
    assert "Filial PR04 · Curitiba\n\nProdutos: 24" in await ask(
        demo, "123456789054321/5541999990005", "estoque"
    )
    assert "edge" in demo.stack["pids"]
    assert re.search(
        r'"operation":"stock".*"process":"edge"', (demo.data_dir / "logs/edge.log").read_text()
    )
