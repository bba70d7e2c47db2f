"""Trying a tenant's sources: each read-only tool is called through the gate, for one branch."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

from mcp_server.auth.callers import Caller
from mcp_server.auth.credentials import EVERY
from mcp_server.auth.people import People
from mcp_server.gate import Gate
from mcp_server.tools.tool import Tool
from shared.definitions.dataset import DatasetDefinition
from shared.sql.connection_faults import unreached
from shared.tenants.tenant import Tenant
from shared.wire import Branch, CallError, ErrorCode

Skip = Literal["writes", "open_world", "needs_values", "needs_step", "optional"]

# After one of these, a source's other tools would all say the same.
_OF_A_WHOLE_SOURCE = (
    ErrorCode.SOURCE_NOT_CONFIGURED,
    ErrorCode.SOURCE_UNAVAILABLE,
    ErrorCode.AGENT_OFFLINE,
)
_PLACEHOLDERS = {"integer": 1, "number": 1, "boolean": False, "array": []}
_NEEDS_REAL_VALUES = (
    ErrorCode.INVALID_ARGUMENTS,
    ErrorCode.SOURCE_REFUSED,
    ErrorCode.USER_NOT_ALLOWED,
)


@dataclass(frozen=True)
class ToolTrial:
    tool: Tool
    skip: Skip | None = None
    error: CallError | None = None


@dataclass
class SourceTrial:
    name: str
    tools: list[ToolTrial] = field(default_factory=list)
    error: CallError | None = None


async def try_sources(
    gate: Gate, people: People, tenant: Tenant, *, credential_id: str
) -> list[SourceTrial]:
    branches = (await people.tenant_branches(tenant))[:1] or (Branch(code="0"),)
    caller = Caller(
        kind="integrator",
        credential_id=credential_id,
        name=None,
        tenants={tenant.tenant_id: tenant.model_copy(update={"branches": branches})},
        scopes=frozenset({EVERY}),
    )
    tools = await gate.tools_for(caller)
    names = sorted({source_name(tool) for tool in tools})
    return [
        await _try_source(gate, caller, name, (one for one in tools if source_name(one) == name))
        for name in names
    ]


def source_name(tool: Tool) -> str:
    """A tool that reads no source stands under its pack."""
    source = tool.signature.source
    return source.name if source else tool.pack


def is_optional(tool: Tool) -> bool:
    """Whether a source that lacks this tool's table is still in order."""
    return isinstance(tool.definition, DatasetDefinition) and tool.definition.dataset.optional


async def _try_source(gate: Gate, caller: Caller, name: str, tools: Iterable[Tool]) -> SourceTrial:
    trial = SourceTrial(name)
    for tool in tools:
        tried = await _try_tool(gate, caller, tool)
        if tried.error and tried.error.code in _OF_A_WHOLE_SOURCE:
            trial.error = tried.error
            break
        trial.tools.append(tried)
    return trial


async def _try_tool(gate: Gate, caller: Caller, tool: Tool) -> ToolTrial:
    definition = tool.definition
    if definition.writes:
        return ToolTrial(tool, skip="writes")
    if definition.annotations.open_world_hint:
        return ToolTrial(tool, skip="open_world")
    required = definition.required_arguments
    arguments = {argument: _placeholder(definition.arguments[argument]) for argument in required}
    try:
        result = await gate.call(caller, definition.name, arguments)
    except CallError as error:
        if error.code in _NEEDS_REAL_VALUES:
            return ToolTrial(tool, skip="needs_values")
        if error.code is ErrorCode.SOURCE_NOT_CONFIGURED and is_optional(tool):
            return ToolTrial(tool, skip="optional")
        return ToolTrial(tool, error=error)
    return ToolTrial(tool, skip="needs_step" if result.outcome == "step_required" else None)


def _placeholder(schema: Mapping[str, Any]) -> Any:
    """A value that may match nothing, which still proves the tables, columns and rights."""
    given = schema.get("examples") or schema.get("enum")
    if given:
        return given[0]
    if schema.get("format") == "date":
        return date.today().isoformat()
    if schema.get("type") == "string":
        return "1" * max(schema.get("minLength", 1), 1)
    return schema.get("minimum") or _PLACEHOLDERS.get(str(schema.get("type")))


def cause_of(error: CallError) -> str:
    """What the source itself said, which the operator may see and a caller may not."""
    said = str(error.__cause__ or "").partition("\n")[0]
    return ": ".join(filter(None, [unreached(error), said]))
