"""A kind of tool: the interface between the gate and what a tool is made of."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

from mcp_server.rate_limits import RateLimits
from mcp_server.settings import ServerSettings
from mcp_server.sources.databases import Sources
from mcp_server.tools.call import AdmittedCall
from mcp_server.tools.packs import Pack
from mcp_server.tools.results import Result
from mcp_server.tools.tool import Signature, Tool
from shared.db.keyring import Keyring
from shared.db.store import Store
from shared.definitions.library import LoadedTool, ToolLibrary
from shared.definitions.tool import ToolDefinition
from shared.tenants.tenant import Tenant

D = TypeVar("D", bound=ToolDefinition)

Run = Callable[[AdmittedCall[D]], Awaitable[Result]]
"""Runs one call, or raises `CallError`. The gate then drops what the caller may not see."""


@dataclass(frozen=True, kw_only=True)
class Resources:
    """What the server lends to every kind."""

    settings: ServerSettings
    tools: ToolLibrary[Tool]
    packs: Mapping[str, Pack]
    sources: Sources
    rate_limits: RateLimits
    keyring: Keyring
    store: Store | None
    """`None` for a pack that is served alone."""


class Finding(NamedTuple):
    severity: Literal["fault", "warning"]
    text: str


class Kind(ABC, Generic[D]):
    """Each method is given only the tools of its own kind."""

    definition: type[D]
    """Reads and checks a file of this kind."""

    @abstractmethod
    def signature(self, tool: LoadedTool[D]) -> Signature:
        """Asked when the file is loaded. Raises `DocumentError` if it cannot be served."""

    def signatures_by_level(self, tool: LoadedTool[D]) -> Mapping[int, Signature]:
        """For a tool that takes less from a lower info level: what it takes from each level up."""
        return {}

    @abstractmethod
    def open(self, resources: Resources) -> AbstractAsyncContextManager[Run[D]]:
        """Holds whatever its calls need, such as connections, for as long as the server runs."""

    def check_tool(self, tool: Tool[D]) -> Iterable[str]:
        """The warnings about one file that only `guarita tools check` takes the time to find."""
        return ()

    async def check_tenant(
        self, tools: Sequence[Tool[D]], tenant: Tenant, settings: ServerSettings, sources: Sources
    ) -> Iterable[Finding]:
        """What `guarita tools check` says of these tools, which are on for this tenant."""
        return ()
