"""Datasets: one file, and a tool that answers any combination of its members."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from functools import partial

from mcp_server.kinds.dataset.answers import find_answer
from mcp_server.kinds.dataset.checks import check_on_databases, level_warnings, source_warnings
from mcp_server.kinds.dataset.doubts import settle_doubt
from mcp_server.kinds.dataset.filters import Doubt, narrow
from mcp_server.kinds.dataset.lookups import look_up
from mcp_server.kinds.dataset.question import asks_across_branches, read_question
from mcp_server.kinds.dataset.reading import reading_of
from mcp_server.kinds.dataset.report import Reporter
from mcp_server.kinds.dataset.schema import RESULT_FIELDS, argument_schemas, dataset_hints
from mcp_server.kinds.dataset.source import DatasetCall, DatasetSource
from mcp_server.kinds.dataset.standing import standing_of
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import DATABASE_TYPES
from mcp_server.sources.databases import Sources
from mcp_server.tools.coverage import Coverage
from mcp_server.tools.kind import Finding, Kind, Resources, Run
from mcp_server.tools.results import Result
from mcp_server.tools.tool import Signature, SourceUse, Tool
from shared.definitions.dataset import Dataset, DatasetDefinition
from shared.definitions.library import LoadedTool
from shared.sql.queries import restrictions_for
from shared.sql.source import failed
from shared.tenants.tenant import Tenant
from shared.wire import IDENTITY_ARGUMENTS


class DatasetKind(Kind[DatasetDefinition]):
    definition = DatasetDefinition

    def signature(self, tool: LoadedTool[DatasetDefinition]) -> Signature:
        return _signature(tool.definition.seen_at(None), tool.source)

    def signatures_by_level(self, tool: LoadedTool[DatasetDefinition]) -> Mapping[int, Signature]:
        by_level = tool.definition.by_level
        return {level: _signature(dataset, tool.source) for level, dataset in by_level.items()}

    def open(self, resources: Resources) -> AbstractAsyncContextManager[Run[DatasetDefinition]]:
        return nullcontext(partial(_run, resources.sources, resources.settings))

    def check_tool(self, tool: Tool[DatasetDefinition]) -> Iterable[str]:
        return level_warnings(tool.definition)

    async def check_tenant(
        self,
        tools: Sequence[Tool[DatasetDefinition]],
        tenant: Tenant,
        settings: ServerSettings,
        sources: Sources,
    ) -> Iterable[Finding]:
        warnings = [Finding("warning", text) for text in source_warnings(tools, tenant, settings)]
        return warnings + await check_on_databases(tools, tenant, settings, sources)


def _signature(dataset: Dataset, source: str) -> Signature:
    return Signature(
        added_arguments=argument_schemas(dataset),
        narrowed_by=IDENTITY_ARGUMENTS,
        branches="total" if dataset.branch else None,
        asks_across_branches=asks_across_branches,
        result_fields=RESULT_FIELDS,
        source=SourceUse(source, DATABASE_TYPES),
        dataset=dataset_hints(dataset),
    )


async def _run(sources: Sources, settings: ServerSettings, call: DatasetCall) -> Result:
    source = DatasetSource(sources, call)
    dataset = call.definition.seen_at(call.view.max_info_level)
    if "lookup" in call.arguments:
        return _covering(await look_up(source, dataset, settings), call, call.coverage)

    today = call.coverage.now.date()
    question = read_question(
        call.arguments,
        dataset,
        today=today,
        settings=settings,
        for_spreadsheet=call.context.for_spreadsheet,
    )
    narrowing = await narrow(source, question, seconds=settings.limits.timeout_seconds)
    if isinstance(narrowing, Doubt):
        return _covering(settle_doubt(narrowing, call), call, call.coverage)

    codes = [branch.code for branch in narrowing.branches]
    filters = [each.by_keys() for each in narrowing.filters]
    try:
        answer = await find_answer(source, question, codes, filters)
        report = Reporter(question, answer, narrowing.branches, call.view.tenant.zone).result
        result = await asyncio.to_thread(report) if question.for_spreadsheet else report()
    except (ArithmeticError, ValueError) as error:
        raise failed("a column does not hold the number or date that the file says") from error
    only = restrictions_for(call.definition, call.view.only) or {}
    reading = reading_of(question, narrowing, answer, call.view, only=only)
    if call.context.is_trial:
        result = replace(result, standing=standing_of(call, question, narrowing, only))
    coverage = replace(call.coverage, branches=narrowing.branches, period=question.periods.current)
    return _covering(replace(result, about={"reading": reading, **result.about}), call, coverage)


def _covering(result: Result, call: DatasetCall, coverage: Coverage) -> Result:
    about = {"tenantId": call.tenant_id, **coverage.to_wire(), **result.about}
    about["asOf"] = coverage.now.isoformat(timespec="seconds")
    return replace(result, about=about)
