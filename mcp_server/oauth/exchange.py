"""The token and revocation endpoints: from a code to tokens, and from each refresh to the next."""

import hashlib
import re
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

import structlog
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from mcp_server.auth.credentials import hash_token
from mcp_server.auth.oauth.addresses import SCOPE, check_resources, is_own_resource
from mcp_server.auth.oauth.clients import Client
from mcp_server.auth.oauth.errors import OAuthError, invalid_grant
from mcp_server.auth.oauth.grants import grant_credential, revoke_grant
from mcp_server.auth.oauth.tokens import RefreshToken, sign_access, verify_access
from mcp_server.oauth.client_auth import ClientAuth
from mcp_server.oauth.metadata import GRANT_TYPES
from mcp_server.oauth.parameters import Parameters, read_form
from mcp_server.services import Services

log = structlog.get_logger()

_VERIFIER = re.compile(r"[A-Za-z0-9._~-]{43,128}")
_ENDED = "This code or token is unknown, expired or revoked. Sign in again."


@dataclass(frozen=True)
class _Grant:
    id: UUID
    resource: str
    code_challenge: str
    redirect_uri: str


class Exchange:
    def __init__(self, services: Services) -> None:
        self._store = services.store
        self._settings = services.settings
        self._db = services.store.db
        self._keyring = services.store.keyring
        self._auth = ClientAuth(services)
        self._lifetime = timedelta(days=services.settings.oauth_refresh_token_days)

    async def token(self, request: Request) -> Response:
        form = await read_form(request)
        grant_type = form.require("grant_type")
        if grant_type not in GRANT_TYPES:
            raise OAuthError("unsupported_grant_type", f"Use {' or '.join(GRANT_TYPES)}.")
        client = await self._auth.authenticate(request, form)
        step = self._redeem if grant_type == "authorization_code" else self._refresh
        grant, refresh_token = await step(client, form)
        # Never past the grant's own end, which calls do not look at.
        seconds = min(
            self._settings.oauth_access_token_seconds, int(self._lifetime.total_seconds())
        )
        access_token = sign_access(grant.id, grant.resource, self._keyring, seconds=seconds)
        return JSONResponse(
            {
                "access_token": access_token,
                "token_type": "Bearer",
                "expires_in": seconds,
                "refresh_token": refresh_token.write(self._keyring),
                "scope": SCOPE,
            }
        )

    async def revoke(self, request: Request) -> Response:
        """Either token ends the whole grant. An unknown one is no error (RFC 7009)."""
        form = await read_form(request)
        client = await self._auth.authenticate(request, form)
        token = form.require("token")
        refresh_token = RefreshToken.read(token, self._keyring)
        await self._db.execute(
            """
            DELETE FROM oauth_grants
            WHERE client_id = %(client)s AND (id = %(id)s OR chain_hash = %(chain)s)
            """,
            {
                "client": client.id,
                "id": verify_access(token, self._keyring, self._settings),
                "chain": hash_token(refresh_token.chain) if refresh_token else None,
            },
        )
        return Response()

    async def _redeem(self, client: Client, form: Parameters) -> tuple[_Grant, RefreshToken]:
        verifier = form.require("code_verifier")
        if not _VERIFIER.fullmatch(verifier):
            raise OAuthError("invalid_request", "code_verifier must have 43 to 128 characters.")
        grant = await self._find(client, form, code_hash=hash_token(form.require("code")))
        challenge = urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
        if challenge.decode() != grant.code_challenge:
            raise invalid_grant("code_verifier does not match the code_challenge.")
        if form.get("redirect_uri") not in ("", grant.redirect_uri):
            raise invalid_grant("redirect_uri is not the one that the code was sent to.")
        token = RefreshToken.first()
        is_first_use = await self._db.execute(
            """
            WITH kept AS (UPDATE oauth_clients SET expires_at = NULL WHERE id = %(client)s)
            UPDATE oauth_grants SET chain_hash = %(chain)s, expires_at = now() + %(lifetime)s
            WHERE id = %(id)s AND chain_hash IS NULL
            """,
            {
                "id": grant.id,
                "client": client.id,
                "chain": hash_token(token.chain),
                "lifetime": self._lifetime,
            },
        )
        if not is_first_use:
            raise await self._replayed(grant.id)
        return grant, token

    async def _refresh(self, client: Client, form: Parameters) -> tuple[_Grant, RefreshToken]:
        """Refreshes that cross, or repeat after a lost answer, all get the newest token."""
        token = RefreshToken.read(form.require("refresh_token"), self._keyring)
        if token is None:
            raise invalid_grant(_ENDED)
        grant = await self._find(client, form, chain_hash=hash_token(token.chain))
        params = {
            "id": grant.id,
            "shown": token.generation,
            "lifetime": self._lifetime,
            "grace": timedelta(seconds=self._settings.oauth_refresh_grace_seconds),
        }
        newest = await self._db.one(
            """
            UPDATE oauth_grants
            SET generation = generation + 1, rotations = now() || rotations[:9],
                renewed_at = now(), expires_at = now() + %(lifetime)s
            WHERE id = %(id)s AND generation = %(shown)s RETURNING generation
            """,
            params,
        )
        if newest is None:
            # An older token, which still counts if it was replaced within the grace period.
            newest = await self._db.one(
                """
                SELECT generation FROM oauth_grants
                WHERE id = %(id)s AND rotations[generation - %(shown)s] > now() - %(grace)s
                """,
                params,
            )
        if newest is None:
            raise await self._replayed(grant.id)
        return grant, RefreshToken(token.chain, newest["generation"])

    async def _find(
        self,
        client: Client,
        form: Parameters,
        *,
        code_hash: bytes | None = None,
        chain_hash: bytes | None = None,
    ) -> _Grant:
        row = await self._db.one(
            """
            SELECT id, resource, code_challenge, redirect_uri FROM oauth_grants
            WHERE (code_hash = %(code)s OR chain_hash = %(chain)s)
                AND client_id = %(client)s AND expires_at > now()
            """,
            {"code": code_hash, "chain": chain_hash, "client": client.id},
        )
        if row is None:
            raise invalid_grant(_ENDED)
        grant = _Grant(**row)
        if not (
            is_own_resource(grant.resource, self._settings)
            and await grant_credential(self._store, self._settings, grant.id)
        ):
            raise invalid_grant(_ENDED)
        check_resources(form.all("resource"), grant.resource)
        return grant

    async def _replayed(self, grant_id: UUID) -> OAuthError:
        """Two parties hold the secret, and there is no telling which is the thief."""
        await revoke_grant(self._db, grant_id)
        log.warning("oauth_replay", grant=grant_id.hex)
        return invalid_grant("This code or token was used before, so access ended. Sign in again.")
