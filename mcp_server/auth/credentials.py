"""Credentials in `mcp_clients`. Only a token's hash is stored."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Annotated
from urllib.parse import urlsplit
from uuid import UUID

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb
from pydantic import BeforeValidator, field_validator

from shared.db.database import Connection
from shared.db.store import Store
from shared.models import FileModel
from shared.process.settings import is_loopback

EVERY = "*"

_SELECT = """
    SELECT id, name, token_hash, person_id, allowed_tenant_ids, scopes, active, expires_at, jwt
    FROM mcp_clients
"""


def read_expiry(value: object) -> datetime:
    """A time, in UTC unless it says otherwise. A date alone lasts through that day."""
    text = str(value).strip()
    try:
        moment = datetime.fromisoformat(text if ":" in text else f"{text}T23:59:59")
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError("must be a date or a time, as in 2027-01-31") from None


Expiry = Annotated[datetime, BeforeValidator(read_expiry)]


class JwtIssuer(FileModel):
    """Whose JWTs stand for a credential."""

    issuer: str
    jwks_url: str
    audience: str
    subject: str | None = None

    @field_validator("jwks_url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        parts = urlsplit(url)
        is_safe = parts.scheme == "https" or (
            parts.scheme == "http" and is_loopback(parts.hostname)
        )
        if not (parts.hostname and is_safe):
            raise ValueError("must be an address that starts with https://")
        return url

    def covers(self, claims: Mapping[str, object]) -> bool:
        """Whether a JWT says that it is from this issuer, and about this subject if one is set."""
        return self.issuer == claims.get("iss") and self.subject in (None, claims.get("sub"))


@dataclass(frozen=True, slots=True)
class Credential:
    id: str
    name: str | None = None
    token_hash: bytes | None = None
    person_id: UUID | None = None
    allowed_tenant_ids: list[str] | None = None
    scopes: list[str] | None = None
    active: bool = True
    expires_at: datetime | None = None
    jwt: JwtIssuer | None = None

    @property
    def works(self) -> bool:
        return self.active and (self.expires_at is None or datetime.now(UTC) < self.expires_at)

    @classmethod
    def from_row(cls, row: DictRow) -> "Credential":
        issuer = JwtIssuer.model_validate(row["jwt"]) if row["jwt"] else None
        return replace(cls(**row), jwt=issuer)


def hash_token(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="surrogatepass")).digest()


async def find_credential(store: Store, token_hash: bytes) -> Credential | None:
    """A retired token finds its credential too, as one that expires with the overlap."""

    async def load() -> Credential | None:
        params = {"hash": token_hash}
        row = await store.db.one(f"{_SELECT} WHERE token_hash = %(hash)s", params)
        if row:
            return Credential.from_row(row)
        retired = await store.db.one(
            "SELECT credential_id, works_until FROM retired_tokens WHERE token_hash = %(hash)s",
            params,
        )
        if retired is None:
            return None
        credential = await get_credential(store, retired["credential_id"])
        if credential is None:
            return None
        ends = [end for end in (credential.expires_at, retired["works_until"]) if end]
        return replace(credential, expires_at=min(ends))

    return await store.cache.get(token_hash, load)


async def get_credential(store: Store, credential_id: str) -> Credential | None:
    async def load() -> Credential | None:
        row = await store.db.one(f"{_SELECT} WHERE id = %(id)s", {"id": credential_id})
        return Credential.from_row(row) if row else None

    return await store.cache.get(("credential", credential_id), load)


async def jwt_credentials(store: Store) -> list[Credential]:
    """Those that name a subject come first, being the closer match."""

    async def load() -> list[Credential]:
        rows = await store.db.all(f"{_SELECT} WHERE jwt IS NOT NULL ORDER BY jwt->>'subject', id")
        return list(map(Credential.from_row, rows))

    return await store.cache.get("jwt credentials", load)


async def read_credentials(connection: Connection) -> list[Credential]:
    return [Credential.from_row(row) async for row in await connection.execute(_SELECT)]


async def read_retired_hashes(connection: Connection) -> set[bytes]:
    cursor = await connection.execute("SELECT token_hash FROM retired_tokens")
    return {row["token_hash"] async for row in cursor}


async def save_credential(connection: Connection, credential: Credential) -> None:
    issuer = Jsonb(credential.jwt.to_wire()) if credential.jwt else None
    await connection.execute(
        """
        INSERT INTO mcp_clients
            (id, name, token_hash, person_id, allowed_tenant_ids, scopes, active, expires_at, jwt)
        VALUES (%(id)s, %(name)s, %(token_hash)s, %(person_id)s, %(allowed_tenant_ids)s,
                %(scopes)s, %(active)s, %(expires_at)s, %(jwt)s)
        ON CONFLICT (id) DO UPDATE SET
            name = excluded.name, token_hash = excluded.token_hash, person_id = excluded.person_id,
            allowed_tenant_ids = excluded.allowed_tenant_ids, scopes = excluded.scopes,
            active = excluded.active, expires_at = excluded.expires_at, jwt = excluded.jwt
        """,
        asdict(credential) | {"jwt": issuer},
    )
