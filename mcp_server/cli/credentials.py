"""`guarita credentials` and `guarita connect`. Imports wait until a command runs."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from shared.process.cli import data_dir_option, run

if TYPE_CHECKING:
    from mcp_server.manage.credential_commands import CredentialCommands
    from mcp_server.settings import ServerSettings

T = TypeVar("T")

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_SHOWN_ONCE = "The token is shown only now: Guarita keeps just its hash."


def _duration(text: str) -> timedelta:
    if not (match := re.fullmatch(r"([0-9]{1,5}) ?([smhd])|0", text.strip().lower())):
        raise click.BadParameter("write a time such as 30m, 24h or 90d")
    return timedelta(seconds=int(match[1]) * _UNIT_SECONDS[match[2]] if match[1] else 0)


def _expiry(text: str) -> datetime:
    from mcp_server.auth.credentials import read_expiry

    try:
        moment = read_expiry(text) if "-" in text else datetime.now(UTC) + _duration(text)
    except (ValueError, click.BadParameter):
        raise click.BadParameter("write a time such as 90d, or a date such as 2027-01-31") from None
    if moment <= datetime.now(UTC):
        raise click.BadParameter("that is in the past")
    return moment


expires_option = click.option(
    "--expires", type=_expiry, metavar="WHEN", help="After a time (90d) or a date (2027-01-31)."
)
as_option = click.option("--as", "user", help="The person: a userId, or channel/userId.")


def _settings(data_dir: Path | None) -> ServerSettings:
    from mcp_server.settings import ServerSettings
    from shared.process.logs import silence_logs
    from shared.process.settings import load_settings

    silence_logs()
    return load_settings(ServerSettings, guarita_data_dir=data_dir)


def _run(data_dir: Path | None, work: Callable[[CredentialCommands], Awaitable[T]]) -> T:
    from mcp_server.manage.credential_commands import CredentialCommands
    from shared.db.store import open_store

    async def main() -> T:
        settings = _settings(data_dir)
        async with open_store(settings) as store:
            return await work(CredentialCommands(store, settings))

    return run(main())


@click.group()
def credentials() -> None:
    """Create, list, rotate and revoke tokens."""


@credentials.command()
@click.argument("id_", metavar="ID")
@click.option("--tenant", "tenants", multiple=True, required=True, help="Repeat it, or write '*'.")
@as_option
@click.option(
    "--scope", "scopes", multiple=True, help="An integrator's.  [default: read-only tools]"
)
@click.option("--name")
@expires_option
@data_dir_option
def create(
    id_: str,
    tenants: tuple[str, ...],
    user: str | None,
    scopes: tuple[str, ...],
    name: str | None,
    expires: datetime | None,
    data_dir: Path | None,
) -> None:
    """Print a new token: one person's with --as, else an integrator's."""
    if user is not None and (scopes or len(tenants) > 1):
        raise click.UsageError("With --as the rights are that person's: one --tenant, no --scope.")
    click.echo(
        _run(
            data_dir,
            lambda commands: commands.create(
                id_, tenants, user, scopes, name=name, expires_at=expires
            ),
        )
    )
    click.echo(_SHOWN_ONCE, err=True)


@credentials.command("list")
@click.option("--tenant", help="Only those that reach this tenant alone.")
@data_dir_option
def list_(tenant: str | None, data_dir: Path | None) -> None:
    """Show credentials and OAuth connections, with their last use."""
    click.echo(_run(data_dir, lambda commands: commands.table(tenant)))


@credentials.command()
@click.argument("id_", metavar="ID")
@click.option(
    "--overlap",
    type=_duration,
    default="24h",
    metavar="TIME",
    show_default=True,
    help="How long the old token goes on working.",
)
@expires_option
@data_dir_option
def rotate(id_: str, overlap: timedelta, expires: datetime | None, data_dir: Path | None) -> None:
    """Print a new token for a credential."""
    click.echo(_run(data_dir, lambda commands: commands.rotate(id_, overlap, expires)))
    end = f"{datetime.now(UTC) + overlap:%Y-%m-%d %H:%M} UTC at the latest" if overlap else "now"
    click.echo(f"{_SHOWN_ONCE} The old one stops {end}.", err=True)


@credentials.command()
@click.argument("id_", metavar="ID")
@data_dir_option
def revoke(id_: str, data_dir: Path | None) -> None:
    """End a credential or an OAuth connection, on every replica."""
    _run(data_dir, lambda commands: commands.revoke(id_))
    click.echo(f"Revoked {id_}.")


@click.command()
@click.argument("client", type=click.Choice(["claude-code", "hermes", "claude-desktop"]))
@click.option("--token", help="Use this token, in place of signing in with OAuth.")
@as_option
@click.option("--tenant", help="The tenant of --as, for whom a new token is made.")
@data_dir_option
def connect(
    client: str, token: str | None, user: str | None, tenant: str | None, data_dir: Path | None
) -> None:
    """Print a client's configuration, ready to paste."""
    import secrets

    from mcp_server.cli.client_setup import SETUPS

    if bool(user) != bool(tenant) or (user and token):
        raise click.UsageError("Give --token, or both --as and --tenant, or none of them.")
    if user and tenant:
        id_ = f"{client}-{secrets.token_hex(4)}"
        token = _run(data_dir, lambda commands: commands.create(id_, [tenant], user, name=client))
        click.echo(f"Created the credential {id_}. {_SHOWN_ONCE}", err=True)
    setup = SETUPS[client](_settings(data_dir), token and token.strip())
    click.echo(setup.advice, err=True)
    click.echo(setup.text)


COMMANDS = (credentials, connect)
