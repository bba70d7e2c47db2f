"""Which of the offered choices a typed or spoken answer names."""

import re
from collections.abc import Sequence

from channel_bridge.language.words import keys_of, split_words
from shared.wire import Choice

_ORDINALS = {
    n: (f"{stem}a", f"{stem}o") for n, stem in enumerate(["primeir", "segund", "terceir"], 1)
}
_ABOUT_A_CHOICE = (
    "opcao",
    "oferta",
    "prefiro",
    "escolho",
    "ser",
    "vezes",
    "x",
    "parcelas",
    "meses",
)


def name_keys(choice: Choice) -> list[str]:
    """The words of its label that are not its value: "sao paulo" of "SP01 · São Paulo"."""
    label, value = keys_of(choice.label), keys_of(choice.value)
    return label[len(value) :] if label[: len(value)] == value else label


def find_numbered(text: str, choices: Sequence[Choice]) -> Choice | None:
    """By its place in a numbered list, or by the number that its label starts with: "em 24x"."""
    words = split_words(text)
    said = [w.key for w in words if not w.is_filler and w.key not in _ABOUT_A_CHOICE]
    said = said or [word.key for word in words[-1:]]
    if len(said) != 1 or "?" in text:
        return None
    places = [{str(n), *_ORDINALS.get(n, ())} for n in range(1, len(choices) + 1)]
    number = said[0].removesuffix("x")
    found = [choice for choice, names in zip(choices, places, strict=True) if number in names] or [
        choice for choice in choices if re.match(rf"{re.escape(number)}x? ", choice.label)
    ]
    return found[0] if len(found) == 1 else None


def find_choice(text: str, choices: Sequence[Choice]) -> Choice | None:
    """By its value, its whole name or part of it. `None` unless exactly one fits."""
    words = split_words(text)
    keys = [word.key for word in words]
    content = [word.key for word in words if not word.is_filler]
    # Speech spells a code out: "SP zero um".
    spellings = {"".join(keys), "".join(w.key for w in words if not w.is_filler or w.key.isdigit())}
    for matches in (
        [c for c in choices if "".join(keys_of(c.value)) in spellings - {""}],
        [c for c in choices if keys and keys == name_keys(c)],
        [c for c in choices if content and set(content) <= set(keys_of(c.label))],
    ):
        if matches:
            return matches[0] if len(matches) == 1 else None
    return None
