"""Which tool a sentence's keywords point to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.words import FILLERS, Word, is_typo_of
from shared.text.words import fold
from shared.wire import Vocabulary


@dataclass(frozen=True)
class Hit:
    tool: RemoteTool
    positions: tuple[int, ...]
    """Where each word of the keyword is in the sentence."""
    is_exact: bool


class Keywords:
    """A keyword's words may come in any order. `calcul*` is any word that starts so."""

    def __init__(self, tools: Iterable[RemoteTool], vocabulary: Vocabulary) -> None:
        self._tools = list(tools)
        self._fillers = vocabulary.fillers
        self._not_typos = vocabulary.not_typos
        keywords = tuple(word for tool in self._tools for word in tool.hints.chat.keywords)
        self._terms = _by_initial(keywords, self._fillers)
        self._fitting: dict[Word, set[str]] = {}

    def knows(self, word: Word) -> bool:
        return bool(self._terms_for(word))

    def belongs_to(self, tool: RemoteTool, word: Word) -> bool:
        return not self._terms_for(word).isdisjoint(
            _terms_of(tool.hints.chat.keywords, self._fillers)
        )

    def hits(self, words: Sequence[Word]) -> list[Hit]:
        first_at: dict[str, int] = {}
        for index, word in enumerate(words):
            for term in self._terms_for(word):
                first_at.setdefault(term, index)
        hits = []
        for tool in self._tools:
            for keyword in tool.hints.chat.keywords:
                terms = _split(keyword, self._fillers)
                if terms and first_at.keys() >= set(terms):
                    positions = tuple(first_at[term] for term in terms)
                    is_exact = all(_is(words[first_at[term]], term) for term in terms)
                    hits.append(Hit(tool, positions, is_exact))
        return hits

    def _terms_for(self, word: Word) -> set[str]:
        if word not in self._fitting:
            near = [*self._terms.get(word.key[:1], ()), *self._terms.get("", ())]
            # A plural that is a keyword of its own is no slip for its singular.
            may_slip = not (word.is_filler or word.key in near or word.key in self._not_typos)
            self._fitting[word] = {
                t for t in near if _is(word, t) or (may_slip and is_typo_of(word.key, t))
            }
        return self._fitting[word]


def _is(word: Word, term: str) -> bool:
    return word.key.startswith(term[:-1]) if term.endswith("*") else word.key == term


@lru_cache(maxsize=128)
def _by_initial(keywords: tuple[str, ...], more_fillers: tuple[str, ...]) -> Mapping[str, set[str]]:
    """Neither a prefix nor a slip changes a word's first letter."""
    terms: dict[str, set[str]] = {}
    for term in _terms_of(keywords, more_fillers):
        terms.setdefault(term.removesuffix("*")[:1], set()).add(term)
    return terms


@lru_cache(maxsize=1024)
def _terms_of(keywords: tuple[str, ...], more_fillers: tuple[str, ...]) -> frozenset[str]:
    return frozenset(term for keyword in keywords for term in _split(keyword, more_fillers))


@lru_cache(maxsize=4096)
def _split(keyword: str, more_fillers: tuple[str, ...]) -> tuple[str, ...]:
    terms = fold(keyword).split()
    content = [term for term in terms if term not in FILLERS and term not in more_fillers]
    return tuple(content or terms)
