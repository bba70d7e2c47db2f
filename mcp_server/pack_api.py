"""All that a pack's Python code may import from Guarita."""

from mcp_server.handlers import ask_for

__all__ = ["ask_for"]
