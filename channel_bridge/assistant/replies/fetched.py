"""A call that was made, with its result."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.results import Result


@dataclass(frozen=True)
class Fetched:
    tool: RemoteTool
    arguments: Mapping[str, Any]
    result: Result

    @property
    def is_answer(self) -> bool:
        """A journey's read-only step is none: it takes any number as the value that it asked."""
        is_step = self.tool.is_read_only and not self.tool.is_plain_query
        return self.result.envelope.outcome in ("ok", "needs_confirmation") and not is_step

    @property
    def sought(self) -> str:
        """The name or code that a tool of the chat was given."""
        values = (self.arguments.get(name) for name in self.tool.hints.chat.arguments)
        return next((value for value in values if isinstance(value, str)), "")
