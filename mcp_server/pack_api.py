"""All that a pack's Python code may import from Guarita."""

from mcp_server.handlers import Call, ask_for, markdown
from mcp_server.sheets import Column, SheetError, read_sheet
from shared.errors import SetupError
from shared.wire import CallError, ErrorCode

__all__ = [
    "Call",
    "CallError",
    "Column",
    "ErrorCode",
    "SetupError",
    "SheetError",
    "ask_for",
    "markdown",
    "read_sheet",
]
