import asyncio
import gzip
import socket
import ssl
from dataclasses import replace

import pytest
import trustme
from starlette.responses import RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

from mcp_server.safe_fetch import FetchError, PublicWeb, is_within
from shared.web.serving import listen, local_url, serving

WEB = PublicWeb(max_bytes=1000, timeout_seconds=5, max_redirects=2, reach="loopback")


@pytest.fixture(scope="module")
async def site():
    async def drip():
        while True:
            yield b"."
            await asyncio.sleep(0.05)

    bomb = gzip.compress(bytes(500_000))
    routes = [
        Route("/page", lambda request: Response(request.headers["host"])),
        Route("/go", lambda request: RedirectResponse(request.query_params["to"])),
        Route("/loop", lambda _: RedirectResponse("/loop")),
        Route("/bomb", lambda _: Response(bomb, headers={"Content-Encoding": "gzip"})),
        Route("/drip", lambda _: StreamingResponse(drip())),
    ]
    with listen("127.0.0.1", 0) as listener:
        async with serving(routes, listener):
            yield local_url(listener)


async def refusal(web, url):
    with pytest.raises(FetchError) as raised:
        await web.fetch(url)
    return raised.value.reason


@pytest.mark.parametrize(
    "address",
    """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.0.0.8 192.168.1.1
    198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1
    2001::1 2001:db8::1 2002:a00:1::1 fc00::1 fe80::1%eth0 fec0::1 ff02::1""".split(),
)
def test_address_is_not_public(address):
    assert not is_within(address, "public")


def test_public_addresses_are_public_and_out_of_the_loopback_switch():
    for address in ("200.160.2.3", "2804:14c::1"):
        assert is_within(address, "public")
        assert not is_within(address, "loopback")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1"])
async def test_this_machine_is_refused_however_it_is_spelt(site, host):
    url = site.replace("http://127.0.0.1", f"https://{host}")
    assert await refusal(replace(WEB, reach="public"), url) == "address"


async def test_only_plain_https_addresses_are_fetched(site):
    secure = site.replace("http:", "https:")
    for url in (site, "", "https://", "https://[", secure.replace("//", "//a:b@"), secure + "999"):
        assert await refusal(replace(WEB, reach="public"), url) == "url"


async def test_each_redirect_is_checked_again(site):
    other = site.replace("127.0.0.1", "localhost")
    page = await WEB.fetch(f"{site}/go?to={other}/page")
    assert (page.url, page.body.decode()) == (f"{other}/page", other.removeprefix("http://"))
    picky = replace(WEB, allows_host=lambda host: host == "127.0.0.1")
    assert await refusal(picky, f"{site}/go?to={other}/page") == "host"
    assert await refusal(WEB, f"{site}/loop") == "redirects"


async def test_size_time_and_status_are_enforced(site):
    assert await refusal(WEB, f"{site}/bomb") == "size"
    assert await refusal(replace(WEB, timeout_seconds=0.2), f"{site}/drip") == "time"
    assert await refusal(WEB, f"{site}/missing") == "status"


async def test_name_is_looked_up_once_and_its_certificate_checked(monkeypatch):
    authority, server_tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("site.test").configure_cert(server_tls)
    web = replace(WEB, tls=ssl.create_default_context(cadata=authority.cert_pem.bytes().decode()))
    names = []

    async def look_up(host, *_, **__):
        names.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\noi")
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=server_tls) as server:
        port = server.sockets[0].getsockname()[1]
        monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", look_up)
        assert (await web.fetch(f"https://site.test:{port}/")).body == b"oi"
        assert await refusal(web, f"https://other.test:{port}/") == "unreachable"
    assert names == ["site.test", "other.test"]
