"""Messages that were sent as one: a question typed in pieces, or the photos of an album.

Only what is already queued is merged. A piece that is left apart is still read as a follow-up, so
whatever is in doubt is left apart.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from channel_bridge.assistant.conversation.memory import Memory
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.handoff.wording import asks_for_attendant
from channel_bridge.language.periods.finding import find_periods
from channel_bridge.language.words import Word, keys_of, split_words
from channel_bridge.messages import Inbound
from channel_bridge.store.inbox import Neighbour
from shared.text.link_codes import find_code
from shared.text.words import fold
from shared.wire import Branch

_LONGEST_GAP = timedelta(seconds=30)
_MOST_WORDS_IN_A_PIECE = 8
_LONGEST_TO_JOIN = 300

_PREPOSITIONS = set("de do da dos das em no na nos nas por pra para pro com so desde ate".split())
_COURTESIES = set("oi ola opa boa tarde noite por favor gentileza pf pfv".split())
_LEAD_INS = set("me ve manda passa mostra diz quero queria preciso saber ver qual quanto".split())
_OPENINGS = {*_COURTESIES, *_LEAD_INS, "o", "a", "os", "as"}
# With one of these, a piece asks something of its own, is a command, or corrects what came before.
_ASKS_ANEW = set(
    """
    e ou nao agora tambem qual quais quanto quantos quantas quem onde cade
    ajuda menu cancela cancelar troca trocar muda mudar
    """.split()
)


@dataclass(frozen=True)
class Burst:
    message: Inbound
    """The first message, with the text of them all."""
    joined: Sequence[Neighbour] = ()
    """The others."""

    @property
    def last_id(self) -> str:
        """By the provider, for whom a receipt covers the earlier messages too."""
        return (self.joined[-1].message if self.joined else self.message).provider_id


def album_of(
    message: Inbound, before: Neighbour | None, behind: Sequence[Neighbour]
) -> Neighbour | None:
    """For a file with no caption: another of its album, whose reply does for both."""
    if before and before.message.has_file and _are_close(before.message, message):
        return before
    for neighbour in _without_a_pause(message, behind):
        if not neighbour.message.has_file:
            break
        if neighbour.message.is_caption:
            return neighbour
    return None


class Merger:
    """Tells the rest of a question from another question, by the words of the sender's tools."""

    def __init__(
        self, tools: Iterable[RemoteTool], branches: Sequence[Branch], today: date
    ) -> None:
        self._today = today
        self._names = [(name, tool) for tool in tools for name in _names_of(tool)]
        labels = " ".join(f"{branch.code} {branch.description or ''}" for branch in branches)
        self._branch_keys = {word.key for word in split_words(labels) if not word.is_filler}

    def merge(self, first: Inbound, behind: Sequence[Neighbour], memory: Memory) -> Burst:
        # What answers an open question, or resumes a write, must stay as it was said.
        if memory.pending or memory.journey or memory.writes or not _is_typed(first):
            return Burst(first)
        text = first.text
        joined = []
        for neighbour in _without_a_pause(first, behind):
            piece = neighbour.message
            if piece.quoted_id or not _is_typed(piece) or not self._goes_on(text, piece.text):
                break
            text = f"{text.strip()} {piece.text.strip()}"
            joined.append(neighbour)
        return Burst(first.model_copy(update={"text": text}), joined)

    def _goes_on(self, said: str, piece: str) -> bool:
        before = split_words(said)
        words = split_words(piece)
        if _is_only(before, _OPENINGS):
            return _is_only(words, _OPENINGS) or _are_queries(self._tools_named(words))
        tools = self._tools_named(before)
        if not _are_queries(tools) or self._tools_named(words):
            return False
        if len(words) > _MOST_WORDS_IN_A_PIECE or any(word.key in _ASKS_ANEW for word in words):
            return False
        return _is_only(words, _COURTESIES) or self._completes(before, words, tools)

    def _completes(
        self, before: Sequence[Word], words: Sequence[Word], tools: Sequence[RemoteTool]
    ) -> bool:
        """Whether `words` say something that `before` left out, and nothing that it has said."""
        if self._has_period(before) and self._has_period(words):
            return False
        if self._has_branch(before) and self._has_branch(words):
            return False
        details = self._details(words)
        if not details:
            return self._has_period(words) or self._has_branch(words)
        if self._details(before):
            return False
        if len(details) == 1 and details[0].has_digit and any(map(_takes_code, tools)):
            return True
        opens_with_please = len(words) > 1 and words[1].key in _COURTESIES
        has_preposition = words[0].key in _PREPOSITIONS and not opens_with_please
        return has_preposition or before[-1].key in _PREPOSITIONS

    def _tools_named(self, words: Sequence[Word]) -> list[RemoteTool]:
        return [
            tool
            for name, tool in self._names
            if all(any(_fits(word, part) for word in words) for part in name)
        ]

    def _has_period(self, words: Sequence[Word]) -> bool:
        return bool(find_periods(words, self._today))

    def _has_branch(self, words: Sequence[Word]) -> bool:
        return any(word.key in self._branch_keys for word in words)

    def _details(self, words: Sequence[Word]) -> list[Word]:
        """What is left without fillers, periods, branches and the names of tools."""
        periods = find_periods(words, self._today)
        dated = {index for period in periods for index in range(period.start, period.end)}
        named = self._tools_named(words)
        parts = [part for name, tool in self._names if tool in named for part in name]
        return [
            word
            for index, word in enumerate(words)
            if not (word.is_filler or word.key in _LEAD_INS or word.key in self._branch_keys)
            and index not in dated
            and not any(_fits(word, part) for part in parts)
        ]


def _without_a_pause(first: Inbound, behind: Sequence[Neighbour]) -> Iterator[Neighbour]:
    latest = first
    for neighbour in behind:
        if not _are_close(latest, neighbour.message):
            return
        yield neighbour
        latest = neighbour.message


def _are_close(earlier: Inbound, later: Inbound) -> bool:
    if earlier.sent_at is None or later.sent_at is None:
        return False
    return abs(later.sent_at - earlier.sent_at) <= _LONGEST_GAP


def _is_typed(message: Inbound) -> bool:
    """Words for the assistant: no tap, no link code and no call for a person."""
    if message.kind != "text" or message.option_id or len(message.text) > _LONGEST_TO_JOIN:
        return False
    return not find_code(message.text) and not asks_for_attendant(message.text)


def _names_of(tool: RemoteTool) -> list[tuple[str, ...]]:
    """Each is words that all have to be said. One that ends in `*` is the start of a word."""
    keywords = [tuple(re.findall(r"\w+\*?", fold(keyword))) for keyword in tool.hints.chat.keywords]
    return [name for name in (*keywords, tuple(keys_of(tool.title))) if name]


def _fits(word: Word, part: str) -> bool:
    return word.key.startswith(part[:-1]) if part.endswith("*") else word.key == part


def _is_only(words: Sequence[Word], keys: set[str]) -> bool:
    return all(word.key in keys for word in words)


def _are_queries(tools: Sequence[RemoteTool]) -> bool:
    """At least one, and none that writes or belongs to a journey."""
    return bool(tools) and all(tool.is_plain_query for tool in tools)


def _takes_code(tool: RemoteTool) -> bool:
    return any(hint.take == "code" for hint in tool.hints.chat.arguments.values())
