"""A message from which phrases are taken off, one at a time."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from channel_bridge.language.chatter import is_chatter
from channel_bridge.language.words import Word

TAKEN = "§"
"""What a pattern sees of each letter of a word that is gone."""
AFTER_TAKEN = f"(?<={TAKEN} )"


class Remainder:
    """A pattern matches whole words, by their keys, with one space between each two.

    "às" keeps its accent, since "as" may be an article.
    """

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self._keys = ["às" if word.typed.lower() in ("às", "ás") else word.key for word in words]
        self._starts = list(accumulate((len(key) + 1 for key in self._keys), initial=0))

    @property
    def text(self) -> str:
        return " ".join(self._keys)

    @property
    def rest(self) -> list[Word]:
        pairs = zip(self.words, self._keys, strict=True)
        return [word for word, key in pairs if not key.startswith(TAKEN)]

    def find(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).search(self.text)

    def find_all(self, pattern: str) -> Iterator[re.Match[str]]:
        return _compiled(pattern).finditer(self.text)

    def take(self, pattern: str) -> re.Match[str] | None:
        found = self.find(pattern)
        if found:
            self.remove(self.span(found))
        return found

    def take_all(self, pattern: str) -> list[re.Match[str]]:
        matches = list(self.find_all(pattern))
        for found in matches:
            self.remove(self.span(found))
        return matches

    def span(self, found: re.Match[str]) -> range:
        """The indexes of its words."""
        return range(self._starts.index(found.start()), self._starts.index(found.end() + 1))

    def remove(self, indexes: Sequence[int]) -> None:
        for index in indexes:
            self._keys[index] = TAKEN * len(self._keys[index])

    def key(self, index: int) -> str:
        """Empty outside the message."""
        return self._keys[index] if 0 <= index < len(self._keys) else ""


def telling(words: Sequence[Word]) -> list[Word]:
    """Without politeness and the other words that change nothing."""
    return [word for word in words if not (word.is_filler or is_chatter(word.key))]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?=\S)(?:{pattern})(?<=\S)(?!\S)")
