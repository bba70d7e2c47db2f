"""Credentials in `mcp_clients`. Only a token's hash is stored."""

import hashlib
from dataclasses import asdict, dataclass
from uuid import UUID

from shared.database import Connection
from shared.store import Store

EVERY = "*"

_SELECT = """
    SELECT id, name, token_hash, person_id, allowed_tenant_ids, scopes, active FROM mcp_clients
"""


@dataclass(frozen=True, slots=True)
class Credential:
    id: str
    name: str | None
    token_hash: bytes
    person_id: UUID | None
    allowed_tenant_ids: list[str] | None
    scopes: list[str] | None
    active: bool


def hash_token(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


async def find_credential(store: Store, token_hash: bytes) -> Credential | None:
    async def load() -> Credential | None:
        row = await store.db.one(f"{_SELECT} WHERE token_hash = %(hash)s", {"hash": token_hash})
        return Credential(**row) if row else None

    return await store.cache.get(token_hash, load)


async def get_credential(store: Store, credential_id: str) -> Credential | None:
    async def load() -> Credential | None:
        row = await store.db.one(f"{_SELECT} WHERE id = %(id)s", {"id": credential_id})
        return Credential(**row) if row else None

    return await store.cache.get(("credential", credential_id), load)


async def read_credentials(connection: Connection) -> list[Credential]:
    return [Credential(**row) async for row in await connection.execute(_SELECT)]


async def save_credential(connection: Connection, credential: Credential) -> None:
    await connection.execute(
        """
        INSERT INTO mcp_clients
            (id, name, token_hash, person_id, allowed_tenant_ids, scopes, active)
        VALUES (%(id)s, %(name)s, %(token_hash)s, %(person_id)s, %(allowed_tenant_ids)s,
                %(scopes)s, %(active)s)
        ON CONFLICT (id) DO UPDATE SET
            name = excluded.name, token_hash = excluded.token_hash, person_id = excluded.person_id,
            allowed_tenant_ids = excluded.allowed_tenant_ids, scopes = excluded.scopes,
            active = excluded.active
        """,
        asdict(credential),
    )
