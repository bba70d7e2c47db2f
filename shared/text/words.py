"""Comparing and cleaning text that people typed."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def clean(text: str) -> str:
    """Drop NUL and lone surrogates, which neither PostgreSQL nor UTF-8 can hold."""
    return _UNSTORABLE.sub("", text)


def in_a_sentence(title: str) -> str:
    """Without its capital, unless it starts with an acronym."""
    return title if title[1:2].isupper() else title[:1].lower() + title[1:]


def listed(items: Sequence[str], *, joint: str = "e") -> str:
    """As in Portuguese: `a, b e c`."""
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def is_near(word: str, other: str) -> bool:
    return word != other and bool(difflib.get_close_matches(word, [other]))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence naming the nearest known word, or all of them when none is near."""
    by_folded = {fold(name): name for name in known}
    nearest = difflib.get_close_matches(fold(word), by_folded, n=1)
    if nearest:
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    return f"Expected one of: {', '.join(by_folded.values())}." if by_folded else "Remove it."
