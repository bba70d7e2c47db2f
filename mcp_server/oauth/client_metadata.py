"""What a client says of itself, in a registration or in a document on its own site."""

import json
import re
from codecs import BOM_UTF8
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator

from mcp_server.auth.key_sets import read_keys
from mcp_server.auth.oauth.addresses import RedirectUri
from mcp_server.auth.oauth.clients import Client
from mcp_server.auth.oauth.errors import OAuthError, invalid_client
from mcp_server.oauth.metadata import GRANT_TYPES
from mcp_server.safe_fetch import FetchError, PublicWeb, Reach
from shared.models import complaints

MAX_BYTES = 16 * 1024

# Clients give the whole sign-in step ten seconds.
_DOCUMENT_TIMEOUT_SECONDS = 5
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
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value}

    @field_validator("client_name")
    @classmethod
    def _as_one_plain_line(cls, name: str) -> str:
        line = " ".join(name.split())
        return "".join(filter(str.isprintable, line))[:_MAX_NAME_LENGTH]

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
        client = Client(
            id=client_id,
            origin=origin,
            name=name,
            redirect_uris=self.redirect_uris,
            is_public="none" in methods,
        )
        if "private_key_jwt" in methods:
            return replace(client, jwks=self.jwks, jwks_uri=self.jwks_uri)
        return client


async def fetch_document(url: str, reach: Reach) -> Client:
    web = PublicWeb(max_bytes=MAX_BYTES, timeout_seconds=_DOCUMENT_TIMEOUT_SECONDS, reach=reach)
    try:
        metadata = parse_metadata((await web.fetch(url, accept="application/json")).body)
    except FetchError as error:
        # One wording for both, or this would tell strangers which internal names exist.
        hidden = error.reason in ("address", "unreachable")
        why = "It is not at a public address that answers." if hidden else error
        raise invalid_client(f"Cannot read the client's document. {why}") from error
    if metadata.client_id != url:
        raise invalid_metadata("client_id: must be the document's own address")
    # ChatGPT names one method in the singular field, and its alternatives in the plural.
    methods = metadata.token_endpoint_auth_methods_supported
    return metadata.to_client(
        url, "document", methods or [metadata.token_endpoint_auth_method or "none"]
    )


def parse_metadata(body: bytes) -> Metadata:
    try:
        return Metadata.model_validate_json(body.removeprefix(BOM_UTF8))
    except ValidationError as error:
        raise invalid_metadata(complaints(error)[0]) from error


def invalid_metadata(complaint: str) -> OAuthError:
    is_redirect = complaint.startswith("redirect_uris")
    code = "invalid_redirect_uri" if is_redirect else "invalid_client_metadata"
    return OAuthError(code, f"{complaint}.")
