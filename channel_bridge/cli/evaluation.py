"""`guarita eval`: how often a tenant's assistant is right, declines, or is silently wrong."""

import asyncio
import re
import secrets
import statistics
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Any

import click
from pydantic import Field

from channel_bridge.assistant.conversation.memory import Call
from channel_bridge.cli.consoles import CHANNEL, Answer, Console
from channel_bridge.language import phrases
from shared.documents import DocumentError, read_document, validate_document
from shared.errors import SetupError
from shared.models import FileModel
from shared.text.words import fold
from shared.wire import ALL_BRANCHES, BRANCH_ARGUMENT, PERIOD_ARGUMENTS, WHOAMI, ErrorCode

ANY = "any"
_NO_KIND = "all"
# Of a dataset's arguments, these must be absent unless they are expected.
_CHANGE_THE_QUESTION = ("by", "filters", "segments", "compare")
_RELATIVE_DATE = re.compile(r"(today|monday|month|last_month|year)([-+]\d{1,4})?")
# Together they outlast the rate's minute.
_RATE_ATTEMPTS = 14
_RATE_PAUSE_SECONDS = 5


class Expected(FileModel):
    tool: str | None = None
    """Left out when no figures should be shown."""
    arguments: dict[str, Any] = Field(default_factory=dict)


class Question(Expected):
    question: str = Field(max_length=4096)
    kind: str = _NO_KIND
    """Questions of one kind are counted together."""
    after: tuple[str, ...] = ()
    """Messages sent first, for a follow-up."""
    also: tuple[Expected, ...] = ()
    """The other calls of a message that asks several things."""
    alternatives: tuple[Expected, ...] = ()
    """Other calls that would answer it as well."""


class _File(FileModel):
    questions: tuple[Question, ...] = Field(min_length=1)


class Outcome(StrEnum):
    RIGHT = "right"
    DECLINED = "declined"
    """It showed no figures, where it should have."""
    SILENTLY_WRONG = "silently wrong"
    """It showed those of another question."""


@dataclass(frozen=True)
class Verdict:
    kind: str
    right_tool: bool
    outcome: Outcome
    answer: Answer


def read_questions(path: Path) -> tuple[Question, ...]:
    document = read_document(path)
    wrapped = {"questions": document} if isinstance(document, list) else document
    questions = validate_document(_File, wrapped, path).questions
    for index, question in enumerate(questions):
        try:
            for expected in (question, *question.also, *question.alternatives):
                _period(expected.arguments, date.today())
        except ValueError as error:
            hint = (
                "write a date as 2026-03-05, or as today, monday, month, last_month or year ± days"
            )
            raise DocumentError(path, [f"questions[{index}].arguments: {hint}"]) from error
    return questions


async def evaluate(console: Console, questions: tuple[Question, ...]) -> float:
    """Print each miss and a summary. Returns the share of questions that were wholly right."""
    verdicts = []
    for question in questions:
        verdict = await _judge(console, question)
        verdicts.append(verdict)
        if verdict.outcome is not Outcome.RIGHT:
            called = [f"{call.tool} {call.arguments}" for call in _calls(verdict.answer)]
            expected = f"{question.tool} {question.arguments}" if question.tool else "no figures"
            click.echo(f"Missed: {question.question} ({verdict.outcome})\n  expected {expected}")
            click.echo(f"  called   {'; '.join(called) or 'no tool'}")
    click.echo(f"{_by_kind(verdicts)}\n\n{_summary(verdicts)}")
    return sum(verdict.outcome is Outcome.RIGHT for verdict in verdicts) / len(verdicts)


async def _judge(console: Console, question: Question) -> Verdict:
    answer = await _converse_within_the_rate(console, question)
    if answer.reply and answer.reply.text == phrases.NO_ACCESS:
        who = f"{console.tenant.tenant_id}/{CHANNEL}/{console.user_id}"
        raise SetupError(f"{who} has no access. Name an active person with --user.")
    calls = _calls(answer)
    today = datetime.now(console.tenant.zone).date()

    def was_made(expected: Expected) -> bool:
        sent = (call.arguments for call in calls if call.tool == expected.tool)
        return any(_same(expected.arguments, arguments, today) for arguments in sent)

    has_figures = any(call.has_figures for call in calls)
    accepted = (question, *question.alternatives)
    if question.tool is None:
        is_right = not has_figures or any(map(was_made, question.alternatives))
        right_tool = is_right
    else:
        is_right = any(map(was_made, accepted)) and all(map(was_made, question.also))
        right_tool = any(call.tool == one.tool for call in calls for one in accepted)
    missed = Outcome.SILENTLY_WRONG if has_figures else Outcome.DECLINED
    return Verdict(question.kind, right_tool, Outcome.RIGHT if is_right else missed, answer)


async def _converse_within_the_rate(console: Console, question: Question) -> Answer:
    """A turn that was refused for its rate says nothing of the assistant, so it starts again."""
    for attempt in range(_RATE_ATTEMPTS):
        thread = secrets.token_hex(8)
        texts = (*question.after, question.question)
        answers = [await _ask(console, text, thread) for text in texts]
        if not any(map(_was_over_the_rate, answers)):
            return answers[-1]
        if attempt == 0:
            click.echo("Over PERSON_CALLS_PER_MINUTE. Waiting for the next minute.", err=True)
        await asyncio.sleep(_RATE_PAUSE_SECONDS)
    raise SetupError("A question is still over the rate after a minute, so there is no score.")


