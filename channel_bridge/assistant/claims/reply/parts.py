"""A sentence cut into parts that have one figure each, or none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from channel_bridge.assistant.claims.reply.clauses import (
    FIGURE,
    MENTION,
    Aspect,
    Clause,
    Item,
    Mention,
    aspect_of,
    keys_of,
    text_of,
)
from channel_bridge.assistant.claims.words.figures import Figure
from channel_bridge.assistant.claims.words.terms import (
    AMOUNTS,
    MEASURES,
    THINGS,
    Terms,
    asserted,
    term,
    terms_in,
)
from channel_bridge.language.words import FILLERS

_PREPOSITIONS = {"em", "de", "do", "da", "no", "na", "dos", "das", "nos", "nas", "a", "por"}
_COPULAS = {"estao", "esta", "sao", "foram", "foi", "seguem", "ficam", "vieram", "veio", "ja"}
_COMPARES = re.compile(
    r"(?:^| )(?:contra|vs|versus|ante|frente|sobre|relacao|comparad[oa]s?|comparacao|acima|abaixo"
    r"|atras|super\w+|inferior|(?:mais|menos|maior|menor|melhor|pior)(?: \w+){0,3} que)"
    r"(?: (?:[ao]s?|d[aeo]s?|n[ao]s?|aos?|em|com|\.))*$"
)
_LEAVES_OUT = re.compile(r"\b(?:sem|exceto|excluindo|fora|tirando|alem|nao)(?: \w{1,3}| contar)*$")
_OF_A_WHOLE = re.compile(r"(?:d[aeo]s?|de (?:# )?total de|do total de) #")
_VERB = re.compile(r"\w{3,}(?:ram|ou|eu|iu|[aei]mos)")
_DONE = re.compile(r"(?!esperad|pedid|solicitad|programad|planejad)\w{3,}[ai]d[oa]s")
_IN_PASSING = ("mesmo", "periodo", "valor", "total", "resultado")
_NEAR = 10


@dataclass(eq=False)
class Part:
    joint: str
    """What stands between it and the part before. Nothing, inside a clause."""
    items: list[Item]
    is_reference: bool = False
    """Its figure is what another is compared with, as in "contra 304"."""
    is_whole: bool = False
    """Its figure is what the one before is a part of, as in "119 das 7.319"."""

    @property
    def figure(self) -> Figure | None:
        return next((item for item in self.items if isinstance(item, Figure)), None)

    @property
    def text(self) -> str:
        return text_of(self.items)

    @property
    def is_bare(self) -> bool:
        """It says nothing but whose, where or when."""
        words = [key for key in keys_of(self.items) if key.isalpha()]
        return all(word in FILLERS or term(word) in THINGS for word in words)

    def mentions(self, aspect: Aspect, *, compared: bool = False) -> tuple[Mention, ...]:
        """Those that it is about, or else those that it compares with: "mais que ontem"."""
        found = []
        for index, item in enumerate(self.items):
            if isinstance(item, Mention) and aspect_of(item) is aspect:
                keys = keys_of(self.items[max(index - _NEAR, 0) : index])
                before = " ".join(key for key in keys if not _is_in_passing(key))
                is_compared = bool(_COMPARES.search(before)) and not self.is_reference
                if is_compared == compared and not _LEAVES_OUT.search(before):
                    found.append(item)
        return tuple(found)

    def terms(self, of_the_results: Terms) -> Terms:
        """Without those of what it is compared with: "a mais que os faturados"."""
        keys = keys_of(self.items)
        start = keys.index(FIGURE) if FIGURE in keys else len(keys)
        comparing = (end for end in range(start + 1, len(keys)) if _ends_comparing(keys[:end]))
        return terms_in(asserted(keys[: next(comparing, len(keys))]), of_the_results)


def split_parts(clause: Clause, of_the_results: Terms) -> list[Part]:
    """Each figure keeps the words that hang from it, and the next one has the rest."""
    keys = keys_of(clause.items)
    places = [index for index, key in enumerate(keys) if key == FIGURE]
    ends = [_hanging_end(keys, one, other, of_the_results) for one, other in pairwise(places)]
    parts: list[Part] = []
    for start, end in pairwise([0, *ends, len(keys)]):
        parts += _apart_from_reference(Part("" if start else clause.joint, clause.items[start:end]))
    for earlier, part in pairwise(parts):
        if earlier.figure and _OF_A_WHOLE.match(part.text):
            _share_predicate(earlier, part)
    return parts


def _hanging_end(keys: Sequence[str], place: int, limit: int, of_the_results: Terms) -> int:
    end = place + 1
    for index in range(place + 1, limit):
        key = keys[index]
        if _VERB.fullmatch(key) and key not in _COPULAS:
            break
        is_a_noun = index == place + 1 and key not in FILLERS and not _ends_comparing([key])
        is_a_term = terms_in([key], of_the_results) or term(key) in AMOUNTS
        is_a_comparison = key in ("mais", "menos") and keys[index - 1] == "a"
        if key == MENTION or is_a_noun or is_a_term or is_a_comparison:
            end = index + 1
        elif key not in (*_PREPOSITIONS, *_COPULAS, "(", ")"):
            break
    return end


def _apart_from_reference(part: Part) -> Iterator[Part]:
    """ "Novembro ficou acima dos 304 de outubro" says nothing of 304 before "acima"."""
    keys = keys_of(part.items)
    cut = keys.index(FIGURE) if FIGURE in keys else 0
    if not _ends_comparing(keys[:cut]):
        yield part
        return
    while _ends_comparing(keys[:cut]):
        cut -= 1
    if cut:
        yield Part(part.joint, part.items[:cut])
    yield Part(part.joint, part.items[cut:], is_reference=True)


def _share_predicate(portion: Part, whole: Part) -> None:
    """In "119 das 7.319 unidades estão reservadas", it is the 119 that are."""
    whole.is_whole = True
    keys = keys_of(whole.items)
    verb = next((index for index, key in enumerate(keys) if key in _COPULAS), len(keys))
    if keys[0] == "de":
        # "3.776 de 4.850 unidades recebidas"
        verb = next((index for index, key in enumerate(keys[:verb]) if _DONE.fullmatch(key)), verb)
    if portion.items[-1] is portion.figure:
        portion.items += whole.items[verb:]
        del whole.items[verb:]


def _ends_comparing(keys: Sequence[str]) -> bool:
    return bool(_COMPARES.search(" ".join(keys[-_NEAR:])))


def _is_in_passing(key: str) -> bool:
    """So that "que o faturamento de" and "que o cliente" end as "que o" does."""
    return key in _IN_PASSING or term(key) in THINGS or term(key) in MEASURES
