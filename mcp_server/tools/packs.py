"""What a pack says of itself in `pack.yaml`, beside its tools."""

import importlib
from collections.abc import Awaitable, Callable, Collection
from functools import cache
from typing import Any, Self

from pydantic import Field, model_validator
from starlette.types import ASGIApp

from shared.definitions.library import BUILT_IN_PACKAGE, PACK_FILE, built_in_folder
from shared.definitions.tool import FieldName, ToolName
from shared.documents import read_document, validate_document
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
    """Another pack, whose source its SQL tools and datasets read."""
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

    def open_sandbox(self, public_keys: PublicKeys) -> ASGIApp:
        module = importlib.import_module(f"{BUILT_IN_PACKAGE}.{self.name}.sandbox")
        app: ASGIApp = module.create(public_keys)
        return app


def source_of(pack: str) -> str:
    """The name, under a tenant's `sources`, of the database that the pack reads."""
    return load_pack(pack).source or pack


@cache
def load_pack(name: str) -> Pack:
    path = built_in_folder() / name / PACK_FILE
    document = read_document(path, encoding="utf-8") if path.exists() else {}
    return validate_document(Pack, {"name": name, **document}, path)
