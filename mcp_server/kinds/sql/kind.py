"""SQL tools: a statement that runs once for each branch, and gives metrics and rows."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from mcp_server.kinds.sql.checks import pack_warnings
from mcp_server.kinds.sql.report import build_report
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import DATABASE_TYPES, query_faults
from mcp_server.sources.databases import Sources
from mcp_server.tools.call import AdmittedCall
from mcp_server.tools.kind import Finding, Kind, Resources, Run
from mcp_server.tools.listing import BRANCH_SCHEMAS, PERIOD_SCHEMAS, declared_fields
from mcp_server.tools.periods import Period, resolve_period
from mcp_server.tools.results import Result, ask_to_choose
from mcp_server.tools.tool import Schemas, Signature, SourceUse, Tool
from shared.definitions.library import LoadedTool
from shared.definitions.sql import SqlDefinition
from shared.sql.direct import variable_faults
from shared.sql.queries import Query
from shared.sql.source import Table
from shared.tenants.tenant import Tenant
from shared.wire import BRANCH_ARGUMENT, IDENTITY_ARGUMENTS, Branch, CallError, Choice, ErrorCode

# So that a total over many branches does not fill the source's queue.
_BRANCHES_AT_ONCE = 8

SqlCall = AdmittedCall[SqlDefinition]


class SqlKind(Kind[SqlDefinition]):
    definition = SqlDefinition

    def signature(self, tool: LoadedTool[SqlDefinition]) -> Signature:
        definition = tool.definition
        added: dict[str, Any] = {}
        if definition.per_branch:
            added |= BRANCH_SCHEMAS
        if definition.dated:
            added |= PERIOD_SCHEMAS
        return Signature(
            added_arguments=added,
            narrowed_by=IDENTITY_ARGUMENTS,
            result_fields=declared_fields(definition) or _report_fields(definition),
            source=SourceUse(tool.pack, DATABASE_TYPES),
        )

    def open(self, resources: Resources) -> AbstractAsyncContextManager[Run[SqlDefinition]]:
        return nullcontext(partial(_run, resources.sources, resources.settings))

    def check_settings(
        self, tools: Sequence[Tool[SqlDefinition]], settings: ServerSettings
    ) -> Iterable[str]:
        return variable_faults(settings, tools)

    def check_tenant(
        self, tools: Sequence[Tool[SqlDefinition]], tenant: Tenant, settings: ServerSettings
    ) -> Iterable[Finding]:
        for fault in query_faults(tenant, tools, settings):
            yield Finding("fault", f"tenant {tenant.tenant_id}: {fault}")
        for warning in pack_warnings(tools, tenant, settings):
            yield Finding("warning", warning)


def _report_fields(definition: SqlDefinition) -> Schemas:
    metrics = {name: {"type": ["number", "null"]} for name in definition.metrics}
    return {
        "metricas": {"type": "object", "properties": metrics},
        "labels": {"type": "object"},
        "units": {"type": "object"},
        "rows": {"type": "array", "items": {"type": "object"}},
        "truncated": {"type": "boolean"},
    }


async def _run(sources: Sources, settings: ServerSettings, call: SqlCall) -> Result:
    definition = call.definition
    zone = call.view.tenant.zone
    now = datetime.now(zone)
    about: dict[str, Any] = {"tenantId": call.tenant_id, "branchId": None}

    period = None
    if definition.dated:
        period = resolve_period(call.arguments, today=now.date(), max_days=settings.max_period_days)
        about["period"] = {"from": period.first.isoformat(), "to": period.last.isoformat()}

    branches = _branches(call) if definition.per_branch else ()
    if len(branches) == 1:
        call.entry.branch_id = branches[0].code
        about["branchId"] = branches[0].code
    elif branches and call.view.person:
        choices = map(Choice.of_branch, branches)
        question = ask_to_choose(definition.name, BRANCH_ARGUMENT, "De qual filial?", choices)
        return replace(question, about=about)
    elif branches:
        about["branchIds"] = [branch.code for branch in branches]

    tables = await _read(sources, call, branches, period, now)
    found = build_report(definition, tables, zone, max_rows=settings.sql_max_rows)
    if found.data_date:
        about["dataDate"] = found.data_date
    about["asOf"] = now.isoformat(timespec="seconds")
    return Result(outcome=found.outcome, data=found.report, about=about)


def _branches(call: SqlCall) -> tuple[Branch, ...]:
    if BRANCH_ARGUMENT in call.arguments:
        return (call.view.branch(call.arguments[BRANCH_ARGUMENT]),)
    if not call.view.branches:
        message = "No branch is open to this caller. Ask the administrator for one."
        raise CallError(ErrorCode.NO_BRANCHES, message)
    return call.view.branches


async def _read(
    sources: Sources,
    call: SqlCall,
    branches: Sequence[Branch],
    period: Period | None,
    now: datetime,
) -> dict[str | None, Table]:
    """Each branch's table by its code, which is `None` for a tool that has no branches."""
    definition = call.definition
    tenant = call.view.tenant
    arguments = {
        name: value for name, value in call.arguments.items() if name in definition.arguments
    }

    async def read_branch(code: str | None) -> Table:
        query = Query(
            operation=definition.operation,
            timezone=tenant.timezone,
            local_now=now.replace(tzinfo=None, microsecond=0),
            branch_id=code,
            period=(period.first, period.last) if period else None,
            arguments=arguments,
        )
        return await sources.run(tenant, call.tool, query)

    if len(branches) <= 1:
        code = branches[0].code if branches else None
        return {code: await read_branch(code)}
    tables: dict[str | None, Table] = {}
    for start in range(0, len(branches), _BRANCHES_AT_ONCE):
        codes = [branch.code for branch in branches[start : start + _BRANCHES_AT_ONCE]]
        found = await asyncio.gather(*map(read_branch, codes))
        tables.update(zip(codes, found, strict=True))
    return tables
