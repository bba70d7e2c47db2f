"""A message that comes after a report or an alert, or quotes one, may continue it.

A run never writes to the conversation's memory. The next message takes up its call, and even then
a journey or an open question stays as it was.
"""

import json
from dataclasses import replace
from datetime import timedelta

from channel_bridge.assistant.conversation.memory import Call, SelectedBranch
from channel_bridge.assistant.conversation.turn import Turn
from channel_bridge.assistant.rules.follow_ups import goes_on
from channel_bridge.language.words import split_words
from channel_bridge.store.inbox import Topic
from shared.wire import Identity


def follow_run(turn: Turn, topic: Topic, identity: Identity, *, branch_lifetime: timedelta) -> Turn:
    """Changes the memory in place."""
    memory = turn.memory
    # What has expired goes first, or the topic would go with it.
    memory.start_turn(turn.now)
    codes = [branch.code for branch in identity.branches]
    selected = memory.branch.code if memory.branch else None
    if topic.branch and codes != [topic.branch] and selected != topic.branch:
        # The sender's own choice of branch gives way only to what is plainly a follow-up.
        is_plain = turn.message.quoted_id or goes_on(split_words(turn.message.text, ()))
        if topic.branch not in codes or memory.pending or (selected and not is_plain):
            return turn
        memory.branch = SelectedBranch(code=topic.branch, until=turn.now + branch_lifetime)
    memory.last_call = Call(tool=topic.tool, arguments=topic.arguments, next_row=topic.next_row)
    arguments = json.dumps(topic.arguments, ensure_ascii=False)
    background = f"A sua última mensagem foi um aviso agendado, de {topic.tool} com {arguments}."
    return replace(turn, background=background)
