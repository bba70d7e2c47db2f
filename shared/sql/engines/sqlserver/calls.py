"""A statement and its binds, as a call of `sp_executesql`.

The driver's own `?` would make a parameter of each use of a bind. Named ones are sent once, have
the type that is declared here, and are the same expression wherever GROUP BY repeats them.
"""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from shared.definitions.dialects import with_binds
from shared.definitions.statements import bare, mask_text
from shared.sql.source import Binds, Null, sendable
from shared.wire import CallError, ErrorCode

# Of SQL Server's 2,100, the statement and the declarations take some.
MOST_BINDS = 2090

_LONGEST_TEXT = 4000
_NESTED_WITH = re.compile(r"\(\s*(?P<word>WITH)\b", re.IGNORECASE)
_AFTER_A_CTE = re.compile(r"\s*(?:,|AS\b)", re.IGNORECASE)

_Size = tuple[int, int, int]
"""ODBC's number for a type, then its size and its decimal places."""


class _Type(NamedTuple):
    declared: str
    sent: _Size


_ANY_TEXT = (-9, 0, 0)
_TYPES: dict[type, _Type] = {
    bool: _Type("bit", (-7, 1, 0)),
    int: _Type("bigint", (-5, 19, 0)),
    float: _Type("float", (8, 53, 0)),
    date: _Type("date", (91, 10, 0)),
    datetime: _Type("datetime2", (93, 26, 6)),
}
_INT = _Type("int", (4, 10, 0))
# An nvarchar would have a varchar column converted, and its index scanned. A fixed size shares
# one plan among values of every length.
_ASCII = _Type(f"varchar({_LONGEST_TEXT})", (-9, _LONGEST_TEXT, 0))
_UNICODE = _Type(f"nvarchar({_LONGEST_TEXT})", (-9, _LONGEST_TEXT, 0))
_LONG_TEXT = _Type("nvarchar(max)", _ANY_TEXT)


@dataclass(frozen=True)
class Call:
    text: str
    values: list[object]
    sizes: list[_Size]


def call_for(statement: str, binds: Binds) -> Call:
    """Raises `CallError` for a statement that may write, or has too many binds."""
    statement = _with_ctes_first(bare(sendable(statement, "sqlserver")))
    statement, names = with_binds(sendable(statement, "sqlserver"), "sqlserver", " @{} ".format)
    if len(names) > MOST_BINDS:
        message = f"SQL Server takes up to {MOST_BINDS:,} values in one question. Ask for less."
        raise CallError(ErrorCode.INVALID_ARGUMENTS, message)
    values = [_value(binds[name]) for name in names]
    types = [_type_of(each) for each in values]
    declared = ", ".join(
        f"@{name} {each.declared}" for name, each in zip(names, types, strict=True)
    )
    texts = [statement, declared] if names else [statement]
    return Call(
        text=f"EXEC sp_executesql {', '.join('?' * (len(texts) + len(names)))}",
        values=[*texts, *(None if isinstance(each, Null) else each for each in values)],
        sizes=[_ANY_TEXT] * len(texts) + [each.sent for each in types],
    )


def _value(bind: object) -> object:
    is_huge = isinstance(bind, int) and abs(bind) >= 2**63
    return float(str(bind)) if is_huge else bind


def _type_of(value: object) -> _Type:
    match value:
        case Null():
            return _INT if value.type is int else _TYPES[value.type]
        case None:
            return _ASCII
        case str() if len(value.encode("utf-16-le")) > 2 * _LONGEST_TEXT:
            return _LONG_TEXT
        case str():
            return _ASCII if value.isascii() else _UNICODE
        case int() if type(value) is int and abs(value) < 2**31:
            return _INT
    return _TYPES[type(value)]


def _with_ctes_first(statement: str) -> str:
    """T-SQL takes WITH only at the start, and a dataset's source is put inside another SELECT."""
    ctes = []
    while nested := _NESTED_WITH.search(code := mask_text(statement)):
        end = _end_of_ctes(code, nested.end())
        ctes.append(statement[nested.end() : end].strip(" "))
        statement = statement[: nested.start("word")] + statement[end:]
    return f"WITH {', '.join(dict.fromkeys(ctes))}\n{statement}" if ctes else statement


def _end_of_ctes(code: str, start: int) -> int:
    depth = 0
    for position in range(start, len(code)):
        depth += {"(": 1, ")": -1}.get(code[position], 0)
        if code[position] == ")" and depth == 0 and not _AFTER_A_CTE.match(code, position + 1):
            return position + 1
    return start
