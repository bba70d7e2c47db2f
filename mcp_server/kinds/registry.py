"""The kinds of tool that this server has. A new one is a folder here, and a line below."""

from typing import Any

from mcp_server.kinds.dataset.kind import DatasetKind
from mcp_server.kinds.http.kind import HttpKind
from mcp_server.kinds.python import PythonKind
from mcp_server.kinds.sql.kind import SqlKind
from mcp_server.settings import ServerSettings
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.kind import Kind

KINDS: list[Kind[Any]] = [
    SqlKind(),
    HttpKind(),
    PythonKind(),
    DatasetKind(),
]


def load_catalog(settings: ServerSettings) -> Catalog:
    return Catalog(settings, KINDS)
