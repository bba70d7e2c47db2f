"""The words of the sender's tools, and how closely a typed word matches each."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import lru_cache

from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.cues import is_everyday
from channel_bridge.language.inflections import base_form, root, root_of_agent
from channel_bridge.language.periods import is_about_time
from channel_bridge.language.words import FILLERS, Word, is_typo_of, keys_of, split_words
from shared.text.words import fold
from shared.wire import DatasetHints, Vocabulary

GLUE = frozenset(
    """
    a o as os de da do das dos em na no nas nos ao para pra pro com que e se gente ja ainda
    foi foram esta estao ta tem temos
    """.split()
)
"""Words that a phrase may gain or lose: "pedidos que já foram cancelados"."""

# They count in the keywords of a tool that says what it covers: "quantos produtos".
_TELLING_FILLERS = frozenset("quanto quantos quantas valor aberto fila andamento".split())
_MAX_REMEMBERED = 4096
_SLOT = re.compile(r"\{\w+\}")
_PART_OF_A_NAME = re.compile(r"_|(?<=[a-z])(?=[A-Z])")

Terms = tuple[str, ...]
"""The folded words of a phrase. `calcul*` is any word that starts so."""


class Closeness(IntEnum):
    SLIP = 1
    SAME_ROOT = 2
    SAME_WORD = 3
    """In another number or gender."""
    EXACT = 4


class Role(Enum):
    MEASURE = auto()
    DIMENSION = auto()
    SEGMENT = auto()
    SUBJECT = auto()
    """The dataset as a whole."""


@dataclass(frozen=True)
class Sense:
    role: Role
    name: str = ""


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
        self.matches = lru_cache(maxsize=_MAX_REMEMBERED)(self._matches)
        self._by_initial: dict[str, list[tuple[str, str, str]]] = {}
        for term in self._terms:
            self._by_initial.setdefault(term[0], []).append((term, base_form(term), root(term)))

    def knows(self, word: Word, at_least: Closeness = Closeness.SLIP) -> bool:
        return any(closeness >= at_least for closeness in self.matches(word).values())

    def is_keyword(self, word: Word) -> bool:
        return self.closeness(word, self._keyword_terms) not in (None, Closeness.SAME_ROOT)

    def belongs_to(self, tool: RemoteTool, word: Word) -> bool:
        return self.closeness(word, self._terms_of.get(tool, frozenset())) is not None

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
            elif stem == term_root and not is_common:
                found[term] = Closeness.SAME_ROOT
        whole = [closeness for term, closeness in found.items() if not term.endswith("*")]
        if is_common or max(whole, default=0) > Closeness.SAME_ROOT:
            return found
        return {term: Closeness.SLIP for term, _, _ in near if _is_slip(key, term)} | found

    def _add_dataset(self, tool: RemoteTool, dataset: DatasetHints) -> None:
        phrases: dict[str, list[tuple[Terms, Sense]]] = {}
        every_term: set[str] = set()
        for text, sense in _dataset_phrases(tool, dataset):
            terms = _terms(text, without=GLUE)
            if terms:
                phrases.setdefault(terms[0], []).append((terms, sense))
                every_term.update(terms)
        self.datasets[tool] = phrases
        self._terms_of[tool] = frozenset(every_term)


@lru_cache(maxsize=128)
def lexicon_of(tools: tuple[RemoteTool, ...]) -> Lexicon:
    """Most senders have one of a few lists of tools."""
    return Lexicon(tools)


def _is_slip(key: str, term: str) -> bool:
    # "faturar" is one letter from "faturam", and asks for what has not happened.
    is_infinitive = key.endswith(("ar", "er", "ir")) and key[:-2] == root(term)
    return not is_infinitive and not term.endswith("*") and is_typo_of(key, term)


def _terms(phrase: str, *, without: Iterable[str]) -> Terms:
    terms = fold(phrase).split() if "*" in phrase else keys_of(phrase)
    small = set(without)
    return tuple([term for term in terms if term not in small and term != "*"] or terms)


def _fixed_words(tool: RemoteTool, everyones: Vocabulary) -> FixedWords:
    chat = tool.hints.chat
    own = tool.hints.vocabulary or Vocabulary()
    small = {*FILLERS, *everyones.fillers}
    # What the reply shows is what the tool can be asked about.
    shown = [tool.title, *chat.words.values(), *(_SLOT.sub(" ", part) for part in chat.row)]
    covered = {term for text in shown for term in _terms(text, without=small) if term not in GLUE}
    if own.covers:
        small -= _TELLING_FILLERS
    keywords = (_terms(keyword, without=small) for keyword in chat.keywords)
    return FixedWords(
        keywords=tuple(filter(None, keywords)),
        covered=frozenset([*covered, *own.covers]),
        with_value=frozenset(own.with_value),
    )


def _dataset_phrases(tool: RemoteTool, dataset: DatasetHints) -> Iterator[tuple[str, Sense]]:
    # Of "Vendas por produto", only "vendas" names the whole.
    heading = split_words(tool.title.partition(" por ")[0])
    nouns = [word.key for word in heading if not is_everyday(word)]
    for text in (*nouns, " ".join(nouns) or tool.title, *tool.hints.chat.keywords):
        yield text, Sense(Role.SUBJECT)
    for dimension in dataset.dimensions:
        # Where there is a "comprador", "comprou" speaks of the dataset.
        deeds = (root_of_agent(fold(text)) for text in (dimension.title, *dimension.words))
        yield from ((f"{deed}ou", Sense(Role.SUBJECT)) for deed in deeds if deed)
    for measure in dataset.measures:
        # A mean's "tempo de espera" is also its "tempo médio de espera".
        first, _, rest = measure.title.partition(" ")
        for mean in ("medio", "media") if measure.aggregate in ("mean", "ratio") else ():
            yield f"{first} {mean} {rest}", Sense(Role.MEASURE, measure.name)
    for role, members in (
        (Role.MEASURE, dataset.measures),
        (Role.DIMENSION, dataset.dimensions),
        (Role.SEGMENT, dataset.segments),
    ):
        for member in members:
            for text in (_PART_OF_A_NAME.sub(" ", member.name), member.title, *member.words):
                yield text, Sense(role, member.name)
