"""The tools that this server offers, ready to list and to call."""

import hashlib
import importlib
from dataclasses import dataclass
from functools import cached_property

import mcp_types

from mcp_server.kinds.http.api.responses import ResponseReader
from mcp_server.kinds.python import Function, Handler
from mcp_server.settings import ServerSettings
from mcp_server.tools.listing import describe_tool
from mcp_server.tools.packs import load_pack
from shared.definitions.arguments import ArgumentChecker
from shared.definitions.library import BUILT_IN_PACKAGE, LoadedTool, ToolLibrary
from shared.documents import DocumentError
from shared.errors import SetupError
from shared.sql.direct import variable_faults
from shared.sql.samples import load_samples
from shared.tenants.tenant import Tenant


@dataclass(frozen=True)
class Tool(LoadedTool):
    listing: mcp_types.Tool
    checker: ArgumentChecker
    handler: Handler | None
    reader: ResponseReader | None

    @property
    def source(self) -> str:
        return (self.definition.http and self.definition.http.source) or self.pack

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.listing.model_dump_json().encode()).digest()


class Catalog(ToolLibrary[Tool]):
    def __init__(self, settings: ServerSettings) -> None:
        super().__init__(settings.tool_definitions_dir, _prepare)
        self.samples = load_samples()
        self.manifests = {name: load_pack(name) for name in sorted(self.packs)}
        if faults := list(variable_faults(settings, self.every_tool())):
            raise SetupError("\n".join(faults))

    @property
    def scopes(self) -> set[str]:
        checked_in_code = (scope for pack in self.manifests.values() for scope in pack.scopes)
        return {*(tool.definition.scope for tool in self.every_tool()), *checked_in_code}

    def takes_cpf(self, tenant: Tenant) -> bool:
        tools = self.of(tenant.tenant_id).values()
        return any(tool.definition.cpf_argument and tool.pack in tenant.packs for tool in tools)


def _prepare(tool: LoadedTool) -> Tool:
    handler = _handler(tool)
    listing = describe_tool(tool.definition, per_tenant=not handler or handler.takes_call)
    checker = ArgumentChecker(listing.input_schema)
    reader = ResponseReader(tool.definition) if tool.definition.http else None
    return Tool(
        tool.definition, tool.pack, tool.path, tool.tenant_id, listing, checker, handler, reader
    )


def _handler(tool: LoadedTool) -> Handler | None:
    """Always from the built-in pack: no code is loaded from an operator's folder."""
    if not (reference := tool.definition.python):
        return None
    module, _, name = reference.partition(":")
    try:
        found: Function = getattr(
            importlib.import_module(f"{BUILT_IN_PACKAGE}.{tool.pack}.{module}"), name
        )
    except (ImportError, AttributeError) as error:
        raise DocumentError(tool.path, [f"python: the pack has no function {reference}"]) from error
    return Handler.of(found, tool.definition)
