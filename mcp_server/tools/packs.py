"""What a pack says of itself in `pack.yaml`, beside its tools, and importing its Python."""

import hashlib
import importlib
import sys
from collections.abc import Awaitable, Callable, Collection
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from pydantic import Field, PrivateAttr, model_validator
from starlette.types import ASGIApp

from shared.definitions.library import BUILT_IN_PACKAGE, PACK_FILE, built_in_folder
from shared.definitions.tool import FieldName, ToolName
from shared.documents import DocumentError, read_document, validate_document
from shared.fields import Slug
from shared.models import FileModel
from shared.tenants.tenant import ApiSource
from shared.text.templates import slots
from shared.wire import WrittenVocabulary

PublicKeys = Callable[[], Awaitable[dict[str, Any]]]


class Offered(FileModel):
    name: ToolName
    title: str
    description: str
    tools: tuple[ToolName, ...] = Field(min_length=1)
    """Shown to a caller who may use any of these."""

    def is_for(self, tool_names: Collection[str]) -> bool:
        return any(name in tool_names for name in self.tools)


class PromptArgument(FileModel):
    name: FieldName
    description: str
    default: str | None = None
    """Without one, the argument is required."""


class Prompt(Offered):
    arguments: tuple[PromptArgument, ...] = ()
    text: str

    @model_validator(mode="after")
    def _check_slots(self) -> Self:
        known = {"tools", *(argument.name for argument in self.arguments)}
        unknown = set(slots(self.text)) - known
        if unknown:
            raise ValueError(f"text: {min(unknown)!r} is not one of the arguments")
        return self


class Resource(Offered):
    text: str


class Pack(FileModel):
    name: Slug
    instructions: str | None = None
    source: Slug | None = None
    """The source that its tools read, if not the one of its own name."""
    vocabulary: WrittenVocabulary | None = None
    """For the chat. It is added to each of the pack's tools, an operator's copies included."""
    public: bool = False
    """Whether a tenant may publish it without sign-in."""
    scopes: tuple[Slug, ...] = ()
    """Those that its code checks, besides its tools' own."""
    prompts: tuple[Prompt, ...] = ()
    resources: tuple[Resource, ...] = ()
    sandbox: ApiSource | None = None
    """How the API in its `sandbox` module is called."""
    variables: dict[str, str] = Field(default_factory=dict)
    """When it is served alone: each field of its source, and the variable that sets it."""
    defaults: dict[str, str] = Field(default_factory=dict)
    """For those variables."""

    _own_folder: Path | None = PrivateAttr(default=None)

    @property
    def source_name(self) -> str:
        """Under a tenant's `sources`."""
        return self.source or self.name

    def open_sandbox(self, public_keys: PublicKeys) -> ASGIApp:
        app: ASGIApp = pack_module(self.name, self._own_folder, "sandbox").create(public_keys)
        return app


@cache
def load_pack(name: str) -> Pack:
    """A built-in one."""
    path = built_in_folder() / name / PACK_FILE
    document = read_document(path, encoding="utf-8") if path.exists() else {}
    return validate_document(Pack, {"name": name, **document}, path)


def read_own_pack(folder: Path) -> Pack:
    """Raises `DocumentError`."""
    path = folder / PACK_FILE
    document = read_document(path) or {}
    if not isinstance(document, dict):
        raise DocumentError(path, ["expected keys and values"])
    pack = validate_document(Pack, {"name": folder.name, **document}, path)
    if pack.name != folder.name:
        raise DocumentError(path, [f"name: must be the folder's, {folder.name!r}"])
    pack._own_folder = folder
    return pack


def pack_module(pack: str, own_folder: Path | None, name: str) -> ModuleType:
    package = _own_package(own_folder.absolute()) if own_folder else f"{BUILT_IN_PACKAGE}.{pack}"
    # The folder may have gained the file since it was last looked in.
    importlib.invalidate_caches()
    return importlib.import_module(f"{package}.{name}")


@cache
def _own_package(folder: Path) -> str:
    """A package with a name of its own, so that the pack's modules hide no library's."""
    name = f"guarita_pack_{hashlib.sha256(bytes(folder)).hexdigest()[:12]}"
    spec = ModuleSpec(name, loader=None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[name] = module_from_spec(spec)
    return name
