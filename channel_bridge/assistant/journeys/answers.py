"""Reading the sender's answer to a journey's question, their consent, or their giving up."""

from channel_bridge.assistant.asked_amounts import has_other_amount, totals_in
from channel_bridge.assistant.conversation.choices import find_choice, find_numbered
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.questions import (
    NO,
    YES,
    Confirmation,
    CpfQuestion,
    GuidedQuestion,
    PhoneQuestion,
    Retry,
    StepQuestion,
    choices_of,
    tapped_choice,
)
from channel_bridge.assistant.conversation.turn import Turn
from channel_bridge.assistant.journeys.corrections import go_back
from channel_bridge.assistant.next_step import take_step
from channel_bridge.assistant.rules.engine import reader_of
from channel_bridge.assistant.rules.lexicon import lexicon_of
from channel_bridge.assistant.rules.patterns import take_argument
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language import phrases
from channel_bridge.language.words import keys_of
from channel_bridge.messages import Reply
from shared.wire import Choice

_SHORTEST_CPF = 9
_YES = {"sim", "confirmo", "confirmar", "confirma", "confirmado", "aceito"}
_BESIDE_YES = set("eu pode quero por favor ok os termos claro".split())
_CANCEL = {"cancelar", "cancela", "cancele", "cancelo", "desisto", "desistir", "parar", "pare"}
_BESIDE_CANCEL = {"nao", "mais", "operacao"}
_REFUSAL = {"nao", "nenhum", "nenhuma", "sair", "deixa", "esquece", "encerrar"}
_BESIDE_REFUSAL = {"eu", "quero", "aceito", "mais", "agora", "obrigado", "obrigada", "pra", "la"}


def cancel_if_asked(dialog: Dialog, text: str) -> Reply | None:
    journey_tools = [tool for tool in dialog.tools.values() if tool.hints.journey]
    own_words = lexicon_of(tuple(journey_tools))
    keys = {w.key for w in dialog.words(text) if not w.is_filler and not own_words.is_keyword(w)}
    if keys & _CANCEL and keys <= {*_CANCEL, *_BESIDE_CANCEL, *dialog.vocabulary.beside_cancel}:
        return _cancel(dialog)
    return None


async def answer_step(dialog: Dialog, text: str, tapped: str | None) -> Reply | None:
    """`None` if `text` does not answer what a journey or a confirmation has asked."""
    question = dialog.memory.pending
    if not isinstance(question, GuidedQuestion) or question.tool not in dialog.tools:
        return None
    if not tapped and _is_only(text, _REFUSAL, beside=_BESIDE_REFUSAL):
        return _cancel(dialog)

    tool = dialog.tools[question.tool]
    value: str | float | None = None
    match question:
        case Confirmation():
            reply = await _answer_confirmation(dialog, tool, question, text, tapped)
            return reply or await go_back(dialog, question, text, tapped)
        case Retry():
            choice = _choice(dialog, question, text, tapped)
            return await take_step(dialog, tool, question.arguments) if choice else None
        case StepQuestion() if not tapped and _mixes_amounts(dialog, tool, question, text):
            return await _answer_with_total(dialog, tool, question, text)
        case StepQuestion():
            value = _step_value(dialog, tool, question, text, tapped)
        case PhoneQuestion() if dialog.turn.message.kind == "phone":
            # The server fills in the number that the channel has vouched for.
            value = ""
        case CpfQuestion() if not tapped:
            value = _cpf_in(dialog.turn, text)
    if value is None:
        return await go_back(dialog, question, text, tapped)
    return await take_step(dialog, tool, {question.argument: value})


async def _answer_confirmation(
    dialog: Dialog, tool: RemoteTool, question: Confirmation, text: str, tapped: str | None
) -> Reply | None:
    turn = dialog.turn
    if tapped:
        choice = tapped_choice(tapped, question)
        if choice == NO:
            return _cancel(dialog)
        if choice != YES:
            return None
    elif not _is_only(text, _YES, beside={*_BESIDE_YES, *dialog.vocabulary.beside_yes}):
        return None
    # A transcript may be wrong, and a yes written before the terms went out is to something else.
    elif turn.message.kind != "text" or turn.follows != question.asked_in:
        return dialog.ask(question, preface=phrases.CONFIRM_AGAIN)
    return await take_step(dialog, tool, question.arguments, question.confirmation_id)


def _mixes_amounts(dialog: Dialog, tool: RemoteTool, question: StepQuestion, text: str) -> bool:
    """Whether an amount was asked for, and `text` has that of something else."""
    hint = tool.hints.chat.arguments.get(question.argument)
    asks_for_amount = hint is not None and hint.take == "number"
    return asks_for_amount and has_other_amount(dialog.words(text), dialog.vocabulary)


async def _answer_with_total(
    dialog: Dialog, tool: RemoteTool, question: StepQuestion, text: str
) -> Reply:
    totals = totals_in(dialog.words(text), dialog.vocabulary)
    if len(totals) != 1:
        return dialog.ask(question, preface=phrases.NOT_THE_TOTAL)
    return await take_step(dialog, tool, {question.argument: totals[0].value})


def _step_value(
    dialog: Dialog, tool: RemoteTool, question: StepQuestion, text: str, tapped: str | None
) -> str | float | None:
    if tapped or question.choices:
        choice = _choice(dialog, question, text, tapped)
        return choice.value if choice else None
    other = reader_of(dialog).tool_asked_for(text)
    if other and other.hints.journey != tool.hints.journey:
        return None
    return take_argument(tool, question.argument, dialog.words(text), dialog.vocabulary)


def _choice(
    dialog: Dialog, question: StepQuestion | Retry, text: str, tapped: str | None
) -> Choice | None:
    if tapped:
        return tapped_choice(tapped, question)
    choices = choices_of(question)
    by_number = find_numbered(text, choices, dialog.vocabulary)
    return by_number or find_choice(text, choices, dialog.vocabulary)


def _cpf_in(turn: Turn, text: str) -> str | None:
    """An amount is no guess at a CPF, and must not use up one of the few attempts."""
    placeholder = turn.masks.only_one_in(text)
    digits = turn.masks.restore(placeholder) or ""
    return placeholder if len(digits) >= (turn.tenant.cpf_last_digits or _SHORTEST_CPF) else None


def _is_only(text: str, words: set[str], *, beside: set[str]) -> bool:
    """A bare yes or no. With more to it, as in "não sei" or "sim?", it is neither."""
    keys = set(keys_of(text)) - beside
    return bool(keys) and keys <= words and "?" not in text


def _cancel(dialog: Dialog) -> Reply:
    journey = dialog.memory.journey
    pending = dialog.memory.pending
    dialog.memory.journey = None
    dialog.memory.pending = None
    if (journey and journey.has_written) or isinstance(pending, Retry):
        return Reply(text=phrases.STOPPED)
    return Reply(text=phrases.CANCELLED if journey or pending else phrases.NOTHING_TO_CANCEL)
