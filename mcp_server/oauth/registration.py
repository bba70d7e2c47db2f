"""Clients that announce themselves: by registering, or by an id that is a document's address."""

import json
import re
import secrets
import time
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from mcp_server.credentials import hash_token
from mcp_server.oauth.addresses import RedirectUri
from mcp_server.oauth.clients import Client, find_client, save_client
from mcp_server.oauth.errors import OAuthError, invalid_client, try_later
from mcp_server.oauth.key_sets import read_keys
from mcp_server.oauth.metadata import AUTH_METHODS, GRANT_TYPES
from mcp_server.public_web import FetchError, PublicWeb, Reach
from mcp_server.services import Services
from shared.models import complaints
from shared.web import read_body

MAX_BYTES = 16 * 1024

_DOCUMENT_FRESH = timedelta(minutes=5)
# Clients give the whole sign-in step ten seconds.
_DOCUMENT_TIMEOUT_SECONDS = 5
_DOCUMENT_URL = re.compile(r"(?!.*/\.\.?(?:[/?]|\Z))https?://[^/?#@\\]+/[^?#\\][^#\\]*")
_ADDRESSES_TO_FILL_THE_LIMIT = 10
_MAX_NAME_LENGTH = 60


class Metadata(BaseModel):
    """What RFC 7591 lets a client say of itself. Scopes and the rest are ignored."""

    client_id: Any = None
    client_name: str = ""
    redirect_uris: list[RedirectUri] = Field(min_length=1, max_length=20)
    grant_types: list[str] = GRANT_TYPES
    token_endpoint_auth_method: str | None = None
    token_endpoint_auth_methods_supported: list[str] = []
    jwks: dict[str, Any] | None = None
    jwks_uri: Annotated[str, Field(pattern=r"^https?://[!-~]+$")] | None = None

    @model_validator(mode="before")
    @classmethod
    def _drop_placeholders(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v} if isinstance(data, dict) else data

    @field_validator("client_name")
    @classmethod
    def _as_one_plain_line(cls, name: str) -> str:
        return "".join(filter(str.isprintable, " ".join(name.split())))[:_MAX_NAME_LENGTH]

    @field_validator("jwks")
    @classmethod
    def _check_keys(cls, jwks: dict[str, Any]) -> dict[str, Any]:
        read_keys(jwks)
        if re.search(r"\\u0000|NaN|Infinity", json.dumps(jwks)):
            raise ValueError("holds a value that is not JSON text")
        return jwks

    @model_validator(mode="after")
    def _check_flow(self) -> Self:
        if "authorization_code" not in self.grant_types:
            raise ValueError("grant_types: must include authorization_code")
        return self

    def to_client(
        self, client_id: str, origin: Literal["registration", "document"], methods: list[str]
    ) -> Client:
        name = self.client_name or "Aplicativo sem nome"
        client = Client(client_id, origin, name, self.redirect_uris, is_public="none" in methods)
        if "private_key_jwt" in methods:
            return replace(client, jwks=self.jwks, jwks_uri=self.jwks_uri)
        return client


@dataclass(frozen=True)
class Registry:
    services: Services

    async def register(self, request: Request) -> Response:
        if not self.services.settings.oauth_registrations_per_minute:
            raise OAuthError("access_denied", "Ask the operator for a client id.", status=403)
        await self._count(request)
        metadata = _parse(await read_body(request, max_bytes=MAX_BYTES))
        method = metadata.token_endpoint_auth_method or "client_secret_basic"
        if method not in AUTH_METHODS:
            raise _invalid(f"token_endpoint_auth_method: use one of {', '.join(AUTH_METHODS)}")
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
        db, reach = self.services.store.db, self.services.settings.oauth_client_documents
        is_document = bool(_DOCUMENT_URL.fullmatch(client_id))
        client = None
        if client_id.isascii() and client_id.isprintable() and len(client_id) <= 1000:
            if not is_document:
                client = await find_client(db, client_id)
            elif reach != "off":
                client = await find_client(db, client_id, saved_within=_DOCUMENT_FRESH)
                if client is None:
                    await self._count(request)
                    await self._save(await _fetch_document(client_id, reach))
                    client = await find_client(db, client_id)
        if client is None:
            raise invalid_client("This client_id is unknown or has expired. Register again.")
        return client

    async def _count(self, request: Request) -> None:
        limit = self.services.settings.oauth_registrations_per_minute or 30
        address = request.client.host if request.client else ""
        for key, count in ((address, limit), ("all", limit * _ADDRESSES_TO_FILL_THE_LIMIT)):
            if wait := await self.services.rate_limits.take(f"register:{key}", count, 60):
                raise try_later(f"Too many new clients. Try again in {wait} s.", wait, status=429)

    async def _save(self, client: Client) -> None:
        if not (client.is_public or client.secret_hash or client.jwks or client.jwks_uri):
            raise _invalid("token_endpoint_auth_method: needs none, or private_key_jwt with keys")
        async with self.services.store.db.connection() as connection:
            await save_client(connection, client)


async def _fetch_document(url: str, reach: Reach) -> Client:
    web = PublicWeb(max_bytes=MAX_BYTES, timeout_seconds=_DOCUMENT_TIMEOUT_SECONDS, reach=reach)
    try:
        metadata = _parse((await web.fetch(url, accept="application/json")).body)
    except FetchError as error:
        # One wording for both, or this would tell strangers which internal names exist.
        hidden = error.reason in ("address", "unreachable")
        why = "It is not at a public address that answers." if hidden else error
        raise invalid_client(f"Cannot read the client's document. {why}") from error
    if metadata.client_id != url:
        raise _invalid("client_id: must be the document's own address")
    # ChatGPT names one method in the singular field, and its alternatives in the plural.
    methods = metadata.token_endpoint_auth_methods_supported
    return metadata.to_client(
        url, "document", methods or [metadata.token_endpoint_auth_method or "none"]
    )


def _parse(body: bytes) -> Metadata:
    try:
        return Metadata.model_validate_json(body)
    except ValidationError as error:
        raise _invalid(complaints(error)[0]) from error


def _invalid(complaint: str) -> OAuthError:
    is_redirect = complaint.startswith("redirect_uris")
    code = "invalid_redirect_uri" if is_redirect else "invalid_client_metadata"
    return OAuthError(code, f"{complaint}.")
