"""The Markdown that the tools answer in: tables, pages and misses."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from mcp_server.pack_api import markdown

T = TypeVar("T")
Result = dict[str, Any]

# Claude Code moves a result of over 50,000 characters to a file.
PART_CHARACTERS = 30_000


@dataclass(frozen=True)
class Page:
    number: int
    size: int

    @property
    def needed(self) -> int:
        """How many results to find: one beyond the page shows that there are more."""
        return self.number * self.size + 1

    def of(self, found: Sequence[T]) -> Sequence[T]:
        return found[(self.number - 1) * self.size : self.number * self.size]

    def note(self, found: Sequence[object]) -> str:
        if len(found) >= self.needed:
            return f"Página {self.number}. Há mais: repita com `pagina={self.number + 1}`."
        if found and not self.of(found):
            last = math.ceil(len(found) / self.size)
            return f"Não há página {self.number}: a última é a {last}."
        return f"Página {self.number}, a última." if self.number > 1 else ""


def answer(*blocks: str) -> Result:
    return markdown("\n\n".join(filter(None, blocks)))


def miss(sentence: str, suggestions: Iterable[str] = (), advice: str = "") -> Result:
    tries = ", ".join(dict.fromkeys(suggestions))
    parts = [sentence, f"Tente: {tries}." if tries else "", advice]
    return markdown(" ".join(filter(None, parts)), "not_found")


def in_parts(heading: str, text: str, number: int) -> Result:
    """One part of a long text, cut between lines. Every part repeats the heading."""
    parts = re.findall(rf"(?s).{{1,{PART_CHARACTERS}}}(?:\n|\Z)|.{{{PART_CHARACTERS}}}", text)
    parts = parts or [""]
    if number > len(parts):
        return miss(f"Não há parte {number}: a última é a {len(parts)}.")
    note = f"Parte {number} de {len(parts)}." if len(parts) > 1 else ""
    if number < len(parts):
        note += f" Há mais: repita com `parte={number + 1}`."
    return answer(heading, parts[number - 1].strip("\n"), note)


def grid(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table, without the columns that are empty."""
    cells = [[one_line(str(value)).replace("|", r"\|") for value in row] for row in rows]
    kept = [place for place in range(len(header)) if any(row[place] for row in cells)]
    lines = [header, ["-"] * len(header), *cells] if cells else []
    return "\n".join(f"| {' | '.join(line[place] for place in kept)} |" for line in lines)


def code(text: str) -> str:
    if "`" not in text:
        return f"`{one_line(text)}`" if text.strip() else ""
    ticks = "`" * (max(map(len, re.findall("`+", text))) + 1)
    return f"{ticks} {one_line(text)} {ticks}"


def one_line(text: str) -> str:
    """Spaces stay as they are, since they count inside a literal."""
    return " ".join(text.splitlines())
