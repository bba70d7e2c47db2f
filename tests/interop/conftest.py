"""The files here are named check_*, so only `make interop` runs them."""

import asyncio
import json
import socket
import ssl
from types import SimpleNamespace

import httpx2
import pytest
import trustme

from tests.interop.machine import Machine
from tests.support.commands import guarita, running_stack
from tests.support.stores import public_folder


def pytest_terminal_summary(terminalreporter):
    """What docs/guides/clients/clients.md reports. `make test` loads this hook too."""
    for outcome in ("passed", "failed"):
        for report in terminalreporter.getreports(outcome):
            if "/interop/" not in report.nodeid:
                continue
            counts = "; ".join(value for _, value in report.user_properties)
            terminalreporter.line(f"{outcome}  {report.head_line:66}{counts}".rstrip())


@pytest.fixture(scope="session", autouse=True)
def _only_loopback():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("These clients must not reach a network. Run them with `make interop`.", 1)


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture(scope="session")
async def demo(authority):
    with public_folder() as path, authority.cert_pem.tempfile() as certificate:
        env = {"OAUTH_CLIENT_DOCUMENTS": "loopback", "SSL_CERT_FILE": certificate}
        async with running_stack(path, "demo", env=env) as started:
            yield started


@pytest.fixture
async def client_document(authority):
    """Inspector's Client ID Metadata Document, over https on this machine."""
    site = SimpleNamespace(reads=0)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(tls)

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        site.reads += 1
        body = json.dumps(
            {"client_id": site.url, "redirect_uris": ["http://127.0.0.1/oauth/callback"]}
        )
        writer.write(f"HTTP/1.1 200 OK\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls) as server:
        site.url = f"https://localhost:{server.sockets[0].getsockname()[1]}/client.json"
        yield site


@pytest.fixture(scope="session")
async def token(demo):
    who = ["--tenant", "tenant-teste-local", "--as", "chatgpt.teste"]
    made = await guarita("credentials", "create", "interop", *who, "--data-dir", demo.data_dir)
    assert made.returncode == 0, made.stderr
    return made.stdout.strip()


@pytest.fixture
async def machine(demo, tmp_path):
    async with httpx2.AsyncClient(trust_env=False, timeout=30) as http:
        yield Machine(tmp_path, demo, http)
