"""`guarita credentials` and `guarita connect`. Imports wait until a command runs."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from uuid import UUID

import click

from shared.errors import SetupError
from shared.process.cli import data_dir_option, print_table, run

if TYPE_CHECKING:
    from mcp_server.auth.credentials import Credential
    from mcp_server.auth.oauth.grants import Grant
    from mcp_server.manage.credentials import Listed
    from mcp_server.settings import ServerSettings
    from shared.db.store import Store

T = TypeVar("T")

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_SHOWN_ONCE = "The token is shown only now: Guarita keeps just its hash."
_HEADINGS = ("ID", "NAME", "TENANTS", "ACTS AS", "STATE", "EXPIRES (UTC)", "LAST USE (UTC)")


def _duration(text: str) -> timedelta:
    if text.strip() == "0":
        return timedelta()
    match = re.fullmatch(r"([0-9]{1,5}) ?([smhd])", text.strip().lower())
    if match is None:
        raise click.BadParameter("write a time such as 30m, 24h or 90d")
    amount, unit = match.groups()
    return timedelta(seconds=int(amount) * _UNIT_SECONDS[unit])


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


def _run(data_dir: Path | None, work: Callable[[Store, ServerSettings], Awaitable[T]]) -> T:
    from shared.db.store import open_store

    async def main() -> T:
        settings = _settings(data_dir)
        async with open_store(settings) as store:
            return await work(store, settings)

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
    from mcp_server.kinds.registry import load_catalog
    from mcp_server.manage.credentials import draft_credential, for_integrator, for_person

    if user is not None and (scopes or len(tenants) > 1):
        raise click.UsageError("With --as the rights are that person's: one --tenant, no --scope.")

    async def work(store: Store, settings: ServerSettings) -> str:
        draft = draft_credential(id_, name=name, expires_at=expires)
        if user is None:
            credential = await for_integrator(
                store, load_catalog(settings), draft, tenant_ids=tenants, scopes=scopes
            )
        else:
            credential = await for_person(store, settings, draft, tenant_id=tenants[0], user=user)
        return await _create(store, credential)

    click.echo(_run(data_dir, work))
    click.echo(_SHOWN_ONCE, err=True)


@credentials.command("list")
@click.option("--tenant", help="Only those that reach this tenant alone.")
@data_dir_option
def list_(tenant: str | None, data_dir: Path | None) -> None:
    """Show credentials and OAuth connections, with their last use."""
    from mcp_server.auth.oauth.grants import list_grants
    from mcp_server.manage.credentials import known_tenant, list_credentials

    async def work(store: Store, _: ServerSettings) -> list[list[str]]:
        if tenant:
            await known_tenant(store, tenant)
        rows = [_credential_row(listed) for listed in await list_credentials(store, tenant)]
        return rows + [_grant_row(grant) for grant in await list_grants(store.db, tenant)]

    rows = _run(data_dir, work)
    if rows:
        print_table([_HEADINGS, *rows])
    else:
        click.echo("No credentials. Make one with `guarita credentials create`.")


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
    from mcp_server.auth.oauth.grants import grant_id_in
    from mcp_server.manage.credentials import rotate_credential

    async def work(store: Store, _: ServerSettings) -> tuple[str, datetime | None]:
        if grant_id_in(id_):
            raise SetupError("An OAuth connection rotates its own tokens. It can only be revoked.")
        token = await rotate_credential(store, id_, overlap=overlap, expires_at=expires)
        await _record(store, "Trocou o token de uma credencial", id_)
        return token, (await _listed(store, id_)).overlap_until

    token, overlap_until = _run(data_dir, work)
    click.echo(token)
    if overlap_until:
        click.echo(f"{_SHOWN_ONCE} The old one stops {_when(overlap_until)} UTC.", err=True)
    else:
        click.echo(f"{_SHOWN_ONCE} No earlier token works.", err=True)


@credentials.command()
@click.argument("id_", metavar="ID")
@data_dir_option
def revoke(id_: str, data_dir: Path | None) -> None:
    """End a credential or an OAuth connection, on every replica."""
    from mcp_server.auth.oauth.grants import grant_id_in
    from mcp_server.manage.credentials import revoke_credential

    async def work(store: Store, _: ServerSettings) -> None:
        grant_id = grant_id_in(id_)
        if grant_id and await _disconnect(store, grant_id):
            return
        await revoke_credential(store, id_)
        await _record(store, "Revogou uma credencial", id_)

    _run(data_dir, work)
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
        from mcp_server.manage.credentials import draft_credential, for_person

        id_ = f"{client}-{secrets.token_hex(4)}"

        async def work(store: Store, settings: ServerSettings) -> str:
            draft = draft_credential(id_, name=client)
            credential = await for_person(store, settings, draft, tenant_id=tenant, user=user)
            return await _create(store, credential)

        token = _run(data_dir, work)
        click.echo(f"Created the credential {id_}. {_SHOWN_ONCE}", err=True)
    setup = SETUPS[client](_settings(data_dir), token.strip() if token else None)
    click.echo(setup.advice, err=True)
    click.echo(setup.text)


async def _create(store: Store, credential: Credential) -> str:
    from mcp_server.manage.credentials import create_credential

    token = await create_credential(store, credential)
    await _record(store, "Criou uma credencial", credential.id)
    return token


async def _disconnect(store: Store, grant_id: UUID) -> bool:
    """Returns whether there was such a connection."""
    from mcp_server.auth.oauth.grants import list_grants, revoke_grant
    from mcp_server.cli.changes import record_command

    grants = {grant.id: grant for grant in await list_grants(store.db)}
    if not await revoke_grant(store.db, grant_id):
        return False
    # One that is not listed had stopped working already.
    grant = grants.get(grant_id)
    if grant:
        await record_command(store, "Encerrou uma conexão OAuth", grant.tenant_id, grant.person_id)
    return True


async def _listed(store: Store, credential_id: str) -> Listed:
    from mcp_server.manage.credentials import list_credentials

    listing = await list_credentials(store)
    return next(listed for listed in listing if listed.credential.id == credential_id)


async def _record(store: Store, action: str, credential_id: str) -> None:
    from mcp_server.auth.credentials import EVERY
    from mcp_server.cli.changes import record_command

    tenant_ids = (await _listed(store, credential_id)).tenant_ids
    is_of_one_tenant = len(tenant_ids) == 1 and EVERY not in tenant_ids
    await record_command(store, action, tenant_ids[0] if is_of_one_tenant else None, credential_id)


def _credential_row(listed: Listed) -> list[str]:
    credential = listed.credential
    person = listed.person_name or "a person"
    return [
        credential.id,
        credential.name or "-",
        ",".join(listed.tenant_ids),
        person if credential.person_id else "integrator",
        _state(listed),
        _when(credential.expires_at),
        _when(listed.last_used_at),
    ]


def _state(listed: Listed) -> str:
    if listed.block:
        return listed.block.replace("_", " ")
    if listed.overlap_until:
        return f"active, old token until {_when(listed.overlap_until)}"
    return "active"


def _grant_row(grant: Grant) -> list[str]:
    from mcp_server.auth.oauth.grants import ID_PREFIX

    return [
        ID_PREFIX + grant.id.hex,
        grant.client_name,
        grant.tenant_id,
        grant.username,
        grant.block.replace("_", " ") if grant.block else "active",
        _when(grant.expires_at),
        _when(grant.renewed_at),
    ]


def _when(moment: datetime | None) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M}" if moment else "never"


COMMANDS = (credentials, connect)
