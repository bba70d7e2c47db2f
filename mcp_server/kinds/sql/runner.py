"""The call of a SQL tool: its period and branches are settled, and then its report is run."""

from datetime import datetime
from functools import partial

from mcp_server.kinds.sql.report import Question, run_report
from mcp_server.settings import ServerSettings
from mcp_server.sources.databases import Sources
from mcp_server.tools.call import Admitted, Result
from mcp_server.tools.periods import resolve_period
from mcp_server.tools.results import ask_to_choose
from shared.wire import BRANCH_ARGUMENT, Branch, CallError, Choice, ErrorCode


async def call_report(call: Admitted, sources: Sources, settings: ServerSettings) -> Result:
    definition, view, tenant = call.tool.definition, call.view, call.view.tenant
    now = datetime.now(tenant.zone)
    about: Result = {"tenantId": tenant.tenant_id, "branchId": None}
    period = None
    if definition.dated:
        period = resolve_period(call.arguments, today=now.date(), max_days=settings.max_period_days)
        about["period"] = {"from": period.first.isoformat(), "to": period.last.isoformat()}

    branches = _branches(call) if definition.per_branch else ()
    if len(branches) == 1:
        about["branchId"] = call.entry.branch_id = branches[0].code
    elif branches and view.person:
        choices = map(Choice.of_branch, branches)
        return about | ask_to_choose(definition.name, BRANCH_ARGUMENT, "De qual filial?", choices)
    elif branches:
        about["branchIds"] = [branch.code for branch in branches]

    question = Question(definition, view, call.arguments, branches, period, now)
    run = partial(sources.run, tenant, call.tool)
    report = await run_report(question, run, max_rows=settings.sql_max_rows)
    return {**about, **report, "asOf": now.isoformat(timespec="seconds")}


def _branches(call: Admitted) -> tuple[Branch, ...]:
    if BRANCH_ARGUMENT in call.arguments:
        return (call.view.branch(call.arguments[BRANCH_ARGUMENT]),)
    if not call.view.branches:
        message = "No branch is open to this caller. Ask the administrator for one."
        raise CallError(ErrorCode.NO_BRANCHES, message)
    return call.view.branches
