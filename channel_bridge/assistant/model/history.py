"""The recent turns that the model sees.

Providers charge less for a request that starts as the last one did. So the history only grows,
until it is full, and then loses half at once.
"""

import hashlib
import json

from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.memory import Exchange
from channel_bridge.clients.llm import Message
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


def remember(dialog: Dialog, text: str, reply: str, with_model: list[Message]) -> None:
    """`with_model` is the turn as the model saw it, or nothing if rules answered."""
    messages = with_model or [{"role": "user", "content": text or "(compartilhou o telefone)"}]
    if messages[-1]["role"] != "assistant":
        messages = [*messages, {"role": "assistant", "content": reply}]
    history = dialog.memory.history
    history.append(Exchange(messages=messages, question=text))
    if _exceeds(history, share=1):
        # Whole turns are dropped, so that no result ever loses its call.
        while len(history) > 1 and _exceeds(history, share=0.5):
            del history[0]
    if _exceeds(history, share=1):
        history.clear()


def _exceeds(history: list[Exchange], *, share: float) -> bool:
    size = sum(len(json.dumps(turn.messages, ensure_ascii=False)) for turn in history)
    return len(history) > _MAX_TURNS * share or size > _MAX_CHARACTERS * share
