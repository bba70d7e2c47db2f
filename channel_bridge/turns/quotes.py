"""A message that quotes an earlier answer continues that one.

Each answer leaves a bookmark of what the conversation was about, and a quote goes back to it. A
journey and a write never go back, so no quote can revive terms or repeat what was done.
"""

import hashlib
from dataclasses import replace
from datetime import timedelta
from typing import Any

from pydantic import BaseModel, ValidationError

from channel_bridge.assistant.conversation.memory import Memory, SelectedBranch
from channel_bridge.assistant.conversation.questions import (
    ChoiceQuestion,
    GuidedQuestion,
    ValueQuestion,
    is_shortcut,
)
from channel_bridge.assistant.conversation.turn import Turn
from channel_bridge.clients.mcp import Tools
from channel_bridge.store.inbox import Quoted
from shared.wire import Identity

# All the rest of the memory is the topic.
_NEVER_RESTORED = {"journey", "writes", "repeats", "refused_on", "takes_cpf", "last_turn_at"}


class _Bookmark(BaseModel):
    rights: str
    topic: Memory


def digest_rights(identity: Identity, tools: Tools) -> str:
    described = identity.model_dump_json(exclude={"name", "tenant_name"}) + repr(sorted(tools))
    return hashlib.sha256(described.encode()).hexdigest()


def make_bookmark(memory: Memory, tools: Tools, rights: str) -> dict[str, Any] | None:
    """`None` while a question is open whose answer could lead to a write."""
    match memory.pending:
        case GuidedQuestion():
            return None
        case ValueQuestion(tool=name) | ChoiceQuestion(tool=name):
            if name not in tools or not tools[name].is_plain_query:
                return None
    bookmark = _Bookmark(rights=rights, topic=memory)
    return bookmark.model_dump(mode="json", exclude={"topic": _NEVER_RESTORED})


def follow_quote(
    turn: Turn, quoted: Quoted | None, *, rights: str, branch_lifetime: timedelta
) -> Turn:
    """Turns the memory back in place. `quoted` is `None` if the message is unknown to us."""
    is_latest = quoted is not None and quoted.turn_id == turn.follows
    topic = _topic_of(quoted, rights)
    if topic is None and not is_latest and not _keeps_its_place(turn):
        # "e ontem?" is about what was quoted, so it must not continue something else.
        topic = Memory()
    if topic is not None:
        _restore(turn, topic, branch_lifetime)
    # A yes to any other message is no yes to the terms that are waiting.
    return turn if is_latest else replace(turn, follows=None)


def _topic_of(quoted: Quoted | None, rights: str) -> Memory | None:
    try:
        bookmark = _Bookmark.model_validate(quoted.bookmark if quoted else None)
    except ValidationError:
        return None
    return bookmark.topic if bookmark.rights == rights else None


def _keeps_its_place(turn: Turn) -> bool:
    """A journey goes on, and a button knows by itself which question it answers."""
    option_id = turn.message.option_id
    is_tap = option_id is not None and not is_shortcut(option_id)
    return is_tap or isinstance(turn.memory.pending, GuidedQuestion)


def _restore(turn: Turn, topic: Memory, branch_lifetime: timedelta) -> None:
    memory = turn.memory
    # What has expired goes first, or the restored topic would go with it.
    memory.start_turn(turn.now)
    if topic.branch:
        topic.branch = SelectedBranch(code=topic.branch.code, until=turn.now + branch_lifetime)
    else:
        topic.branch = memory.branch
    for name in Memory.model_fields.keys() - _NEVER_RESTORED:
        setattr(memory, name, getattr(topic, name))
