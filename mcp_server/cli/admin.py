"""The commands that go with the panel. Imports wait until one runs."""

import sys
from pathlib import Path

import click

from shared.process.cli import data_dir_option, run


@click.group()
def admin() -> None:
    """Manage the accounts that sign in to the panel."""


@admin.command()
@click.argument("username")
@click.option("--tenant", help="Make an admin of this tenant only.  [default: of the platform]")
@click.option("--password-stdin", is_flag=True, help="Read the password.  [default: make one up]")
@data_dir_option
def create(username: str, tenant: str | None, password_stdin: bool, data_dir: Path | None) -> None:
    """Make an account for /admin."""
    from mcp_server.manage.admins import create_admin

    password = sys.stdin.readline() if password_stdin else None
    click.echo(run(create_admin(data_dir, username, tenant, password)))


@admin.command()
@click.argument("username")
@click.option("--password-stdin", is_flag=True, help="Read the password.  [default: make one up]")
@data_dir_option
def reset(username: str, password_stdin: bool, data_dir: Path | None) -> None:
    """Give an account a new password, and end its sessions."""
    from mcp_server.manage.admins import reset_password

    password = sys.stdin.readline() if password_stdin else None
    click.echo(run(reset_password(data_dir, username, password)))


@click.command()
@click.argument("trace_id", metavar="ID")
@data_dir_option
def trace(trace_id: str, data_dir: Path | None) -> None:
    """Print everything that happened in one turn or call."""
    from mcp_server.manage.admins import describe_trace

    click.echo(run(describe_trace(data_dir, trace_id)))


COMMANDS: tuple[click.Command, ...] = (admin, trace)
