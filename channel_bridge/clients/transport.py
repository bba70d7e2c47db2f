"""aiohttp beneath the bridge's httpx2 clients, at half the CPU of their own transport.

The published adapter reports a lost response as a failure to connect. The courier would take that
for a message that never left, and send it twice.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from io import BytesIO
from urllib.request import getproxies

import aiohttp
import httpx2
from aiohttp.http import HttpProcessingError
from yarl import URL

# Under the five seconds after which many servers close an idle connection.
_IDLE_SECONDS = 4
# aiohttp writes a file in pieces, and warns of more bytes than this in one.
_LARGE_BYTES = 2**20
_ERRORS: dict[type[Exception], type[httpx2.TransportError]] = {
    aiohttp.ClientConnectorError: httpx2.ConnectError,
    aiohttp.ConnectionTimeoutError: httpx2.ConnectTimeout,
    aiohttp.SocketTimeoutError: httpx2.ReadTimeout,
    TimeoutError: httpx2.WriteTimeout,
    aiohttp.InvalidURL: httpx2.UnsupportedProtocol,
    aiohttp.NonHttpUrlClientError: httpx2.UnsupportedProtocol,
}


def quick_transport() -> httpx2.AsyncBaseTransport | None:
    """`None` if the environment names a proxy, which httpx2 follows only with its own."""
    return None if {"http", "https", "all"} & getproxies().keys() else _Transport()


class _Transport(httpx2.AsyncBaseTransport):
    def __init__(self) -> None:
        connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE_SECONDS)
        self._tls = httpx2.create_ssl_context()
        self._session = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=["Content-Type"],
        )

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        patience, body = request.extensions["timeout"], await request.aread()
        # aiohttp's wait for an answer starts only once the body is out, which may be never.
        waits = [patience[step] for step in ("connect", "write", "read")]
        with _as_httpx_errors():
            async with asyncio.timeout(None if None in waits else sum(waits)):
                response = await self._session.request(
                    request.method,
                    # httpx2 has already made a header of any password in the address.
                    URL(str(request.url), encoded=True).with_user(None),
                    headers=request.headers.multi_items(),
                    data=BytesIO(body) if len(body) > _LARGE_BYTES else body or None,
                    allow_redirects=False,
                    ssl=self._tls,
                    timeout=aiohttp.ClientTimeout(
                        connect=patience["connect"], sock_read=patience["read"]
                    ),
                )
        return httpx2.Response(
            response.status, headers=response.raw_headers, stream=_Body(response)
        )

    async def aclose(self) -> None:
        await self._session.close()


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_httpx_errors():
            while chunk := await self._response.content.readany():
                yield chunk

    async def aclose(self) -> None:
        self._response.release()


@contextmanager
def _as_httpx_errors() -> Iterator[None]:
    try:
        yield
    except (aiohttp.ClientError, HttpProcessingError, TimeoutError) as error:
        known = (ours for theirs, ours in _ERRORS.items() if isinstance(error, theirs))
        raise next(known, httpx2.ReadError)(type(error).__name__) from error
