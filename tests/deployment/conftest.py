"""`make test-deploy`: the deployment files, as far as they can be run without a Docker engine."""

import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from guarita.data_dir import make_passable
from guarita.settings import StackSettings
from tests.deployment.services import free_ports
from tests.support.stores import public_folder

ROOT = Path(__file__).parents[2]
# The versions of the images, whose programs these stand for.
TOOLS = ("python=3.13", "pip", "postgresql=17", "valkey-server=9", "caddy=2.11", "docker-compose")


@pytest.fixture(scope="session")
def tools():
    settings = StackSettings()
    cache = settings.guarita_cache_dir
    make_passable(cache)
    install = [sys.executable, "-m", "guarita.embedded.install", settings.guarita_conda_channel]
    subprocess.run([*install, cache, cache / "test-deploy", *TOOLS], check=True, umask=0o022)
    return cache / "test-deploy" / "bin"


@pytest.fixture(scope="module")
def checkout():
    """A copy of what a clone holds, with the `.env` files that the guide asks for."""
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    with public_folder() as path:
        for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, path / name)
        names = ("GUARITA_SECRET_KEY", "GUARITA_DB_PASSWORD", "GUARITA_VALKEY_PASSWORD")
        lines = [f"{name}={secrets.token_hex(32)}" for name in (*names, "METRICS_TOKEN")]
        lines += [
            f"PUBLIC_URL=https://localhost:{free_ports(1)[0]}",
            # Caddy's own authority, and nothing beyond loopback.
            r'GATEWAY_OPTIONS="local_certs\ndefault_bind 127.0.0.1\nauto_https disable_redirects"',
        ]
        (path / ".env").write_text("\n".join(lines))
        yield path
