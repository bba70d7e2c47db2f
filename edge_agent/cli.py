"""The `guarita-edge` command. Imports wait until one runs, so that `--help` is quick."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from edge_agent.loop import run
from shared import __version__
from shared.process.cli import (
    Commands,
    draft_file_option,
    print_or_create,
    reload_option,
    table_argument,
    tool_name_option,
)

if TYPE_CHECKING:
    from edge_agent.settings import EdgeSettings


@click.group(cls=Commands, invoke_without_command=True)
@click.version_option(__version__, prog_name="guarita-edge")
@reload_option
@click.pass_context
def main(context: click.Context) -> None:
    """Run Guarita's edge agent. Its settings come from the environment and .env."""
    if sys.platform == "win32":
        # Into a file or a pipe, it would write the system's code page.
        sys.stdout.reconfigure(encoding="utf-8")
    if context.invoked_subcommand is None:
        _serve()


def _serve() -> None:
    from edge_agent.serving import serve

    if sys.platform == "win32":
        from edge_agent.windows.console import stop_signal
    else:
        from shared.process.system import stop_signal

    run(serve(_settings(), stop_signal))


def _settings() -> EdgeSettings:
    from edge_agent.settings import EdgeSettings
    from shared.process.settings import read_settings

    if sys.platform == "win32":
        from edge_agent.windows.home import HOME
        from edge_agent.windows.settings import read_home_settings

        if HOME.exists():
            return read_home_settings()
    return read_settings(EdgeSettings)


@main.command()
def statements() -> None:
    """Print every statement that this agent could run."""
    from edge_agent.statements import statements as lines
    from shared.process.logs import configure_logs

    settings = _settings()
    configure_logs(settings, process="edge", shares_file=False)
    click.echo("\n".join(lines(settings)))


@main.command()
def check() -> None:
    """Test the database, each statement and the link to the server."""
    from edge_agent import checks
    from shared.process.logs import silence_logs

    async def count_failures() -> int:
        failures = 0
        async for verdict, text in checks.check(_settings()):
            click.echo(f"{verdict:8}{text}")
            failures += verdict == "FAILED"
        return failures

    silence_logs()
    failures = run(count_failures())
    if failures:
        raise click.ClickException(f"{failures} of the checks failed.")


@main.command()
@table_argument
@tool_name_option
@draft_file_option
def draft(table_or_query: str, name: str | None, file: Path | None) -> None:
    """Draft a dataset's file from a table or a SELECT."""
    from edge_agent import checks
    from shared.process.logs import silence_logs

    silence_logs()
    # The settings may change the working folder.
    file = file.absolute() if file else None
    text = run(checks.draft(_settings(), table_or_query, name=name))
    print_or_create(text, file)


@main.command()
@click.argument("tools", metavar="[TOOL]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Only show the differences.")
def pull(tools: tuple[str, ...], dry_run: bool) -> None:
    """Fetch the files that the server proposes, show each difference, and ask to approve it."""
    from edge_agent.pull import fetch_changes
    from shared.process.logs import silence_logs

    silence_logs()
    settings = _settings()
    changes, refusals = run(fetch_changes(settings, tools))
    approved = 0
    for change in changes:
        for line in change.difference():
            click.secho(line, fg={"+": "green", "-": "red"}.get(line[:1]))
        for note in change.notes:
            click.echo(note)
        if not dry_run and click.confirm(f"Approve {change.proposed.name}?"):
            change.apply()
            approved += 1
        click.echo()
    click.echo(f"{len(changes)} to change, {approved} approved.")
    if approved:
        click.echo("A running agent picks them up by itself. Run `guarita-edge check`.")
    if refusals:
        raise click.ClickException("\n".join(["These were not offered:", *refusals]))


@main.group()
def service() -> None:
    """Install or remove the Windows service."""


@service.command()
def install() -> None:
    """Make the Windows service, and its folder for settings, tools and logs."""
    _require_windows()
    from edge_agent.windows import home, installing

    installing.install()
    click.echo(f"Installed. Fill in {home.SETTINGS}, and then run:")
    click.echo("  guarita-edge check\n  net start guarita-edge")


@service.command()
def remove() -> None:
    """Stop and remove the Windows service. Its folder stays."""
    _require_windows()
    from edge_agent.windows import home, installing

    installing.remove()
    click.echo(f"Removed. {home.HOME} still has its settings, with their passwords.")


def _require_windows() -> None:
    if sys.platform != "win32":
        raise click.ClickException("This is for Windows. Elsewhere, use systemd or Docker.")
