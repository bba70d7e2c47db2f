"""What `guarita connect` prints for each client."""

import json
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass

import yaml

from shared.errors import SetupError
from shared.process.settings import Settings
from shared.process.stack_file import read_stack

_NAME = "guarita"


@dataclass(frozen=True)
class Setup:
    advice: str
    text: str
    """Works as pasted."""


def _claude_code(settings: Settings, token: str | None) -> Setup:
    add = ["claude", "mcp", "add", "--scope", "user", "--transport", "http", _NAME, _url(settings)]
    if token:
        return Setup("Run this:", shlex.join([*add, "--header", f"Authorization: Bearer {token}"]))
    return Setup(f"Run this, then sign in with `claude mcp login {_NAME}`:", shlex.join(add))


def _hermes(settings: Settings, token: str | None) -> Setup:
    proof = {"headers": {"Authorization": f"Bearer {token}"}} if token else {"auth": "oauth"}
    config = {"mcp_servers": {_NAME: {"url": _url(settings), **proof}}}
    then = (
        f"check it with `hermes mcp test {_NAME}`" if token else f"run `hermes mcp login {_NAME}`"
    )
    text = yaml.safe_dump(config, sort_keys=False, width=sys.maxsize).rstrip()
    return Setup(f"Add this to ~/.hermes/config.yaml, then {then}:", text)


def _claude_desktop(settings: Settings, token: str | None) -> Setup:
    """Its file starts local programs only, and its connectors call from Anthropic's servers."""
    if token is None:
        if settings.is_local or not _url(settings).startswith("https://"):
            raise SetupError(
                "Claude Desktop signs in only to a public https address; PUBLIC_URL is not one. "
                "To use it on this machine, add --tenant and --as, or --token."
            )
        return Setup(
            "In Settings > Connectors, add a custom connector with this URL:", _url(settings)
        )
    env = {"GUARITA_TOKEN": token, "GUARITA_DATA_DIR": str(settings.guarita_data_dir)}
    advice = "Add this to claude_desktop_config.json on this machine, and restart Claude Desktop"
    if settings.database_url and not read_stack(settings.guarita_data_dir):
        env["DATABASE_URL"] = settings.require("database_url")
        env["REDIS_URL"] = settings.require("redis_url")
        env["GUARITA_SECRET_KEY"] = settings.require("guarita_secret_key")
        advice += ". It holds the server's own secrets, so hand it to nobody"
    server = {"command": sys.executable, "args": ["-P", "-m", "guarita", "stdio"], "env": env}
    return Setup(f"{advice}:", json.dumps({"mcpServers": {_NAME: server}}, indent=2))


def _url(settings: Settings) -> str:
    # A stack that listens everywhere and has no PUBLIC_URL gives the wildcard as its address.
    if settings.public_url and not settings.public_url.startswith(
        ("http://0.0.0.0", "http://[::]")
    ):
        return f"{settings.public_url}/mcp"
    return settings.mcp_server_url


SETUPS: dict[str, Callable[[Settings, str | None], Setup]] = {
    "claude-code": _claude_code,
    "hermes": _hermes,
    "claude-desktop": _claude_desktop,
}
