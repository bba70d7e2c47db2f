"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from shared.pages.visits import Visit
from shared.text.words import fold

PAGE_SIZE = 50

_MOST_DIGITS = 7


@dataclass(frozen=True)
class Paging:
    number: int

    @classmethod
    def of(cls, visit: Visit) -> Self:
        text = visit.query("page")
        if text.isdecimal() and len(text) <= _MOST_DIGITS:
            return cls(max(1, int(text)))
        return cls(1)

    @property
    def window(self) -> dict[str, int]:
        """One row more than a page, which tells whether another follows."""
        return {"limit": PAGE_SIZE + 1, "offset": (self.number - 1) * PAGE_SIZE}

    def of_list(self, everything: Sequence[object]) -> dict[str, Any]:
        return self.context(everything[self.window["offset"] :])

    def context(self, rows: Sequence[object]) -> dict[str, Any]:
        return {"rows": rows[:PAGE_SIZE], "page": self.number, "has_more": len(rows) > PAGE_SIZE}


def is_wanted(visit: Visit, *texts: str | None) -> bool:
    """Whether a row of a short list has what the search box asks for."""
    return fold(visit.query("q")) in fold(" ".join(filter(None, texts)))
