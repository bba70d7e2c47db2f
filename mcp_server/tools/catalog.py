"""The tools that this server offers, ready to list and to call."""

from collections import ChainMap
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import query_faults
from mcp_server.sources.databases import Sources
from mcp_server.sources.shares import SourceShares
from mcp_server.tools.call import AdmittedCall
from mcp_server.tools.engines import check_on_engines
from mcp_server.tools.kind import Finding, Kind, Resources, Run
from mcp_server.tools.listing import describe_tool
from mcp_server.tools.packs import Pack, load_pack, read_own_pack
from mcp_server.tools.results import Result
from mcp_server.tools.tool import Signature, Tool
from shared.definitions.arguments import ArgumentChecker
from shared.definitions.library import (
    DEFAULT_PACK,
    PACK_FILE,
    LoadedTool,
    ToolLibrary,
    built_in_files,
)
from shared.definitions.parsing import read_definition
from shared.definitions.tool import ToolDefinition
from shared.documents import DocumentError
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
        built_in = {path.parent.name: load_pack(path.parent.name) for path in built_in_files()}
        self.manifests = ChainMap({}, built_in)
        """Those of own packs are swapped whole, since other threads read them."""
        super().__init__(settings.tool_definitions_dir, read=read, build=self._prepare)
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
        async for severity, text in check_on_engines(on, tenant, self._settings, sources):
            yield Finding(severity, f"tenant {tenant.tenant_id}: {text}")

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

    def sources_of(self, packs: Iterable[str]) -> set[str]:
        return {self.manifests[name].source_name for name in packs if name in self.manifests}

    def packs_on_default_source(self) -> set[str]:
        return {pack.name for pack in self.manifests.values() if pack.source_name == DEFAULT_PACK}

    def _open_own_packs(self, folders: Mapping[str, Path]) -> dict[Path, str]:
        own = {name: self.manifests[name] for name in folders if name in self.manifests}
        faults = {}
        for name, folder in folders.items():
            try:
                own[name] = read_own_pack(folder)
            except DocumentError as error:
                faults[folder / PACK_FILE] = str(error)
        self.manifests.maps[0] = own
        return faults

    def _prepare(self, loaded: LoadedTool) -> Tool:
        pack = self.manifests.get(loaded.pack)
        if pack is None:
            raise DocumentError(loaded.path, [f"waits for its pack's {PACK_FILE} to be corrected"])
        loaded = replace(loaded, pack_source=pack.source)
        kind = self._kinds[loaded.definition.KEY]
        signatures = kind.signatures_by_level(loaded)
        by_level = {
            level: _offer(loaded, signature, pack) for level, signature in signatures.items()
        }
        return replace(_offer(loaded, kind.signature(loaded), pack), by_level=by_level)


def _offer(loaded: LoadedTool, signature: Signature, pack: Pack) -> Tool:
    listing = describe_tool(loaded.definition, signature, pack)
    return Tool(
        definition=loaded.definition,
        pack=loaded.pack,
        path=loaded.path,
        tenant_id=loaded.tenant_id,
        pack_folder=loaded.pack_folder,
        pack_source=loaded.pack_source,
        signature=signature,
        listing=listing,
        checker=ArgumentChecker(listing.input_schema),
    )
