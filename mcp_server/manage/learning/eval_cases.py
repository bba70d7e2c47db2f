"""A turn as a case for `guarita eval`."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any

import yaml

from shared.db.history.steps import ToolCall
from shared.db.history.turns import Turn
from shared.text.words import fold
from shared.wire import BRANCH_ARGUMENT, PERIOD_ARGUMENTS

_HEADING = "# Saved from a trace. Check that it expects the right call, and add it to your file.\n"
_NAMES_A_DATE = re.compile(
    r"\d[/.-]\d|\bdia \d|\b20\d\d\b|\b(?:jan|fev|mar|abr|mai|jun|jul|ago|set|out|nov|dez)"
    r"(?:eiro|ereiro|co|il|o|ho|sto|embro|ubro)?\b(?<!\bmai)(?<!\bmar)"
)
# "os dez maiores" and "top dez" are not about December.
_TEN = re.compile(r"\btop dez\b|\bdez(?= \w{3,}s\b)")
# Alone, "sem" means "without".
_NAMES_A_WEEK = re.compile(
    r"\b(?:semana|segunda|terca|quarta|quinta|sexta|sabado|domingo"
    r"|(?:[dn]a|[dn]?es[st]a|ultima) sem|sem\.? (?:passada|retrasada))\b"
)


def calls_of(turn: Turn) -> list[ToolCall]:
    return [step for step in turn.steps if isinstance(step, ToolCall)]


def eval_case(
    messages: Sequence[str],
    tool: str | None,
    calls: Sequence[ToolCall],
    *,
    branches: Mapping[str, str],
    today: date,
) -> str:
    """YAML that expects `tool` for the last of `messages`, with the arguments that it was given.

    `branches` has the names by code, and `today` is the day of the turn.
    """
    *earlier, question = messages
    case: dict[str, Any] = {"question": question}
    if earlier:
        case["after"] = earlier
    if tool:
        case["tool"] = tool
    sent = [call.arguments for call in calls if call.tool == tool]
    arguments = _expected(sent[-1], messages, branches, today) if sent else {}
    if arguments:
        case["arguments"] = arguments
    return _HEADING + yaml.safe_dump([case], allow_unicode=True, sort_keys=False)


def _expected(
    sent: Mapping[str, Any], messages: Sequence[str], branches: Mapping[str, str], today: date
) -> dict[str, Any]:
    expected = dict(sent)
    code = sent.get(BRANCH_ARGUMENT)
    if isinstance(code, str) and code in branches:
        # A branch that was selected long before is no part of these messages.
        said = set(re.findall(r"\w{3,}", fold(" ".join(messages))))
        if said.isdisjoint(fold(f"{code} {branches[code]}").split()):
            del expected[BRANCH_ARGUMENT]
    question = _TEN.sub("10", fold(messages[-1]))
    if not _NAMES_A_DATE.search(question):
        days = {name: _day(sent[name]) for name in PERIOD_ARGUMENTS if name in sent}
        expected |= {name: _relative(day, today, question) for name, day in days.items() if day}
    return expected


def _day(value: object) -> date | None:
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        return None


def _anchor(day: date, today: date, question: str) -> tuple[str, date]:
    """The day that the question counts from, and its name in `guarita eval`."""
    if day == today:
        return "today", today
    month = today.replace(day=1)
    if re.search(r"\bmes\b", question):
        last_month = (month - timedelta(days=1)).replace(day=1)
        return ("last_month", last_month) if day == last_month else ("month", month)
    if re.search(r"\bano\b", question):
        return "year", month.replace(month=1)
    if _NAMES_A_WEEK.search(question):
        return "monday", today - timedelta(days=today.weekday())
    return "today", today


def _relative(day: date, today: date, question: str) -> str:
    """So that "mês passado" is still right when the case runs on another day."""
    name, anchor = _anchor(day, today, question)
    return name if day == anchor else f"{name}{(day - anchor).days:+}"
