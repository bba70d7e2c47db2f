"""What `guarita admin` and `guarita trace` do."""

import secrets
from dataclasses import replace
from pathlib import Path

from mcp_server.auth.accounts import Account, new_account, read_accounts, save_account
from mcp_server.manage.changes import writing
from mcp_server.manage.timeline import read_timeline
from mcp_server.manage.timeline_text import as_text
from shared.db.database import Connection
from shared.db.store import open_store
from shared.errors import SetupError
from shared.pages.changes import record_change
from shared.process.logs import silence_logs
from shared.process.settings import Settings, load_settings
from shared.text.words import clean

# No account's name has a space.
_OPERATOR = "linha de comando"


async def create_admin(
    data_dir: Path | None, username: str, tenant_id: str | None, password: str | None
) -> str:
    settings, made_up = _settings(data_dir), _new_password() if password is None else None
    account = await new_account(
        username,
        made_up or password or "",
        role="platform_admin" if tenant_id is None else "tenant_admin",
        tenant_id=tenant_id,
    )
    async with open_store(settings) as store:
        if tenant_id is not None:
            await store.tenants.require(tenant_id)
        async with writing(store) as connection:
            if await _find(connection, account.username):
                raise SetupError(
                    f"The account {account.username!r} exists. "
                    "For a new password, run `guarita admin reset`."
                )
            await _save(connection, account, "Criou uma conta")
    return _how_to_sign_in(settings, account, made_up)


async def reset_password(data_dir: Path | None, username: str, password: str | None) -> str:
    settings, made_up = _settings(data_dir), _new_password() if password is None else None
    fresh = await new_account(username, made_up or password or "")
    async with open_store(settings) as store, writing(store) as connection:
        if (old := await _find(connection, fresh.username)) is None:
            raise SetupError(
                f"No account is called {fresh.username!r}. See `guarita admin create`."
            )
        account = replace(
            old, password_hash=fresh.password_hash, has_sample_password=fresh.has_sample_password
        )
        await _save(connection, account, "Trocou a senha de uma conta")
    return _how_to_sign_in(settings, account, made_up)


async def describe_trace(data_dir: Path | None, trace_id: str) -> str:
    async with open_store(_settings(data_dir)) as store:
        if timeline := await read_timeline(store, clean(trace_id).strip().lower()):
            return as_text(timeline)
    raise SetupError(f"No trace has the id {trace_id!r}. Search by name or phone in /admin/traces.")


async def _find(connection: Connection, username: str) -> Account | None:
    return next((a for a in await read_accounts(connection) if a.username == username), None)


async def _save(connection: Connection, account: Account, action: str) -> None:
    await save_account(connection, account)
    target = account.username if account.role else account.person_id
    await record_change(connection, _OPERATOR, action, tenant_id=account.tenant_id, target=target)


def _how_to_sign_in(settings: Settings, account: Account, made_up: str | None) -> str:
    url = settings.public_url or settings.mcp_server_url.removesuffix("/mcp")
    shown = f" with this password, which is not shown again:\n{made_up}" if made_up else "."
    return f"Sign in at {url}/admin as {account.username}{shown}"


def _new_password() -> str:
    return secrets.token_hex(12)


def _settings(data_dir: Path | None) -> Settings:
    silence_logs()
    return load_settings(Settings, guarita_data_dir=data_dir)
