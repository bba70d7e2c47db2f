"""Splitting a reply into a few messages, and cutting one that would take more."""

from collections.abc import Iterator, Sequence

from channel_bridge.assistant.conversation.memory import Memory
from channel_bridge.assistant.conversation.questions import Confirmation
from channel_bridge.channel import PushChannel
from channel_bridge.language import phrases
from channel_bridge.language.cuts import cut
from channel_bridge.messages import Option, Reply

_OPTIONS_ALWAYS_KEPT = 10


def split_reply(reply: Reply, channel: PushChannel, memory: Memory, *, most: int) -> list[Reply]:
    """At most `most` messages. Terms that do not fit whole are withdrawn from `memory`."""
    if reply.file and channel.uploads:
        # A file is one message, and so is the text that goes if it fails.
        instead = Reply(text=f"{phrases.NOT_SENT[reply.file.kind]}\n\n{reply.text}")
        [part] = split_reply(instead, channel, memory, most=1)
        return [part.model_copy(update={"file": reply.file})]
    reply = reply.model_copy(update={"file": None})
    room = most * channel.max_length

    def first_that_fits(versions: Iterator[Reply]) -> list[Reply]:
        splits = (channel.split(version) for version in versions if len(version.text) <= room)
        return next((parts for parts in splits if len(parts) <= most), [])

    question = memory.pending
    prompt = question.prompt if question and question.prompt in reply.text else ""
    parts = first_that_fits(_ever_shorter(reply, room, keep=prompt))
    if parts or not prompt:
        return parts
    if isinstance(question, Confirmation):
        memory.pending = None
        reply = Reply(text=phrases.TERMS_TOO_LONG)
    return first_that_fits(_ever_shorter(reply, room, keep=""))


def _ever_shorter(reply: Reply, room: int, *, keep: str) -> Iterator[Reply]:
    """The reply itself, then versions that say they were cut. None cuts `keep` or what follows."""
    yield reply
    start = reply.text.rindex(keep)
    opening = reply.text[:start].rstrip()
    ending = reply.text[start:]
    while room:
        paragraphs = [cut(opening, room), phrases.WAS_CUT, ending]
        yield Reply(
            text="\n\n".join(filter(None, paragraphs)),
            options=_first_options(reply.options, room),
            asks_phone=reply.asks_phone,
        )
        room = room * 9 // 10


def _first_options(options: Sequence[Option], room: int) -> tuple[Option, ...]:
    """A channel lists in the text those that get no button. One left out can still be typed."""
    kept = list(options[:_OPTIONS_ALWAYS_KEPT])
    for option in options[_OPTIONS_ALWAYS_KEPT:]:
        room -= len(option.label)
        if room < 0:
            break
        kept.append(option)
    return tuple(kept)
