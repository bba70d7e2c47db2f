"""The tools that this server offers, ready to list and to call."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import query_faults
from mcp_server.sources.databases import Sources
from mcp_server.sources.shares import SourceShares
from mcp_server.tools.call import AdmittedCall
from mcp_server.tools.kind import Finding, Kind, Resources, Run
from mcp_server.tools.listing import describe_tool
from mcp_server.tools.packs import load_pack
from mcp_server.tools.results import Result
from mcp_server.tools.tool import Signature, Tool
from shared.definitions.arguments import ArgumentChecker
from shared.definitions.library import LoadedTool, ToolLibrary
from shared.definitions.parsing import read_definition
from shared.definitions.tool import ToolDefinition
from shared.errors import SetupError
from shared.sql.direct import variable_faults
from shared.subscriptions.wire import SCOPE as SUBSCRIPTIONS_SCOPE
from shared.tenants.tenant import Tenant


class Catalog(ToolLibrary[Tool]):
    """The one place that hands a tool to its kind."""

    def __init__(self, settings: ServerSettings, kinds: Sequence[Kind[Any]]) -> None:
        self._settings = settings
        self._kinds = {kind.definition.KEY: kind for kind in kinds}
        read = partial(read_definition, types=[kind.definition for kind in kinds])
        super().__init__(settings.tool_definitions_dir, read=read, build=self._prepare)
        self.manifests = {name: load_pack(name) for name in sorted(self.packs)}
        faults = list(variable_faults(settings, self.every_tool()))
        if faults:
            raise SetupError("\n".join(faults))

    @property
    def scopes(self) -> set[str]:
        scopes = {tool.definition.scope for tool in self.every_tool()}
        for pack in self.manifests.values():
            scopes.update(pack.scopes)
        return scopes | {SUBSCRIPTIONS_SCOPE}

    def takes_cpf(self, tenant: Tenant) -> bool:
        tools = self.of(tenant.tenant_id).values()
        return any(tool.definition.cpf_argument and tool.pack in tenant.packs for tool in tools)

    def warnings(self) -> Iterator[str]:
        for tool in self.every_tool():
            definition = tool.definition
            for warning in (*definition.warnings(), *self._kinds[definition.KEY].check_tool(tool)):
                yield f"{tool.path}: {warning}"

    async def check(
        self, tenant: Tenant, sources: Sources, is_switched_on: Callable[[str], bool]
    ) -> AsyncIterator[Finding]:
        own = self.of(tenant.tenant_id).values()
        for fault in query_faults(tenant, own, self._settings):
            yield Finding("fault", f"tenant {tenant.tenant_id}: {fault}")
        on = [
            tool
            for tool in own
            if tool.pack in tenant.packs
            and tool.definition.active
            and is_switched_on(tool.definition.name)
        ]
        for kind, tools in self._by_kind(on):
            for finding in await kind.check_tenant(tools, tenant, self._settings, sources):
                yield finding

    @asynccontextmanager
    async def open_kinds(self, resources: Resources) -> AsyncIterator[Run[ToolDefinition]]:
        """Gives the function that runs a call of any kind."""
        async with AsyncExitStack() as stack:
            runs = {}
            for key, kind in self._kinds.items():
                runs[key] = await stack.enter_async_context(kind.open(resources))

            settings = resources.settings
            shares = SourceShares(
                max_each=settings.source_max_calls, max_total=settings.max_requests_in_hand
            )

            async def run(call: AdmittedCall) -> Result:
                source = call.tool.signature.source
                with shares.hold(call.tenant_id, source.name if source else call.tool.pack):
                    return await runs[call.definition.KEY](call)

            yield run

    def _by_kind(self, tools: Iterable[Tool]) -> Iterator[tuple[Kind[Any], list[Tool]]]:
        tools = list(tools)
        for key, kind in self._kinds.items():
            yield kind, [tool for tool in tools if key == tool.definition.KEY]

    def _prepare(self, loaded: LoadedTool) -> Tool:
        kind = self._kinds[loaded.definition.KEY]
        signatures = kind.signatures_by_level(loaded)
        by_level = {level: _offer(loaded, signature) for level, signature in signatures.items()}
        return replace(_offer(loaded, kind.signature(loaded)), by_level=by_level)


def _offer(loaded: LoadedTool, signature: Signature) -> Tool:
    listing = describe_tool(loaded.definition, signature, load_pack(loaded.pack))
    return Tool(
        definition=loaded.definition,
        pack=loaded.pack,
        path=loaded.path,
        tenant_id=loaded.tenant_id,
        signature=signature,
        listing=listing,
        checker=ArgumentChecker(listing.input_schema),
    )
