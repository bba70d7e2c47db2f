"""What a reply says of each figure: what it measures, whose it is, where and when.

A figure takes each of these from its own clause, else from the clauses that lead up to it, else
from a heading. What it takes from further away binds it only loosely.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from channel_bridge.assistant.claims.clauses import (
    FIGURE,
    MENTION,
    Clause,
    Item,
    Mention,
    Sentence,
    UnknownCode,
    aspect_of,
    ends_comparing,
    keys_of,
    read_sentences,
    text_of,
)
from channel_bridge.assistant.claims.cues import Cues, is_negative, is_offer, read_cues
from channel_bridge.assistant.claims.evidence import Evidence
from channel_bridge.assistant.claims.figures import Figure, Unit
from channel_bridge.assistant.claims.names import Name, Place
from channel_bridge.assistant.claims.periods import Earlier, When
from channel_bridge.assistant.claims.terms import AMOUNTS, MEASURES, THINGS, Terms, asserted, term
from channel_bridge.assistant.claims.tokens import Token
from channel_bridge.language.words import FILLERS

ASPECTS: tuple[type, ...] = (Name, Place, When)
_LIST_ITEM = re.compile(r"(\s*)[>_*#]*\s*(?:[•-]|\d\d?[.)]|\d\d?[º°]\.?)[_*]*\s+")
_PREPOSITIONS = {"em", "de", "do", "da", "no", "na", "dos", "das", "nos", "nas", "(", ")"}
_COPULAS = {"estao", "esta", "sao", "foram", "foi", "seguem", "ficam", "vieram", "veio", "ja"}
_LEFT_OUT = re.compile(r"(?:sem|exceto|excluindo|fora|tirando|alem|nao)(?: \w{1,3}| contar)* ?$")
_TOP_N = re.compile(r"(?:\w+ )?(?:maiores|melhores|principais|primeir[oa]s|menores|piores|mais)\b")


@dataclass(frozen=True)
class Said:
    """What is said of one aspect of a figure."""

    mentions: tuple[Mention, ...] = ()
    is_firm: bool = False
    """All of them have to hold. Otherwise it is enough that one is not contradicted."""
    is_own: bool = False


@dataclass(frozen=True, kw_only=True)
class Claim:
    figure: Figure
    before: str
    after: str
    """The words of its clause, on either side."""
    noun: str | None
    """What it counts or weighs, as a term."""
    terms: Terms
    inherited_terms: Terms
    has_own_words: bool
    """Whether its clause has words that are no terms, and may be a label that we do not know."""
    said: dict[type, Said]
    against: tuple[Mention, ...]
    """What it is compared with."""
    cues: Cues
    is_reference: bool
    """It is what another figure is compared with, as in "contra 304"."""
    becomes: Figure | None
    """In "de 304 para 380", the second."""
    top: int | None
    """As in "os 3 maiores"."""
    is_offer: bool


@dataclass
class Reading:
    claims: list[Claim] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    unknown_codes: list[str] = field(default_factory=list)


@dataclass
class _Part:
    """A clause, or as much of one as belongs to one figure."""

    joint: str
    items: list[Item]
    is_reference: bool = False
    is_whole: bool = False
    """It is what the figure before is a part of, as in "119 das 7.319"."""

    @property
    def figure(self) -> Figure | None:
        return next((item for item in self.items if isinstance(item, Figure)), None)

    def mentions(self, aspect: type, *, compared: bool = False) -> tuple[Mention, ...]:
        found = []
        for index, item in enumerate(self.items):
            if isinstance(item, Name | Place | When | Earlier) and aspect_of(item) is aspect:
                before = _without_nouns(self.items[:index])
                is_compared = ends_comparing(before) and not self.is_reference
                if is_compared == compared and not _LEFT_OUT.search(text_of(before[-4:])):
                    found.append(item)
        return tuple(found)


@dataclass(frozen=True)
class _Context:
    """What earlier lines and sentences have said."""

    said: dict[type, Said] = field(default_factory=dict)
    terms: Terms = frozenset()

    def loosened(self) -> "_Context":
        return replace(self, said={a: Said(said.mentions) for a, said in self.said.items()})


def read_claims(reply: str, evidence: Evidence) -> Reading:
    reading = Reading()
    lines = [_Line(text, evidence) for text in reply.splitlines()]
    context = _Context(_afterthoughts(lines))
    parents: list[tuple[int, _Context]] = []
    has_figures = False
    for line in lines:
        if not line.sentences:
            context = context.loosened() if has_figures else context
            has_figures = False
            continue
        parents = [parent for parent in parents if parent[0] < line.depth]
        after = line.read(parents[-1][1] if parents else context, reading)
        has_figures = has_figures or line.has_figures
        if line.depth:
            parents.append((line.depth, after))
        else:
            context = after
    return reading


def _afterthoughts(lines: Sequence["_Line"]) -> dict[type, Said]:
    """As in a closing "Dados de ontem.", for figures that nothing before them places."""
    said: dict[type, Said] = {}
    for sentence in (sentence for line in lines for sentence in line.sentences):
        if _sets_the_scene(sentence) and not any(c.figures for c in sentence.clauses):
            whole = _Part("", sentence.items)
            for aspect in (Place, When):
                mentions = (*said.get(aspect, Said()).mentions, *whole.mentions(aspect))
                said[aspect] = Said(mentions)
    return said


def _sets_the_scene(sentence: Sentence) -> bool:
    text = text_of(sentence.items)
    return not (sentence.is_question or is_offer(text) or is_negative(text))


class _Line:
    def __init__(self, text: str, evidence: Evidence) -> None:
        marker = _LIST_ITEM.match(text)
        self.depth = len(marker[1]) + 1 if marker else 0
        self._evidence = evidence
        sentences = read_sentences(text[marker.end() :] if marker else text, evidence)
        self.sentences = [sentence for sentence in sentences if sentence.clauses]
        self.has_figures = any(c.figures for s in self.sentences for c in s.clauses)
        self._is_heading = not text.rstrip("*_ ").endswith((".", "!"))

    def read(self, context: _Context, reading: Reading) -> _Context:
        """Adds its claims, and returns the context of the lines that follow or hang from it."""
        for sentence in self.sentences:
            reader = _SentenceReader(sentence, context, self._evidence)
            reading.claims += reader.claims()
            for item in sentence.items:
                if isinstance(item, Name | Place | When | Earlier):
                    reading.mentions.append(item)
                elif isinstance(item, UnknownCode) and not reader.is_offer:
                    reading.unknown_codes.append(item.typed)
            if _sets_the_scene(sentence):
                is_last = sentence is self.sentences[-1]
                is_heading = self._is_heading and is_last and (self.depth or not reader.figures)
                context = reader.context_after(is_heading=bool(is_heading))
        return context


class _SentenceReader:
    def __init__(self, sentence: Sentence, context: _Context, evidence: Evidence) -> None:
        self._context = context
        self._evidence = evidence
        self._text = " , ".join(text_of(clause.items) for clause in sentence.clauses)
        self.is_offer = sentence.is_question or is_offer(self._text)
        self._top: int | None = None
        self._was_rest = False
        clauses = [self._without_top_n(clause) for clause in sentence.clauses]
        self._parts = [part for clause in clauses for part in self._split(clause)]
        self.figures = [part for part in self._parts if part.figure]

    def claims(self) -> Iterator[Claim]:
        for index, part in enumerate(self._parts):
            if part.figure:
                yield self._claim(index, part.figure)

    def context_after(self, *, is_heading: bool) -> _Context:
        said = dict(self._context.said)
        for aspect in ASPECTS:
            mentions = tuple(m for part in self._parts for m in part.mentions(aspect))
            if mentions:
                compared = (m for p in self._parts for m in p.mentions(aspect, compared=True))
                mentions += tuple(compared)
                said[aspect] = Said(mentions, is_firm=is_heading and len(set(mentions)) == 1)
        terms = frozenset[str]().union(*(self._terms(part) for part in self._parts)) - THINGS
        if self.figures and not is_heading:
            return _Context(said, self._context.terms if not terms else frozenset())
        return _Context(said, terms or self._context.terms)

    def _without_top_n(self, clause: Clause) -> Clause:
        """In "os 3 maiores", the number measures nothing."""
        keys = keys_of(clause.items)
        items = list(clause.items)
        for index, item in enumerate(items):
            if isinstance(item, Figure) and item.unit is None and item.value <= 100:
                before = keys[index - 1] if index else ""
                has_article = before in ("os", "as", "dos", "das", "nos", "nas")
                ranks = _TOP_N.match(" ".join(keys[index + 1 :]))
                if before in ("top", "primeiros", "primeiras") or (has_article and ranks):
                    self._top = int(item.value)
                    items[index] = Token(item.typed, "top")
        return Clause(clause.joint, items)

    def _split(self, clause: Clause) -> Iterator[_Part]:
        """Each figure keeps the words that hang from it, and the next one has the rest."""
        items = clause.items
        keys = keys_of(items)
        places = [
            index
            for index, key in enumerate(keys)
            if key == FIGURE and isinstance(items[index], Figure)
        ]
        ends = [self._hanging_end(keys, *pair) for pair in pairwise(places)]
        parts = []
        for start, end in zip([0, *ends], [*ends, len(items)], strict=True):
            parts += _apart_from_reference(_Part("" if start else clause.joint, items[start:end]))
        for earlier, part in pairwise(parts):
            if earlier.figure and re.match(r"(?:d[aeo]s?|de 1 total de) #", text_of(part.items)):
                _share_predicate(earlier, part)
        yield from parts

    def _hanging_end(self, keys: Sequence[str], place: int, limit: int) -> int:
        end = place + 1
        for index in range(place + 1, limit):
            key = keys[index]
            meaning = term(key)
            if (
                key == MENTION
                or meaning in self._evidence.terms
                or meaning in AMOUNTS
                or (key in ("mais", "menos") and keys[index - 1] == "a")
            ):
                end = index + 1
            elif key not in _PREPOSITIONS | _COPULAS | {"a", "por"} and index > place + 1:
                break
        return end

    def _claim(self, index: int, figure: Figure) -> Claim:
        part = self._parts[index]
        place = part.items.index(figure)
        before = text_of(part.items[:place])
        after = text_of(part.items[place + 1 :])
        leading = self._leading(index)
        lead = " , ".join(text_of(each.items) for each in reversed(leading))
        heading = " ".join(self._context.terms)
        cues = read_cues(
            figure, lead=lead, before=before, after=after, sentence=f"{self._text} {heading}"
        )
        if index and part.joint in ("", "(") and self._was_rest:
            cues = replace(cues, is_rest=True)
        self._was_rest = cues.is_rest
        becomes = self._becomes(index, before)
        is_reference = part.is_reference or becomes is not None
        if becomes or (index and self._becomes(index - 1, "de") is figure):
            cues = replace(cues, operations=frozenset())
        said = {aspect: self._said(index, aspect, cues) for aspect in ASPECTS}
        if is_reference and not any(each.is_own for each in said.values()):
            said = dict.fromkeys(ASPECTS, Said())
        terms, inherited = self._terms_of(index, leading)
        neighbours = [part, *leading, *self._trailing(index)]
        return Claim(
            figure=figure,
            before=before,
            after=after,
            noun=self._noun(figure, part.items[place + 1 :], f"{lead} {before}"),
            terms=terms,
            inherited_terms=inherited,
            has_own_words=not all(map(_is_bare, [part, *leading[:1]])),
            said=said,
            against=tuple(
                m for p in neighbours for a in ASPECTS for m in p.mentions(a, compared=True)
            ),
            cues=cues,
            is_reference=is_reference,
            becomes=becomes,
            top=self._top,
            is_offer=self.is_offer,
        )

    def _becomes(self, index: int, before: str) -> Figure | None:
        following = self._parts[index + 1 : index + 2]
        for part in following:
            is_arrow = part.joint == "→"
            if is_arrow or (before.endswith("de") and text_of(part.items).startswith("para #")):
                return part.figure
        return None

    def _leading(self, index: int) -> list[_Part]:
        """The clauses with no figure that come right before, nearest first."""
        leading = []
        for part in reversed(self._parts[:index]):
            if part.figure or is_negative(text_of(part.items)):
                break
            leading.append(part)
        return leading

    def _trailing(self, index: int) -> list[_Part]:
        """Those that end the sentence and only say where or when: "…, ontem, em SP01"."""
        rest = self._parts[index + 1 :]
        if any(part.figure for part in rest):
            return []
        return [part for part in rest if part.joint != "e" and _is_bare(part)]

    def _said(self, index: int, aspect: type, cues: Cues) -> Said:
        part = self._parts[index]
        own = self._respective(part, aspect) or part.mentions(aspect)
        if own:
            return Said(own, is_firm=True, is_own=True)
        is_loose = cues.is_rest or part.is_whole or part.is_reference
        is_loose = is_loose or (cues.is_total and aspect is not When)
        for near in [*self._leading(index), *self._trailing(index)]:
            mentions = near.mentions(aspect)
            compared = near.mentions(aspect, compared=True)
            if (compared and near is not self._parts[0]) or (compared and mentions):
                return Said((*mentions, *compared))
            if mentions:
                is_a_choice = len(mentions) > 1 and cues.picks_a_row
                is_firm = not (
                    is_a_choice or (is_loose and near.items != self._parts[index - 1].items)
                )
                return Said(mentions, is_firm=is_firm, is_own=True)
        for earlier in reversed(self._parts[:index]):
            mentions = earlier.mentions(aspect)
            if part.joint == "(" or earlier is not self._parts[0]:
                mentions += earlier.mentions(aspect, compared=True)
            if mentions and not is_negative(text_of(earlier.items)):
                return Said(() if cues.is_rest else mentions)
        said = self._context.said.get(aspect, Said())
        if cues.is_rest and aspect is Name:
            return Said()
        return Said(said.mentions) if is_loose else said

    def _respective(self, part: _Part, aspect: type) -> tuple[Mention, ...]:
        """In "A e B compraram 180 e 100", each figure has its own of the list."""
        first = self._parts.index(self.figures[0])
        listed = tuple(m for each in self._parts[: first + 1] for m in each.mentions(aspect))
        later = tuple(m for each in self._parts[first + 1 :] for m in each.mentions(aspect))
        alike = [
            p
            for p in self.figures
            if p.figure and part.figure and p.figure.unit is part.figure.unit
        ]
        is_said = "respectivamente" in self._text
        if (listed and later) or not (is_said or listed):
            return ()
        mentions = listed or later
        is_a_list = is_said or all(p.joint in ("e", ",") and len(p.items) <= 2 for p in alike[1:])
        if is_a_list and len(mentions) == len(alike) > 1 and len(set(mentions)) > 1:
            return (mentions[next(n for n, each in enumerate(alike) if each is part)],)
        return ()

    def _terms(self, part: _Part) -> Terms:
        keys = keys_of(part.items)
        for index in range(len(keys)):
            # What it is compared with may be another measure: "a mais que os faturados".
            if keys[index] == "que" and ends_comparing(part.items[: index + 1]):
                keys = keys[:index] if FIGURE in keys[:index] else keys
                break
        return frozenset(map(term, asserted(keys))) & self._evidence.terms

    def _terms_of(self, index: int, leading: Sequence[_Part]) -> tuple[Terms, Terms]:
        """Its own, and those that it takes from further away if its own only name things."""
        part = self._parts[index]
        own = self._terms(part)
        if part.joint in (":", "(", "-", "—", "\u2013", "=") and leading and not own - THINGS:
            own |= self._terms(leading[0])
        if own - THINGS or part.is_whole:
            return own, frozenset()
        for earlier in reversed(self._parts[:index]):
            found = self._terms(earlier) - THINGS
            is_parallel = any(
                part.mentions(a) or (leading and leading[0].mentions(a)) for a in ASPECTS
            )
            if found and (earlier in leading or is_parallel or part.is_reference):
                return own, found
            if found:
                return own, frozenset()
        return own, self._context.terms

    def _noun(self, figure: Figure, following: Sequence[Item], before: str) -> str | None:
        if figure.unit is not None and figure.unit is not Unit.TIMES:
            return None
        words = [key for key in keys_of(following[:3]) if key not in ("de", "novos", "novas")]
        noun = term(words[0]) if words else ""
        return noun if noun in THINGS | AMOUNTS else None


def _apart_from_reference(part: _Part) -> list[_Part]:
    """ "Novembro ficou acima dos 304 de outubro" says nothing of 304 before "acima"."""
    figure = part.figure
    before = part.items[: part.items.index(figure)] if figure else []
    if not ends_comparing(before):
        return [part]
    cut = len(before)
    while ends_comparing(before[: cut - 1]):
        cut -= 1
    reference = _Part(part.joint, part.items[cut - 1 :], is_reference=True)
    return [_Part(part.joint, part.items[: cut - 1]), reference] if cut > 1 else [reference]


def _share_predicate(portion: _Part, whole: _Part) -> None:
    """In "119 das 7.319 unidades estão reservadas", it is the 119 that are."""
    whole.is_whole = True
    keys = keys_of(whole.items)
    verb = next((index for index, key in enumerate(keys) if key in _COPULAS), len(keys))
    if len(portion.items) - 1 == keys_of(portion.items).index(FIGURE):
        portion.items += whole.items[verb:]
        del whole.items[verb:]


def _without_nouns(items: Sequence[Item]) -> Sequence[Item]:
    """So that "que o faturamento de" and "que o cliente" end as "que o" does."""
    skipped = ("mesmo", "periodo", "valor", "total", "resultado")
    keys = keys_of(items[-10:])
    return [
        item
        for item, key in zip(items[-10:], keys, strict=True)
        if key not in skipped and term(key) not in THINGS | MEASURES
    ]


def _is_bare(part: _Part) -> bool:
    words = [key for key in keys_of(part.items) if key.isalpha()]
    is_compared = any(part.mentions(aspect, compared=True) for aspect in ASPECTS)
    return is_compared or all(word in FILLERS or term(word) in THINGS for word in words)
