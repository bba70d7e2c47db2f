"""The recent turns that the model sees, and the figures that they vouch for."""

import hashlib
import json
from decimal import Decimal

from channel_bridge.assistant.dialog import Dialog
from channel_bridge.assistant.memory import Exchange
from channel_bridge.assistant.model.prompts import MAX_ROWS, essentials
from channel_bridge.clients.llm import Message
from channel_bridge.clients.results import Report
from channel_bridge.language.figures import figures_in
from shared.tenants.llm import ChatModel

_MAX_TURNS = 8
_MAX_CHARACTERS = 24_000


def open_history(dialog: Dialog, model: ChatModel) -> None:
    """Start afresh if the rights changed, or the model, whose private fields the history holds."""
    identity = dialog.identity
    rights = [identity.max_info_level, [b.code for b in identity.branches], list(dialog.tools)]
    restrictions = sorted((identity.only or {}).items())
    described = json.dumps([model.endpoint.base_url, model.name, rights, *restrictions])
    owner = hashlib.sha256(described.encode()).hexdigest()
    if dialog.memory.history_owner != owner:
        dialog.memory.history = []
        dialog.memory.history_owner = owner


def figures_of_turn(dialog: Dialog, text: str) -> set[Decimal]:
    """From the sender's words and this turn's results. Nothing that the model wrote counts."""
    figures = figures_in(text, dialog.vocabulary)
    for fetched in dialog.fetched:
        result = fetched.result
        figures |= figures_in(essentials(result), dialog.vocabulary)
        if result.rows:
            figures.add(Decimal(min(len(result.rows), MAX_ROWS)))
        if isinstance(result.content, Report) and result.content.period:
            period = result.content.period
            figures.add(Decimal((period.last - period.first).days + 1))
    return figures


def remember(dialog: Dialog, text: str, messages: list[Message]) -> None:
    """Whole turns are dropped, oldest first, so that no result ever loses its call."""
    history = dialog.memory.history
    opening = {"role": "user", "content": text or "(compartilhou o telefone)"}
    history.append(Exchange(messages=[opening, *messages], figures=figures_of_turn(dialog, text)))
    sizes = [len(json.dumps(turn.messages, ensure_ascii=False)) for turn in history]
    while len(history) > _MAX_TURNS or sum(sizes) > _MAX_CHARACTERS:
        del history[0]
        del sizes[0]
