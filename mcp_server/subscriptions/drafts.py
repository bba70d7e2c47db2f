"""From a request to what would be saved, by making its call once as a trial."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Any

from mcp_server.settings import ServerSettings
from mcp_server.subscriptions import wording
from mcp_server.subscriptions.conditions import arguments_to_watch, settle_watch
from mcp_server.tools.coverage import Coverage, branch_argument, settle_coverage
from mcp_server.tools.listing import is_write_only
from mcp_server.tools.permissions import View
from mcp_server.tools.results import Report, Result
from mcp_server.tools.tool import Tool
from shared.subscriptions.alerts import AlertState, check
from shared.subscriptions.calendars import Calendar
from shared.subscriptions.periods import with_dates
from shared.subscriptions.saved import Saved, SavedAlert, SavedReport
from shared.subscriptions.schedules import next_due, shortest_gap
from shared.subscriptions.watches import MissingFieldError, Observation, is_about_other_names
from shared.subscriptions.wire import (
    NewAlert,
    NewReport,
    PeriodUnit,
    RelativePeriod,
    SavedCall,
    Schedule,
)
from shared.text.words import did_you_mean
from shared.wire import BRANCH_ARGUMENT, PERIOD_ARGUMENTS, CallError, ErrorCode

TryCall = Callable[[str, Mapping[str, Any]], Awaitable[Result]]
"""Makes a call through the gate, as the caller."""

_USUAL_UNITS: dict[str, PeriodUnit] = {
    "today": "dia",
    "week": "semana",
    "month": "mes",
    "year": "ano",
}


@dataclass(frozen=True)
class Draft:
    saved: Saved
    terms: str
    state: AlertState | None = None
    holds_already: bool = False


@dataclass(frozen=True)
class _Settled:
    call: SavedCall
    subject: str
    reading: str


@dataclass(frozen=True, kw_only=True)
class Drafter:
    settings: ServerSettings
    view: View
    tools: Mapping[str, Tool]
    """Those that the caller may use."""
    try_call: TryCall
    now: datetime

    @property
    def _calendar(self) -> Calendar:
        return Calendar.of(self.view.tenant)

    @property
    def _today(self) -> date:
        return self.now.astimezone(self.view.tenant.zone).date()

    async def draft(self, request: NewReport | NewAlert) -> Draft | Result:
        """A `Result` is the trial's own question, or says that it found nothing."""
        tool = self._find_tool(request.tool)
        arguments = self._read_arguments(tool, request)
        if isinstance(request, NewReport):
            self._check_schedule(request.schedule)
        else:
            arguments = arguments_to_watch(tool, arguments, request.condition)
        try:
            dated = with_dates(arguments, request.period, self._calendar, self._today)
        except ValueError as error:
            raise CallError(ErrorCode.INVALID_PERIOD, f"period: {error}.") from error
        trial = await self.try_call(request.tool, dated)
        if trial.outcome not in ("ok", "not_found"):
            return trial
        if trial.outcome == "not_found" and tool.signature.dataset and not trial.standing:
            return Result(outcome="not_found", message=trial.message)
        if is_about_other_names(trial.to_wire()):
            return Result(outcome="not_found", message=wording.ONLY_NEAR_NAMES)

        settled = self._settle(tool, request, arguments, trial)
        if isinstance(request, NewAlert):
            return self._draft_alert(tool, request, settled, trial)
        report = SavedReport(
            call=settled.call,
            subject=settled.subject,
            reading=settled.reading,
            description=wording.describe_report(request.schedule, settled.reading, request.form),
            schedule=request.schedule,
        )
        return Draft(report, self._terms(report))

    def _find_tool(self, name: str) -> Tool:
        usable = [each for each, tool in self.tools.items() if _can_be_saved(tool)]
        if name in usable:
            return self.tools[name]
        if name in self.tools:
            message = f"tool: {name} writes, is a journey's step or takes a secret. Choose a query."
            raise CallError(ErrorCode.INVALID_ARGUMENTS, message)
        hint = did_you_mean(name, usable) if usable else "This caller has no query."
        raise CallError(ErrorCode.INVALID_ARGUMENTS, f"tool: unknown tool {name!r}. {hint}")

    def _read_arguments(self, tool: Tool, request: SavedCall) -> dict[str, Any]:
        arguments = tool.checker.read(request.arguments, max_depth=self.settings.max_json_depth)
        if request.period and "initialDate" not in tool.listing.input_schema["properties"]:
            message = f"{request.tool} takes no dates. Leave period out."
            raise CallError(ErrorCode.INVALID_PERIOD, message)
        if request.period and not arguments.keys().isdisjoint(PERIOD_ARGUMENTS):
            message = "Give period or dates in arguments, not both. Only period moves with time."
            raise CallError(ErrorCode.INVALID_PERIOD, message)
        # A run is always its owner's.
        identity = tool.signature.narrowed_by
        return {name: value for name, value in arguments.items() if name not in identity}

    def _check_schedule(self, schedule: Schedule) -> None:
        least = timedelta(milliseconds=self.settings.report_min_interval_ms)
        if shortest_gap(schedule) < least:
            minutes = least.total_seconds() / 60
            message = f"A report's times must be at least {minutes:g} minutes apart."
            raise CallError(ErrorCode.TOO_FREQUENT, message)
        if next_due(schedule, self._calendar, after=self.now) is None:
            raise CallError(ErrorCode.INVALID_ARGUMENTS, "schedule: all of its days are holidays.")

    def _settle(
        self, tool: Tool, request: SavedCall, arguments: Mapping[str, Any], trial: Result
    ) -> _Settled:
        """What the call left to a default is written down, so that it keeps its meaning."""
        standing = trial.standing
        coverage = settle_coverage(
            tool, self.view, arguments, max_days=self.settings.max_period_days, asked_on=None
        )
        settled = {**arguments, **_settled_branch(tool, coverage)}
        period = request.period
        if period is None and arguments.keys().isdisjoint(PERIOD_ARGUMENTS):
            period = _usual_period(tool, trial)
        if standing:
            settled |= standing.arguments
        call = SavedCall(tool=request.tool, arguments=settled, period=period, form=request.form)

        subject = standing.subject if standing else wording.name_call(tool.definition, arguments)
        parts = list(standing.clauses) if standing else [subject, *wording.name_branches(coverage)]
        parts += wording.name_dates(call)
        if standing and "compare" in arguments:
            parts.append(wording.name_comparison(arguments["compare"]))
        return _Settled(call, subject, reading=", ".join(parts))

    def _draft_alert(
        self, tool: Tool, request: NewAlert, settled: _Settled, trial: Result
    ) -> Draft | Result:
        arguments = settled.call.arguments
        names_something = bool(tool.definition.required_arguments or arguments.get("filters"))
        if trial.outcome == "not_found" and (names_something or not isinstance(trial.data, Report)):
            message = trial.message or tool.definition.chat.not_found or wording.NOTHING_TO_WATCH
            return Result(outcome="not_found", message=message)
        watch = settle_watch(request.condition, tool, arguments, trial)
        alert = SavedAlert(
            call=settled.call,
            subject=settled.subject,
            reading=settled.reading,
            description=wording.describe_alert(
                watch, settled.reading, request.form, once=request.once
            ),
            watch=watch,
            once=request.once,
            names_something=names_something,
        )
        try:
            seen = watch.observe(trial.to_wire())
        except MissingFieldError:
            seen = Observation({})
        period = alert.period_on(self._today, self._calendar)
        state, news = check(watch, AlertState(), seen, period=period)
        note = wording.rows_note(watch, row_count=len(seen.samples), is_cut=not seen.is_complete)
        draft = Draft(alert, self._terms(alert, note), holds_already=bool(news))
        # A change counts from the trial. A condition that holds is told at the first check.
        return replace(draft, state=state) if watch.condition.op == "changes" else draft

    def _terms(self, saved: Saved, note: str = "") -> str:
        interval = timedelta(milliseconds=self.settings.alert_check_interval_ms)
        return wording.terms_of(saved, self.view.tenant, check_interval=interval, note=note)


def _can_be_saved(tool: Tool) -> bool:
    definition = tool.definition
    takes_secret = definition.cpf_argument or any(map(is_write_only, definition.arguments.values()))
    return not (definition.writes or tool.signature.journey or takes_secret)


def _settled_branch(tool: Tool, coverage: Coverage) -> dict[str, object]:
    if coverage.asked_for_all or not coverage.only_branch:
        return {}
    schema = tool.definition.arguments.get(BRANCH_ARGUMENT)
    return {BRANCH_ARGUMENT: branch_argument(coverage, schema)}


def _usual_period(tool: Tool, trial: Result) -> RelativePeriod | None:
    usual = "today" if tool.signature.dated else None
    if trial.standing:
        usual = trial.standing.usual_period
    return RelativePeriod(unit=_USUAL_UNITS[usual]) if usual in _USUAL_UNITS else None
