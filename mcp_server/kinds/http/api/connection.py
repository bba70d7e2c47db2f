"""Requests to one API: pooled, bounded in time and size, and repeated only where that is safe."""

import asyncio
import json
import ssl
import tempfile
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2

from shared.tenants.tenant import ApiSource
from shared.text.encodings import decode_text
from shared.web.clients import NO_PROXY, no_cookies
from shared.wire import CallError, ErrorCode

_MAX_CONNECTIONS = 20
_MAX_REDIRECTS = 3
_RETRY_SECONDS = 0.1
_PASSING = (502, 503, 504)
_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


class NothingDoneError(CallError):
    """The API refused the request or never got it. After any other error it may have acted."""


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    next_link: str | None = None
    """Of the `Link` header."""

    def json(self) -> Any:
        # Older ERPs answer in Windows-1252, whatever their headers say.
        text = decode_text(self.body)
        try:
            return json.loads(text.strip() or "{}", parse_constant=lambda _: None)
        except (ValueError, RecursionError):
            raise failed("answered with something other than JSON") from None


def failed(reason: str) -> CallError:
    return CallError(ErrorCode.SOURCE_FAILED, f"The company's system {reason}. Tell the operator.")


class Connection:
    def __init__(
        self,
        source: ApiSource,
        *,
        timeout_seconds: float,
        max_bytes: int,
        transport: httpx2.AsyncBaseTransport | None = None,
    ) -> None:
        self.timeout_seconds = timeout_seconds
        self._max_bytes = max_bytes
        headers = {name: value.get_secret_value() for name, value in source.headers.items()}
        self.client = httpx2.AsyncClient(
            base_url=source.base_url or "",
            # Uncompressed, so that the cap on bytes is a cap on memory.
            headers={"Accept": "application/json", "Accept-Encoding": "identity", **headers},
            verify=_tls(source),
            timeout=httpx2.Timeout(None, connect=min(5, timeout_seconds / 3)),
            limits=httpx2.Limits(max_connections=_MAX_CONNECTIONS),
            cookies=no_cookies(),
            mounts=NO_PROXY,
            transport=transport,
        )

    def is_own(self, url: httpx2.URL) -> bool:
        """Whether it is under `baseUrl`, and so may be sent the source's credentials."""
        return str(url).startswith(str(self.client.base_url).rstrip("/") + "/")

    async def send(self, request: httpx2.Request, *, is_read: bool) -> Response:
        try:
            async with asyncio.timeout(self.timeout_seconds):
                return await self._send_twice_if_safe(request, is_read)
        except TimeoutError:
            message = f"The company's system took over {self.timeout_seconds:g} s. Try again."
            raise CallError(ErrorCode.SOURCE_TIMEOUT, message) from None
        except httpx2.HTTPError as error:
            kind = NothingDoneError if isinstance(error, _NEVER_SENT) else CallError
            message = "The company's system is not answering. Try again in a few minutes."
            raise kind(ErrorCode.SOURCE_UNAVAILABLE, message) from error

    async def _send_twice_if_safe(self, request: httpx2.Request, is_read: bool) -> Response:
        try:
            response = await self._follow(request)
            if not (is_read and response.status in _PASSING):
                return response
        except httpx2.TransportError as error:
            if not (is_read or isinstance(error, _NEVER_SENT)):
                raise
        await asyncio.sleep(_RETRY_SECONDS)
        return await self._follow(request)

    async def _follow(self, request: httpx2.Request) -> Response:
        for _ in range(1 + _MAX_REDIRECTS):
            response = await self.client.send(request, stream=True)
            try:
                if response.next_request is None:
                    next_link = response.links.get("next", {}).get("url")
                    return Response(response.status_code, await self._read(response), next_link)
            finally:
                await response.aclose()
            if request.method != "GET" or not self.is_own(response.next_request.url):
                break
            request = response.next_request
        raise failed("answered with a redirect that Guarita does not follow")

    async def _read(self, response: httpx2.Response) -> bytes:
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > self._max_bytes:
                raise failed(f"answered with over {self._max_bytes} bytes")
        return bytes(body)


def _tls(source: ApiSource) -> ssl.SSLContext:
    own = [pem.get_secret_value() for pem in (source.client_certificate, source.client_key) if pem]
    if not own and not source.ca_certificate:
        return _default_tls()
    try:
        if source.ca_certificate:
            context = ssl.create_default_context(cadata=source.ca_certificate.get_secret_value())
        else:
            context = httpx2.create_ssl_context()
        if own:
            # The standard library takes a key from nowhere but a file.
            with tempfile.NamedTemporaryFile("w") as file:
                file.write("\n".join(own))
                file.flush()
                context.load_cert_chain(file.name, password="")
    except ssl.SSLError as error:
        message = "The source's certificates cannot be read, or the key is missing or another's."
        raise NothingDoneError(ErrorCode.SOURCE_NOT_CONFIGURED, message) from error
    return context


@cache
def _default_tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
