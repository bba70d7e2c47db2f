"""The `guarita-edge` command. Imports wait until one runs, so that `--help` is quick."""

import asyncio
from pathlib import Path

import click

from shared import __version__
from shared.process.cli import (
    Commands,
    draft_file_option,
    print_or_create,
    reload_option,
    table_argument,
    tool_name_option,
)


@click.group(cls=Commands, invoke_without_command=True)
@click.version_option(__version__, prog_name="guarita-edge")
@reload_option
@click.pass_context
def main(context: click.Context) -> None:
    """Run Guarita's edge agent. Its settings come from the environment and .env."""
    if context.invoked_subcommand is None:
        asyncio.run(_serve())


async def _serve() -> None:
    from edge_agent.settings import EdgeSettings
    from shared.process.logs import configure_logs
    from shared.process.settings import read_settings
    from shared.process.system import stop_signal

    settings = read_settings(EdgeSettings)
    stopping = stop_signal()
    configure_logs(settings, process="edge", shares_file=False)
    if settings.edge_agent_mode == "reverse-client":
        from edge_agent.reverse_client import run_reverse_client

        await run_reverse_client(settings, stopping)
    else:
        from edge_agent.legacy_server import run_legacy_server
        from shared.web.serving import listen

        listener = listen(
            settings.edge_agent_host, settings.edge_agent_port, flag="EDGE_AGENT_PORT"
        )
        await run_legacy_server(settings, listener, stopping)


@main.command()
def statements() -> None:
    """Print every statement that this agent could run."""
    from edge_agent.settings import EdgeSettings
    from edge_agent.statements import statements as lines
    from shared.process.logs import configure_logs
    from shared.process.settings import read_settings

    settings = read_settings(EdgeSettings)
    configure_logs(settings, process="edge", shares_file=False)
    click.echo("\n".join(lines(settings)))


@main.command()
def check() -> None:
    """Test the database, each statement and the link to the server."""
    from edge_agent import checks
    from edge_agent.settings import EdgeSettings
    from shared.process.logs import silence_logs
    from shared.process.settings import read_settings

    async def count_failures() -> int:
        failures = 0
        async for verdict, text in checks.check(read_settings(EdgeSettings)):
            click.echo(f"{verdict:8}{text}")
            failures += verdict == "FAILED"
        return failures

    silence_logs()
    failures = asyncio.run(count_failures())
    if failures:
        raise click.ClickException(f"{failures} of the checks failed.")


@main.command()
@table_argument
@tool_name_option
@draft_file_option
def draft(table_or_query: str, name: str | None, file: Path | None) -> None:
    """Draft a dataset's file from a table or a SELECT."""
    from edge_agent import checks
    from edge_agent.settings import EdgeSettings
    from shared.process.logs import silence_logs
    from shared.process.settings import read_settings

    silence_logs()
    text = asyncio.run(checks.draft(read_settings(EdgeSettings), table_or_query, name=name))
    print_or_create(text, file)


@main.command()
@click.argument("tools", metavar="[TOOL]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Only show the differences.")
def pull(tools: tuple[str, ...], dry_run: bool) -> None:
    """Fetch the files that the server proposes, show each difference, and ask to approve it."""
    from edge_agent.pull import fetch_changes
    from edge_agent.settings import EdgeSettings
    from shared.process.logs import silence_logs
    from shared.process.settings import read_settings

    silence_logs()
    settings = read_settings(EdgeSettings)
    changes, refusals = asyncio.run(fetch_changes(settings, tools))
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
