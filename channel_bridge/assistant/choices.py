"""Which of the offered choices a typed or spoken answer names."""

from collections.abc import Sequence

from channel_bridge.language.words import keys_of, split_words
from shared.wire import Choice


def name_keys(choice: Choice) -> list[str]:
    """The words of its label that are not its value: "sao paulo" of "SP01 · São Paulo"."""
    label, value = keys_of(choice.label), keys_of(choice.value)
    return label[len(value) :] if label[: len(value)] == value else label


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
