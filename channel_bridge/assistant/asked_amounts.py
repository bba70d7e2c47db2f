"""The amount that a journey is for, told apart from an instalment, a wage or an older debt."""

import re
from collections.abc import Collection, Sequence

from channel_bridge.language.amounts import OPTION_UNITS, Amount, find_amounts
from channel_bridge.language.words import Word, is_typo_of
from shared.wire import Vocabulary

SMALLEST_AMOUNT = 100
"""Anything less may be an age, a place in a list, or the number that an option starts with."""

_WANTING = {"quero", "queria", "preciso", "precisava", "precisando", "gostaria", "necessito"}
_GETTING = set("pegar fazer tirar pedir solicitar conseguir consigo uns umas novo outro".split())
_ROUGHLY = set("uns umas ate mais ou menos cerca torno volta maximo minimo so apenas eh".split())
_RECURRING = re.compile(r"(?:por|ao|pro|no|todo|cada) mes\b|mensa(?:l|is|lmente)\b")


def opening_amount(
    words: Sequence[Word], own_words: Collection[str], vocabulary: Vocabulary
) -> int | float | None:
    """The one amount that a message plainly asks for. `own_words` name the journey."""
    leading = {*_GETTING, *_ROUGHLY, *vocabulary.beside_amount, *vocabulary.beside_yes, *own_words}

    def is_asked_for(amount: Amount) -> bool:
        for word in reversed(words[: amount.start]):
            if word.key in _WANTING:
                break
            is_own = any(is_typo_of(word.key, own) for own in own_words)
            if not (word.is_filler or is_own or word.key in leading):
                return False
        return amount.value >= SMALLEST_AMOUNT

    asked = [amount for amount in totals_in(words, vocabulary) if is_asked_for(amount)]
    if len(asked) != 1 or _has_alternative(words, asked[0]):
        return None
    return asked[0].value


def totals_in(words: Sequence[Word], vocabulary: Vocabulary) -> list[Amount]:
    """The amounts that are not a number of instalments, nor the amount of something else."""
    units = (*OPTION_UNITS, *vocabulary.option_units)
    return [
        amount
        for amount in find_amounts(words, vocabulary.option_units)
        if not _is_of_something_else(words, amount, vocabulary)
        and not any(word.key in units for word in words[amount.end : amount.end + 1])
    ]


def has_other_amount(words: Sequence[Word], vocabulary: Vocabulary) -> bool:
    amounts = find_amounts(words, vocabulary.option_units)
    return any(_is_of_something_else(words, amount, vocabulary) for amount in amounts)


def _is_of_something_else(words: Sequence[Word], amount: Amount, vocabulary: Vocabulary) -> bool:
    """As in "parcela de 300", "24x de 300", "300 de parcela" and "300 por mês"."""
    before = [w.key for w in words[: amount.start] if not (w.is_filler or w.key in _ROUGHLY)]
    after = [word.key for word in words[amount.end :]]
    if _RECURRING.match(" ".join(after)):
        return True
    if after[:1] in (["de"], ["por"], ["cada"]) and set(after[1:2]) & {*vocabulary.other_amounts}:
        return True
    if not before:
        return False
    units = "|".join(map(re.escape, (*OPTION_UNITS, *vocabulary.option_units)))
    # "em 24 parcelas, 5 mil" is a total, and "24 parcelas de 300" is not.
    if re.search(rf"\d ?(?:{units})$", " ".join(before)):
        return "de" in (word.key for word in words[max(amount.start - 2, 0) : amount.start])
    return before[-1] in vocabulary.other_amounts


def _has_alternative(words: Sequence[Word], amount: Amount) -> bool:
    """As in "3 ou 4 mil" and "de 3 a 4 mil"."""
    following = words[amount.end : amount.end + 2]
    return len(following) == 2 and following[0].key in ("ou", "a", "e") and following[1].has_digit
