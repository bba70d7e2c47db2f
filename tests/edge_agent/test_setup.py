"""Installing an agent: its checks, its way out of the network, and its own distribution."""

import asyncio
import re
import ssl
import sys
import tomllib
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import trustme
from click.testing import CliRunner
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from edge_agent.checks import check
from edge_agent.cli import main
from guarita.doctor.tenants import check_tools
from mcp_server.kinds.registry import load_catalog
from mcp_server.services import open_services
from shared.errors import SetupError
from tests.support.commands import guarita
from tests.support.edge import (
    GUARITA_EDGE,
    agent,
    put_behind_the_edge,
    settings_for,
    token_of,
    variables_for,
)
from tests.support.stores import run_sql

ROOT = Path(__file__).parents[2]
DAY = timedelta(days=1)


async def findings(company, **settings):
    return [f"{verdict} {text}" async for verdict, text in check(settings_for(company, **settings))]


async def test_statements_are_the_ones_that_would_run(definitions):
    definitions.copy("get_order", active=False)
    env = {
        "EDGE_DATA_BACKEND": "oracle",
        "TOOL_DEFINITIONS_DIR": str(definitions.folder),
        "ORACLE_QUERY_STOCK": "SELECT 1 FROM sb2010 WHERE b2_filial = :branch_id",
    }
    printed = (await guarita("statements", program=GUARITA_EDGE, env=env)).stdout
    assert (
        "-- stock; binds: :branch_id\nSELECT 1 FROM sb2010 WHERE b2_filial = :branch_id;" in printed
    )
    assert len(re.findall(r"^-- \w+; binds: ", printed, re.MULTILINE)) == 7
    assert "AS TEXT" not in printed
    assert "-- order;" not in printed


async def test_check_names_each_failure_and_warns_of_another_source(company, warehouse):
    await company.update(edgeAgent={"token": token_of(company)})
    await run_sql(warehouse.url, "DROP TABLE inbound_tasks")
    result = await guarita(
        "check", program=GUARITA_EDGE, env=variables_for(company, postgres_url=warehouse.url)
    )
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert (result.returncode, result.stderr) == (1, "Error: 2 of the checks failed.\n")
    assert {
        "ok database (postgres)",
        "ok stock",
        'FAILED inbound: relation "inbound_tasks" does not exist',
    } <= set(lines)
    assert lines[-1].startswith(f"warning the link works, but {company.id}'s source is mock")
    assert "refused EDGE_AGENT_TOKEN" in (await findings(company, edge_agent_token="errado"))[-1]


@pytest.mark.parametrize(
    ("module", "extra", "source"),
    [
        ("oracledb", "oracle", {"oracleConnectString": "127.0.0.1:1/x", "oracleUser": "u"}),
        ("mssql_python", "sqlserver", {"url": "sqlserver://u:p@127.0.0.1:1/x"}),
    ],
)
async def test_missing_driver_names_its_extra(world, company, monkeypatch, module, extra, source):
    monkeypatch.setitem(sys.modules, module, None)
    advice = f"the `{extra}` extra. In Guarita's folder, run `pip install '.[{extra}]'`."
    password = {"oraclePassword": "p"} if extra == "oracle" else {}
    await company.update(wms={"type": extra, **source, **password})
    tenant = await world.store.tenants.require(company.id)
    async with open_services(world.settings, load_catalog(world.settings)) as services:
        [finding] = [each async for each in check_tools(services, tenant)]
    assert finding.detail.endswith(advice)
    assert finding.fix == "Install that where Guarita runs, and restart it."

    await put_behind_the_edge(company)
    found = await findings(
        company,
        edge_data_backend=extra,
        oracle_connect_string="127.0.0.1:1/x",
        oracle_user="u",
        oracle_password="p",
        sqlserver_url="sqlserver://u:p@127.0.0.1:1/x",
    )
    assert f"FAILED database: The database's driver needs {advice}" in found


def test_reload_names_its_extra_and_the_agents_wheel(monkeypatch):
    monkeypatch.setitem(sys.modules, "watchfiles", None)
    monkeypatch.setitem(sys.modules, "mcp_server", None)
    result = CliRunner().invoke(main, ["--reload"])
    assert result.stderr.startswith("Error: --reload needs the `reload` extra.")
    assert '.whl[reload]"' in result.stderr


async def test_missing_setting_is_one_clear_line():
    result = await guarita(program=GUARITA_EDGE, env={"EDGE_DATA_BACKEND": "postgres"})
    assert result.stderr == "Error: EDGE_DATA_BACKEND=postgres needs POSTGRES_URL.\n"


