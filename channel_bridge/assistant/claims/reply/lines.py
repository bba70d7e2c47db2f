"""The claims of a whole reply, each line read under its headings and parent items."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from channel_bridge.assistant.claims.evidence.turn import Evidence
from channel_bridge.assistant.claims.reply.claims import Claim, Context, Said, SentenceReader
from channel_bridge.assistant.claims.reply.clauses import (
    Aspect,
    Mention,
    Sentence,
    UnknownCode,
    read_sentences,
    text_of,
)
from channel_bridge.assistant.claims.reply.cues import is_negative, is_offer
from channel_bridge.assistant.claims.reply.parts import Part

_LIST_ITEM = re.compile(r"(\s*)[>_*#]*\s*(?:[•-]|\d\d?[.)]|\d\d?[º°]\.?)[_*]*\s+")


@dataclass
class Reading:
    claims: list[Claim] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    unknown_codes: list[str] = field(default_factory=list)


def read_reply(reply: str, evidence: Evidence) -> Reading:
    reading = Reading()
    lines = [_Line(text, evidence) for text in reply.splitlines()]
    context = Context(_said_apart(lines))
    parents: list[tuple[int, Context]] = []
    has_figures = False
    for line in lines:
        if not line.sentences:
            # A heading rules its paragraph, and only hints at the next.
            context = context.loosened() if has_figures else context
            has_figures = False
            continue
        parents = [(depth, parent) for depth, parent in parents if depth < line.depth]
        after = line.read(parents[-1][1] if parents else context, reading)
        has_figures = has_figures or any(sentence.has_figures for sentence in line.sentences)
        if line.depth:
            parents.append((line.depth, after))
        else:
            context = after
    return reading


class _Line:
    def __init__(self, text: str, evidence: Evidence) -> None:
        marker = _LIST_ITEM.match(text)
        self.depth = len(marker[1]) + 1 if marker else 0
        self._known = evidence.label_terms
        sentences = read_sentences(text[marker.end() :] if marker else text, evidence)
        self.sentences = [sentence for sentence in sentences if sentence.clauses]
        self._is_open = not text.rstrip("*_ ").endswith((".", "!"))

    def read(self, context: Context, reading: Reading) -> Context:
        """Adds its claims, and returns the context of the lines that follow or hang from it."""
        for sentence in self.sentences:
            reader = SentenceReader(sentence, context, self._known)
            reading.claims += reader.claims()
            for item in sentence.items:
                if isinstance(item, Mention):
                    reading.mentions.append(item)
                elif isinstance(item, UnknownCode) and not reader.is_offer:
                    reading.unknown_codes.append(item.typed)
            if _gives_context(sentence):
                may_head = self._is_open and sentence is self.sentences[-1]
                context = reader.context_after(is_heading=may_head and not sentence.has_figures)
        return context


def _said_apart(lines: Sequence[_Line]) -> dict[Aspect, Said]:
    """As in a closing "Dados de ontem.", for figures that nothing before them places."""
    remarks = [
        Part("", sentence.items)
        for line in lines
        for sentence in line.sentences
        if _gives_context(sentence) and not sentence.has_figures
    ]
    return {
        aspect: Said(tuple(mention for remark in remarks for mention in remark.mentions(aspect)))
        for aspect in (Aspect.WHERE, Aspect.WHEN)
    }


def _gives_context(sentence: Sentence) -> bool:
    text = text_of(sentence.items)
    is_aside = is_offer(text) or (is_negative(text) and not sentence.has_figures)
    return not (sentence.is_question or is_aside)
