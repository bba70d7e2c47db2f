"""A person's approval of a client, as the credential that its tokens stand for."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from mcp_server.auth.accounts import usable_account
from mcp_server.auth.credentials import Credential
from mcp_server.settings import ServerSettings
from shared.db.database import Database
from shared.db.store import Store

ID_PREFIX = "oauth:"


@dataclass(frozen=True, slots=True)
class Grant:
    id: UUID
    client_name: str
    username: str
    tenant_id: str
    person_id: UUID
    person_name: str | None
    block: Literal["person_off", "tenant_off"] | None
    """Why it opens nothing for now."""
    renewed_at: datetime
    expires_at: datetime


def grant_id_in(credential_id: str) -> UUID | None:
    if not credential_id.startswith(ID_PREFIX):
        return None
    try:
        return UUID(credential_id.removeprefix(ID_PREFIX))
    except ValueError:
        return None


async def grant_credential(
    store: Store, settings: ServerSettings, grant_id: UUID
) -> Credential | None:
    """From the cache. `None` once the grant, its client, its account or that password is gone."""

    async def load() -> dict[str, str] | None:
        return await store.db.one(
            """
            SELECT username, account_stamp, name FROM oauth_grants g
            JOIN oauth_clients c ON c.id = client_id WHERE g.id = %(id)s AND active
            """,
            {"id": grant_id},
        )

    grant = await store.cache.get(("grant", grant_id), load)
    if grant is None:
        return None
    account = await usable_account(store, settings, grant["username"])
    if account and account.stamp == grant["account_stamp"]:
        return Credential(ID_PREFIX + grant_id.hex, grant["name"], person_id=account.person_id)
    return None


async def list_grants(db: Database, tenant_id: str | None = None) -> list[Grant]:
    rows = await db.all(
        """
        SELECT g.id, c.name AS client_name, username, p.tenant_id, renewed_at, g.expires_at,
               person_id, p.name AS person_name,
               CASE WHEN NOT p.active THEN 'person_off' WHEN NOT t.active THEN 'tenant_off' END
                   AS block
        FROM oauth_grants g
        JOIN oauth_clients c ON c.id = client_id
        JOIN oauth_users u USING (username)
        JOIN user_access p ON p.id = person_id
        JOIN tenants t ON t.tenant_id = p.tenant_id
        WHERE chain_hash IS NOT NULL AND g.expires_at > now() AND c.active AND u.active
            AND p.tenant_id = coalesce(%(tenant)s, p.tenant_id)
        ORDER BY username, renewed_at
        """,
        {"tenant": tenant_id},
    )
    return [Grant(**row) for row in rows]


async def revoke_grant(db: Database, grant_id: UUID) -> bool:
    """Ends all its tokens, on every replica. Returns whether there was such a grant."""
    return bool(await db.execute("DELETE FROM oauth_grants WHERE id = %(id)s", {"id": grant_id}))