async def test_service_commands_say_that_they_are_for_windows():
    result = await guarita("service", "install", program=GUARITA_EDGE)
    assert result.stderr == "Error: This is for Windows. Elsewhere, use systemd or Docker.\n"


@asynccontextmanager
async def relay(choose_port, tls=None):
    """A TCP server on loopback that passes each connection on to another loopback port."""
    tasks = set()

    async def pump(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        tasks.add(asyncio.current_task())
        far_reader, far_writer = await asyncio.open_connection(
            "127.0.0.1", await choose_port(reader, writer)
        )
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls) as server:
        yield server.sockets[0].getsockname()[1]
        await asyncio.gather(*tasks)


async def test_agent_goes_out_through_a_proxy_and_trusts_a_private_ca(world, company, tmp_path):
    authority, tls, tunnels = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), []
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    await put_behind_the_edge(company)

    async def to_the_server(*_):
        return urlsplit(world.url).port

    async def tunnel(reader, writer):
        tunnels.append((await reader.readuntil(b"\r\n\r\n")).decode())
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        return gateway

    async with relay(to_the_server, tls) as gateway, relay(tunnel) as proxy:
        way = {
            "edge_core_url": f"https://127.0.0.1:{gateway}",
            "edge_agent_proxy_url": f"http://ana:senha@127.0.0.1:{proxy}",
        }
        assert "set EDGE_AGENT_CA_FILE" in (await findings(company, **way))[-1]
        async with agent(company, edge_agent_ca_file=tmp_path / "ca.pem", **way):
            assert (await world.call(await company.person_token(), "get_stock_summary"))[
                "outcome"
            ] == "ok"
    assert len(tunnels) > 1
    assert all(
        t.startswith(f"CONNECT 127.0.0.1:{gateway}") and "Basic YW5hOnNlbmhh" in t for t in tunnels
    )


def issue(name, key, *, by=None, is_authority):
    """With no more extensions than a plain `openssl req` gives, which strict checks refuse."""
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    issuer, issuers_key = by or (subject, key)
    now = datetime.now(UTC)
    extension = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    if is_authority:
        extension = x509.BasicConstraints(ca=True, path_length=None)
    builder = x509.CertificateBuilder(
        issuer, subject, key.public_key(), x509.random_serial_number(), now - DAY, now + DAY
    )
    return builder.add_extension(extension, critical=False).sign(issuers_key, hashes.SHA256())


async def test_companys_own_authority_is_trusted_as_windows_saves_it_and_on_python_3_13(
    world, company, tmp_path, monkeypatch
):
    root_key, issuing_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(3))
    root = issue("Raiz", root_key, is_authority=True)
    issuing = issue("Emissora", issuing_key, by=(root.subject, root_key), is_authority=True)
    own = issue("guarita", key, by=(issuing.subject, issuing_key), is_authority=False)
    chain = [key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())]
    chain += [each.public_bytes(Encoding.PEM) for each in (own, issuing)]
    (tmp_path / "chain.pem").write_bytes(b"".join(chain))
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(tmp_path / "chain.pem")
    await put_behind_the_edge(company)

    def as_in_python_3_13(create=ssl.create_default_context):
        context = create()
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    async def to_the_server(*_):
        return urlsplit(world.url).port

    async def link(saved, host="127.0.0.1"):
        (tmp_path / "ca.cer").write_bytes(saved)
        way = {"edge_core_url": f"https://{host}:{port}", "edge_agent_ca_file": tmp_path / "ca.cer"}
        return (await findings(company, **way))[-1]

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    pem = root.public_bytes(Encoding.PEM)
    text = "Autoridade da Indústria\r\n" + pem.decode().replace("\n", "\r\n")
    forms = [pem, root.public_bytes(Encoding.DER), text.encode("utf-16"), text.encode("utf-8-sig")]
    stranger = issue("Raiz", key, is_authority=True)
    async with relay(to_the_server, tls) as port:
        for saved in (*forms, issuing.public_bytes(Encoding.PEM)):
            assert (await link(saved)).startswith("ok link")
        assert (await link(stranger.public_bytes(Encoding.PEM))).startswith("FAILED link")
        assert "Hostname mismatch" in await link(pem, host="localhost")
        with pytest.raises(SetupError, match="not a readable PEM or DER"):
            await link(b"")


def test_edge_manifest_follows_the_full_one():
    full, edge = (
        tomllib.loads((ROOT / f / "pyproject.toml").read_text())["project"]
        for f in (".", "deploy/edge")
    )
    assert edge["dynamic"] == full["dynamic"] == ["version"]
    assert set(edge["dependencies"]) < set(full["dependencies"])
    assert edge["optional-dependencies"]["oracle"] == full["optional-dependencies"]["oracle"]
