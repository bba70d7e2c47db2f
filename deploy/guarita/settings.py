"""The settings of `guarita up`: those of every runtime, checked before any of them starts."""

import os
from pathlib import Path

import platformdirs
from pydantic import Field

from channel_bridge.settings import BridgeSettings
from mcp_server.settings import ServerSettings
from shared.process.settings import HomePath


def _default_cache_dir() -> Path:
    # As with the data folder, the servers' account could not enter root's home.
    root = os.geteuid() == 0
    return Path("/var/cache/guarita") if root else platformdirs.user_cache_path("guarita")


class StackSettings(ServerSettings, BridgeSettings):
    guarita_cache_dir: HomePath = Field(default_factory=_default_cache_dir)
    guarita_conda_channel: str = "conda-forge"
