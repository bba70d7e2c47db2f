"""All that a pack's Python code may import from Guarita."""

from mcp_server.handlers import ask_for
from shared.sql.samples import Sample

__all__ = ["Sample", "ask_for"]