def _was_over_the_rate(answer: Answer) -> bool:
    if answer.reply is None or answer.reply.text == phrases.for_error(ErrorCode.RATE_LIMITED):
        return True
    errors = (event.detail.get("error") for event in answer.events if event.kind == "tool")
    return any(error and error["code"] == ErrorCode.RATE_LIMITED for error in errors)


async def _ask(console: Console, text: str, thread: str) -> Answer:
    """Asked which branch, it picks the first, so that a wrong figure is not hidden behind that."""
    answer = await console.ask(text, thread=thread)
    reply = answer.reply
    if not (reply and reply.options and reply.text == phrases.OF_WHICH_BRANCH):
        return answer
    resumed = await console.ask(reply.options[0].value, thread=thread)
    return replace(resumed, events=[*answer.events, *resumed.events])


class _TracedCall(Call):
    result: dict[str, Any] = Field(default_factory=dict)

    @property
    def has_figures(self) -> bool:
        return self.result.get("outcome") == "ok" and self.tool != WHOAMI


def _calls(answer: Answer) -> list[_TracedCall]:
    """Without look-ups, which show the sender nothing."""
    events = (event for event in answer.events if event.kind == "tool")
    calls = (_TracedCall.model_validate(event.detail) for event in events)
    return [call for call in calls if "lookup" not in call.arguments]


def _same(expected: dict[str, Any], sent: dict[str, Any], today: date) -> bool:
    """Any way of naming the same period counts, and case and accents do not."""
    try:
        if expected.get("targetDate") != ANY and _period(expected, today) != _period(sent, today):
            return False
    except ValueError:
        return False
    if sent.get(BRANCH_ARGUMENT) == ALL_BRANCHES and expected.get(BRANCH_ARGUMENT) != ALL_BRANCHES:
        return False
    names = {*expected, *_CHANGE_THE_QUESTION} - set(PERIOD_ARGUMENTS)
    return all(_is_same_value(name, expected.get(name), sent.get(name)) for name in names)


def _is_same_value(name: str, expected: Any, sent: Any) -> bool:
    if expected == ANY:
        return True
    if name == "measures":
        return set(expected) <= set(sent or ())
    if name == "filters":
        return _filters(expected) == _filters(sent)
    if name in ("by", "segments"):
        return set(expected or ()) == set(sent or ())
    return fold(str(expected)) == fold(str(sent))


def _filters(filters: Any) -> set[tuple[str, str, str]]:
    return {
        (one["field"], one.get("op", "in"), fold(str(value)))
        for one in filters or ()
        for value in one["values"]
    }


def _period(arguments: dict[str, Any], today: date) -> tuple[date, date]:
    day, first, last = (
        _date(str(arguments[name]), today) if arguments.get(name, ANY) != ANY else None
        for name in PERIOD_ARGUMENTS
    )
    if day:
        return day, min(day, today)
    return first or today, min(last or today, today)


def _date(text: str, today: date) -> date:
    match = _RELATIVE_DATE.fullmatch(text)
    if not match:
        return date.fromisoformat(text)
    month = today.replace(day=1)
    anchors = {
        "today": today,
        "monday": today - timedelta(days=today.weekday()),
        "month": month,
        "last_month": (month - timedelta(days=1)).replace(day=1),
        "year": month.replace(month=1),
    }
    return anchors[match[1]] + timedelta(days=int(match[2] or 0))


def _by_kind(verdicts: list[Verdict]) -> str:
    counts: dict[str, Counter[Outcome]] = {}
    has_kinds = any(verdict.kind != _NO_KIND for verdict in verdicts)
    for verdict in verdicts:
        # Beside other rows, one called "all" would be read as their total.
        kind = "other" if has_kinds and verdict.kind == _NO_KIND else verdict.kind
        counts.setdefault(kind, Counter())[verdict.outcome] += 1
    width = max(map(len, ["Kind", *counts]))
    lines = [f"{'Kind':{width}}  Questions        Right  Declined  Silently wrong"]
    for kind, count in counts.items():
        right, declined, wrong = (count[outcome] for outcome in Outcome)
        share = f"{right} ({right / count.total():.0%})"
        lines.append(f"{kind:{width}}  {count.total():9}  {share:>11}  {declined:8}  {wrong:14}")
    return "\n".join(lines)


def _summary(verdicts: list[Verdict]) -> str:
    def share(count: int) -> str:
        return f"{count}/{len(verdicts)} ({count / len(verdicts):.0%})"

    times = sorted(verdict.answer.seconds * 1000 for verdict in verdicts)
    p95 = times[-1 - len(times) // 20]
    input_tokens = 0
    output_tokens = 0
    put_to_a_model = 0
    failed = 0
    for verdict in verdicts:
        requests = [event.detail for event in verdict.answer.events if event.kind == "model"]
        input_tokens += sum(request.get("inputTokens") or 0 for request in requests)
        output_tokens += sum(request.get("outputTokens") or 0 for request in requests)
        if requests:
            put_to_a_model += 1
        if any("error" in request for request in requests):
            failed += 1
    right = sum(verdict.outcome is Outcome.RIGHT for verdict in verdicts)
    return "\n".join(
        [
            f"Accuracy, tool:               {share(sum(v.right_tool for v in verdicts))}",
            f"Accuracy, tool and arguments: {share(right)}",
            f"Latency:                      median {statistics.median(times):.0f} ms, "
            f"p95 {p95:.0f} ms",
            f"Tokens:                       {input_tokens} in, {output_tokens} out",
            f"Put to a model:               {put_to_a_model}, of which it failed {failed}",
        ]
    )
