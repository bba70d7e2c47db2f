"""SQL tools: a statement that runs once for each branch, and gives metrics and rows."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial

from mcp_server.kinds.sql.checks import definition_warnings, tenant_warnings
from mcp_server.kinds.sql.report import build_report
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import DATABASE_TYPES, source_type
from mcp_server.sources.databases import Sources
from mcp_server.tools.call import AdmittedCall
from mcp_server.tools.kind import Finding, Kind, Resources, Run
from mcp_server.tools.listing import declared_fields
from mcp_server.tools.results import Result
from mcp_server.tools.tool import Schemas, Signature, SourceUse, Tool
from shared.definitions.library import LoadedTool
from shared.definitions.sql import SqlDefinition
from shared.sql.queries import Query, restrictions_for
from shared.sql.tables import Table
from shared.tenants.tenant import Tenant
from shared.wire import IDENTITY_ARGUMENTS, CallError, ErrorCode

# So that a total over many branches does not fill the source's queue.
_BRANCHES_AT_ONCE = 8
_ONLY_NEAR_NAMES = "Não achei exatamente esse nome. Confira se é algum destes, que são parecidos."

SqlCall = AdmittedCall[SqlDefinition]


class SqlKind(Kind[SqlDefinition]):
    definition = SqlDefinition

    def signature(self, tool: LoadedTool[SqlDefinition]) -> Signature:
        definition = tool.definition
        return Signature(
            branches="total" if definition.per_branch else None,
            dated=definition.dated,
            narrowed_by=IDENTITY_ARGUMENTS,
            result_fields=declared_fields(definition) or _report_fields(definition),
            source=SourceUse(tool.source, DATABASE_TYPES),
            only_totals=bool(definition.metrics) and not definition.columns,
        )

    def open(self, resources: Resources) -> AbstractAsyncContextManager[Run[SqlDefinition]]:
        return nullcontext(partial(_run, resources.sources, resources.settings))

    def check_tool(self, tool: Tool[SqlDefinition]) -> Iterable[str]:
        return definition_warnings(tool.definition)

    async def check_tenant(
        self,
        tools: Sequence[Tool[SqlDefinition]],
        tenant: Tenant,
        settings: ServerSettings,
        sources: Sources,
    ) -> Iterable[Finding]:
        return [Finding("warning", each) for each in tenant_warnings(tools, tenant, settings)]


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
    coverage = call.coverage
    if len(coverage.branches) > 1:
        tables = await _read_several(sources, settings, call)
    else:
        code = coverage.only_branch.code if coverage.only_branch else None
        tables = {code: await _read(sources, call, code)}
    zone = call.view.tenant.zone
    found = build_report(call.definition, tables, zone, limits=settings.limits.table)
    about = {"tenantId": call.tenant_id, **coverage.to_wire()}
    if found.data_date:
        about["dataDate"] = found.data_date
    about["asOf"] = coverage.now.isoformat(timespec="seconds")
    message = _ONLY_NEAR_NAMES if found.is_approximate else None
    return Result(outcome=found.outcome, data=found.report, about=about, message=message)


async def _read_several(
    sources: Sources, settings: ServerSettings, call: SqlCall
) -> dict[str | None, Table]:
    """All of them together have as long as one would have. One that fails stops the others."""
    source = call.tool.source
    has_agent = source_type(call.view.tenant, source, settings) == "edge-agent"
    seconds = settings.limits.deadline_seconds
    if has_agent:
        seconds = settings.edge_agent_timeout_ms / 1000
    codes = [branch.code for branch in call.coverage.branches]
    unread = iter(codes)
    tables = {}

    async def keep_reading() -> None:
        for code in unread:
            tables[code] = await _read(sources, call, code)

    readers = [asyncio.create_task(keep_reading()) for _ in codes[:_BRANCHES_AT_ONCE]]
    try:
        await asyncio.wait_for(asyncio.gather(*readers), seconds)
    except TimeoutError:
        message = f"{len(codes)} branches took over {seconds:g} s together. Ask for one at a time."
        raise CallError(ErrorCode.SOURCE_TIMEOUT, message) from None
    finally:
        for reader in readers:
            reader.cancel()
    return {code: tables[code] for code in codes}


async def _read(sources: Sources, call: SqlCall, branch_id: str | None) -> Table:
    definition = call.definition
    tenant = call.view.tenant
    period = call.coverage.period
    query = Query(
        operation=definition.operation,
        timezone=tenant.timezone,
        local_now=call.coverage.now.replace(tzinfo=None, microsecond=0),
        branch_id=branch_id,
        period=(period.first, period.last) if period else None,
        arguments={
            name: value for name, value in call.arguments.items() if name in definition.arguments
        },
        only=restrictions_for(definition, call.view.only),
    )
    return await sources.run(tenant, call.tool.source, call.tool, query)
