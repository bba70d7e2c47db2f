"""Running a Python tool: a function in its pack, which takes the arguments by name."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcp_server.auth.callers import Caller
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.tools.results import declared_result, own_arguments
from shared.definitions.tool import ToolDefinition
from shared.tenants.tenant import Tenant
from shared.wire import MARKDOWN, Outcome

Function = Callable[..., dict[str, Any] | Awaitable[dict[str, Any]]]


def ask_for(argument: str, prompt: str) -> dict[str, Any]:
    """The part of a result that asks the user for `argument`, to call the same tool again."""
    return {"outcome": "needs_input", "next": {"argument": argument, "prompt": prompt}}


def markdown(text: str, outcome: Outcome = "ok") -> dict[str, Any]:
    """The result of a tool whose definition says `result: markdown`."""
    return {"outcome": outcome, MARKDOWN: text}


class Call:
    """Who is calling, for a function that has a parameter named `call`."""

    def __init__(self, caller: Caller, tenant: Tenant, pack: str, settings: ServerSettings) -> None:
        self._caller = caller
        self.tenant_id: str = tenant.tenant_id
        self.caller_name: str | None = caller.name
        self.data_dir: Path = settings.guarita_data_dir
        self.wants_sample: bool = source_type(tenant, pack, settings) == "mock"
        self.is_local: bool = caller.is_local
        """Whether the pack is served alone, to the user of this machine."""

    def has_scope(self, scope: str) -> bool:
        return self._caller.has_scope(scope)


@dataclass(frozen=True)
class Handler:
    function: Function
    definition: ToolDefinition
    takes_call: bool

    @classmethod
    def of(cls, function: Function, definition: ToolDefinition) -> "Handler":
        return cls(function, definition, "call" in inspect.signature(function).parameters)

    async def run(
        self, arguments: Mapping[str, Any], max_info_level: int | None, call: Call | None = None
    ) -> dict[str, Any]:
        given = own_arguments(self.definition, arguments)
        returned = self.function(**given, **({"call": call} if call else {}))
        values = await returned if inspect.isawaitable(returned) else returned
        return declared_result(self.definition, values, max_info_level)
