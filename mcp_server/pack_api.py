"""All that a pack's Python code may import from Guarita."""

from mcp_server.handlers import Call, ask_for, markdown
from shared.errors import SetupError
from shared.wire import CallError, ErrorCode

__all__ = ["Call", "CallError", "ErrorCode", "SetupError", "ask_for", "markdown"]
