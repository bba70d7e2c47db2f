"""Checks of one tenant's sources, tools and edge agent, and of how it is run."""

from collections.abc import AsyncIterator, Iterator, Sequence

from guarita.doctor.agents import PULL
from guarita.doctor.findings import Finding
from guarita.settings import StackSettings
from mcp_server.manage.tools.trials import Skip, ToolTrial, cause_of, try_sources
from mcp_server.services import Services
from mcp_server.sources.configuration import source_type
from mcp_server.tools.engines import check_on_engines
from shared.db.history.usage import month_spend
from shared.db.store import Store
from shared.definitions.library import DEFAULT_PACK
from shared.sql.engines.drivers import lacks_driver
from shared.tenants.tenant import Tenant
from shared.wire import CallError, ErrorCode

_SOURCE_FIXES = {
    ErrorCode.SOURCE_NOT_CONFIGURED: "Set `sources.{pack}`, or take {pack} off `packs`.",
    ErrorCode.SOURCE_UNAVAILABLE: "Check the address and password in `sources.{pack}`, and that "
    "it lets this machine in. Behind an edge agent, run `guarita-edge check` there.",
    ErrorCode.AGENT_OFFLINE: "Start the edge agent at the customer's site, and run "
    "`guarita-edge check` there.",
}
_TOOL_FIXES = {
    ErrorCode.SOURCE_TIMEOUT: "The source is slow to answer this. Add an index, or narrow it.",
    ErrorCode.OPERATION_UNKNOWN: f"{PULL} An agent of 0.1.0 needs an upgrade first.",
    ErrorCode.DEFINITION_MISMATCH: PULL,
}
_SKIPS: dict[Skip, str] = {
    "writes": "it changes data",
    "open_world": "it reaches outside the company",
    "needs_values": "it needs real values; use `guarita tools test`",
    "needs_step": "it follows another step",
    "optional": "the source lacks its optional table",
}
_USUAL_FIX = (
    "Fit the tool's definition to this source, or run "
    "`guarita tools disable {name} --tenant {tenant}`."
)


async def check_tools(services: Services, tenant: Tenant) -> AsyncIterator[Finding]:
    trials = await try_sources(services.gate, services.people, tenant, credential_id="cli:doctor")
    for source in trials:
        subject = f"source {source.name}"
        kind = source_type(tenant, source.name, services.settings)
        if source.error:
            fix = _SOURCE_FIXES[source.error.code].format(pack=source.name)
            if lacks_driver(source.error):
                where = "the edge agent" if kind == "edge-agent" else "Guarita"
                fix = f"Install that where {where} runs, and restart it."
            yield Finding("FAILED", subject, _explain(source.error), fix)
        elif kind:
            yield Finding("ok", subject, kind)
        for finding in _of_tools(source.tools, tenant.tenant_id):
            yield finding
    tools = [trial.tool for source in trials for trial in source.tools]
    async for severity, text in check_on_engines(
        tools, tenant, services.settings, services.sources
    ):
        if severity == "warning":
            yield Finding("warning", text)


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


def _of_tools(trials: Sequence[ToolTrial], tenant_id: str) -> Iterator[Finding]:
    """One finding stands for the warehouse's tools if they all fail for one reason."""
    warehouse = [
        each for each in trials if each.tool.is_built_in and each.tool.pack == DEFAULT_PACK
    ]
    errors = [
        each.error
        for each in warehouse
        if each.error and each.error.code == ErrorCode.SOURCE_FAILED
    ]
    if len(errors) == len(warehouse) > 1 and len({error.message for error in errors}) == 1:
        trials = [each for each in trials if each not in warehouse]
        yield Finding(
            "FAILED",
            f"the built-in {DEFAULT_PACK} tools",
            f"none runs on this database. The first says: {_explain(errors[0])}",
            "If the company uses only its own tools, run "
            f"`guarita tools disable {DEFAULT_PACK} --tenant {tenant_id}`.",
        )
    for trial in trials:
        yield _of_tool(trial, tenant_id)


def _of_tool(trial: ToolTrial, tenant_id: str) -> Finding:
    name = trial.tool.definition.name
    subject = f"tool {name}"
    if trial.error:
        fix = _TOOL_FIXES.get(trial.error.code, _USUAL_FIX).format(name=name, tenant=tenant_id)
        return Finding("FAILED", subject, _explain(trial.error), fix)
    return Finding("skipped", subject, _SKIPS[trial.skip]) if trial.skip else Finding("ok", subject)


def _explain(error: CallError) -> str:
    return cause_of(error) or error.message
