"""What a definition file says of any tool. Each kind adds its own keys in a subclass."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self

import jsonschema_rs
from pydantic import Field, StringConstraints, field_validator, model_validator
from pydantic.alias_generators import to_camel

from shared.fields import Slug
from shared.models import FileModel, field_path
from shared.text.formats import MONEY, MOST_DECIMALS
from shared.text.templates import slots
from shared.text.words import did_you_mean
from shared.wire import (
    BRANCH_ARGUMENT,
    IDENTITY_ARGUMENTS,
    MARKDOWN,
    PERIOD_ARGUMENTS,
    ChatHints,
    Restrictions,
)

# Clients prefix a tool's name and drop or rewrite it past 64 characters or outside ASCII.
ToolName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]
FieldName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=64)]

MONEY_LEVEL = 2

_ARGUMENT_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")
_UNPORTABLE_AT_THE_TOP = ("anyOf", "oneOf", "allOf", "not", "if")
_UNPORTABLE_ANYWHERE = ("$ref", "$dynamicRef", "x-mcp-header")


class Annotations(FileModel):
    read_only_hint: bool = True
    destructive_hint: bool = False
    idempotent_hint: bool = True
    open_world_hint: bool = False


class ToolDefinition(FileModel):
    KEY: ClassVar[str]
    """The key that makes a file one of this kind, such as `sql`."""

    name: ToolName
    operation: ToolName
    """What overrides and edge agents know the statement by. Defaults to the name."""
    title: str
    # Claude Code cuts a longer one.
    description: str = Field(max_length=4000)
    active: bool = True
    scope: Slug
    info_level: int = Field(default=1, ge=1)
    guests: bool = False
    same_for: tuple[FieldName, ...] = ()
    """The restrictions that change nothing of its data, as a salesperson's does not of stock."""
    annotations: Annotations = Annotations()

    input_schema: dict[str, Any] = Field(default_factory=lambda: {"type": "object"})
    cpf_argument: str | None = None

    result: Literal["structured", "markdown"] = "structured"
    output_schema: dict[str, Any] = Field(default_factory=dict)
    labels: dict[str, str] = Field(default_factory=dict)
    units: dict[str, str] = Field(default_factory=dict)
    decimals: dict[str, Annotated[int, Field(ge=0, le=MOST_DECIMALS)]] = Field(default_factory=dict)
    info_levels: dict[str, int] = Field(default_factory=dict)

    chat: ChatHints = ChatHints()

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """The tool's own arguments, without those that the server adds."""
        return dict(self.input_schema.get("properties", {}))

    @property
    def required_arguments(self) -> list[str]:
        return list(self.input_schema.get("required", []))

    @cached_property
    def outputs(self) -> dict[str, Any]:
        """The schema of each field that the file declares for its result."""
        if self.result == MARKDOWN:
            return {MARKDOWN: {"type": "string"}}
        return dict(self.output_schema.get("properties", {}))

    @cached_property
    def field_names(self) -> list[str]:
        """Whatever can have a label, a unit or an info level: the outputs, at any depth."""
        return list(_names_in({"properties": self.outputs}))

    @property
    def row_names(self) -> list[str]:
        """What `chat.row` may name."""
        return self.field_names

    @property
    def lowest_level(self) -> int:
        """Below this info level, the tool does not exist."""
        return self.info_level

    @property
    def writes(self) -> bool:
        return not self.annotations.read_only_hint

    @cached_property
    def field_levels(self) -> dict[str, int]:
        """The info level of each field that has one. Any other is open to every caller."""
        money = {name: MONEY_LEVEL for name, unit in self.units.items() if unit == MONEY}
        return money | self.info_levels

    def applies(self, name: str) -> bool:
        """Whether it keeps its data to the keys of the restriction of this name."""
        return False

    def respects(self, only: Restrictions) -> bool:
        """Whether it may exist for a person with these restrictions."""
        return all(name in self.same_for or self.applies(name) for name in only)

    def is_reserved(self, argument: str) -> bool:
        """Whether the server has a use of its own for this name."""
        return argument in IDENTITY_ARGUMENTS or argument in PERIOD_ARGUMENTS

    def replacing(self, built_in: "ToolDefinition") -> Self:
        """This definition, as it stands in for the built-in one of the same name."""
        return self

    def check_kind(self) -> None:
        """The rules of this kind's own keys. Raises `ValueError`, naming the key."""
        if not self.outputs:
            raise ValueError("outputSchema: name the tool's results under `properties`")

    def ignored_keys(self) -> list[str]:
        """Those that the file writes and this kind of tool has no use for."""
        return []

    def warnings(self) -> list[str]:
        """What the file may say, though it does not do what its author will expect."""
        return [f"{key}: has no effect on this `{self.KEY}` tool" for key in self.ignored_keys()]

    def _written(self, *fields: str) -> list[str]:
        return [to_camel(field) for field in fields if field in self.model_fields_set]

    @model_validator(mode="before")
    @classmethod
    def _name_the_operation(cls, data: Any) -> Any:
        if isinstance(data, dict) and not data.get("operation"):
            return {**data, "operation": data.get("name")}
        return data

    @field_validator("input_schema")
    @classmethod
    def _check_input_schema(cls, schema: dict[str, Any]) -> dict[str, Any]:
        # One schema of another type makes clients drop the whole list of tools.
        if schema.get("type") != "object" or not isinstance(schema.get("properties", {}), dict):
            raise ValueError("must have `type: object`, and its arguments under `properties`")
        for name in schema.get("properties", {}):
            if not _ARGUMENT_NAME.fullmatch(str(name)):
                raise ValueError(
                    f"the argument {name!r} may hold only up to 64 ASCII letters, digits and _"
                )
        _check_portable(schema)
        return schema

    @field_validator("output_schema")
    @classmethod
    def _check_output_schema(cls, schema: dict[str, Any]) -> dict[str, Any]:
        _check_portable(schema)
        return schema

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        for name in self.arguments:
            if self.is_reserved(name):
                raise ValueError(
                    f"inputSchema: the argument {name!r} is the server's; leave it out"
                )
        self.check_kind()
        self._check_names()
        for name in self.same_for:
            if self.applies(name):
                raise ValueError(f"sameFor: the tool applies {name!r}, so leave it out here")
        return self

    def _check_names(self) -> None:
        refuse_unknown("labels", self.labels, self.field_names)
        refuse_unknown("units", self.units, self.field_names)
        refuse_unknown("decimals", self.decimals, self.field_names)
        # A misspelt name here would leave a figure open to every level.
        refuse_unknown("infoLevels", self.info_levels, self.field_names)
        refuse_unknown("chat.arguments", self.chat.arguments, self.arguments)
        refuse_unknown("chat.row", slots(list(self.chat.row)), self.row_names)
        watched = [hint.field for hint in self.chat.alerts]
        refuse_unknown("chat.alerts", watched, self.field_names)
        refuse_unknown("chat.patterns", slots(list(self.chat.patterns)), self.chat.arguments)
        refuse_unknown("chat.reply", slots(self.chat.reply), self.outputs)
        if self.cpf_argument:
            refuse_unknown("cpfArgument", [self.cpf_argument], self.required_arguments)


