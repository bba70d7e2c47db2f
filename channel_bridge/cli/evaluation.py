"""`guarita eval`: how often a tenant's assistant picks the expected tool and arguments."""

import re
import secrets
import statistics
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

import click
from pydantic import Field

from channel_bridge.assistant.memory import Call
from channel_bridge.cli.chat import CHANNEL, Answer, Console
from channel_bridge.language import phrases
from shared.documents import DocumentError, read_document, validate_document
from shared.errors import SetupError
from shared.models import FileModel
from shared.text.words import fold
from shared.wire import PERIOD_ARGUMENTS

_RELATIVE_DATE = re.compile(r"(today|monday|month|last_month|year)([-+]\d{1,4})?")


class Question(FileModel):
    question: str = Field(max_length=4096)
    after: tuple[str, ...] = ()
    """Messages sent first, for a follow-up."""
    tool: str | None = None
    """Left out when no tool should be called."""
    arguments: dict[str, Any] = Field(default_factory=dict)


class _File(FileModel):
    questions: tuple[Question, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Verdict:
    right_tool: bool
    right_arguments: bool
    answer: Answer


def read_questions(path: Path) -> tuple[Question, ...]:
    document = read_document(path)
    wrapped = {"questions": document} if isinstance(document, list) else document
    questions = validate_document(_File, wrapped, path).questions
    for index, question in enumerate(questions):
        try:
            _period(question.arguments, date.today())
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
        if not verdict.right_arguments:
            called = [f"{call.tool} {call.arguments}" for call in _calls(verdict.answer)]
            expected = f"{question.tool} {question.arguments}" if question.tool else "no tool"
            click.echo(f"Missed: {question.question}\n  expected {expected}")
            click.echo(f"  called   {'; '.join(called) or 'no tool'}")
    click.echo(_summary(verdicts))
    return sum(verdict.right_arguments for verdict in verdicts) / len(verdicts)


async def _judge(console: Console, question: Question) -> Verdict:
    thread = secrets.token_hex(8)
    for text in (*question.after, question.question):
        answer = await console.ask(text, thread=thread)
    if answer.reply and answer.reply.text == phrases.NO_ACCESS:
        who = f"{console.tenant.tenant_id}/{CHANNEL}/{console.user_id}"
        raise SetupError(f"{who} has no access. Name an active person with --user.")
    calls = _calls(answer)
    if question.tool is None:
        return Verdict(right_tool=not calls, right_arguments=not calls, answer=answer)
    today = datetime.now(console.tenant.zone).date()
    sent = [call.arguments for call in calls if call.tool == question.tool]
    right_arguments = any(_same(question.arguments, arguments, today) for arguments in sent)
    return Verdict(right_tool=bool(sent), right_arguments=right_arguments, answer=answer)


def _calls(answer: Answer) -> list[Call]:
    return [Call.model_validate(event.detail) for event in answer.events if event.kind == "tool"]


def _same(expected: dict[str, Any], sent: dict[str, Any], today: date) -> bool:
    """Any way of naming the same period counts, and case and accents do not."""
    try:
        if _period(expected, today) != _period(sent, today):
            return False
    except ValueError:
        return False
    names = expected.keys() - set(PERIOD_ARGUMENTS)
    return all(fold(str(expected[name])) == fold(str(sent.get(name))) for name in names)


def _period(arguments: dict[str, Any], today: date) -> tuple[date, date]:
    day, first, last = (
        _date(str(arguments[name]), today) if name in arguments else None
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
    return "\n".join(
        [
            f"Accuracy, tool:               {share(sum(v.right_tool for v in verdicts))}",
            f"Accuracy, tool and arguments: {share(sum(v.right_arguments for v in verdicts))}",
            f"Latency:                      median {statistics.median(times):.0f} ms, "
            f"p95 {p95:.0f} ms",
            f"Tokens:                       {input_tokens} in, {output_tokens} out",
            f"Put to a model:               {put_to_a_model}, of which it failed {failed}",
        ]
    )
