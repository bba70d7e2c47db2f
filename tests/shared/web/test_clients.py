"""What delivery relies on: a failure says whether the request may have left."""

import asyncio
import socket
import ssl
from contextlib import asynccontextmanager, suppress

import httpx2
import pytest
import trustme

from shared.web.clients import http_client


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@asynccontextmanager
async def answering(answer, *, tls=None):
    """Yields its host and port, and the requests' heads. With `None` it never answers."""
    heads = []

    async def serve(reader, writer):
        with suppress(asyncio.IncompleteReadError, OSError):
            heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
            if answer is None:
                await reader.read()
            else:
                writer.write(answer)
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", heads


async def post(url, *, seconds=10, content=None):
    async with http_client(timeout_seconds=seconds) as http:
        return await http.post(url, content=content)


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (b"", httpx2.RemoteProtocolError),
        (b"not http\r\n\r\n", httpx2.RemoteProtocolError),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", httpx2.RemoteProtocolError),
        (None, httpx2.ReadTimeout),
    ],
)
async def test_request_that_left_is_sent_once_and_is_no_failure_to_connect(answer, error):
    async with answering(answer) as (host, heads):
        with pytest.raises(error):
            await post(f"http://{host}/", seconds=10 if answer is not None else 0.5)
    assert len(heads) == 1


async def test_closed_port_is_a_failure_to_connect():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(httpx2.ConnectError):
            await post(f"http://127.0.0.1:{closed.getsockname()[1]}/")


async def test_certificate_is_checked(monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    async with answering(b"HTTP/1.1 204 No Content\r\n\r\n", tls=tls) as (host, heads):
        with pytest.raises(httpx2.ConnectError):
            await post(f"https://{host}/")
        assert heads == []
        with authority.cert_pem.tempfile() as path:
            monkeypatch.setenv("SSL_CERT_FILE", path)
            assert (await post(f"https://{host}/")).status_code == 204


async def test_proxy_of_the_environment_is_followed(monkeypatch):
    async with answering(b"HTTP/1.1 204 No Content\r\n\r\n") as (proxy, heads):
        monkeypatch.setenv("HTTP_PROXY", f"http://{proxy}")
        await post("http://127.0.0.2:1/x")
    assert heads[0].startswith("POST http://127.0.0.2:1/x ")


async def test_upload_that_nobody_reads_times_out():
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
        async with asyncio.timeout(20):
            with pytest.raises(httpx2.WriteTimeout):
                await post(url, seconds=0.3, content=bytes(32 * 2**20))
