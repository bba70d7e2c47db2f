"""All that a pack's Python code may import from Guarita."""

from mcp_server.handlers import Call, ask_for, markdown
from mcp_server.pack_support import PackSettings, decode_text, find_data_dir
from mcp_server.public_web import FetchError, PublicWeb
from mcp_server.sheets import Column, SheetError, read_sheet
from shared.errors import SetupError
from shared.process.settings import read_settings
from shared.text.words import did_you_mean, fold
from shared.web.clients import http_client
from shared.wire import CallError, ErrorCode

__all__ = [
    "Call",
    "CallError",
    "Column",
    "ErrorCode",
    "FetchError",
    "PackSettings",
    "PublicWeb",
    "SetupError",
    "SheetError",
    "ask_for",
    "decode_text",
    "did_you_mean",
    "find_data_dir",
    "fold",
    "http_client",
    "markdown",
    "read_settings",
    "read_sheet",
]
