"""The apps that may ask a person for access, in `oauth_clients`."""

from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any, Literal

from psycopg.types.json import Jsonb

from shared.db.database import Connection, Database

UNUSED_LIFETIME = timedelta(hours=24)

_SELECT = """
    SELECT id, origin, name, redirect_uris, is_public, secret_hash, jwks, jwks_uri, active
    FROM oauth_clients
"""


@dataclass(frozen=True, slots=True)
class Client:
    id: str
    origin: Literal["file", "registration", "document"]
    name: str
    redirect_uris: list[str]
    is_public: bool = True
    secret_hash: bytes | None = None
    jwks: dict[str, Any] | None = None
    jwks_uri: str | None = None
    active: bool = True


async def find_client(
    db: Database, client_id: str, *, document_within: timedelta | None = None
) -> Client | None:
    """An active one. With `document_within`, not from an older copy of its document."""
    row = await db.one(
        f"""{_SELECT} WHERE id = %(id)s AND active AND coalesce(expires_at > now(), true)
            AND coalesce(origin <> 'document' OR saved_at > now() - %(age)s::interval, true)""",
        {"id": client_id, "age": document_within},
    )
    return Client(**row) if row else None


async def read_clients(connection: Connection, ids: list[str]) -> list[Client]:
    cursor = await connection.execute(f"{_SELECT} WHERE id = ANY(%s)", (ids,))
    return [Client(**row) async for row in cursor]


async def save_client(connection: Connection, client: Client) -> None:
    """One that announced itself expires unless it is used, and never replaces the file's."""
    await connection.execute("DELETE FROM oauth_clients WHERE expires_at < now()")
    await connection.execute(
        """
        INSERT INTO oauth_clients AS old (id, origin, name, redirect_uris, is_public, secret_hash,
                                          jwks, jwks_uri, active, expires_at)
        VALUES (%(id)s, %(origin)s, %(name)s, %(redirect_uris)s, %(is_public)s, %(secret_hash)s,
                %(jwks)s, %(jwks_uri)s, %(active)s, now() + %(lifetime)s::interval)
        ON CONFLICT (id) DO UPDATE SET
            origin = excluded.origin, name = excluded.name, redirect_uris = excluded.redirect_uris,
            is_public = excluded.is_public, secret_hash = excluded.secret_hash,
            jwks = excluded.jwks, jwks_uri = excluded.jwks_uri, active = excluded.active,
            saved_at = now(),
            expires_at = CASE WHEN old.expires_at IS NOT NULL THEN excluded.expires_at END
        WHERE excluded.origin = 'file' OR (old.origin = 'document' AND old.active)
        """,
        asdict(client)
        | {
            "jwks": Jsonb(client.jwks) if client.jwks else None,
            "lifetime": None if client.origin == "file" else UNUSED_LIFETIME,
        },
    )
