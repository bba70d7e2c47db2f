"""Making a tool call for the sender, with what neither a rule nor a model may choose."""

import hashlib
import json
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from channel_bridge.assistant.conversation.memory import Journey, Memory, StoredCall
from channel_bridge.assistant.conversation.turn import Turn
from channel_bridge.assistant.replies.abridged import abridge
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.results import Result
from channel_bridge.clients.waiting import waiting_outside
from channel_bridge.trace import Trace
from shared.wire import CORRELATION_ID, IDEMPOTENCY_KEY, CallError, ErrorCode

_MAX_TRACED = 64_000


def known_arguments(tool: RemoteTool, memory: Memory) -> dict[str, Any]:
    """What the journey has given out so far. The phone is the server's to fill in."""
    known = {}
    journey = memory.journey
    if journey and journey.name == tool.hints.journey:
        names = tool.input_schema.get("properties", {})
        known = {name: value for name, value in journey.known.items() if name in names}
    if tool.hints.phone_argument:
        known[tool.hints.phone_argument] = ""
    return known


def start_journey(tool: RemoteTool, memory: Memory) -> None:
    """Its first step starts it anew; any other joins it, and is told what is due."""
    name = tool.hints.journey
    if not name:
        return
    is_under_way = memory.journey is not None and memory.journey.name == name
    if tool.hints.starts_journey or not is_under_way:
        memory.journey = new_journey(name)


def new_journey(name: str) -> Journey:
    return Journey(name=name, known={CORRELATION_ID: str(uuid.uuid4())}, is_opening=True)


async def make_call(
    turn: Turn, tool: RemoteTool, arguments: Mapping[str, Any], confirmed: str | None
) -> Result:
    """A writing call is stored first, so that a resumed turn repeats it and no other."""
    sent = {**arguments, **known_arguments(tool, turn.memory)}
    if not tool.is_read_only:
        if IDEMPOTENCY_KEY in tool.hints.identity_arguments:
            seed = [sent.get(CORRELATION_ID, turn.message.provider_id), tool.name, sent]
            key = hashlib.sha256(json.dumps(seed, sort_keys=True).encode()).hexdigest()
            sent.setdefault(IDEMPOTENCY_KEY, key[:32])
        stored = StoredCall(
            message_id=turn.message_id, tool=tool.name, arguments=sent, confirmed=confirmed
        )
        turn.memory.writes = [*turn.memory.writes_of(turn.message_id), stored]
        await turn.save_memory()
    return await send_call(turn, tool, sent, confirmed)


async def send_call(
    turn: Turn,
    tool: RemoteTool,
    arguments: Mapping[str, Any],
    confirmed: str | None,
    *,
    for_spreadsheet: bool = False,
) -> Result:
    sent = dict(arguments)
    name = tool.hints.cpf_argument
    if name:
        sent[name] = turn.masks.restore(arguments.get(name))
        if sent[name] is None:
            message = f"Ask for the CPF, and pass the placeholder in that very message as {name}."
            raise CallError(ErrorCode.INVALID_ARGUMENTS, message)
    with recording_call(turn.trace, tool, arguments) as record:
        # A quick call is work for our own server; a slow one is waiting for its source.
        with waiting_outside(after_seconds=0.25):
            result = await turn.session.call(tool, sent, confirmed, for_spreadsheet=for_spreadsheet)
        record(result)
    journey = turn.memory.journey
    if journey and journey.name == tool.hints.journey:
        _advance(journey, tool, result)
    return result


@contextmanager
def recording_call(
    trace: Trace, tool: RemoteTool, arguments: Mapping[str, Any]
) -> Iterator[Callable[[Result], None]]:
    """Traces the call that the block makes. Gives the function that records its result."""
    with trace.record("tool", tool=tool.name, arguments=dict(arguments)) as detail:

        def record(result: Result) -> None:
            detail["result"] = abridge(result.wire, max_characters=_MAX_TRACED)

        try:
            yield record
        except CallError as error:
            detail["error"] = error.to_wire()
            raise


def _advance(journey: Journey, tool: RemoteTool, result: Result) -> None:
    envelope = result.envelope
    if envelope.next and envelope.outcome != "needs_confirmation":
        journey.known |= envelope.next.arguments or {}
        # What is asked for is the sender's to say, even if an earlier write had a value for it.
        journey.known.pop(envelope.next.argument or "", None)
    if envelope.outcome == "ok" and not tool.is_read_only:
        journey.has_written = True
