"""Statements with `:name` binds, and what every SQL source offers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, Protocol

from shared.text import fold
from shared.wire import CallError, ErrorCode

Dialect = Literal["postgres", "sqlite"]

# Quotes, comments and casts are matched so that a colon inside them is passed over.
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|::|:([A-Za-z_]\w*)""", re.DOTALL)
_PLURAL = re.compile(r"^([a-z]{3,}?)(?:[oa]es|[aeo]is|ns|es|s)$")


@dataclass(frozen=True)
class SqlLimits:
    timeout_seconds: float
    max_rows: int


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    """At most one over the limit, which is how a reader knows that there were more."""


class SqlSource(Protocol):
    @property
    def dialect(self) -> Dialect: ...

    async def query(self, statement: str, binds: Mapping[str, Any]) -> Table:
        """Run read-only and within the limits, or raise a `CallError` that holds no SQL."""

    async def close(self) -> None: ...


def binds_of(statement: str) -> list[str]:
    return list(dict.fromkeys(name for name in _TOKEN.findall(statement) if name))


@lru_cache(maxsize=2048)
def number_binds(statement: str) -> tuple[str, list[str]]:
    """The statement with `$1`, `$2`… and the names that they stand for."""
    names = binds_of(statement)
    text = _TOKEN.sub(lambda t: f"${names.index(t[1]) + 1}" if t[1] else t[0], statement)
    return text, names


def search_pattern(text: str) -> str:
    """For `LIKE … ESCAPE '!'`: the words in order, without case, accents, plurals or wildcards."""
    words = (_PLURAL.sub(r"\1", word) for word in fold(text).split())
    return "%" + "%".join(re.sub(r"[!%_]", r"!\g<0>", word) for word in words) + "%"


def timed_out(limits: SqlLimits) -> CallError:
    return CallError(
        ErrorCode.SOURCE_TIMEOUT,
        f"The source took over {limits.timeout_seconds:g} s. Ask for less, or try again later.",
    )


def failed(reason: str) -> CallError:
    return CallError(
        ErrorCode.SOURCE_FAILED,
        f"The source could not run this tool ({reason}). Ask the operator to check it.",
    )
