"""From a request for a report to its terms, asking for what it left out."""

from datetime import date

from pydantic import ValidationError

from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.memory import ReportDraft
from channel_bridge.assistant.conversation.questions import shortcut
from channel_bridge.assistant.next_step import take_step
from channel_bridge.assistant.rules.engine import reader_of
from channel_bridge.assistant.subscribing import wording
from channel_bridge.assistant.subscribing.subjects import RefusedError, Subjects, as_text
from channel_bridge.language.periods.finding import find_periods
from channel_bridge.language.subscriptions.days import Days
from channel_bridge.language.subscriptions.remainder import telling
from channel_bridge.language.subscriptions.requests import read_schedule_alone
from channel_bridge.messages import Reply
from shared.subscriptions.wire import CREATE_REPORT, WEEKDAYS, NewReport, Schedule

_QUESTIONS_ABOUT_DAYS = {
    None: (wording.WHICH_DAYS, wording.USUAL_DAYS),
    "week": (wording.WHICH_WEEKDAY, wording.USUAL_WEEKDAYS),
    "month": (wording.WHICH_DAY_OF_MONTH, wording.USUAL_DAYS_OF_MONTH),
}
_BEFORE_A_CORRECTION = ("nao", "melhor", "prefiro")


async def offer_report(dialog: Dialog, draft: ReportDraft) -> Reply:
    """The terms, or a question. Either way the draft is kept, for the next message to change."""
    days = draft.days
    if days and days.is_out_of_reach:
        raise RefusedError(wording.OUT_OF_REACH)
    subjects = Subjects(dialog, draft.last)
    subject = await subjects.read(draft.about)
    dialog.memory.pending = None
    if subject is None:
        return _ask(dialog, draft.model_copy(update={"lacks_subject": True}), wording.WHAT)
    if subject.missing_argument:
        prompt = subject.tool.hints.chat.arguments[subject.missing_argument].prompt or ""
        return _ask(dialog, draft.model_copy(update={"lacks_subject": True}), prompt)
    if days is None or not days.is_whole:
        return _ask(dialog, draft, *_QUESTIONS_ABOUT_DAYS[days.unit if days else None])
    call = subjects.saved_call(subject, lambda day: _may_run_on(days, day))
    if not draft.times.minutes:
        preface = f"{wording.NO_SUCH_TIME} " if draft.times.is_said else ""
        return _ask(dialog, draft, preface + wording.WHICH_TIME)
    request = NewReport(**dict(call), schedule=_schedule(days, draft.times.clock))
    dialog.memory.subscribing = draft
    arguments = request.model_dump(mode="json", exclude_defaults=True)
    return await take_step(dialog, dialog.tools[CREATE_REPORT], arguments)


def amended(dialog: Dialog, draft: ReportDraft, text: str) -> ReportDraft | None:
    """`None` unless `text` is only what the draft lacks, or another time, day or period."""
    words = dialog.words(text)
    said = read_schedule_alone(words, draft.days, draft.times)
    if said and not (draft.lacks_subject and len(words) == 1 and words[0].has_digit):
        return draft.model_copy(update={"days": said.days, "times": said.times})
    if draft.lacks_subject:
        about = _with_subject(dialog, draft.about, text)
    else:
        about = _with_period(dialog, draft.about, text)
    return draft.model_copy(update={"about": about, "lacks_subject": False}) if about else None


def _with_subject(dialog: Dialog, about: str, text: str) -> str | None:
    """`None` if `text` asks for another tool than the one whose argument is missing."""
    reader = reader_of(dialog)
    tools = {reader.tool_asked_for(about), reader.tool_asked_for(text)} - {None}
    return f"{about} {text}" if telling(dialog.words(text)) and len(tools) <= 1 else None


def _with_period(dialog: Dialog, about: str, text: str) -> str | None:
    said = as_text([word for word in dialog.words(text) if word.key not in _BEFORE_A_CORRECTION])
    rest = _without_periods(dialog, said)
    if rest == said or telling(dialog.words(rest)):
        return None
    subject = _without_periods(dialog, about)
    return f"{subject} {said}" if telling(dialog.words(subject)) else f"isso {said}"


def _without_periods(dialog: Dialog, text: str) -> str:
    words = dialog.words(text)
    found = [one for one in find_periods(words, dialog.now.date()) if not one.is_guess]
    taken = {index for one in found for index in range(one.start, one.end)}
    return as_text([word for index, word in enumerate(words) if index not in taken])


def _ask(dialog: Dialog, draft: ReportDraft, prompt: str, usual: tuple[str, ...] = ()) -> Reply:
    dialog.memory.subscribing = draft
    return Reply(text=prompt, options=tuple(map(shortcut, usual)))


def _may_run_on(days: Days, day: date) -> bool:
    return not days.weekdays or day.weekday() in days.weekdays


def _schedule(days: Days, times: tuple[str, ...]) -> Schedule:
    try:
        return Schedule(
            times=times,
            weekdays=tuple(WEEKDAYS[index] for index in sorted(days.weekdays)),
            dayOfMonth=days.day_of_month,
            workingDays=days.working,
        )
    except ValidationError:
        raise RefusedError(wording.NO_SUCH_DAY) from None
