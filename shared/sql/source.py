"""What every SQL source offers: its limits, the table that it gives, and its errors."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

from shared.definitions.statements import Dialect
from shared.text.words import fold
from shared.wire import CallError, ErrorCode

CONNECT_TIMEOUT_SECONDS = 3

_PLURAL = re.compile(r"^([a-z]{3,}?)(?:[oa]es|[aeo]is|ns|es|s)$")


@dataclass(frozen=True)
class SqlLimits:
    timeout_seconds: float
    max_rows: int
    pool_size: int

    @property
    def deadline_seconds(self) -> float:
        """The database's own timeout comes first; this one is for a link that has gone silent."""
        return self.timeout_seconds + CONNECT_TIMEOUT_SECONDS + 1


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    truncated: bool

    @classmethod
    def capped(
        cls, columns: Sequence[str], rows: Sequence[Sequence[Any]], limits: SqlLimits
    ) -> "Table":
        """From up to one row over the limit, which is how we know that there were more."""
        return cls(columns, rows[: limits.max_rows], len(rows) > limits.max_rows)

    def only(self, fields: Sequence[str]) -> "Table":
        """The columns that are among `fields`, under those names.

        `onHand` is read from `on_hand`, `ONHAND` or any such spelling. Text loses the padding
        of CHAR, and empty text is null as it is in Oracle, so that every source gives the same.
        """
        found = _positions(tuple(self.columns), tuple(fields))
        rows = [[_tidy(row[index]) for index in found.values()] for row in self.rows]
        return Table(list(found), rows, self.truncated)


@lru_cache(maxsize=2048)
def _positions(columns: tuple[str, ...], fields: tuple[str, ...]) -> Mapping[str, int]:
    position = {column_spelling(column): index for index, column in enumerate(columns)}
    return {
        name: position[column_spelling(name)]
        for name in fields
        if column_spelling(name) in position
    }


def column_spelling(name: str) -> str:
    return name.replace("_", "").lower()


def _tidy(value: Any) -> Any:
    if isinstance(value, str):
        return value.rstrip() or None
    return value


class SqlSource(Protocol):
    @property
    def dialect(self) -> Dialect: ...

    async def query(self, statement: str, binds: Mapping[str, Any]) -> Table:
        """Run read-only and within the limits, or raise a `CallError` that holds no SQL."""

    async def close(self) -> None: ...


def search_pattern(text: str) -> str:
    """For `LIKE … ESCAPE '!'`: the words in order, without case, accents, plurals or wildcards."""
    words = (_PLURAL.sub(r"\1", word) for word in fold(text).split())
    return "%" + "%".join(re.sub(r"[!%_]", r"!\g<0>", word) for word in words) + "%"


def timed_out(limits: SqlLimits) -> CallError:
    return CallError(
        ErrorCode.SOURCE_TIMEOUT,
        f"The source took over {limits.timeout_seconds:g} s. Ask for less, or try again later.",
    )


def unreachable(reason: str | None = None) -> CallError:
    why = f" ({reason})" if reason else ""
    return CallError(
        ErrorCode.SOURCE_UNAVAILABLE,
        f"Cannot connect to the source's database{why}. Try again in "
        "a moment; if it lasts, ask the operator to check its address and password.",
    )


def failed(reason: str) -> CallError:
    return CallError(
        ErrorCode.SOURCE_FAILED,
        f"The source could not run this tool ({reason}). Ask the operator to check it.",
    )
