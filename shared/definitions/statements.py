"""A statement's text: its `:name` binds, and whether it is one read-only query.

The database's own read-only mode is the guard; the check here gives the author the reason early.
It reads words and not grammar: a parser would refuse valid dialect, and cost the edge agent a
tenth of its memory. `dialects` adds the rules of SQL Server and MySQL.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

Dialect = Literal["postgres", "oracle", "sqlserver", "mysql", "sqlite"]

# Quotes, comments and casts are matched so that a colon inside them is passed over.
_TOKEN = re.compile(
    r"""\b[eE]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|`[^`]*`|(?P<tag>\$\w*\$).*?(?P=tag)"""
    r"|\b[qQ]'(?:\[.*?]|\(.*?\)|\{.*?}|<.*?>|(?P<mark>\S).*?(?P=mark))'"
    r"|--[^\n]*|/\*.*?\*/|::|:(?P<bind>[A-Za-z_]\w*)",
    re.DOTALL,
)
_QUOTE_OR_COMMENT = re.compile(r"""['"]|/\*|\*/""")
_QUERY = re.compile(r"[\s(]*(?:SELECT|WITH(?!\s+(?:FUNCTION|PROCEDURE)\s))\b", re.IGNORECASE)
_WRITE = re.compile(
    r"(?<![.\w$#])(?:INSERT|UPDATE|DELETE|MERGE|INTO|FOR\s+(?:KEY\s+)?SHARE)(?![\w$#])",
    re.IGNORECASE,
)
# Functions that work in a read-only transaction and still change something, or leave it.
_EFFECT = re.compile(
    r"\b(?:set_config|nextval|setval|dblink\w*|lo_(?:import|export|unlink)|query_to_xml\w*"
    r"|pg_(?:(?:try_)?advisory\w*|terminate_backend|cancel_backend|notify|reload_conf)"
    r"|utl_(?:http|file|tcp|smtp)|dbms_lock)\b",
    re.IGNORECASE,
)
_NULL_TEST = re.compile(r"(?:\s*\))*\s*(?:IS\s+(?:NOT\s+)?NULL|ISNULL|NOTNULL)\b", re.IGNORECASE)
_FUNCTION_CALL = re.compile(r"\b(?!(?:AND|OR|NOT|WHERE|WHEN|ON|HAVING)\b)\w+\s*\($", re.IGNORECASE)
_NAME_QUOTES = ('"', "`")
_OPERATORS = tuple("+-*/<>=~!@#%^&|?")
_OTHER_BIND = re.compile(r"(?<![\w$#])[$:]\d")


def bind_tokens(statement: str) -> Iterator[re.Match[str]]:
    """Each use of a bind, with its name as the group `bind`."""
    return (token for token in _TOKEN.finditer(statement) if token["bind"])


def binds_of(statement: str) -> list[str]:
    return list(dict.fromkeys(token["bind"] for token in bind_tokens(statement)))


def number_binds(statement: str) -> tuple[str, list[str]]:
    """The statement with `$1`, `$2`… and the names that they stand for.

    PostgreSQL infers a parameter's type from its first use, and `:x IS NULL` suggests none. Such
    a use gets a parameter of its own, so that `column = :x` can still decide the other's type.
    """
    statement = bare(statement)
    code = mask_text(statement)
    numbers: dict[tuple[str, bool], int] = {}

    def numbered(token: re.Match[str]) -> str:
        if not token["bind"]:
            return token[0]
        is_null_test = _is_null_test(before=code[: token.start()], after=code[token.end() :])
        number = numbers.setdefault((token["bind"], is_null_test), len(numbers) + 1)
        return f"${number}::text" if is_null_test else f"${number}"

    text = _TOKEN.sub(numbered, statement)
    return text, [name for name, _ in numbers]


def _is_null_test(*, before: str, after: str) -> bool:
    """Of the bind alone: in `day + :x IS NULL` it is the sum that is tested."""
    test = _NULL_TEST.match(after)
    if test is None:
        return False
    for _ in range(test[0].count(")")):
        before = before.rstrip()
        if not before.endswith("(") or _FUNCTION_CALL.search(before):
            return False
        before = before.removesuffix("(")
    return not before.rstrip().endswith(_OPERATORS)


def bare(statement: str) -> str:
    """Without a closing semicolon, or the comments after it."""
    return statement[: len(mask_text(statement).rstrip("; \t\r\n"))]


def mask_text(statement: str) -> str:
    """As long as `statement`, with spaces for its comments and `x` for its quotes and binds."""

    def mask(token: re.Match[str]) -> str:
        filler = " " if token[0].startswith(("--", "/*")) else "x"
        return filler * len(token[0])

    return _TOKEN.sub(mask, statement)


def mask_literals(statement: str) -> str:
    """As `mask_text`, with `'` in place of `x`, and with quoted names left as they are."""

    def mask(token: re.Match[str]) -> str:
        if token[0].startswith(_NAME_QUOTES):
            return token[0]
        return mask_text(token[0]).replace("x", "'")

    return _TOKEN.sub(mask, statement)


@lru_cache(maxsize=4096)
def why_not_read_only(statement: str) -> str | None:
    code = _code_of(bare(statement))
    if _QUOTE_OR_COMMENT.search(code) or not _has_balanced_parentheses(code):
        return "has a quote, comment or parenthesis that is not closed"
    if ";" in code or not _QUERY.match(code):
        return "must be exactly one SELECT"
    forbidden = _WRITE.search(code) or _EFFECT.search(code)
    if forbidden:
        return f"must only read, and has {forbidden[0]}"
    if _OTHER_BIND.search(code):
        return "must write its binds as :name"
    return None


def _code_of(statement: str) -> str:
    """Without its text, comments, binds and casts. A quoted name stays, as one word."""

    def blank(token: re.Match[str]) -> str:
        if not token[0].startswith(_NAME_QUOTES):
            return " "
        name = re.sub(r"\W", "_", token[0][1:-1])
        return f" {name} "

    return _TOKEN.sub(blank, statement)


def _has_balanced_parentheses(code: str) -> bool:
    depth = 0
    for character in code:
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
        if depth < 0:
            return False
    return depth == 0
