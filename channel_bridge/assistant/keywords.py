"""Which tool a sentence's keywords point to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from channel_bridge.language.words import FILLERS, Word, is_typo_of
from channel_bridge.tool_client import RemoteTool
from shared.text import fold


@dataclass(frozen=True)
class Hit:
    tool: RemoteTool
    positions: tuple[int, ...]
    """Where each word of the keyword is in the sentence."""
    is_exact: bool


class Keywords:
    """A keyword's words may come in any order. `fatur*` is any word that starts so."""

    def __init__(self, tools: Iterable[RemoteTool]) -> None:
        self._tools = list(tools)
        self._terms = {term for tool in self._tools for term in _terms_of(tool)}

    def knows(self, word: Word) -> bool:
        return any(self._fits(word, term) for term in self._terms)

    def belongs_to(self, tool: RemoteTool, word: Word) -> bool:
        return any(self._fits(word, term) for term in _terms_of(tool))

    def hits(self, words: Sequence[Word]) -> list[Hit]:
        hits = []
        for tool in self._tools:
            for terms in map(_split, tool.hints.chat.keywords):
                places = [[i for i, w in enumerate(words) if self._fits(w, t)] for t in terms]
                if terms and all(places):
                    positions = tuple(found[0] for found in places)
                    exact = all(map(_is, (words[i] for i in positions), terms))
                    hits.append(Hit(tool, positions, exact))
        return hits

    def _fits(self, word: Word, term: str) -> bool:
        if _is(word, term):
            return True
        # "pedidos" is a keyword of its own, and so no slip for "pedido".
        return not word.is_filler and word.key not in self._terms and is_typo_of(word.key, term)


def _is(word: Word, term: str) -> bool:
    return word.key.startswith(term[:-1]) if term.endswith("*") else word.key == term


def _terms_of(tool: RemoteTool) -> list[str]:
    return [term for keyword in tool.hints.chat.keywords for term in _split(keyword)]


@lru_cache(maxsize=4096)
def _split(keyword: str) -> tuple[str, ...]:
    terms = fold(keyword).split()
    return tuple([term for term in terms if term not in FILLERS] or terms)
