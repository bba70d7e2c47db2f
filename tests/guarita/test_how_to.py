"""The guides to an own database and to a first ranking, followed to the letter in the demo."""

import re
import shlex
from contextlib import AsyncExitStack
from pathlib import Path

import httpx2
import pytest
import yaml
from pydantic.alias_generators import to_camel

from mcp_server.kinds.dataset.schema import RESULT_FIELDS, argument_schemas
from shared.definitions.dataset import Dataset, DatasetDefinition, Time
from shared.definitions.members import Column, Dimension, Measure, Segment
from shared.tenants.tenant import Tenant
from tests.support.commands import GUARITA, guarita, running, running_stack
from tests.support.stores import run_sql
from tests.support.waiting import eventually

DOCS = Path(__file__).parents[2] / "docs"
DATABASE = "postgresql://leitor:senha@127.0.0.1/acme"
RITA = "109876543210987/5541988880001"


def blocks(page):
    """The language, the title and the text of each block of code."""
    return re.findall(r'```(\w+)(?: title="(.*?)")?\n(.*?)```', page, re.S)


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
    page = (
        (DOCS / "guides/tenants/own-database.md")
        .read_text()
        .replace("http://127.0.0.1:3000", demo.stack["url"])
    )
    page = page.replace(DATABASE, database)
    env = {"GUARITA_DATA_DIR": str(demo.data_dir)}
    printed = {}

    async with AsyncExitStack() as stack:

        async def run(line):
            name, *arguments = shlex.split(line)
            program = GUARITA.with_name(name)
            if name == "mkdir":
                (folder / arguments[-1]).mkdir()
            elif arguments == ["&"]:
                agent = await stack.enter_async_context(running(folder, program=program))
                await agent.wait_for("connected")
            else:
                result = await guarita(*arguments, program=program, env=env, cwd=folder)
                assert result.returncode == (line == "guarita-edge check"), result.stderr
                printed[line] = " ".join(result.stdout.split())

        for kind, title, body in blocks(page):
            if title:
                (folder / title).write_text(body)
            elif kind == "sql":
                await run_sql(database, body)
            elif kind == "sh":
                for line in body.splitlines():
                    await run(line)
            else:
                printed["answer"] = await ask(demo, RITA, "estoque")
                assert printed["answer"].startswith(body)

    assert all(ok in printed["guarita-edge check"] for ok in ("ok database", "ok stock", "ok link"))
    assert "FROM saldos" in printed["guarita-edge statements"]
    assert "answer" in printed


@pytest.mark.slow
async def test_a_sales_table_reaches_a_first_ranking(stores, folder):
    database = await stores.new_database_url()
    page = (
        (DOCS / "guides/tools/datasets.md")
        .read_text()
        .replace(DATABASE, database)
        .replace("\\\n", "")
    )
    table, start, *steps, reply = blocks(page.partition("## Behind a firewall")[0])
    await run_sql(database, table[2])
    assert start[2] == "mkdir tools\nTOOL_DEFINITIONS_DIR=tools guarita demo\n"
    (folder / "tools").mkdir()

    async with running_stack(folder, "demo", env={"TOOL_DEFINITIONS_DIR": "tools"}) as demo:
        env = {"GUARITA_DATA_DIR": str(demo.data_dir)}
        for _, title, body in steps:
            if title:
                (folder / title).write_text(body)
                continue
            for line in body.splitlines():
                result = await guarita(*shlex.split(line)[1:], env=env, cwd=folder)
                assert (result.returncode, result.stderr) == (0, "")
        question = re.search(r'pick Rita and send\s"(.*?)"', page)[1]

        async def is_answered():
            return (await ask(demo, RITA, question)).startswith(reply[2])

        await eventually(is_answered)


