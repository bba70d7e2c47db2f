"""A call on its way through the gate."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mcp_server.audit import Entry
from mcp_server.auth.callers import Caller
from mcp_server.tools.catalog import Tool
from mcp_server.tools.permissions import View

Result = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Envelope:
    """What a transport knows about a call, besides its arguments."""

    tenant_id: str | None = None
    correlation_id: str | None = None
    channel: str | None = None
    subject: str | None = None
    elicits: bool = False
    """The client can ask its user, so nothing else confirms."""
    elicited: str | None = None
    """The confirmation id of terms that its user accepted."""


BARE = Envelope()


@dataclass(frozen=True, slots=True)
class Admitted:
    """A call whose caller may use the tool, with arguments that fit it."""

    caller: Caller
    view: View
    tool: Tool
    arguments: Mapping[str, Any]
    envelope: Envelope
    entry: Entry

    @property
    def owner(self) -> str:
        """Whose journeys, keys and confirmations it can reach."""
        caller = self.caller
        if caller.sender:
            return f"conversation:{caller.sender.conversation_id}"
        return f"person:{caller.person.id}" if caller.person else caller.credential_id
