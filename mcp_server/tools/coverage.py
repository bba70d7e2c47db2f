"""Which branches and days a call covers. The gate settles that for every kind of tool."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from mcp_server.tools.periods import Period, resolve_period
from mcp_server.tools.permissions import View
from mcp_server.tools.tool import Tool
from shared.wire import ALL_BRANCHES, BRANCH_ARGUMENT, Branch, CallError, ErrorCode


@dataclass(frozen=True, slots=True)
class Coverage:
    now: datetime
    """In the tenant's zone."""
    period: Period | None
    branches: tuple[Branch, ...]
    """All of them open to the caller. Empty for a tool that is not per branch."""
    needs_choice: bool
    """The caller has yet to say which of `branches`."""
    asked_for_all: bool = False

    @property
    def only_branch(self) -> Branch | None:
        return self.branches[0] if len(self.branches) == 1 else None

    def to_wire(self) -> dict[str, Any]:
        about: dict[str, Any] = {"branchId": self.only_branch.code if self.only_branch else None}
        if self.asked_for_all or (len(self.branches) > 1 and not self.needs_choice):
            about["branchIds"] = [branch.code for branch in self.branches]
        if self.period:
            about["period"] = self.period.to_wire()
        return about


def settle_coverage(
    tool: Tool, view: View, arguments: Mapping[str, Any], *, max_days: int, asked_on: date | None
) -> Coverage:
    """Raises `CallError` for a period that cannot be, or a branch that is not the caller's.

    `asked_on` is the day of the message behind the call, which may have been held up past midnight.
    """
    signature = tool.signature
    now = datetime.now(view.tenant.zone)
    period = None
    if signature.dated:
        period = resolve_period(arguments, today=asked_on or now.date(), max_days=max_days)
    if signature.branches is None:
        return Coverage(now, period, branches=(), needs_choice=False)

    given = arguments.get(BRANCH_ARGUMENT)
    asks_across = signature.asks_across_branches
    if given is None and asks_across and asks_across(arguments):
        given = ALL_BRANCHES
    asked_for_all = given == ALL_BRANCHES
    named = () if asked_for_all else _named_branches(view, given)
    if named:
        return Coverage(now, period, named, needs_choice=False)
    if not view.branches:
        message = "No branch is open to this caller. Ask the administrator for one."
        raise CallError(ErrorCode.NO_BRANCHES, message)
    if asked_for_all:
        _require_totals(tool, view)
        return Coverage(now, period, view.branches, needs_choice=False, asked_for_all=True)
    usual = _default_branch(tool, view)
    if usual:
        return Coverage(now, period, (usual,), needs_choice=False)
    # A program that names no branch wants the total. A person is asked.
    gets_total = signature.branches == "total" and view.person is None
    needs_choice = len(view.branches) > 1 and not gets_total
    return Coverage(now, period, view.branches, needs_choice)


def branch_argument(coverage: Coverage, schema: object) -> object:
    """The settled branches, in the type that the tool declares for `branchId`."""
    codes = [branch.code for branch in coverage.branches]
    if len(codes) > 1 or _has_type(schema, "array"):
        items = schema.get("items") if isinstance(schema, dict) else None
        return [_typed(code, items) for code in codes]
    return _typed(codes[0], schema)


def _require_totals(tool: Tool, view: View) -> None:
    if tool.signature.branches != "total":
        codes = ", ".join(branch.code for branch in view.branches)
        message = f"This tool runs for one branch at a time. Call it for each of: {codes}."
        raise CallError(ErrorCode.INVALID_ARGUMENTS, message)


def _named_branches(view: View, given: object) -> tuple[Branch, ...]:
    """A tool that declares `branchId` itself may take a number, or a list."""
    if given is None:
        return ()
    names = given if isinstance(given, list) else [given]
    return tuple(dict.fromkeys(_branch(view, name) for name in names))


def _branch(view: View, name: object) -> Branch:
    if isinstance(name, int | float) and not isinstance(name, bool):
        # A number cannot carry the zeros of 0101.
        found = [each for each in view.branches if _number_of(each.code) == name]
        if len(found) == 1:
            return found[0]
    return view.branch(str(name)[:128])


def _default_branch(tool: Tool, view: View) -> Branch | None:
    """The `default` of the tool's own `branchId`, for a caller who has that branch."""
    schema = tool.definition.arguments.get(BRANCH_ARGUMENT)
    if not (isinstance(schema, dict) and "default" in schema):
        return None
    try:
        return _branch(view, schema["default"])
    except CallError:
        return None


def _typed(code: str, schema: object) -> str | int:
    is_numeric = _has_type(schema, "integer") or _has_type(schema, "number")
    number = _number_of(code)
    if is_numeric and not _has_type(schema, "string") and number is not None:
        return number
    return code


def _number_of(code: str) -> int | None:
    return int(code) if code.isdecimal() else None


def _has_type(schema: object, name: str) -> bool:
    return isinstance(schema, dict) and name in schema.get("type", ())
