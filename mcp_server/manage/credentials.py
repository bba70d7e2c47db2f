"""Creating, listing, rotating and revoking credentials, for the commands and the panel."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from mcp_server.auth.authenticate import Callers
from mcp_server.auth.credentials import EVERY, Credential, hash_token, save_credential
from mcp_server.auth.people import People
from mcp_server.manage.changes import writing
from mcp_server.settings import ServerSettings
from mcp_server.tools.catalog import Catalog
from shared.db.database import Connection
from shared.db.store import Store
from shared.errors import SetupError
from shared.fields import Slug
from shared.tenants.tenant import Tenant
from shared.text.words import clean, did_you_mean
from shared.wire import CallError

TOKEN_PREFIX = "guarita_"  # noqa: S105
DEFAULT_OVERLAP = timedelta(hours=24)

Block = Literal["revoked", "expired", "person_off", "tenant_off"]
"""Why a credential opens nothing."""

_BESIDE_THE_CREDENTIAL = (
    "tenant_ids",
    "person_name",
    "last_used_at",
    "overlap_until",
    "is_person_off",
    "has_active_tenant",
)


class CredentialError(SetupError):
    """The id is taken, or names no credential."""


@dataclass(frozen=True, slots=True)
class Listed:
    credential: Credential
    tenant_ids: list[str]
    """The person's tenant, or the integrator's list."""
    person_name: str | None
    last_used_at: datetime | None
    """To the minute."""
    overlap_until: datetime | None
    """Until when a token from before a rotation still works."""
    is_person_off: bool
    has_active_tenant: bool

    @property
    def block(self) -> Block | None:
        if not self.credential.active:
            return "revoked"
        if not self.credential.works:
            return "expired"
        if self.is_person_off:
            return "person_off"
        return None if self.has_active_tenant else "tenant_off"


def draft_credential(
    credential_id: str, *, name: str | None, expires_at: datetime | None = None
) -> Credential:
    """It reaches nothing until `for_integrator` or `for_person` gives it rights."""
    try:
        TypeAdapter(Slug).validate_python(credential_id)
    except ValidationError:
        raise SetupError("An id is up to 64 plain letters, digits and . _ -") from None
    return Credential(credential_id, clean(name) if name else name, expires_at=expires_at)


async def for_integrator(
    store: Store,
    catalog: Catalog,
    draft: Credential,
    *,
    tenant_ids: Sequence[str],
    scopes: Sequence[str],
) -> Credential:
    """Without `scopes`, it has every read-only tool."""
    known = [tenant.tenant_id for tenant in await store.tenants.all()]
    _check_known("tenant", tenant_ids, [*known, EVERY])
    _check_known("scope", scopes, [*sorted(catalog.scopes), EVERY])
    return replace(
        draft, allowed_tenant_ids=sorted(set(tenant_ids)), scopes=sorted(set(scopes)) or None
    )


async def for_person(
    store: Store, settings: ServerSettings, draft: Credential, *, tenant_id: str, user: str
) -> Credential:
    """`user` is a userId, or channel/userId."""
    tenant = await known_tenant(store, tenant_id)
    try:
        caller = await Callers(store, People(store), settings).impersonate(tenant, user)
    except CallError as error:
        raise SetupError(error.message) from error
    return replace(draft, person_id=caller.person.id if caller.person else None)


async def known_tenant(store: Store, tenant_id: str) -> Tenant:
    tenants = {tenant.tenant_id: tenant for tenant in await store.tenants.all()}
    _check_known("tenant", [tenant_id], list(tenants))
    return tenants[tenant_id]


async def create_credential(store: Store, credential: Credential) -> str:
    """Store `credential` with a new token, which is returned and never seen again."""
    token = _new_token()
    async with writing(store) as connection:
        if await _exists(connection, credential.id):
            raise CredentialError(
                f"The credential {credential.id!r} exists. Rotate it, or choose another id."
            )
        await save_credential(connection, replace(credential, token_hash=hash_token(token)))
    return token


async def list_credentials(store: Store, tenant_id: str | None = None) -> list[Listed]:
    """With `tenant_id`, only those that reach that tenant and no other."""
    rows = await store.db.all(
        """
        SELECT c.id, c.name, token_hash, person_id, allowed_tenant_ids, c.scopes, c.active,
               expires_at, jwt, tenant_ids, p.name AS person_name, last_used_at,
               (SELECT max(works_until) FROM retired_tokens r
                WHERE r.credential_id = c.id AND works_until > now()) AS overlap_until,
               p.active IS false AS is_person_off,
               '*' = ANY(tenant_ids) OR EXISTS (
                   SELECT FROM tenants t WHERE t.tenant_id = ANY(tenant_ids) AND t.active
               ) AS has_active_tenant
        FROM mcp_clients c
        LEFT JOIN user_access p ON p.id = person_id
        LEFT JOIN credential_uses ON credential_id = c.id,
        LATERAL (SELECT coalesce(allowed_tenant_ids, ARRAY[p.tenant_id]) AS tenant_ids) reach
        WHERE %(tenant)s::text IS NULL OR tenant_ids = ARRAY[%(tenant)s::text]
        ORDER BY c.id
        """,
        {"tenant": tenant_id},
    )
    listed = []
    for row in rows:
        about = {name: row.pop(name) for name in _BESIDE_THE_CREDENTIAL}
        listed.append(Listed(Credential.from_row(row), **about))
    return listed


async def rotate_credential(
    store: Store,
    credential_id: str,
    *,
    overlap: timedelta = DEFAULT_OVERLAP,
    expires_at: datetime | None = None,
) -> str:
    """A new token. Earlier ones work for `overlap` at most, and never longer than they would have.

    A revoked credential comes back. The expiry stays unless `expires_at` is given.
    """
    token = _new_token()
    async with writing(store) as connection:
        await _retire(connection, credential_id, overlap)
        cursor = await connection.execute(
            """
            UPDATE mcp_clients
            SET token_hash = %(hash)s, active = true, expires_at = coalesce(%(end)s, expires_at)
            WHERE id = %(id)s RETURNING expires_at <= now() AS expired
            """,
            {"id": credential_id, "hash": hash_token(token), "end": expires_at},
        )
        [row] = await cursor.fetchall()
        if row["expired"]:
            raise CredentialError(
                f"The credential {credential_id!r} has expired. Give a new expiry."
            )
    return token


async def revoke_credential(store: Store, credential_id: str) -> None:
    """Ends every token that the credential has had, for good."""
    async with writing(store) as connection:
        await _retire(connection, credential_id, timedelta(0))
        await connection.execute(
            "UPDATE mcp_clients SET token_hash = NULL, active = false WHERE id = %s",
            (credential_id,),
        )


async def _retire(connection: Connection, credential_id: str, overlap: timedelta) -> None:
    if not await _exists(connection, credential_id):
        raise CredentialError(
            f"No credential is called {credential_id!r}. See `guarita credentials list`."
        )
    params = {"id": credential_id, "overlap": overlap}
    await connection.execute(
        """
        INSERT INTO retired_tokens (token_hash, credential_id, works_until)
        SELECT token_hash, id, 'infinity' FROM mcp_clients
        WHERE id = %(id)s AND token_hash IS NOT NULL
        ON CONFLICT DO NOTHING
        """,
        params,
    )
    await connection.execute(
        """
        UPDATE retired_tokens SET works_until = least(
            works_until, expires_at, CASE WHEN active THEN now() + %(overlap)s ELSE now() END
        )
        FROM mcp_clients WHERE credential_id = id AND id = %(id)s
        """,
        params,
    )


async def _exists(connection: Connection, credential_id: str) -> bool:
    cursor = await connection.execute("SELECT 1 FROM mcp_clients WHERE id = %s", (credential_id,))
    return await cursor.fetchone() is not None


def _check_known(kind: str, names: Iterable[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise SetupError(f"Unknown {kind} {name!r}. {did_you_mean(name, known)}")


def _new_token() -> str:
    # Hexadecimal, so that a double click selects all of it.
    return TOKEN_PREFIX + secrets.token_hex(24)
