"""Which client a request to the token or revocation endpoint is from."""

import hmac
import time
from base64 import b64decode
from urllib.parse import unquote

from starlette.requests import Request

from mcp_server.auth import key_sets
from mcp_server.auth.credentials import hash_token
from mcp_server.auth.oauth.addresses import PREFIX, issuer_of
from mcp_server.auth.oauth.clients import Client, find_client
from mcp_server.auth.oauth.errors import invalid_client, try_later
from mcp_server.oauth.parameters import Parameters
from mcp_server.services import Services
from shared.text.words import clean

_LONGEST_ASSERTION_SECONDS = 3600


class ClientAuth:
    def __init__(self, services: Services) -> None:
        self._db = services.store.db
        self._limits = services.rate_limits
        self._settings = services.settings
        on_loopback = services.settings.oauth_client_documents == "loopback"
        self._key_sets = key_sets.KeySets("loopback" if on_loopback else "public")

    async def authenticate(self, request: Request, form: Parameters) -> Client:
        client_id, secret = _basic(request) or (form.get("client_id"), form.get("client_secret"))
        assertion = form.get("client_assertion")
        if assertion:
            claims = key_sets.unverified_claims(assertion)
            if not claims:
                raise invalid_client("client_assertion is not a JWT.")
            client_id = client_id or str(claims.get("sub"))
        client = await find_client(self._db, clean(client_id))
        if client is None:
            raise invalid_client("This client_id is unknown or has expired. Register again.")
        if assertion:
            is_proven = await self._signed(client, assertion, issuer_of(request, self._settings))
        elif secret and client.secret_hash:
            is_right = hmac.compare_digest(hash_token(secret), client.secret_hash)
            is_proven = is_right and self._settings.trusts(secret)
        else:
            is_proven = client.is_public
        if not is_proven:
            raise invalid_client("The client's secret or assertion is missing or wrong.")
        return client

    async def _signed(self, client: Client, assertion: str, issuer: str) -> bool:
        """RFC 7523. An assertion works once."""
        keys = key_sets.read_keys(client.jwks) if client.jwks else []
        try:
            if client.jwks_uri:
                keys = await self._key_sets.keys_for(assertion, client.jwks_uri)
        except key_sets.KeysUnavailableError as error:
            why = "The client's jwks_uri cannot be read."
            raise try_later(why, key_sets.RETRY_SECONDS, status=503) from error
        audiences = [issuer, f"{issuer}{PREFIX}/token", f"{issuer}{PREFIX}/revoke"]
        claims = key_sets.verified_claims(
            assertion, keys, issuer=client.id, audiences=audiences, subject=client.id
        )
        seconds = _LONGEST_ASSERTION_SECONDS + key_sets.CLOCK_SKEW_SECONDS
        if not claims or "jti" not in claims or int(claims["exp"]) > time.time() + seconds:
            return False
        name = hash_token(f"{client.id} {claims['jti']}").hex()
        # A limit of one, over longer than any assertion lives, refuses its second use.
        wait_seconds = await self._limits.take(f"assertion:{name}", 1, 2 * seconds)
        return not wait_seconds


def _basic(request: Request) -> tuple[str, str] | None:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return None
    try:
        client_id, _, secret = b64decode(encoded).decode().partition(":")
    except ValueError:
        raise invalid_client("The Authorization header is not base64.") from None
    return unquote(client_id), unquote(secret)
