"""OAuth 2 client credentials: a token for the company's API, kept until it is about to expire."""

import asyncio
import base64
import re
import time
from contextlib import suppress
from urllib.parse import quote_plus

import httpx2
from pydantic import BaseModel, Field, ValidationError

from mcp_server.kinds.http.api.connection import Connection, NothingDoneError, Response
from shared.tenants.tenant import ClientCredentials
from shared.wire import CallError, ErrorCode

_MARGIN_SECONDS = 30
_USUAL_SECONDS = 3600
# RFC 6749's own. Any other text of the answer could quote the secret.
_ERROR_CODE = re.compile(
    rb"invalid_(?:request|client|grant|scope)|unauthorized_client|unsupported_grant_type"
)


class _Grant(BaseModel):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: float | None = None


class AccessTokens:
    """Calls at the same time wait for one request to the token address."""

    def __init__(self, credentials: ClientCredentials, connection: Connection) -> None:
        self._credentials = credentials
        self._connection = connection
        self._lock = asyncio.Lock()
        self._token: str | None = None
        self._renew_at = 0.0

    async def current(self, *, refused: str | None = None) -> str:
        """`refused` is one that the API has just turned down. Raises `NothingDoneError`."""
        try:
            async with asyncio.timeout(self._connection.timeout_seconds), self._lock:
                if self._token in (None, refused) or time.monotonic() >= self._renew_at:
                    await self._renew()
                return str(self._token)
        except TimeoutError:
            message = "The company's sign-in service took too long. Try again."
            raise NothingDoneError(ErrorCode.SOURCE_TIMEOUT, message) from None
        except CallError as error:
            # Whatever became of this request, the tool's own has not gone out.
            raise NothingDoneError(error.code, error.message) from error

    async def _renew(self) -> None:
        self._token = None
        asked_at = time.monotonic()
        grant = _read_grant(await self._connection.send(self._request(), is_read=True))
        seconds = _USUAL_SECONDS if grant.expires_in is None else grant.expires_in
        self._renew_at = asked_at + seconds - min(_MARGIN_SECONDS, seconds / 2)
        self._token = grant.access_token

    def _request(self) -> httpx2.Request:
        """Without the source's own headers, which are not for this address."""
        credentials = self._credentials
        secret = credentials.client_secret.get_secret_value()
        headers = {"Accept": "application/json", "Accept-Encoding": "identity"}
        optional = {"scope": credentials.scope, "audience": credentials.audience}
        form = {"grant_type": "client_credentials"}
        form |= {name: value for name, value in optional.items() if value}
        if credentials.client_auth == "body":
            form |= {"client_id": credentials.client_id, "client_secret": secret}
        else:
            # RFC 6749, section 2.3.1, has both form-encoded first.
            headers["Authorization"] = basic_header(
                quote_plus(credentials.client_id), quote_plus(secret)
            )
        return httpx2.Request("POST", credentials.token_url, data=form, headers=headers)


def basic_header(user: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def _read_grant(response: Response) -> _Grant:
    status = response.status
    if status in (408, 429) or status >= 500:
        message = f"The company's sign-in service is not answering (HTTP {status}). Try again."
        raise CallError(ErrorCode.SOURCE_UNAVAILABLE, message)
    if status < 300:
        with suppress(ValidationError, CallError):
            return _Grant.model_validate(response.json())
    code = _ERROR_CODE.search(response.body)
    reason = f"HTTP {status}, {code[0].decode()}" if code else f"HTTP {status}"
    message = (
        f"The company's sign-in service gave no token ({reason}). "
        "Ask the operator to check the source's `oauth`."
    )
    raise CallError(ErrorCode.SOURCE_FAILED, message)
