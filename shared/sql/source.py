"""What every SQL source offers: its limits, its binds and its errors."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from typing import Protocol

from shared.definitions.dialects import respell, why_not_read_only_on
from shared.definitions.statements import Dialect
from shared.sql.tables import Table, TableLimits
from shared.text.words import fold
from shared.wire import CallError, ErrorCode

CONNECT_TIMEOUT_SECONDS = 3
LOCK_WAIT_SECONDS = 2
"""A query that waits for a lock keeps those that it has, and others may queue behind it."""

_PLURAL = re.compile(r"^([a-z]{3,}?)(?:[oa]es|[aeo]is|ns|es|s)$")
_APOSTROPHE = re.compile(r"(?<=[a-z])['`\u2018\u2019\u02bc](?=[a-z])")

Binds = Mapping[str, object]


@dataclass(frozen=True)
class SqlLimits:
    timeout_seconds: float
    table: TableLimits
    pool_size: int

    @property
    def deadline_seconds(self) -> float:
        """The database's own timeout comes first; this one is for a link that has gone silent."""
        return self.timeout_seconds + CONNECT_TIMEOUT_SECONDS + 1


@dataclass(frozen=True)
class Null:
    """The bind of an absent argument, which has the type that its value would have had."""

    type: type


@dataclass(frozen=True)
class InLatin:
    """A text's other spelling, for a database that does not say which encoding it holds."""

    text: str


class SqlSource(Protocol):
    @property
    def dialect(self) -> Dialect: ...

    async def query(
        self,
        statement: str,
        binds: Binds,
        fields: Sequence[str] | None = None,
        *,
        max_rows: int | None = None,
        max_bytes: int | None = None,
    ) -> Table:
        """Run read-only and within the limits, or raise a `CallError` that holds no SQL.

        The table has only the columns that are among `fields`. The two limits replace the usual.
        """

    async def close(self) -> None: ...


def clock_binds(local_now: datetime) -> dict[str, datetime]:
    return {"local_now": local_now, "today_start": datetime.combine(local_now.date(), time.min)}


def search_pattern(text: str, dialect: Dialect) -> str:
    """For `LIKE … ESCAPE '!'`: the words in order, without case, accents, plurals or wildcards."""
    words = (_PLURAL.sub(r"\1", word) for word in fold(text).split())
    # Oracle refuses an escape before a character that needs none.
    special = r"[!%_\[]" if dialect == "sqlserver" else r"[!%_]"
    pattern = "%".join(re.sub(special, r"!\g<0>", word) for word in words)
    # Phones and keyboards type different apostrophes, and a name may be stored with either.
    return "%" + _APOSTROPHE.sub("_", pattern) + "%"


def sendable(statement: str, dialect: Dialect) -> str:
    """Checked as a whole, once Guarita has put it together. Raises `CallError`."""
    fault = why_not_read_only_on(statement, dialect)
    if fault:
        raise failed(f"its statement {fault}")
    return respell(statement, dialect)


def blocked() -> CallError:
    return CallError(
        ErrorCode.SOURCE_TIMEOUT,
        "The source's own users are changing that data, and come first. Try again in a moment.",
    )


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


def not_applied(restriction: str, *, by: str) -> CallError:
    return CallError(
        ErrorCode.RESTRICTION_NOT_APPLIED,
        f"This person is restricted by {restriction!r}, which {by} does not apply. "
        "Ask the operator to update it.",
    )


class NoSuchTableError(CallError):
    """The statement reads a table that the database lacks, or hides from this login."""


def failed(reason: str, *, lacks_table: bool = False) -> CallError:
    kind = NoSuchTableError if lacks_table else CallError
    return kind(
        ErrorCode.SOURCE_FAILED,
        f"The source could not run this tool ({reason}). Ask the operator to check it.",
    )
