"""Password accounts in `oauth_users`, which sign in to OAuth and to the panel."""

import hashlib
import math
import re
from dataclasses import asdict, dataclass, field
from typing import Annotated, Literal, NamedTuple
from uuid import UUID

import structlog
from pydantic import AfterValidator, SecretStr

from mcp_server.auth import passwords
from mcp_server.rate_limits import RateLimits
from mcp_server.settings import ServerSettings
from shared.db.database import Connection
from shared.db.store import Store
from shared.errors import SetupError

log = structlog.get_logger()

Role = Literal["platform_admin", "tenant_admin"]

_USERNAME = re.compile(r"[a-z0-9][a-z0-9_.@+-]{0,127}")
_ATTEMPT_WINDOW_SECONDS = 15 * 60
# One address runs out first, so a lone stranger cannot lock the owner out.
_ADDRESSES_TO_LOCK_AN_ACCOUNT = 5
_SELECT = """
    SELECT username, password_hash, has_sample_password, name, person_id, role, tenant_id, active
    FROM oauth_users
"""


def check_username(username: str) -> str:
    tidy = username.strip().lower()
    if not _USERNAME.fullmatch(tidy):
        raise ValueError("must be plain letters, digits and . _ - + @, as in ana.souza")
    return tidy


Username = Annotated[str, AfterValidator(check_username)]


@dataclass(frozen=True, slots=True)
class Account:
    username: str
    password_hash: str = field(repr=False)
    has_sample_password: bool = False
    name: str | None = None
    person_id: UUID | None = None
    """Whose rights an MCP client gets."""
    role: Role | None = None
    tenant_id: str | None = None
    """The tenant that a `tenant_admin` runs."""
    active: bool = True

    @property
    def stamp(self) -> str:
        """Changes with the password or the person. Whatever holds an older one is signed out."""
        return hashlib.sha256(f"{self.password_hash} {self.person_id}".encode()).hexdigest()[:32]


class SignInError(Exception):
    """Its text is for the person at the form."""

    def __init__(self, retry_after_seconds: int = 0) -> None:
        if retry_after_seconds:
            minutes = math.ceil(retry_after_seconds / 60)
            super().__init__(f"Muitas tentativas. Tente de novo em {minutes} min.")
        else:
            super().__init__("Usuário ou senha incorretos.")
        self.retry_after_seconds = retry_after_seconds


class _Allowance(NamedTuple):
    key: str
    attempts: int
    seconds: int


@dataclass(frozen=True)
class Accounts:
    store: Store
    rate_limits: RateLimits
    settings: ServerSettings

    async def get(self, username: str) -> Account | None:
        return await usable_account(self.store, self.settings, username)

    async def sign_in(self, username: str, password: str, *, address: str) -> Account:
        """Raises `SignInError`, alike for a wrong name, a wrong password and a closed account."""
        username = username.strip().lower()
        name_hash = hashlib.sha256(ascii(username).encode()).hexdigest()[:32]
        attempts = self.settings.sign_in_attempts
        of_address = _Allowance(f"sign-in:{address}", self.settings.sign_ins_per_minute, 60)
        of_account_at_address = _Allowance(
            f"sign-in:{name_hash}:{address}", attempts, _ATTEMPT_WINDOW_SECONDS
        )
        of_account = _Allowance(
            f"sign-in:{name_hash}",
            attempts * _ADDRESSES_TO_LOCK_AN_ACCOUNT,
            _ATTEMPT_WINDOW_SECONDS,
        )
        # Counted before the check, or guesses sent together would all get through.
        for allowance in (of_address, of_account_at_address, of_account):
            wait = await self.rate_limits.take(*allowance)
            if wait:
                raise SignInError(wait)
        account = await self.get(username) if _USERNAME.fullmatch(username) else None
        is_right = await passwords.matches(password, account.password_hash if account else None)
        if not (account and is_right):
            log.info("sign_in_refused", address=address)
            raise SignInError
        await self.rate_limits.reset(*of_account_at_address)
        await self.rate_limits.reset(*of_account)
        return account


async def usable_account(store: Store, settings: ServerSettings, username: str) -> Account | None:
    """From the cache. A sample password opens nothing on a server that others can reach."""

    async def load() -> Account | None:
        row = await store.db.one(f"{_SELECT} WHERE username = %(name)s", {"name": username})
        return Account(**row) if row else None

    account = await store.cache.get(("account", username), load)
    if account and account.active and (settings.is_local or not account.has_sample_password):
        return account
    return None


async def new_account(
    username: str,
    password: str,
    *,
    name: str | None = None,
    person_id: UUID | None = None,
    role: Role | None = None,
    tenant_id: str | None = None,
) -> Account:
    """An account to hand to `save_account`. Raises `SetupError` for a bad name or password."""
    try:
        username = check_username(username)
    except ValueError as error:
        raise SetupError(f"The user name {error}.") from None
    try:
        passwords.check_length(SecretStr(password))
    except ValueError as error:
        raise SetupError(f"The password {error}.") from None
    return Account(
        username=username,
        password_hash=await passwords.hash_password(password),
        has_sample_password=passwords.is_sample(password),
        name=name,
        person_id=person_id,
        role=role,
        tenant_id=tenant_id,
    )


async def read_accounts(connection: Connection) -> list[Account]:
    return [Account(**row) async for row in await connection.execute(f"{_SELECT} ORDER BY 1")]


async def save_account(connection: Connection, account: Account) -> None:
    """Create the account, or replace its namesake and end the connections that no longer hold."""
    await connection.execute(
        """
        INSERT INTO oauth_users
            (username, password_hash, has_sample_password, name, person_id, role, tenant_id, active)
        VALUES (%(username)s, %(password_hash)s, %(has_sample_password)s, %(name)s, %(person_id)s,
                %(role)s, %(tenant_id)s, %(active)s)
        ON CONFLICT (username) DO UPDATE SET
            password_hash = excluded.password_hash,
            has_sample_password = excluded.has_sample_password, name = excluded.name,
            person_id = excluded.person_id, role = excluded.role, tenant_id = excluded.tenant_id,
            active = excluded.active
        """,
        asdict(account),
    )
    await connection.execute(
        "DELETE FROM oauth_grants WHERE username = %s AND NOT (%s AND account_stamp = %s)",
        (account.username, account.active, account.stamp),
    )
