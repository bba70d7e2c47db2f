"""A statement's text: its `:name` binds, and whether it is one read-only query.

The database's own read-only mode is the guard; the check here gives the author the reason early.
It reads words and not grammar: a parser would refuse valid dialect, and cost the edge agent a
tenth of its memory.
"""

import re
from functools import lru_cache
from itertools import accumulate
from typing import Literal

Dialect = Literal["postgres", "oracle", "sqlite"]
# Quotes, comments and casts are matched so that a colon inside them is passed over.
_TOKEN = re.compile(
    r"""\b[eE]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|(?P<tag>\$\w*\$).*?(?P=tag)"""
    r"|\b[qQ]'(?:\[.*?]|\(.*?\)|\{.*?}|<.*?>|(?P<mark>\S).*?(?P=mark))'"
    r"|--[^\n]*|/\*.*?\*/|::|:(?P<bind>[A-Za-z_]\w*)",
    re.DOTALL,
)


def binds_of(statement: str) -> list[str]:
    return list(dict.fromkeys(t["bind"] for t in _TOKEN.finditer(statement) if t["bind"]))


def number_binds(statement: str) -> tuple[str, list[str]]:
    """The statement with `$1`, `$2`… and the names that they stand for."""
    names = binds_of(statement)
    text = _TOKEN.sub(
        lambda t: f"${names.index(t['bind']) + 1}" if t["bind"] else t[0], bare(statement)
    )
    return text, names


def code_of(statement: str) -> str:
    """Without its text, comments, binds and casts. A quoted name stays, as one word."""
    return _TOKEN.sub(
        lambda t: " " + re.sub(r"\W", "_", t[0][1:-1]) + " " if t[0][0] == '"' else " ", statement
    )


def bare(statement: str) -> str:
    """Without a closing semicolon, or the comments after it."""
    masked = _TOKEN.sub(lambda t: (" " if t[0][:2] in ("--", "/*") else "x") * len(t[0]), statement)
    return statement[: len(masked.rstrip("; \t\r\n"))]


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
_OTHER_BIND = re.compile(r"(?<![\w$#])[$:]\d")


@lru_cache(maxsize=4096)
def why_not_read_only(statement: str) -> str | None:
    code = code_of(bare(statement))
    depths = list(accumulate({"(": 1, ")": -1}.get(character, 0) for character in code))
    if re.search(r"""['"]|/\*|\*/""", code) or min(depths, default=0) < 0 or any(depths[-1:]):
        return "has a quote, comment or parenthesis that is not closed"
    if ";" in code or not _QUERY.match(code):
        return "must be exactly one SELECT"
    if found := _WRITE.search(code) or _EFFECT.search(code):
        return f"must only read, and has {found[0]}"
    if _OTHER_BIND.search(code):
        return "must write its binds as :name"
    return None
