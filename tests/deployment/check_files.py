import json
import shutil
import subprocess
from zipfile import ZipFile

import pytest
from dotenv import dotenv_values

from tests.deployment.services import compose, resolve

REQUIRED = ["PUBLIC_URL", "GUARITA_SECRET_KEY", "GUARITA_DB_PASSWORD", "GUARITA_VALKEY_PASSWORD"]


@pytest.fixture(scope="module")
def portainer(checkout):
    """The stack alone in a folder, with its example filled in."""
    folder = checkout / "deploy/portainer"
    own = dotenv_values(checkout / ".env")
    filled = dotenv_values(folder / ".env.example") | own
    for name in (".env", "stack.env"):
        (folder / name).write_text("\n".join(f"{k}={json.dumps(v)}" for k, v in filled.items()))
    return folder


@pytest.mark.parametrize("name", REQUIRED)
def test_nothing_starts_without(tools, checkout, portainer, name):
    for folder, file in [(checkout, "compose.yaml"), (portainer, "stack.yaml")]:
        result = compose(tools, folder, file, env={name: ""})
        assert result.returncode == 1
        assert name in result.stderr


def test_only_the_gateway_is_published_and_every_service_is_watched(tools, checkout):
    services = resolve(tools, checkout)
    assert [name for name, service in services.items() if "ports" in service] == ["gateway"]
    assert all(service["healthcheck"] and service["restart"] for service in services.values())
    secret = dotenv_values(checkout / ".env")["GUARITA_SECRET_KEY"]
    holders = {name for name, service in services.items() if secret in str(service)}
    assert holders == {"server", "ingress", "worker"}


def test_portainer_stack_is_compose_yaml_without_its_files(tools, checkout, portainer):
    stack = resolve(tools, portainer, "stack.yaml")
    example = dotenv_values(portainer / ".env.example")

    def essence(service):
        kept = {k: v for k, v in service.items() if k not in ("build", "pull_policy")}
        own = {k: v for k, v in service["environment"].items() if k in REQUIRED or k not in example}
        return kept | {
            "environment": own,
            "volumes": [v["target"] for v in kept.get("volumes", [])],
        }

    assert not any("build" in service for service in stack.values())
    assert {name: essence(service) for name, service in stack.items()} == {
        name: essence(service) for name, service in resolve(tools, checkout).items()
    }


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_unit(checkout):
    unit = checkout / "deploy/edge/guarita-edge.service"
    unit.write_text(unit.read_text().replace("/opt/guarita-edge/bin/guarita-edge", "/bin/true"))
    result = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (result.returncode, "guarita" in result.stderr) == (0, False), result.stderr


@pytest.mark.skipif(not shutil.which("promtool"), reason="needs promtool (Debian: prometheus)")
def test_alerts_fire(checkout):
    config = checkout / "deploy/prometheus/prometheus.yml"
    subprocess.run(["promtool", "check", "config", "--syntax-only", config], check=True)
    subprocess.run(
        ["promtool", "test", "rules", checkout / "tests/deployment/alerts.yml"], check=True
    )


def test_dist_holds_two_wheels(checkout):
    subprocess.run(["make", "dist"], cwd=checkout, check=True)
    whole, edge = (
        {name.partition("/")[0] for name in ZipFile(wheel).namelist() if ".dist-info" not in name}
        for wheel in sorted((checkout / "dist").glob("*.whl"))
    )
    assert edge == {"edge_agent", "shared", "tool_definitions"}
    assert whole == edge | {"guarita", "mcp_server", "channel_bridge"}
