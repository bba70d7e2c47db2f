"""What a sentence asks for, by the keywords and patterns of the sender's own tools."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import Any

from channel_bridge.assistant.memory import Call
from channel_bridge.assistant.places import take_branches, unknown_place
from channel_bridge.assistant.rules.keywords import Hit, Keywords
from channel_bridge.assistant.rules.patterns import PatternMatcher, code_in, text_in
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.amounts import read_amount
from channel_bridge.language.moments import Span
from channel_bridge.language.periods import Dated, is_about_time, read_period
from channel_bridge.language.words import Word, keys_of, split_words
from shared.wire import Choice

# Past this a message is a story, and a keyword in it is no request.
_MAX_WORDS = 80
_NEGATIONS = ("nao", "sem", "fora", "tirando")
# A word that starts like one in a tool's description is about that tool.
_STEM = 5


@dataclass(frozen=True)
class Request:
    tool: RemoteTool
    arguments: dict[str, Any] = field(default_factory=dict)
    branches: Sequence[Choice] = ()
    unknown_place: str | None = None
    period: Span | None = None
    period_unclear: bool = False
    unknown_words: str = ""
    """Words that may change what is asked, and that no rule knows."""


@dataclass(frozen=True)
class Several:
    """The words fit these tools equally well."""

    tools: Sequence[RemoteTool]


class Reader:
    def __init__(
        self, tools: Mapping[str, RemoteTool], branches: Sequence[Choice], today: date
    ) -> None:
        self._tools, self._branches, self._today = tools, branches, today
        self._keywords = Keywords(tools.values())

    def read(self, text: str, last: Call | None) -> Request | Several | None:
        """`last` is the call that a follow-up such as "e ontem?" continues."""
        if len(words := split_words(text)) > _MAX_WORDS:
            return None
        named, words = take_branches(words, self._branches, self._keywords.knows)
        dated = read_period(words, self._today)
        previous = (
            Request(self._tools[last.tool], last.arguments)
            if last and last.tool in self._tools
            else None
        )
        goes_on = bool(words) and words[0].key == "e" and words[0].typed in "eE"
        # "5/3" after a dated question is a day, and otherwise a division.
        follow_up = previous and self._follow_up(previous, dated, bool(named), goes_on)
        found = (
            (follow_up if previous and previous.tool.hints.period_arguments else None)
            or self._by_pattern(words)
            or self._by_keyword(words, dated, previous if goes_on else None)
            or follow_up
        )
        return replace(found, branches=named) if isinstance(found, Request) else found

    def _by_pattern(self, words: Sequence[Word]) -> Request | None:
        for tool in self._tools.values():
            is_own = partial(self._keywords.belongs_to, tool)
            matcher = PatternMatcher(tool.hints.chat, self._keywords.knows, is_own, self._today)
            if (arguments := matcher.match(words)) is not None:
                return Request(tool, arguments)
        return None

    def _by_keyword(
        self, words: Sequence[Word], dated: Dated, previous: Request | None
    ) -> Request | Several | None:
        ranked = [
            ((bool(codes), len(hit.positions), hit.is_exact, -min(hit.positions)), hit.tool, codes)
            for hit in self._keywords.hits(words)
            for codes in [_codes(hit, words, dated)]
        ]
        if not ranked:
            return None
        best, tool, codes = max(ranked, key=lambda candidate: candidate[0])
        tied = {other.name: other for rank, other, _ in ranked if rank == best}
        if len(tied) > 1:
            return Several(list(tied.values()))
        if codes:
            others = [word for word in words if word.typed not in codes.values()]
            place = self._unknown_place([Word(word.typed.lower(), word.key) for word in others])
            return Request(tool, codes, unknown_place=place)
        # "e o faturamento?" keeps the period that was being talked about.
        names = tool.hints.period_arguments or ()
        kept = {k: v for k, v in previous.arguments.items() if k in names} if previous else {}
        return self._with_period(Request(tool, kept), dated)

    def _follow_up(
        self, previous: Request, dated: Dated, names_a_branch: bool, goes_on: bool
    ) -> Request | None:
        rest = [word for word in dated.rest if not word.is_filler]
        if any(map(self._keywords.knows, rest)):
            return None
        only_time = (
            dated.unclear
            and (goes_on or any(word.has_digit for word in rest))
            and all(is_about_time(w) or w.has_digit or _is_date(w, self._today) for w in rest)
        )
        if only_time or (not rest and (dated.period or names_a_branch)):
            return self._with_period(previous, dated)
        if not (goes_on and rest):
            return None
        if place := self._unknown_place(dated.rest):
            return replace(previous, unknown_place=place)
        hints = list(previous.tool.hints.chat.arguments.items())
        if len(hints) == 1 and (value := take_value(hints[0][1].take, dated.rest)) is not None:
            return replace(previous, arguments={**previous.arguments, hints[0][0]: value})
        return None

    def _with_period(self, request: Request, dated: Dated) -> Request:
        described = {key[:_STEM] for key in keys_of(request.tool.description) if len(key) >= _STEM}

        def unknown(words: Sequence[Word]) -> list[Word]:
            words = [
                word for word in words if not word.is_filler and not self._keywords.knows(word)
            ]
            return [word for word in words if word.key[:_STEM] not in described]

        rest = unknown(dated.rest)
        # With no period, any such word may be a date that we cannot read. With one, what follows
        # it may change it ("dia dos pais") or narrow the question ("do cliente Silva").
        doubts = [w for w in rest if w.has_digit or w.key in _NEGATIONS] + unknown(dated.following)
        doubts = (doubts if dated.period else rest) if request.tool.hints.period_arguments else []
        return replace(
            request,
            period=dated.period,
            period_unclear=dated.unclear,
            unknown_words=" ".join(word.typed for word in rest if word in doubts),
            unknown_place=self._unknown_place([w for w in dated.rest if w.is_filler or w in rest]),
        )

    def _unknown_place(self, words: Sequence[Word]) -> str | None:
        return unknown_place(words, self._branches, self._keywords.knows)


def take_value(take: str, words: Sequence[Word]) -> Any:
    """The value of that kind in a short answer, or `None`."""
    if take == "text":
        return text_in(words)
    if take == "number":
        return read_amount(words)
    return next(filter(None, (code_in(words[start:]) for start in range(len(words)))), None)


def _codes(hit: Hit, words: Sequence[Word], dated: Dated) -> dict[str, Any]:
    """The code right after the keyword, even if it looks like a year; else one outside dates."""
    names = [name for name, hint in hit.tool.hints.chat.arguments.items() if hint.take == "code"]
    after = words[max(hit.positions) + 1 :]
    code = names and (code_in(after[:12]) or take_value("code", dated.rest))
    return {names[0]: code} if code else {}


def _is_date(word: Word, today: date) -> bool:
    return read_period([word], today).period is not None
