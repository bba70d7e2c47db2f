"""A call on its way through the gate."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic

from mcp_server.audit import Entry
from mcp_server.auth.callers import Caller
from mcp_server.tools.coverage import Coverage, branch_argument
from mcp_server.tools.permissions import View
from mcp_server.tools.tool import Tool
from shared.definitions.library import D_co
from shared.wire import BRANCH_ARGUMENT


@dataclass(frozen=True, slots=True)
class CallContext:
    """What a transport knows about a call, besides its arguments."""

    tenant_id: str | None = None
    correlation_id: str | None = None
    channel: str | None = None
    subject: str | None = None
    elicits: bool = False
    """The client can ask its user, so nothing else confirms."""
    elicited: str | None = None
    """The confirmation id of terms that its user accepted."""
    for_spreadsheet: bool = False
    is_trial: bool = False
    """A subscription is about to save the call."""


NO_CONTEXT = CallContext()


@dataclass(frozen=True, slots=True, kw_only=True)
class AdmittedCall(Generic[D_co]):
    """A call whose caller may use the tool, with arguments that fit it, on their own branches."""

    caller: Caller
    view: View
    tool: Tool[D_co]
    arguments: Mapping[str, Any]
    coverage: Coverage
    context: CallContext
    entry: Entry

    @property
    def definition(self) -> D_co:
        return self.tool.definition

    @property
    def tenant_id(self) -> str:
        return self.view.tenant.tenant_id

    @property
    def owner(self) -> str:
        return self.caller.owner

    def own_arguments(self, *, with_defaults: bool = False) -> dict[str, Any]:
        """Without those that the server adds, but with the branch as the gate settled it."""
        own = {}
        for name, schema in self.definition.arguments.items():
            if name == BRANCH_ARGUMENT and self.coverage.branches:
                continue
            if name in self.arguments:
                value = self.arguments[name]
            elif with_defaults and "default" in schema:
                value = schema["default"]
            else:
                continue
            # JSON Schema counts 15.0 as an integer.
            own[name] = int(value) if schema.get("type") == "integer" else value
        if self.coverage.branches:
            schema = self.definition.arguments.get(BRANCH_ARGUMENT)
            own[BRANCH_ARGUMENT] = branch_argument(self.coverage, schema)
        return own
