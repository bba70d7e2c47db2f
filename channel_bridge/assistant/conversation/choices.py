"""Which of the offered choices a typed or spoken answer names."""

import re
from collections.abc import Sequence

from channel_bridge.language.amounts import OPTION_UNITS
from channel_bridge.language.words import keys_of, split_words
from shared.wire import Choice, Vocabulary

_ORDINALS = {1: ("primeira", "primeiro"), 2: ("segunda", "segundo"), 3: ("terceira", "terceiro")}
_BESIDE_A_CHOICE = {"opcao", "prefiro", "escolho", "ser", *OPTION_UNITS}


def name_keys(choice: Choice) -> list[str]:
    """The words of its label that are not its value: "sao paulo" of "SP01 · São Paulo"."""
    label = keys_of(choice.label)
    value = keys_of(choice.value)
    return label[len(value) :] if label[: len(value)] == value else label


def find_numbered(text: str, choices: Sequence[Choice], vocabulary: Vocabulary) -> Choice | None:
    """By its place in a numbered list, or by the number that its label starts with: "em 24x"."""
    words = split_words(text, vocabulary.fillers)
    beside = {*_BESIDE_A_CHOICE, *vocabulary.options, *vocabulary.option_units}
    said = [word.key for word in words if not word.is_filler and word.key not in beside]
    said = said or [word.key for word in words[-1:]]
    if len(said) != 1 or "?" in text:
        return None
    number = said[0].removesuffix("x")
    for place, choice in enumerate(choices, 1):
        if number == str(place) or number in _ORDINALS.get(place, ()):
            return choice
    found = [choice for choice in choices if re.match(rf"{re.escape(number)}x? ", choice.label)]
    return found[0] if len(found) == 1 else None


def find_choice(text: str, choices: Sequence[Choice], vocabulary: Vocabulary) -> Choice | None:
    """By its value, its whole name or part of it. `None` unless exactly one fits."""
    words = split_words(text, vocabulary.fillers)
    keys = [word.key for word in words]
    content = {word.key for word in words if not word.is_filler}
    # Speech spells a code out: "SP zero um".
    code = "".join(word.key for word in words if not word.is_filler or word.key.isdigit())
    spellings = {"".join(keys), code} - {""}
    matches = [choice for choice in choices if "".join(keys_of(choice.value)) in spellings]
    if keys and not matches:
        matches = [choice for choice in choices if keys == name_keys(choice)]
    if content and not matches:
        matches = [choice for choice in choices if content <= set(keys_of(choice.label))]
    return matches[0] if len(matches) == 1 else None