class DeclaredDefinition(ToolDefinition):
    """A tool whose result is what its `outputSchema` declares, as HTTP and Python tools are."""

    per_branch: bool | None = None

    # A SQL tool's keys, which release 0.1.0 took from any tool to no effect.
    dated: bool = False
    metrics: tuple[FieldName, ...] = ()
    columns: tuple[FieldName, ...] = ()
    not_additive: tuple[str, ...] = ()

    @property
    def is_per_branch(self) -> bool:
        if self.per_branch is None:
            return BRANCH_ARGUMENT in self.arguments
        return self.per_branch

    @property
    def row_names(self) -> list[str]:
        return list(self.columns) or self.field_names

    def ignored_keys(self) -> list[str]:
        return self._written("dated", "metrics", "columns", "not_additive")


def refuse_unknown(key: str, names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            raise ValueError(f"{key}: {name!r} is not declared. {did_you_mean(name, known)}")


def _check_portable(schema: dict[str, Any]) -> None:
    """Real clients flatten combinators, turn referenced objects into text, or drop the tool."""
    text = json.dumps(schema)
    found = [key for key in _UNPORTABLE_AT_THE_TOP if key in schema]
    found += [key for key in _UNPORTABLE_ANYWHERE if f'"{key}":' in text]
    if found:
        raise ValueError(
            f"MCP clients mishandle `{found[0]}` here; write the schema out without it"
        )
    try:
        jsonschema_rs.validator_for(schema)
    except jsonschema_rs.ValidationError as error:
        raise ValueError(f"{field_path(error.instance_path)}: {error.message}") from error
    refuse_unknown("required", schema.get("required", []), schema.get("properties", {}))


def _names_in(schema: Any) -> Iterator[str]:
    if not isinstance(schema, dict):
        return
    yield from _names_in(schema.get("items"))
    for name, part in schema.get("properties", {}).items():
        yield name
        yield from _names_in(part)
