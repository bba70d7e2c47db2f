"""Messages that ask for a report or an alert, or that finish such a request."""

from dataclasses import dataclass

from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.memory import AlertDraft, ReportDraft
from channel_bridge.assistant.conversation.questions import Confirmation
from channel_bridge.assistant.rules.declines import note_not_understood
from channel_bridge.assistant.rules.engine import reader_of
from channel_bridge.assistant.rules.lexicon import Closeness
from channel_bridge.assistant.subscribing import wording
from channel_bridge.assistant.subscribing.alerts import AlertOffer, completed
from channel_bridge.assistant.subscribing.reports import amended, offer_report
from channel_bridge.assistant.subscribing.subjects import (
    RefusedError,
    Subjects,
    UnreadError,
    as_text,
)
from channel_bridge.language.subscriptions.requests import (
    AlertRequest,
    ReportRequest,
    find_request,
    with_signs_spelled,
)
from channel_bridge.language.words import Word
from channel_bridge.messages import Reply
from shared.subscriptions.wire import CREATE_ALERT, CREATE_REPORT

_OUR_WORDS = ("agend", "program", "alert", "aviso", "lembrete", "notifica", "monitor", "relatorio")


@dataclass(frozen=True)
class Unread:
    """A request whose call the rules could not read. A model may, and else `reply` says why."""

    reply: Reply


async def answer_request(dialog: Dialog, text: str) -> Reply | Unread | None:
    """`None` if `text` asks for no report or alert."""
    request = find_request(words_to_read(dialog, with_signs_spelled(text)))
    if request is None:
        return None
    # "marca uma consulta toda segunda às 8" gives its schedule to that tool.
    tool = reader_of(dialog).tool_asked_for(as_text(request.rest))
    if tool and not tool.is_plain_query:
        return None
    if not (request.is_sure or await _is_readable(dialog, request)):
        return None
    if CREATE_REPORT not in dialog.tools:
        return Reply(text=why_there_are_none(dialog))
    try:
        if isinstance(request, AlertRequest):
            return await AlertOffer(dialog, request).make()
        if request.is_one_off:
            raise RefusedError(wording.ONLY_REPEATING)
        draft = ReportDraft(
            about=as_text(request.rest),
            last=dialog.memory.last_call,
            days=request.days,
            times=request.times,
        )
        return await offer_report(dialog, draft)
    except RefusedError as error:
        return _nothing_made(dialog, str(error))
    except UnreadError as error:
        note_not_understood(dialog, [word.typed for word in error.words])
        return Unread(_nothing_made(dialog, error.reason))


async def continue_request(
    dialog: Dialog, draft: ReportDraft | AlertDraft, text: str
) -> Reply | None:
    """`None` if `text` is about something else."""
    if CREATE_REPORT not in dialog.tools:
        return None
    if isinstance(draft, AlertDraft):
        whole = completed(dialog, draft, text)
        outcome = await answer_request(dialog, whole) if whole else None
        return outcome.reply if isinstance(outcome, Unread) else outcome
    changed = amended(dialog, draft, text)
    try:
        return await offer_report(dialog, changed) if changed else None
    except RefusedError as error:
        return _nothing_made(dialog, str(error))
    except UnreadError as error:
        return _nothing_made(dialog, error.reason)


def has_offered(dialog: Dialog) -> bool:
    """Whether the server has given terms this turn, or asked a question on the way to them."""
    writes = (each for each in dialog.fetched if not each.tool.is_read_only)
    return any(each.result.envelope.next for each in writes)


def words_to_read(dialog: Dialog, text: str) -> list[Word]:
    """A clinic's "agendamentos" are its own, so a word that a tool has is none of ours."""
    reader = reader_of(dialog)
    return [
        Word(word.typed, f"?{word.key}")
        if word.key.startswith(_OUR_WORDS) and reader.lexicon.knows(word, Closeness.SAME_WORD)
        else word
        for word in reader.words(text)
    ]


def why_there_are_none(dialog: Dialog) -> str:
    is_enabled = dialog.turn.tenant.subscriptions.enabled
    return wording.NOT_FOR_THIS_SENDER if is_enabled else wording.NOT_ENABLED


async def _is_readable(dialog: Dialog, request: ReportRequest | AlertRequest) -> bool:
    """ "todo dia 5 cai o meu salário" has a schedule, and asks for nothing."""
    try:
        if isinstance(request, AlertRequest):
            await AlertOffer(dialog, request).read()
            return True
        subject = await Subjects(dialog, dialog.memory.last_call).read(as_text(request.rest))
    except (UnreadError, RefusedError):
        return False
    return subject is not None and not subject.reading.is_guess


def _nothing_made(dialog: Dialog, reason: str) -> Reply:
    # Terms that were waiting are for what the sender has just taken back.
    pending = dialog.memory.pending
    if isinstance(pending, Confirmation) and pending.tool in (CREATE_REPORT, CREATE_ALERT):
        dialog.memory.pending = None
    return Reply(text=f"{reason} {wording.NOTHING_MADE}")
