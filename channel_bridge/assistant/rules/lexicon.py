"""The words of the sender's tools, and how closely a typed word matches each."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain

from channel_bridge.assistant.rules.terms import (
    GLUE,
    Role,
    Sense,
    Terms,
    dataset_phrases,
    descriptions,
    terms_of,
)
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.chatter import LIGHT_VERBS
from channel_bridge.language.cues import is_everyday
from channel_bridge.language.inflections import base_form, is_another_word, root
from channel_bridge.language.periods.finding import is_about_time
from channel_bridge.language.words import FILLERS, Word, is_typo_of
from shared.wire import DatasetHints, Vocabulary

# They count in the keywords of a tool that says what it covers: "quantos produtos".
_TELLING_FILLERS = frozenset("quanto quantos quantas valor aberto fila andamento".split())
_COMMON_VERBS = LIGHT_VERBS | {"faltam", "faltando"}
_MAX_REMEMBERED = 4096
_SLOT = re.compile(r"\{\w+\}")


class Closeness(IntEnum):
    SLIP = 1
    SAME_ROOT = 2
    SAME_WORD = 3
    """In another number or gender."""
    EXACT = 4


@dataclass(frozen=True)
class FixedWords:
    keywords: tuple[Terms, ...]
    covered: frozenset[str]
    with_value: frozenset[str]

    @property
    def terms(self) -> frozenset[str]:
        return self.covered.union(self.with_value, *self.keywords)


DatasetWords = Mapping[str, Sequence[tuple[Terms, Sense]]]
"""A dataset's phrases, by their first term."""


class Lexicon:
    def __init__(self, tools: Sequence[RemoteTool]) -> None:
        vocabulary = Vocabulary.joined([t.hints.vocabulary for t in tools if t.hints.vocabulary])
        self.fixed: dict[RemoteTool, FixedWords] = {}
        self.datasets: dict[RemoteTool, DatasetWords] = {}
        self._terms_of: dict[RemoteTool, frozenset[str]] = {}
        self._described: dict[RemoteTool, dict[Sense, frozenset[str]]] = {}
        for tool in tools:
            if tool.hints.dataset:
                self._add_dataset(tool, tool.hints.dataset)
            elif tool.hints.chat.keywords or tool.hints.chat.patterns:
                self.fixed[tool] = _fixed_words(tool, vocabulary)
                self._terms_of[tool] = self.fixed[tool].terms
        self._not_typos = vocabulary.not_typos
        self._terms = frozenset().union(*self._terms_of.values())
        self._keyword_terms = frozenset().union(
            *(keyword for words in self.fixed.values() for keyword in words.keywords)
        )
        self._asking_terms = self._keyword_terms.union(*self.datasets.values())
        self._things = frozenset(_things(self.fixed, self.datasets))
        self.matches = lru_cache(maxsize=_MAX_REMEMBERED)(self._matches)
        self._by_initial: dict[str, list[tuple[str, str, str]]] = {}
        for term in self._terms:
            self._by_initial.setdefault(term[0], []).append((term, base_form(term), root(term)))

    def knows(self, word: Word, at_least: Closeness = Closeness.SLIP) -> bool:
        """A number is never a tool's word, though a title may have one."""
        if word.key[0].isdigit():
            return False
        return any(closeness >= at_least for closeness in self.matches(word).values())

    def is_keyword(self, word: Word) -> bool:
        return self.closeness(word, self._keyword_terms) not in (None, Closeness.SAME_ROOT)

    def belongs_to(self, tool: RemoteTool, word: Word) -> bool:
        return self.closeness(word, self._terms_of.get(tool, frozenset())) is not None

    def asks_for_a_tool(self, word: Word) -> bool:
        return not is_everyday(word) and self.closeness(word, self._asking_terms) is not None

    def is_only_covered(self, word: Word) -> bool:
        """Some tool takes it, and it asks for none. It may be in a name: "luva grande"."""
        closeness = self.closeness(word, self._asking_terms)
        return closeness is None or closeness < Closeness.SAME_WORD

    def names_a_thing(self, word: Word) -> bool:
        """As "cliente" does, being a dimension, and "pedido", being asked for with a code."""
        closeness = self.closeness(word, self._things)
        return closeness is not None and closeness >= Closeness.SAME_WORD

    def describes(self, tool: RemoteTool, senses: Iterable[Sense], word: Word) -> bool:
        """Whether the word is in the title of one of a dataset's members, and so adds nothing."""
        described = self._described[tool]
        # "faturamento" is another figure than "última compra faturada".
        least = Closeness.SAME_WORD if word.key.endswith(("mento", "cao")) else Closeness.SLIP
        found = (self.closeness(word, described.get(one, frozenset())) for one in senses)
        return any(closeness >= least for closeness in filter(None, found))

    def closeness(self, word: Word, terms: frozenset[str]) -> Closeness | None:
        """To the nearest of `terms`."""
        found = [close for term, close in self.matches(word).items() if term in terms]
        return max(found, default=None)

    def _matches(self, word: Word) -> Mapping[str, Closeness]:
        key = word.key
        near = self._by_initial.get(key[:1], [])
        base = base_form(key)
        stem = root(key)
        is_common = is_everyday(word) or is_about_time(word) or key in self._not_typos
        found = {}
        for term, term_base, term_root in near:
            if key == term or (term.endswith("*") and key.startswith(term[:-1])):
                found[term] = Closeness.EXACT
            elif base == term_base:
                found[term] = Closeness.SAME_WORD
            elif stem == term_root and (key in _COMMON_VERBS or not is_common):
                found[term] = Closeness.SAME_ROOT
        whole = [closeness for term, closeness in found.items() if not term.endswith("*")]
        if is_common or max(whole, default=0) > Closeness.SAME_ROOT:
            return found
        return {term: Closeness.SLIP for term, _, _ in near if _is_slip(key, term)} | found

    def _add_dataset(self, tool: RemoteTool, dataset: DatasetHints) -> None:
        phrases: dict[str, list[tuple[Terms, Sense]]] = {}
        every_term: set[str] = set()
        for terms, sense in dataset_phrases(tool, dataset):
            phrases.setdefault(terms[0], []).append((terms, sense))
            every_term.update(terms)
        self.datasets[tool] = phrases
        self._described[tool] = dict(descriptions(tool, dataset))
        self._terms_of[tool] = frozenset(every_term).union(*self._described[tool].values())


