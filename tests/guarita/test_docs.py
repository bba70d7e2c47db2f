"""The references match the code, the links lead somewhere, and the README's commands run."""

import asyncio
import os
import re
from pathlib import Path

import click
import pytest

import edge_agent.cli
import guarita.cli
from mcp_server.kinds.registry import load_catalog
from mcp_server.settings import ServerSettings
from shared.web.requests import status_of
from shared.wire import CallError, ErrorCode
from tests.support.commands import GUARITA
from tests.support.commands import guarita as run

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]

COMMANDS_HEAD = """\
# Commands

`guarita --version` and `guarita-edge --version` print the installed version.
`--help` explains each command's options. Those with `--data-dir` find
[a running stack](../guides/run/running.md#the-data-folder) there.

| Command | Does |
|---|---|
"""


def usage_of(parameter, context):
    if isinstance(parameter, click.Argument):
        return parameter.make_metavar(context).replace("|", "\\|")
    return parameter.opts[0] if parameter.required else f"[{parameter.opts[0]}]"


def command_rows(command, name):
    context = click.Context(command)
    if not isinstance(command, click.Group) or command.invoke_without_command:
        parts = [
            usage_of(parameter, context)
            for parameter in command.params
            if not getattr(parameter, "hidden", False) and parameter.name != "version"
        ]
        usage = " ".join([name, *parts])
        summary = " ".join(command.help.split("\n\n")[0].split())
        yield f"| `{usage}` | {summary} |\n"
    for own_name, part in sorted(getattr(command, "commands", {}).items()):
        if not part.hidden:
            yield from command_rows(part, f"{name} {own_name}")


def test_command_reference_is_current():
    rows = [
        *command_rows(guarita.cli.main, "guarita"),
        *command_rows(edge_agent.cli.main, "guarita-edge"),
    ]
    page = ROOT / "docs/reference/commands.md"
    expected = COMMANDS_HEAD + "".join(rows)
    if os.environ.get("UPDATE_DOCS"):
        page.write_text(expected)
    assert page.read_text() == expected


def test_every_error_code_is_listed_with_its_status():
    table = (ROOT / "docs/reference/tools.md").read_text().partition("## Errors")[2]
    listed = {
        code: int(status)
        for codes, status in re.findall(r"^\| (`[A-Z].*?) \| (\d+) \|", table, re.M)
        for code in re.findall(r"\w+", codes)
    }
    assert listed == {code.value: status_of(CallError(code, ""))[0] for code in ErrorCode}


def test_every_tool_is_listed_with_its_arguments():
    for name, tool in load_catalog(ServerSettings()).of(None).items():
        own_page = ROOT / f"docs/reference/packs/{tool.pack}.md"
        text = (own_page if own_page.exists() else ROOT / "docs/reference/tools.md").read_text()
        named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text))))
        assert {name, *tool.definition.arguments} <= named, name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
            ]


def test_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    pages = [page.relative_to(ROOT) for page in ROOT.glob("docs/**/*.md")]
    assert [page for page in pages if f"({page}" not in readme] == []


@pytest.mark.slow
async def test_readmes_command_for_each_pack_works():
    rows = re.findall(
        r"^\| \[`(\w+)`.*\| `(.*guarita chat.*)` \|$", (ROOT / "README.md").read_text(), re.M
    )
    env = {"PATH": f"{GUARITA.parent}:{os.environ['PATH']}"}
    runs = await asyncio.gather(
        *(run("-c", line.replace("\\|", "|"), program="sh", env=env) for _, line in rows)
    )
    expected = {
        "wms": "Pedidos faturados: ",
        "analises": "Faturamento por cliente",
        "consignado": "https://video.plataforma.local/",
        "crm": "Nome: Padaria Estrela",
        "calculadora": "15 + 7 = *22*",
    }
    assert {
        pack: expected[pack] in done.stdout for (pack, _), done in zip(rows, runs, strict=True)
    } == dict.fromkeys(expected, True)
