"""Matching a name as people type it: any case, no accents, some of its words, a slip."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from shared.text.inflection import SMALL_WORDS, singulars
from shared.text.sizes import SPELLINGS_OF_UNIT
from shared.text.words import fold

_WORD = re.compile(r"[0-9]+(?:[.,][0-9]+)?|[^\W\d_]+")
_SHORTEST_START = 3
_SHORTEST_WITH_A_SLIP = 4
_SHORTEST_WITH_TWO_SLIPS = 9


class Match(IntEnum):
    """How a text names a value. A lower one leaves less doubt."""

    KEY = 1
    LOOSE_KEY = 2
    """In another case, or without its zeros."""
    NAME = 3
    WORDS = 4
    PREFIX = 5
    SLIP = 6


def words_of(text: str) -> list[str]:
    """Folded, with numbers apart from their units, and without small words."""
    words = _all_words(text)
    return [word for word in words if word not in SMALL_WORDS] or words


def match_of(text: str, *, key: str, name: str) -> Match | None:
    if text == key:
        return Match.KEY
    if fold(text).lstrip("0") == fold(key).lstrip("0"):
        return Match.LOOSE_KEY
    typed = words_of(text)
    if not typed:
        return None
    stored = _all_words(name)
    if _all_words(text) == stored:
        return Match.NAME
    # The digits of a key are no part of a name: "loja 5" is not the Loja Azul whose key is 5.
    if "".join(_all_words(text)) == "".join(_all_words(key)) and not key.isdecimal():
        return Match.LOOSE_KEY
    for match, is_alike in _WAYS:
        if _has_each(typed, stored, is_alike):
            return match
    return None


def likeness(text: str, name: str) -> float:
    """From 0 to 100, to choose which names to suggest."""
    return fuzz.WRatio(" ".join(_all_words(text)), " ".join(_all_words(name)))


def _all_words(text: str) -> list[str]:
    words: list[str] = []
    for word in _WORD.findall(fold(text)):
        is_unit = word in SPELLINGS_OF_UNIT and bool(words) and words[-1][0].isdigit()
        words.append(SPELLINGS_OF_UNIT[word][0] if is_unit else word.replace(".", ","))
    return words


def _has_each(
    typed: Sequence[str], stored: Sequence[str], is_alike: Callable[[str, str], bool]
) -> bool:
    return all(any(is_alike(word, other) for other in stored) for word in typed)


def _is_same(word: str, other: str) -> bool:
    return not singulars(word).isdisjoint(singulars(other))


def _is_start(word: str, other: str) -> bool:
    """Never of a number: 10 is not 100."""
    can_be_cut = word.isalpha() and len(word) >= _SHORTEST_START
    return _is_same(word, other) or (can_be_cut and other.startswith(word))


def _is_slip(word: str, other: str) -> bool:
    if _is_start(word, other):
        return True
    if not word.isalpha() or len(word) < _SHORTEST_WITH_A_SLIP:
        return False
    allowed = 2 if len(word) >= _SHORTEST_WITH_TWO_SLIPS else 1
    return any(OSA.distance(form, other) <= allowed for form in singulars(word))


_WAYS = [(Match.WORDS, _is_same), (Match.PREFIX, _is_start), (Match.SLIP, _is_slip)]
