"""The server's commands. Imports wait until one runs, so that `--help` is quick."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mcp_server.cli import admin as admin_cli
from mcp_server.cli import credentials
from mcp_server.cli.tools import tools
from shared.process.cli import data_dir_option, host_option, port_option, reload_option, run

if TYPE_CHECKING:
    from mcp_server.manage.apply.commit import Report


@click.command()
@host_option
@port_option
@reload_option
def server(host: str | None, port: int | None) -> None:
    """Run the MCP server alone."""
    from mcp_server.app import open_server
    from mcp_server.settings import ServerSettings
    from shared.process.logs import configure_logs
    from shared.process.settings import load_settings
    from shared.process.tracing import configure_tracing
    from shared.web.serving import listen, serve_until_stopped

    settings = load_settings(ServerSettings, guarita_host=host, port=port)
    configure_logs(settings, process="server")
    configure_tracing(settings, process="server")
    runtime = open_server(settings)
    listener = listen(settings.guarita_host, settings.port)
    run(serve_until_stopped(runtime, listener, settings))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Check the file and show what would change.")
@data_dir_option
def apply(file: Path, dry_run: bool, data_dir: Path | None) -> None:
    """Create or update tenants, people and credentials from YAML or JSON."""
    from mcp_server.kinds.registry import load_catalog
    from mcp_server.manage.apply.commit import apply_manifest
    from mcp_server.manage.apply.manifest import read_manifest
    from mcp_server.settings import ServerSettings
    from shared.db.store import open_store
    from shared.process.logs import silence_logs
    from shared.process.settings import load_settings

    silence_logs()

    async def main() -> Report:
        manifest = read_manifest(file)
        settings = load_settings(ServerSettings, guarita_data_dir=data_dir)
        async with open_store(settings) as store:
            catalog = load_catalog(settings)
            return await apply_manifest(manifest, file, store, catalog, settings, dry_run=dry_run)

    _show(run(main()))
    if dry_run:
        click.echo("Dry run: nothing was saved.")


@click.command("bootstrap-test-data")
@data_dir_option
def bootstrap_test_data(data_dir: Path | None) -> None:
    """Load the test fixture, or TEST_DATA_FIXTURE_FILE."""
    from mcp_server.kinds.registry import load_catalog
    from mcp_server.manage.apply.fixture import load_fixture
    from mcp_server.settings import ServerSettings
    from shared.db.store import open_store
    from shared.process.logs import silence_logs
    from shared.process.settings import load_settings

    silence_logs()

    async def main() -> Report:
        settings = load_settings(ServerSettings, guarita_data_dir=data_dir)
        async with open_store(settings) as store:
            return await load_fixture(store, load_catalog(settings), settings)

    _show(run(main()))


def _show(report: Report) -> None:
    click.echo("\n".join(report.changes) or "Nothing changed.")
    for warning in report.warnings:
        click.echo(f"Warning: {warning}", err=True)


COMMANDS = (
    server,
    apply,
    bootstrap_test_data,
    tools,
    *credentials.COMMANDS,
    *admin_cli.COMMANDS,
)
