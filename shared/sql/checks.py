"""Refusing, before it ever runs, a statement that is not one read-only query.

The database's own read-only mode is the guard; this gives the author the reason early. It reads
words and not grammar: a parser would refuse valid dialect, and cost the edge agent a tenth of
its memory.
"""

import re
from functools import lru_cache
from itertools import accumulate

from shared.sql.statements import bare, code_of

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
