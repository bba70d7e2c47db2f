"""What can drift between the code and the deployment files. `make test-deploy` runs them."""

import re
from fnmatch import fnmatch
from pathlib import Path

import pytest
import yaml

from channel_bridge.ingress import open_ingress
from mcp_server.app import open_server

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("name", "runtime"), [("server", open_server), ("ingress", open_ingress)])
async def test_gateway_knows_every_route(world, name, runtime):
    caddyfile = (ROOT / "deploy/gateway/Caddyfile").read_text()
    patterns = re.findall(r"/\S+", re.search(rf"@{name} (.*?)handle", caddyfile, re.S)[1])
    async with runtime(world.settings) as routes:
        paths = {route.path for route in routes} - {"/metrics", "/ready"}
    assert paths
    assert [path for path in paths if not any(fnmatch(path, each) for each in patterns)] == []


async def test_alerts_and_docs_name_real_metrics_and_sections(world):
    served = set(
        re.findall(r"# TYPE (guarita_\w+)", (await world.http.get(f"{world.url}/metrics")).text)
    )
    alerts, manual, runbook = (
        (ROOT / name).read_text()
        for name in (
            "deploy/prometheus/alerts.yml",
            "docs/guides/run/monitoring.md",
            "docs/guides/run/runbook.md",
        )
    )
    used = {re.sub(r"_(bucket|count)$", "", name) for name in re.findall(r"guarita_\w+", alerts)}
    documented = set(re.findall(r"`(guarita_\w+)`", manual))
    assert used
    assert used <= served
    assert {name for name in served if "_process_" not in name} == documented
    sections = {title.lower().replace(" ", "-") for title in re.findall(r"^## (.*)", runbook, re.M)}
    [group] = yaml.safe_load(alerts)["groups"]
    assert {rule["annotations"]["runbook"] for rule in group["rules"]} <= sections
