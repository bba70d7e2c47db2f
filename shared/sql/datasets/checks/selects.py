"""The outline of a plain SELECT: what it lists, and the tables that it reads.

The edge agent has no parser, so this reads only the words outside parentheses. What it does not
recognise, it declines.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shared.definitions.statements import mask_literals

NAME = r'(?:"[^"]+"|`[^`]+`|\[[^\W\d][\w .]*]|[^\W\d][\w$#]*)'

_FLAGS = re.IGNORECASE | re.DOTALL
_SELECT = re.compile(
    r"\s*SELECT\b(?P<list>.*?)(?<!DISTINCT\s)\bFROM\b(?P<tables>.*?)(?:\b(?:WHERE|ORDER\s+BY)\b.*)?",
    _FLAGS,
)
# Each makes a row of the result something other than one row of each table.
_REGROUPS = re.compile(
    r"\b(?:SELECT\s+(?:DISTINCT|UNIQUE)|GROUP\s+BY|HAVING|UNION|INTERSECT|EXCEPT|MINUS"
    r"|CONNECT\s+BY|(?:UN)?PIVOT)\b",
    _FLAGS,
)
_JOIN = re.compile(r",|\b(?:(?:NATURAL|INNER|CROSS|LEFT|RIGHT|FULL|OUTER)\s+)*JOIN\b", _FLAGS)
_TABLE = re.compile(
    rf"\s*(?P<whole>(?P<lateral>LATERAL\s*)?(?P<body>\(\s*\)|(?:{NAME}\.)*(?P<name>{NAME}))"
    rf"(?:\s*(?:\bAS\s+)?(?<![\w$#])(?!(?:ON|USING)\b)(?P<alias>{NAME}))?)"
    r"\s*(?:\b(?:ON|USING)\b.*)?",
    _FLAGS,
)
_ALIASED = re.compile(
    rf"""(?P<value>.*?[\w)"'])(?:\s+AS\s+|\s+|(?<=\)))(?!END\s*$)(?P<alias>{NAME})\s*""", _FLAGS
)
_COLUMN = re.compile(rf"\s*(?:{NAME}\.)*(?P<name>{NAME})\s*")
_NAMED_QUERY = re.compile(
    rf"\s*(?:WITH|,)\s*(?P<name>{NAME})\s+AS\s*(?:(?:NOT\s+)?MATERIALIZED\s*)?(?P<body>\(\s*\))",
    _FLAGS,
)


class Item(NamedTuple):
    name: str | None
    """`None` for a star, and for an expression that has no alias."""
    value: str


class FromItem(NamedTuple):
    body: str
    """A table's name, or a query in parentheses."""
    alias: str
    start: int
    end: int
    is_lateral: bool


class Select(NamedTuple):
    text: str
    items: list[Item]
    list_end: int
    tables: list[FromItem]


def split_with(statement: str) -> tuple[str, dict[str, str], str]:
    """Its WITH clause, each query that the clause names, and the rest."""
    outline = _outline(statement)
    queries = {}
    end = 0
    while named := _NAMED_QUERY.match(outline, end):
        queries[spelling(named["name"])] = statement[slice(*named.span("body"))]
        end = named.end()
    return statement[:end], queries, statement[end:]


def read_select(text: str) -> Select | None:
    outline = _outline(text)
    select = _SELECT.fullmatch(outline)
    if select is None or _REGROUPS.search(outline):
        return None
    tables = []
    for start, end in _between(_JOIN, outline, *select.span("tables")):
        table = _TABLE.fullmatch(outline, start, end)
        if table is None:
            return None
        body = text[slice(*table.span("body"))]
        alias = table["alias"] or table["name"] or f"unnamed_{start}"
        tables.append(FromItem(body, alias, *table.span("whole"), bool(table["lateral"])))
    spans = _between(re.compile(","), outline, *select.span("list"))
    items = [_item(text[start:end], outline[start:end]) for start, end in spans]
    return Select(text, items, select.end("list"), tables)


def spelling(name: str) -> str:
    return name.strip('"`[]').lower()


def _outline(text: str) -> str:
    """Its code, with spaces for all that is inside parentheses."""
    outline = []
    depth = 0
    for piece in re.findall(r'"[^"]*"|.', mask_literals(text), re.DOTALL):
        depth -= piece == ")"
        outline.append(" " * len(piece) if depth else piece)
        depth += piece == "("
    return "".join(outline)


def _between(
    separator: re.Pattern[str], outline: str, start: int, end: int
) -> Iterator[tuple[int, int]]:
    for found in separator.finditer(outline, start, end):
        yield start, found.start()
        start = found.end()
    yield start, end


def _item(text: str, outline: str) -> Item:
    column = _COLUMN.fullmatch(outline)
    if column:
        return Item(spelling(column["name"]), text)
    aliased = _ALIASED.fullmatch(outline)
    if aliased:
        return Item(spelling(aliased["alias"]), text[: aliased.end("value")])
    return Item(None, text)