@pytest.mark.slow
@pytest.mark.timeout(300)
async def test_a_sales_table_reaches_the_same_ranking_through_an_agent(stores, folder):
    database = await stores.new_database_url()
    page = (DOCS / "guides/tools/datasets.md").read_text()
    page = page.replace(DATABASE, database).replace("\\\n", "")
    direct, _, behind = page.partition("## Behind a firewall")
    table, _, _, add_tenant, _, dataset, person, try_it, reply = blocks(direct)
    tenant, settings, draft, start = blocks(behind)
    await run_sql(database, table[2])
    site = folder / "site"
    for each in (site / "tools", folder / "tools" / "acme"):
        each.mkdir(parents=True)

    async with running_stack(folder, "demo", env={"TOOL_DEFINITIONS_DIR": "tools"}) as demo:
        assert demo.stack["settings"]["meta_graph_base_url"].startswith(demo.stack["url"])
        assert demo.stack["settings"]["mcp_server_url"].startswith(demo.stack["url"])

        async def run(line, cwd=folder):
            name, *arguments = shlex.split(line)
            env = {"GUARITA_DATA_DIR": str(demo.data_dir)} if cwd == folder else {}
            return await guarita(*arguments, program=GUARITA.with_name(name), env=env, cwd=cwd)

        def failures(done):
            return [line for line in done.stdout.splitlines() if line.startswith("FAILED")]

        for _, title, body in (tenant, person):
            (folder / title).write_text(body)
        apply, disable = add_tenant[2].splitlines()
        assert (await run(apply)).returncode == 0
        (site / ".env").write_text(settings[2].replace("http://127.0.0.1:3000", demo.stack["url"]))
        assert (await run(draft[2].splitlines()[-1], site)).returncode == 0
        for each in (site, folder):
            (each / dataset[1]).write_text(dataset[2])

        check = start[2].splitlines()[0]
        async with running(site, program=GUARITA.with_name("guarita-edge")) as agent:
            await agent.wait_for("connected")
            for done in (await run(check, site), await run("guarita doctor --tenant acme")):
                [failure] = [line for line in failures(done) if "wms" in line or "tool" in line]
                assert "the built-in wms tools" in failure
                assert f"`{disable}`" in done.stdout

            assert (await run(disable)).stdout.count("is off for acme") == 8

            async def passes():
                return (await run(check, site)).returncode == 0

            await eventually(passes)
            for line in try_it[2].splitlines():
                assert (await run(line)).returncode == 0, line
            question = re.search(r'pick Rita and send\s"(.*?)"', page)[1]

            async def is_answered():
                return (await ask(demo, RITA, question)).startswith(reply[2])

            await eventually(is_answered)


def test_a_part_of_a_tenants_entry_says_so():
    """Applied alone, it would replace the whole entry."""
    fields = {to_camel(name) for name in Tenant.model_fields} | {"wms"}
    parts = 0
    for page in DOCS.rglob("*.md"):
        for kind, _, body in blocks(page.read_text()):
            document = yaml.safe_load(body) if kind == "yaml" else None
            if not isinstance(document, dict):
                continue
            for tenant in document.get("tenants", ()):
                assert {"tenantId", "name", "wms"} <= tenant.keys(), page
            if document.keys() <= fields:
                assert re.match(r"# Add .*to the tenant's entry", body), page
                parts += 1
    assert parts


def test_the_dataset_reference_has_every_key_and_a_file_that_loads():
    page = (DOCS / "reference/dataset-files.md").read_text()
    dataset = DatasetDefinition.model_validate(yaml.safe_load(blocks(page)[0][2])).dataset
    assert dataset.level_of(dataset.segments["grandes"]) == 2
    models = (Dataset, Time, Measure, Dimension, Column, Segment)
    keys = {to_camel(name) for model in models for name in model.model_fields}
    keys |= {*argument_schemas(dataset), *RESULT_FIELDS}
    assert keys <= set(re.findall(r"`(\w+)`", page))


async def test_demos_third_tenant_is_answered_by_its_edge_process(demo):
    assert "Filial PR04 · Curitiba\n\nProdutos: 24" in await ask(
        demo, "123456789054321/5541999990005", "estoque"
    )
    assert "edge" in demo.stack["pids"]
    assert re.search(
        r'"operation":"stock".*"process":"edge"', (demo.data_dir / "logs/edge.log").read_text()
    )
