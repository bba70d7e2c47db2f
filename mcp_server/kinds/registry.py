"""The kinds of tool that this server has."""

from mcp_server.settings import ServerSettings
from mcp_server.tools.catalog import Catalog


def load_catalog(settings: ServerSettings) -> Catalog:
    return Catalog(settings)
