"""The packs and their tools, read from definition files."""

import importlib
import importlib.resources
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import jsonschema_rs
import mcp_types

from mcp_server.arguments import ArgumentChecker
from mcp_server.handlers import Handler
from mcp_server.schemas import describe_tool
from shared.definitions import ToolDefinition
from shared.documents import DocumentError, read_document, validate_document
from shared.sql.samples import Sample
from shared.wire import WHOAMI

_BUILT_IN = "tool_definitions"


@dataclass(frozen=True)
class Tool:
    pack: str
    definition: ToolDefinition
    listing: mcp_types.Tool
    checker: ArgumentChecker
    handler: Handler | None


@dataclass(frozen=True)
class Catalog:
    tools: Mapping[str, Tool]
    samples: Mapping[str, Sample]

    @property
    def packs(self) -> set[str]:
        return {tool.pack for tool in self.tools.values()}

    @property
    def scopes(self) -> set[str]:
        return {tool.definition.scope for tool in self.tools.values()}


def load_catalog() -> Catalog:
    """Every folder of the built-in definitions is a pack."""
    root = Path(str(importlib.resources.files(_BUILT_IN)))
    samples = {
        path.parent.name: _import(path.parent.name, "sample").SAMPLE
        for path in root.glob("*/sample.py")
    }
    return Catalog(load_tools(root), samples)


def load_tools(root: Path) -> dict[str, Tool]:
    tools: dict[str, Tool] = {}
    for path in sorted(root.glob("*/*.yaml")):
        tool = _load_tool(path)
        name = tool.definition.name
        if name in tools or name == WHOAMI:
            raise DocumentError(path, [f"name: another tool is already called {name!r}"])
        tools[name] = tool
    return tools


def _load_tool(path: Path) -> Tool:
    definition = validate_document(ToolDefinition, read_document(path), path)
    listing = describe_tool(definition)
    try:
        checker = ArgumentChecker(listing.input_schema)
    except jsonschema_rs.ValidationError as error:
        raise DocumentError(path, [f"inputSchema: {error.message}"]) from error
    handler = _find_handler(path, definition.python) if definition.python else None
    return Tool(path.parent.name, definition, listing, checker, handler)


def _find_handler(path: Path, reference: str) -> Handler:
    module, _, name = reference.partition(":")
    try:
        handler: Handler = getattr(_import(path.parent.name, module), name)
    except (ImportError, AttributeError) as error:
        raise DocumentError(path, [f"python: the pack has no function {reference}"]) from error
    return handler


def _import(pack: str, module: str) -> ModuleType:
    return importlib.import_module(f"{_BUILT_IN}.{pack}.{module}")
