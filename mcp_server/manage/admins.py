"""Making the panel's accounts and resetting their passwords, from the command line."""

from dataclasses import replace

from mcp_server.auth.accounts import Account, new_account, read_accounts, save_account
from mcp_server.manage.changes import COMMAND_LINE, writing
from shared.db.database import Connection
from shared.db.store import Store
from shared.errors import SetupError
from shared.pages.changes import record_change


async def create_admin(
    store: Store, username: str, password: str, *, tenant_id: str | None
) -> Account:
    """An admin of one tenant, or with `None` of the platform."""
    account = await new_account(
        username,
        password,
        role="platform_admin" if tenant_id is None else "tenant_admin",
        tenant_id=tenant_id,
    )
    if tenant_id is not None:
        await store.tenants.require(tenant_id)
    async with writing(store) as connection:
        if await _find(connection, account.username):
            raise SetupError(
                f"The account {account.username!r} exists. "
                "For a new password, run `guarita admin reset`."
            )
        await _save(connection, account, "Criou uma conta")
    return account


async def reset_password(store: Store, username: str, password: str) -> Account:
    fresh = await new_account(username, password)
    async with writing(store) as connection:
        old = await _find(connection, fresh.username)
        if old is None:
            raise SetupError(
                f"No account is called {fresh.username!r}. See `guarita admin create`."
            )
        account = replace(
            old, password_hash=fresh.password_hash, has_sample_password=fresh.has_sample_password
        )
        await _save(connection, account, "Trocou a senha de uma conta")
    return account


async def _find(connection: Connection, username: str) -> Account | None:
    accounts = await read_accounts(connection)
    return next((account for account in accounts if account.username == username), None)


async def _save(connection: Connection, account: Account, action: str) -> None:
    await save_account(connection, account)
    target = account.username if account.role else account.person_id
    await record_change(
        connection, COMMAND_LINE, action, tenant_id=account.tenant_id, target=target
    )
