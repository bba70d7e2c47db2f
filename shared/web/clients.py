"""The HTTP clients that a process shares between tenants."""

from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx2

# HTTP_PROXY cannot reach this machine's loopback.
NO_PROXY = {"all://127.0.0.1": None, "all://localhost": None}


def no_cookies() -> CookieJar:
    """A cookie set for one tenant would be sent for the next."""
    return CookieJar(DefaultCookiePolicy(allowed_domains=[]))


def http_client(
    *,
    timeout_seconds: float,
    auth: httpx2.Auth | None = None,
    transport: httpx2.AsyncBaseTransport | None = None,
) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(
        auth=auth,
        transport=transport,
        timeout=httpx2.Timeout(timeout_seconds, connect=5),
        limits=httpx2.Limits(
            # The worker's own concurrency is the bound; a smaller one would make turns queue here.
            max_connections=None,
            max_keepalive_connections=32,
            # Under the five seconds after which many servers close an idle connection.
            keepalive_expiry=4,
        ),
        cookies=no_cookies(),
        mounts=NO_PROXY,
    )
