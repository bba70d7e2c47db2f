"""Cutting a message that asks several things into its questions."""

from collections.abc import Iterator
from dataclasses import replace

from channel_bridge.assistant.conversation.memory import Call
from channel_bridge.assistant.rules.follow_ups import has_own_subject
from channel_bridge.assistant.rules.reader import Reader, Understanding
from channel_bridge.assistant.rules.readings import dates, period_in
from channel_bridge.language.cues import Cue
from channel_bridge.language.words import Word, key_at

MOST_QUESTIONS = 5
_MOST_CUTS = 8
_JOINS = ("e", "ou", "tambem")
_ASKS = ("quanto", "quantos", "quantas", "qual", "quais", "como", "cade")
_LEADS_ON = frozenset("e pra para por em de a ha com".split())
_AND = Word("e", "e", is_filler=True)


def split_questions(reader: Reader, words: list[Word], last: Call | None) -> list[Understanding]:
    """Empty unless each part is understood whole. Each follows the one before, as a follow-up."""
    parts: list[Understanding] = []
    start = 0
    for cut in [*list(_cuts(words))[:_MOST_CUTS], len(words)]:
        said = words[start:cut]
        is_joined = not parts or _opens_a_question(words, start)
        if parts:
            said = [_AND, *(said[1:] if said[0].key in ("e", "ou") else said)]
        previous = parts[-1].readings[0].call if parts else last
        part = reader.read(said, previous)
        # After a mere comma, "de cimento" narrows the question, and is no other.
        if _is_whole(part) and (is_joined or has_own_subject(part.sentence, reader.lexicon)):
            parts.append(part)
            start = cut
    if start < len(words) or not 1 < len(parts) <= MOST_QUESTIONS:
        return []
    if _may_be_one_question(*parts[-2:]):
        return []
    return [_sharing_the_end(part, parts[-1]) for part in parts]


def _may_be_one_question(earlier: Understanding, final: Understanding) -> bool:
    words = final.sentence.words
    if any(word.key in (*_ASKS, "tem") for word in words):
        return False
    # As in "pedidos que entraram ontem e saíram hoje" and "o que chegou e já acabou".
    if earlier.sentence.describes_some and key_at(words, 1).endswith("ram"):
        return True
    if key_at(earlier.sentence.tags, 0) == "o que" and key_at(words, 1) not in ("o", "a", "os"):
        return True
    # In "vendas e estoque de cimento", the sales may be of cement too. So with "por cliente".
    hints = final.readings[0].tool.hints.chat.arguments
    arguments = final.readings[0].arguments
    has_a_name = any(hint.take == "text" and name in arguments for name, hint in hints.items())
    is_bare = all(tag.meaning in (None, Cue.FILLER) for tag in earlier.sentence.tags)
    if has_a_name:
        return is_bare and not earlier.readings[0].fit.has_its_value
    return is_bare and final.sentence.has(Cue.PER)


def _is_whole(part: Understanding) -> bool:
    best = part.best
    if best is None or best.doubts or part.tied:
        return False
    return best.tool.is_plain_query and not best.is_bare_name


def _cuts(words: list[Word]) -> Iterator[int]:
    for index in range(1, len(words)):
        if words[index - 1].has_pause or _opens_a_question(words, index):
            yield index


def _opens_a_question(words: list[Word], index: int) -> bool:
    word = words[index]
    before = words[index - 1]
    if all(len(one.key) > 3 and one.has_digit for one in (before, word)):
        return True
    if word.typed.lower() == "é":
        return False
    if word.key in _JOINS or before.has_pause:
        return word.key in (*_JOINS, *_ASKS) and before.key != "e"
    # In "o cliente comprou quanto?", no question has come before.
    has_asked = any(one.key in (*_ASKS, "tem") for one in words[:index])
    return word.key in _ASKS and has_asked and before.key not in _LEADS_ON


def _sharing_the_end(part: Understanding, final: Understanding) -> Understanding:
    """In "pedidos e faturamento de ontem no Rio", both are of yesterday, in Rio."""
    reading = part.readings[0]
    today = part.sentence.today
    ending = final.readings[0]
    period = period_in(ending.arguments, today) if final.sentence.has_period else None
    is_undated = period_in(reading.arguments, today) is None
    if period and is_undated and reading.tool.hints.period_arguments:
        reading = replace(reading, arguments={**reading.arguments, **dates(period.until(today))})
    is_same_question = (
        reading.call.tool == ending.call.tool and reading.arguments == ending.arguments
    )
    if not reading.branches and len(ending.branches) == 1 and not is_same_question:
        reading = replace(reading, branches=ending.branches)
    return Understanding(part.sentence, [reading])
