"""A tool as the server offers it, whatever its kind."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import mcp_types

from shared.definitions.arguments import ArgumentChecker
from shared.definitions.library import D_co, LoadedTool
from shared.tenants.tenant import SourceType
from shared.wire import DatasetHints, RepeatWords

Schemas = Mapping[str, Any]
"""JSON Schemas by name."""


class SourceUse(NamedTuple):
    name: str
    """Under the tenant's `sources`."""
    types: tuple[SourceType, ...]
    """What it can be, besides `mock`."""


class JourneyPlace(NamedTuple):
    name: str
    step: int
    repeat_words: RepeatWords | None = None


@dataclass(frozen=True, kw_only=True)
class Signature:
    """What its kind says of a tool, for the listing and the gate."""

    added_arguments: Schemas = field(default_factory=dict)
    """Those that the kind takes beside the tool's own, the branch and the period."""
    narrowed_by: tuple[str, ...] = ("tenantId",)
    """The identity arguments that it takes. With none, it is the same for every tenant."""
    branches: Literal["one", "total"] | None = None
    """For a tool that is per branch: whether a call runs for one, or can also add several up."""
    asks_across_branches: Callable[[Mapping[str, Any]], bool] | None = None
    """Whether a call's arguments mean all of the caller's branches, when they name none."""
    dated: bool = False
    result_fields: Schemas
    source: SourceUse | None = None
    journey: JourneyPlace | None = None
    phone_argument: str | None = None
    dataset: DatasetHints | None = None
    only_totals: bool = False


@dataclass(frozen=True)
class Tool(LoadedTool[D_co]):
    signature: Signature
    listing: mcp_types.Tool
    checker: ArgumentChecker
    by_level: Mapping[int, "Tool[D_co]"] = field(default_factory=dict)

    def at(self, level: int | None) -> "Tool[D_co]":
        """As a caller of this info level is offered it. `None` is every level."""
        reached = [each for each in self.by_level if level is not None and each <= level]
        return self.by_level[max(reached)] if reached else self

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.listing.model_dump_json().encode()).digest()
