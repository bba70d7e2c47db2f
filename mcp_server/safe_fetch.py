"""Fetching an address that a stranger chose, without becoming their way into this network."""

import asyncio
import ipaddress
import re
import socket
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal

import httpx2

Reach = Literal["public", "loopback", "any"]
"""`public` is https to public addresses. `loopback` is this machine and nothing else, for tests.
`any` is for an address that the operator wrote."""

Reason = Literal["url", "host", "address", "unreachable", "status", "redirects", "size", "time"]

_HOST = re.compile(r"[a-z0-9_.:-]{1,254}", re.IGNORECASE)
# IPv6 holds public addresses only here, and 6to4 and Teredo wrap IPv4 ones that may be private.
_IPV6_UNICAST = ipaddress.ip_network("2000::/3")
_NOT_PUBLIC = tuple(map(ipaddress.ip_network, ("2002::/16", "2001::/23", "192.0.0.0/24")))


class FetchError(Exception):
    """The message is safe to show to whoever gave the address."""

    def __init__(self, reason: Reason, message: str, *, status: int | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.status = status


@dataclass(frozen=True)
class Page:
    url: str
    """After redirects."""
    headers: httpx2.Headers
    body: bytes


@dataclass(frozen=True, kw_only=True)
class PublicWeb:
    max_bytes: int
    """Of the body, once decompressed."""
    timeout_seconds: float
    """For everything: names, redirects and body."""
    max_redirects: int = 0
    allows_host: Callable[[str], bool] = lambda _: True
    """Asked at every hop, with the name in lower case and punycode."""
    reach: Reach = "public"
    tls: ssl.SSLContext | None = None

    async def fetch(self, url: str, *, accept: str = "*/*") -> Page:
        """The page, if it answers 200. Raises `FetchError`."""
        try:
            async with asyncio.timeout(self.timeout_seconds):
                return await self._follow(httpx2.URL(url), accept)
        except TimeoutError:
            raise FetchError("time", f"No answer in {self.timeout_seconds:g} s.") from None
        except (httpx2.InvalidURL, UnicodeError):
            raise FetchError("url", "This is not a web address.") from None
        except (httpx2.HTTPError, OSError) as error:
            raise FetchError("unreachable", "The site could not be reached.") from error

    async def _follow(self, url: httpx2.URL, accept: str) -> Page:
        for _ in range(self.max_redirects + 1):
            found = await self._get(url, await self._addresses(url), accept)
            if isinstance(found, Page):
                return found
            url = found
        raise FetchError("redirects", f"More than {self.max_redirects} redirects.")

    async def _addresses(self, url: httpx2.URL) -> list[str]:
        schemes = ("https",) if self.reach == "public" else ("https", "http")
        host = url.raw_host.decode()
        if not _HOST.fullmatch(host) or not 0 <= (url.port or 0) < 2**16:
            raise httpx2.InvalidURL(host)
        if url.scheme not in schemes or url.userinfo:
            raise FetchError("url", "Only https:// addresses without a user name are fetched.")
        if not self.allows_host(host.removesuffix(".")):
            raise FetchError("host", f"The host {host} is not allowed.")
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        if not all(is_within(address, self.reach) for address in addresses):
            raise FetchError("address", f"The host {host} is not at a {self.reach} address.")
        return addresses

    async def _get(self, url: httpx2.URL, addresses: list[str], accept: str) -> Page | httpx2.URL:
        """Connects to an address that was checked, since a second look-up may give another."""
        request = httpx2.Request(
            "GET",
            url.copy_with(host=addresses[0]),
            headers={"Host": url.netloc.decode(), "Accept": accept, "User-Agent": "Guarita"},
            extensions={"sni_hostname": url.raw_host.decode()},
        )
        # A bare transport: no proxy, no cookies, and no connection kept for another name.
        async with httpx2.AsyncHTTPTransport(verify=self.tls or _default_tls()) as transport:
            try:
                response = await transport.handle_async_request(request)
            except httpx2.ConnectError:
                if len(addresses) == 1:
                    raise
                return await self._get(url, addresses[1:], accept)
            if response.has_redirect_location:
                return url.join(response.headers["location"])
            return Page(str(url), response.headers, await self._read(response))

    async def _read(self, response: httpx2.Response) -> bytes:
        status = response.status_code
        if status != httpx2.codes.OK:
            raise FetchError("status", f"The site answered HTTP {status}.", status=status)
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > self.max_bytes:
                raise FetchError("size", f"The page is over {self.max_bytes} bytes.")
        return bytes(body)


def is_within(address: str, reach: Reach) -> bool:
    ip = ipaddress.ip_address(address)
    if reach == "any":
        return True
    if reach == "loopback":
        return ip.is_loopback
    if ip.version == 6 and ip not in _IPV6_UNICAST:
        return False
    return ip.is_global and not ip.is_multicast and not any(ip in net for net in _NOT_PUBLIC)


@cache
def _default_tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
