"""Clients that announce themselves: by registering, or by an id that is a document's address."""

import secrets
import time
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from mcp_server.auth.credentials import hash_token
from mcp_server.auth.oauth.addresses import is_document_url
from mcp_server.auth.oauth.clients import Client, find_client, save_client
from mcp_server.auth.oauth.errors import OAuthError, invalid_client, try_later
from mcp_server.oauth.client_metadata import (
    MAX_BYTES,
    fetch_document,
    invalid_metadata,
    parse_metadata,
)
from mcp_server.oauth.metadata import AUTH_METHODS, GRANT_TYPES
from mcp_server.services import Services
from shared.text.words import clean
from shared.web.requests import read_body

_DOCUMENT_FRESH = timedelta(minutes=5)
_ADDRESSES_TO_FILL_THE_LIMIT = 10


@dataclass(frozen=True)
class Registry:
    services: Services

    async def register(self, request: Request) -> Response:
        if not self.services.settings.oauth_dynamic_registration:
            raise OAuthError("access_denied", "Ask the operator for a client id.", status=403)
        await self._count(request)
        metadata = parse_metadata(await read_body(request, max_bytes=MAX_BYTES))
        method = metadata.token_endpoint_auth_method or "client_secret_basic"
        if method not in AUTH_METHODS:
            raise invalid_metadata(
                f"token_endpoint_auth_method: use one of {', '.join(AUTH_METHODS)}"
            )
        client = metadata.to_client(secrets.token_hex(16), "registration", [method])
        answer: dict[str, Any] = {
            **metadata.model_dump(include={"redirect_uris", "jwks", "jwks_uri"}, exclude_none=True),
            "client_id": client.id,
            "client_id_issued_at": int(time.time()),
            "client_name": client.name,
            "grant_types": GRANT_TYPES,
            "response_types": ["code"],
            "token_endpoint_auth_method": method,
        }
        if method.startswith("client_secret"):
            answer |= {"client_secret": secrets.token_hex(32), "client_secret_expires_at": 0}
            client = replace(client, secret_hash=hash_token(answer["client_secret"]))
        await self._save(client)
        return JSONResponse(answer, 201)

    async def find(self, client_id: str, request: Request) -> Client:
        """For a sign-in, which reads a document again unless the stored copy is recent."""
        db = self.services.store.db
        settings = self.services.settings
        client = await find_client(db, clean(client_id), document_within=_DOCUMENT_FRESH)
        if not client and is_document_url(client_id) and settings.oauth_client_documents != "off":
            await self._count(request)
            await self._save(await fetch_document(client_id, settings.oauth_client_documents))
            client = await find_client(db, client_id)
        if client is None:
            raise invalid_client("This client_id is unknown or has expired. Register again.")
        return client

    async def _count(self, request: Request) -> None:
        limit = self.services.settings.oauth_registrations_per_minute
        address = request.client.host if request.client else ""
        for key, count in ((address, limit), ("all", limit * _ADDRESSES_TO_FILL_THE_LIMIT)):
            wait = await self.services.rate_limits.take(f"register:{key}", count, 60)
            if wait:
                raise try_later(f"Too many new clients. Try again in {wait} s.", wait, status=429)

    async def _save(self, client: Client) -> None:
        if not (client.is_public or client.secret_hash or client.jwks or client.jwks_uri):
            raise invalid_metadata(
                "token_endpoint_auth_method: needs none, or private_key_jwt with keys"
            )
        async with self.services.store.db.connection() as connection:
            await save_client(connection, client)
