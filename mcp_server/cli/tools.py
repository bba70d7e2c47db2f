"""`guarita tools`. Imports wait until a command runs, so that `--help` is quick."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from shared.process.cli import (
    data_dir_option,
    draft_file_option,
    print_or_create,
    print_table,
    run,
    table_argument,
    tool_name_option,
)

if TYPE_CHECKING:
    from mcp_server.settings import ServerSettings

tenant_option = click.option("--tenant", help="For this tenant only.")


def _settings(data_dir: Path | None, folder: Path | None = None) -> ServerSettings:
    from mcp_server.settings import ServerSettings
    from shared.process.logs import silence_logs
    from shared.process.settings import load_settings

    silence_logs()
    return load_settings(ServerSettings, guarita_data_dir=data_dir, tool_definitions_dir=folder)


@click.group()
def tools() -> None:
    """Copy, draft, check, switch and try tool definitions."""


@tools.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def bootstrap(folder: Path) -> None:
    """Copy the built-in definitions to an editable folder."""
    from mcp_server.manage.tools import files

    for line in files.bootstrap(folder):
        click.echo(line)
    click.echo(f"Start Guarita with TOOL_DEFINITIONS_DIR={folder.absolute()}")


@tools.command()
@table_argument
@click.option("--tenant", required=True, help="Whose database to read.")
@tool_name_option
@draft_file_option
@data_dir_option
def draft(
    table_or_query: str, tenant: str, name: str | None, file: Path | None, data_dir: Path | None
) -> None:
    """Draft a dataset's file from a table or a SELECT."""
    from mcp_server.manage.tools.drafts import draft_tool

    print_or_create(run(draft_tool(_settings(data_dir), tenant, table_or_query, name=name)), file)


@tools.command()
def schema() -> None:
    """Print the JSON Schema of definition files."""
    from mcp_server.manage.tools.files import definition_schema

    click.echo(json.dumps(definition_schema(), indent=2))


@tools.command("list")
@tenant_option
@data_dir_option
def list_(tenant: str | None, data_dir: Path | None) -> None:
    """Show each tool, whether it is on, and its file."""
    from mcp_server.manage.tools.states import list_tools

    print_table(run(list_tools(_settings(data_dir), tenant)))


@tools.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@tenant_option
@data_dir_option
def check(folder: Path | None, tenant: str | None, data_dir: Path | None) -> None:
    """Check DIR or TOOL_DEFINITIONS_DIR, overrides, and datasets on each database."""
    from mcp_server.manage.tools.checks import check_tools

    found = run(check_tools(_settings(data_dir, folder), tenant))
    for warning in found.warnings:
        click.echo(f"Warning: {warning}")
    if found.faults:
        raise click.ClickException("\n".join(found.faults))
    click.echo(f"{found.tool_count} tools, no faults.")


def _switch(name: str, summary: str, *, on: bool) -> None:
    @tools.command(name, help=summary)
    @click.argument("name")
    @tenant_option
    @data_dir_option
    def command(name: str, tenant: str | None, data_dir: Path | None) -> None:
        click.echo(run(_switch_and_record(_settings(data_dir), name, tenant, on=on)))


async def _switch_and_record(
    settings: ServerSettings, name: str, tenant_id: str | None, *, on: bool
) -> str:
    from mcp_server.cli.changes import record_command
    from mcp_server.manage.tools.states import switch_tool
    from shared.db.store import open_store

    report = await switch_tool(settings, name, tenant_id, on=on)
    action = "Ligou uma ferramenta" if on else "Desligou uma ferramenta"
    async with open_store(settings) as store:
        await record_command(store, action, tenant_id, name)
    return report


_switch("enable", "Switch a tool, or a pack's built-in tools, back on.", on=True)
_switch("disable", "Switch off a tool, or a pack's built-in tools, on every replica.", on=False)


@tools.command()
@click.argument("name")
@click.argument("arguments", metavar="[ARGUMENT=VALUE]...", nargs=-1)
@click.option("--tenant", required=True)
@click.option("--as", "user", required=True, help="A userId, or channel/userId.")
@data_dir_option
def test(
    name: str, arguments: tuple[str, ...], tenant: str, user: str, data_dir: Path | None
) -> None:
    """Call a tool as a person, and print its result."""
    from mcp_server.cli.tool_trial import try_tool
    from mcp_server.manage.tools.trials import cause_of
    from shared.wire import CallError

    try:
        result = run(try_tool(_settings(data_dir), name, tenant, user, arguments))
    except CallError as error:
        cause = cause_of(error)
        raise click.ClickException(f"{error.code}: {error.message} {cause}".strip()) from error
    click.echo(json.dumps(result, ensure_ascii=False, indent=2))
