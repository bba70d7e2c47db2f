"""What a sentence asks for, by the keywords and patterns of the sender's own tools."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from channel_bridge.assistant.dialog import Dialog
from channel_bridge.assistant.memory import Call
from channel_bridge.assistant.places import take_branches, unknown_place
from channel_bridge.assistant.rules.keywords import Hit, Keywords
from channel_bridge.assistant.rules.patterns import PatternMatcher, code_in, text_in
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.amounts import read_amount
from channel_bridge.language.calendar_units import Span
from channel_bridge.language.periods import Dated, is_about_time, read_period
from channel_bridge.language.words import Word, keys_of, split_words
from shared.wire import Choice, Vocabulary

# Past this a message is a story, and a keyword in it is no request.
_MAX_WORDS = 80
_MAX_WORDS_IN_A_CODE = 12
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


class _Rank(NamedTuple):
    """How well a keyword fits a sentence. An earlier field outweighs the later ones."""

    has_its_code: bool
    word_count: int
    has_no_typo: bool
    earliness: int


@dataclass(frozen=True)
class _Candidate:
    tool: RemoteTool
    codes: dict[str, str]
    rank: _Rank


class Reader:
    def __init__(self, dialog: Dialog) -> None:
        self._tools = dialog.tools
        self._branches = dialog.branches
        self._today = dialog.now.date()
        self._vocabulary = dialog.vocabulary
        self._keywords = Keywords(dialog.tools.values(), dialog.vocabulary)

    def read(self, text: str, last: Call | None) -> Request | Several | None:
        """`last` is the call that a follow-up such as "e ontem?" continues."""
        words = split_words(text, self._vocabulary.fillers)
        if len(words) > _MAX_WORDS:
            return None
        named, words = take_branches(words, self._branches, self._vocabulary, self._keywords.knows)
        dated = read_period(words, self._today)
        goes_on = bool(words) and words[0].typed in ("e", "E")
        previous = None
        follow_up = None
        if last and last.tool in self._tools:
            previous = Request(self._tools[last.tool], last.arguments)
            follow_up = self._follow_up(
                previous, dated, names_a_branch=bool(named), goes_on=goes_on
            )
        # "5/3" after a dated question is a day, and otherwise a division.
        if follow_up and follow_up.tool.hints.period_arguments:
            return replace(follow_up, branches=named)
        found = (
            self._by_pattern(words)
            or self._by_keyword(words, dated, previous if goes_on else None)
            or follow_up
        )
        return replace(found, branches=named) if isinstance(found, Request) else found

    def accounts_for(self, text: str, request: Request) -> bool:
        """Whether each word is a filler, a branch, the period, an argument or the tool's own."""
        words = split_words(text, self._vocabulary.fillers)
        _, words = take_branches(words, self._branches, self._vocabulary, self._keywords.knows)
        if request.period:
            words = list(read_period(words, self._today).rest)
        taken = {key for value in request.arguments.values() for key in keys_of(str(value))}
        return all(
            word.is_filler or word.key in taken or self._keywords.belongs_to(request.tool, word)
            for word in words
        )

    def _by_pattern(self, words: Sequence[Word]) -> Request | None:
        for tool in self._tools.values():
            matcher = PatternMatcher(
                hints=tool.hints.chat,
                vocabulary=self._vocabulary,
                is_keyword=self._keywords.knows,
                is_own_keyword=partial(self._keywords.belongs_to, tool),
                today=self._today,
            )
            arguments = matcher.match(words)
            if arguments is not None:
                return Request(tool, arguments)
        return None

    def _by_keyword(
        self, words: Sequence[Word], dated: Dated, previous: Request | None
    ) -> Request | Several | None:
        candidates = [_candidate(hit, words, dated) for hit in self._keywords.hits(words)]
        if not candidates:
            return None
        best = max(candidates, key=lambda candidate: candidate.rank)
        tied = {other.tool.name: other.tool for other in candidates if other.rank == best.rank}
        if len(tied) > 1:
            return Several(list(tied.values()))
        if best.codes:
            others = [word for word in words if word.typed not in best.codes.values()]
            # Beside a code, a capital more often starts a name than a place.
            lowered = [replace(word, typed=word.typed.lower()) for word in others]
            return Request(best.tool, best.codes, unknown_place=self._unknown_place(lowered))
        kept = {}
        if previous:
            # "e o…?", about another tool, keeps the period that was being talked about.
            names = best.tool.hints.period_arguments or ()
            kept = {name: value for name, value in previous.arguments.items() if name in names}
        return self._with_period(Request(best.tool, kept), dated)

    def _follow_up(
        self, previous: Request, dated: Dated, *, names_a_branch: bool, goes_on: bool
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
        place = self._unknown_place(dated.rest)
        if place:
            return replace(previous, unknown_place=place)
        if len(previous.tool.hints.chat.arguments) != 1:
            return None
        [name] = previous.tool.hints.chat.arguments
        value = take_argument(previous.tool, name, dated.rest, self._vocabulary)
        if value is None:
            return None
        return replace(previous, arguments={**previous.arguments, name: value})

    def _with_period(self, request: Request, dated: Dated) -> Request:
        described = {key[:_STEM] for key in keys_of(request.tool.description) if len(key) >= _STEM}

        def is_unknown(word: Word) -> bool:
            return not (
                word.is_filler or self._keywords.knows(word) or word.key[:_STEM] in described
            )

        def is_doubtful(word: Word) -> bool:
            # With no period, any unknown word may be a date that we cannot read. With one, what
            # follows it may change it ("dia dos pais") or narrow the question ("do cliente Silva").
            if not dated.period or is_about_time(word):
                return True
            return word.has_digit or word.key in _NEGATIONS or word in dated.following

        unknown = [word for word in dated.rest if is_unknown(word)]
        doubts = filter(is_doubtful, unknown) if request.tool.hints.period_arguments else []
        about_a_place = [word for word in dated.rest if word.is_filler or word in unknown]
        return replace(
            request,
            period=dated.period,
            period_unclear=dated.unclear,
            unknown_words=" ".join(word.typed for word in doubts),
            unknown_place=self._unknown_place(about_a_place),
        )

    def _unknown_place(self, words: Sequence[Word]) -> str | None:
        return unknown_place(words, self._branches, self._keywords.knows)


def take_argument(
    tool: RemoteTool, name: str, words: Sequence[Word], vocabulary: Vocabulary
) -> str | float | None:
    """The argument's value in a short answer, read as its hint says, or else as text."""
    hint = tool.hints.chat.arguments.get(name)
    if hint is None or hint.take == "text":
        return text_in(words, vocabulary)
    if hint.take == "number":
        return read_amount(words, vocabulary.option_units)
    return _first_code(words)


def _first_code(words: Sequence[Word]) -> str | None:
    for start in range(len(words)):
        code = code_in(words[start:])
        if code:
            return code
    return None


def _candidate(hit: Hit, words: Sequence[Word], dated: Dated) -> _Candidate:
    codes = _codes(hit, words, dated)
    rank = _Rank(
        has_its_code=bool(codes),
        word_count=len(hit.positions),
        has_no_typo=hit.is_exact,
        earliness=-min(hit.positions),
    )
    return _Candidate(hit.tool, codes, rank)


def _codes(hit: Hit, words: Sequence[Word], dated: Dated) -> dict[str, str]:
    """The code right after the keyword, even if it looks like a year; else one outside dates."""
    names = [name for name, hint in hit.tool.hints.chat.arguments.items() if hint.take == "code"]
    if not names:
        return {}
    after = words[max(hit.positions) + 1 :]
    code = code_in(after[:_MAX_WORDS_IN_A_CODE]) or _first_code(dated.rest)
    return {names[0]: code} if code else {}


def _is_date(word: Word, today: date) -> bool:
    return read_period([word], today).period is not None
