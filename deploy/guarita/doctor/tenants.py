"""Checks of one tenant's sources, tools and edge agent, and of how it is run."""

from collections.abc import AsyncIterator, Mapping
from datetime import date
from itertools import groupby
from typing import Any

from guarita.doctor.findings import Finding
from guarita.settings import StackSettings
from mcp_server.auth.callers import Caller
from mcp_server.auth.credentials import EVERY
from mcp_server.services import Services
from mcp_server.sources.configuration import source_type
from mcp_server.tools.tool import Tool
from shared.db.history.usage import month_spend
from shared.db.store import Store
from shared.tenants.tenant import Tenant
from shared.wire import Branch, CallError, ErrorCode

_PLACEHOLDERS = {"integer": 1, "number": 1, "boolean": False, "array": []}
# After one of these, a source's other tools would all say the same.
_SOURCE_FIXES = {
    ErrorCode.SOURCE_NOT_CONFIGURED: "Set `sources.{pack}`, or take {pack} off `packs`.",
    ErrorCode.SOURCE_UNAVAILABLE: "Check the address and password in `sources.{pack}`, and that "
    "it lets this machine in. Behind an edge agent, run `guarita-edge check` there.",
    ErrorCode.AGENT_OFFLINE: "Start the edge agent at the customer's site, and run "
    "`guarita-edge check` there.",
}
_TOOL_FIXES = {
    ErrorCode.SOURCE_TIMEOUT: "The source is slow to answer this. Add an index, or narrow it.",
    ErrorCode.OPERATION_UNKNOWN: "Copy this tool's file to the edge agent, or upgrade the agent.",
}
_NEEDS_REAL_VALUES = (
    ErrorCode.INVALID_ARGUMENTS,
    ErrorCode.SOURCE_REFUSED,
    ErrorCode.USER_NOT_ALLOWED,
)
_USUAL_FIX = (
    "Fit the tool's definition to this source, or run "
    "`guarita tools disable {name} --tenant {tenant}`."
)


async def check_tools(services: Services, tenant: Tenant) -> AsyncIterator[Finding]:
    """Calls each read-only tool through the gate, for one branch."""
    branches = (await services.people.tenant_branches(tenant))[:1] or (Branch(code="0"),)
    narrowed = {tenant.tenant_id: tenant.model_copy(update={"branches": branches})}
    caller = Caller(
        kind="integrator",
        credential_id="cli:doctor",
        name=None,
        tenants=narrowed,
        scopes=frozenset({EVERY}),
    )
    tools = sorted(await services.gate.tools_for(caller), key=lambda tool: tool.pack)
    for pack, group in groupby(tools, key=lambda tool: tool.pack):
        kind = source_type(tenant, pack, services.settings)
        findings = []
        source = Finding("ok", f"source {pack}", kind or "")
        for tool in group:
            try:
                findings.append(await _try(services, caller, tool, tenant.tenant_id))
            except CallError as error:
                fix = _SOURCE_FIXES[error.code].format(pack=pack)
                source = Finding("FAILED", source.subject, _explain(error), fix)
                break
        if kind or source.verdict != "ok":
            yield source
        for finding in findings:
            yield finding


async def check_operations(
    settings: StackSettings, store: Store, tenant: Tenant
) -> AsyncIterator[Finding]:
    handoff = tenant.handoff
    if tenant.phone_number_id and not (handoff.attendants or handoff.contact):
        detail = "Meta requires a way to reach a person, and there is none"
        yield Finding(
            "warning", "handoff", detail, "Set `handoff.attendants` or `handoff.contact`."
        )
    budget = tenant.monthly_budget
    if budget is None:
        return
    spent = await month_spend(store.db, tenant)
    detail = f"R$ {spent:.2f} of R$ {budget:.2f} spent this month"
    if float(spent) >= budget:
        fix = "Raise `monthlyBudget`. Until then the assistant answers by rule and in text."
        yield Finding("warning", "budget", detail, fix)
    elif not tenant.prices.over(settings.prices).to_wire():
        fix = "Set PRICES, or the tenant's `prices`."
        yield Finding("warning", "budget", "nothing has a price, so it is never reached", fix)
    else:
        yield Finding("ok", "budget", detail)


async def _try(services: Services, caller: Caller, tool: Tool, tenant_id: str) -> Finding:
    """Raises `CallError` when the fault is the whole source's."""
    definition = tool.definition
    name = definition.name
    subject = f"tool {name}"
    if not definition.annotations.read_only_hint:
        return Finding("skipped", subject, "it changes data")
    if definition.annotations.open_world_hint:
        return Finding("skipped", subject, "it reaches outside the company")
    required = definition.input_schema.get("required", [])
    arguments = {argument: _placeholder(definition.arguments[argument]) for argument in required}
    try:
        result = await services.gate.call(caller, name, arguments)
    except CallError as error:
        if error.code in _SOURCE_FIXES:
            raise
        if error.code in _NEEDS_REAL_VALUES:
            return Finding("skipped", subject, "it needs real values; use `guarita tools test`")
        fix = _TOOL_FIXES.get(error.code, _USUAL_FIX).format(name=name, tenant=tenant_id)
        return Finding("FAILED", subject, _explain(error), fix)
    if result.outcome == "step_required":
        return Finding("skipped", subject, "it follows another step")
    return Finding("ok", subject)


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


def _explain(error: CallError) -> str:
    """What the source itself said, which the operator may see and a caller may not."""
    return str(error.__cause__ or "").partition("\n")[0] or error.message
