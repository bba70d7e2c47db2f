"""The commands that go with the panel. Imports wait until one runs."""

from __future__ import annotations

import secrets
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mcp_server.cli.trace import trace
from shared.process.cli import data_dir_option, run

if TYPE_CHECKING:
    from mcp_server.auth.accounts import Account
    from shared.db.store import Store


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

    async def save(store: Store, password: str) -> Account:
        return await create_admin(store, username, password, tenant_id=tenant)

    _set_password(data_dir, save, from_stdin=password_stdin)


@admin.command()
@click.argument("username")
@click.option("--password-stdin", is_flag=True, help="Read the password.  [default: make one up]")
@data_dir_option
def reset(username: str, password_stdin: bool, data_dir: Path | None) -> None:
    """Give an account a new password, and end its sessions."""
    from mcp_server.manage.admins import reset_password

    async def save(store: Store, password: str) -> Account:
        return await reset_password(store, username, password)

    _set_password(data_dir, save, from_stdin=password_stdin)


def _set_password(
    data_dir: Path | None,
    save: Callable[[Store, str], Awaitable[Account]],
    *,
    from_stdin: bool,
) -> None:
    """Read or make up a password, have `save` store it, and say how to sign in."""
    from shared.db.store import open_store
    from shared.process.logs import silence_logs
    from shared.process.settings import Settings, load_settings

    silence_logs()
    password = sys.stdin.readline() if from_stdin else secrets.token_hex(12)

    async def main() -> str:
        settings = load_settings(Settings, guarita_data_dir=data_dir)
        async with open_store(settings) as store:
            account = await save(store, password)
        url = settings.public_url or settings.mcp_server_url.removesuffix("/mcp")
        if account.role is None:
            return f"Connect an MCP client to {url}/mcp, and sign in as {account.username}"
        return f"Sign in at {url}/admin as {account.username}"

    advice = run(main())
    if from_stdin:
        click.echo(f"{advice}.")
    else:
        click.echo(f"{advice} with this password, which is not shown again:\n{password}")


COMMANDS: tuple[click.Command, ...] = (admin, trace)