@lru_cache(maxsize=128)
def lexicon_of(tools: tuple[RemoteTool, ...]) -> Lexicon:
    """Most senders have one of a few lists of tools."""
    return Lexicon(tools)


def _things(
    fixed: Mapping[RemoteTool, FixedWords], datasets: Mapping[RemoteTool, DatasetWords]
) -> Iterator[str]:
    for tool, words in fixed.items():
        if tool.hints.chat.arguments:
            yield from (terms[0] for terms in words.keywords if len(terms) == 1)
    for phrases in datasets.values():
        for terms, sense in chain.from_iterable(phrases.values()):
            if sense.role is Role.DIMENSION and len(terms) == 1:
                yield terms[0]


def _is_slip(key: str, term: str) -> bool:
    # "faturar" is one letter from "faturam", and asks for what has not happened.
    is_infinitive = key.endswith(("ar", "er", "ir")) and key[:-2] == root(term)
    if is_infinitive or term.endswith("*") or not is_typo_of(key, term):
        return False
    return not is_another_word(key, term)


def _fixed_words(tool: RemoteTool, everyones: Vocabulary) -> FixedWords:
    chat = tool.hints.chat
    own = tool.hints.vocabulary or Vocabulary()
    small = {*FILLERS, *everyones.fillers}
    # What the reply shows is what the tool can be asked about.
    shown = [tool.title, *chat.words.values(), *(_SLOT.sub(" ", part) for part in chat.row)]
    covered = {term for text in shown for term in terms_of(text, without=small) if term not in GLUE}
    if own.covers:
        small -= _TELLING_FILLERS
    keywords = (terms_of(keyword, without=small) for keyword in chat.keywords)
    return FixedWords(
        keywords=tuple(filter(None, keywords)),
        covered=frozenset([*covered, *own.covers]),
        with_value=frozenset(own.with_value),
    )
