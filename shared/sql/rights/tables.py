"""The tables and views that a statement reads, by its words: the edge agent has no parser."""

import re
from dataclasses import dataclass

from shared.definitions.statements import mask_literals

_NAME = r'(?:"(?:[^"]|"")+"|`(?:[^`]|``)+`|\[[^]]+]|[^\W\d][\w$#]*)'
_WORD = re.compile(rf"{_NAME}(?:\s*\.+\s*{_NAME})*|[(),]")
_NAMED_QUERY = re.compile(
    rf"(?:\bWITH|\bRECURSIVE|,)\s*({_NAME})\s*(?:\([^()]*\))?\s*AS\s*(?:\w+\s+)?(?:\w+\s*)?\(",
    re.IGNORECASE,
)
# T-SQL once wrote its hints without WITH.
_ARGUMENTS = re.compile(r"\s*\((?!\s*(?:NOLOCK|READUNCOMMITTED|READPAST)\b)", re.IGNORECASE)
_BEFORE_A_TABLE = ("JOIN", "STRAIGHT_JOIN", "APPLY")
_AFTER_THE_TABLES = frozenset(
    "WHERE GROUP HAVING ORDER WINDOW UNION EXCEPT INTERSECT LIMIT OPTION WITH VALUES".split()
)


@dataclass
class _Level:
    """What is known inside one pair of parentheses."""

    is_a_select: bool = False
    is_in_from: bool = False
    expects_table: bool = False


def tables_read(statement: str) -> list[str]:
    """As it writes them, with their schemas and quotes."""
    code = mask_literals(statement)
    own_names = {name.lower() for name in _NAMED_QUERY.findall(code)} | {"dual", "lateral"}
    levels = [_Level()]
    tables = []
    previous = ""
    for match in _WORD.finditer(code):
        word = match[0].upper()
        level = levels[-1]
        is_expected = level.expects_table
        level.expects_table = _comes_before_a_table(word, previous, level)
        if word == "(":
            levels.append(_Level(is_in_from=is_expected, expects_table=is_expected))
        elif word == ")":
            levels = levels[:-1] or [_Level()]
        elif word == "SELECT":
            level.is_a_select = True
            level.is_in_from = False
        elif word in _AFTER_THE_TABLES:
            # After a table, WITH gives its hints.
            level.is_in_from &= word == "WITH" and not is_expected
        elif level.expects_table:
            level.is_in_from = True
        elif is_expected and not _ARGUMENTS.match(code, match.end()):
            tables.append(match[0])
        previous = word
    return [name for name in dict.fromkeys(tables) if name.lower() not in own_names]


def _comes_before_a_table(word: str, previous: str, level: _Level) -> bool:
    if word == "FROM":
        # Not that of EXTRACT, TRIM or IS DISTINCT FROM.
        return level.is_a_select and previous != "DISTINCT"
    return word in _BEFORE_A_TABLE or (word == "," and level.is_in_from)
