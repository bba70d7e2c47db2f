"""`guarita_matches(column, :argument)` in a statement: finding a name as people type it."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from shared.definitions.statements import Dialect, mask_text
from shared.sql.engines.sqlserver.likes import like_condition
from shared.sql.source import Binds, SqlSource, failed
from shared.sql.tables import Table
from shared.text.search_terms import Search, Term, searches_for

IS_APPROXIMATE = "isApproximate"
"""A column added to the table when only a loosened search found its rows."""

_FUNCTION = re.compile(r"\bguarita_(?P<function>matches|starts)\s*\(", re.IGNORECASE)
_ARGUMENTS = re.compile(r"\s*(?P<column>[\w.]+)\s*,\s*:(?P<bind>\w+)\s*\)")
_TESTS: dict[Dialect, str] = {
    "postgres": "{column} ~ {bind}",
    "oracle": "REGEXP_LIKE({column}, {bind})",
    "mysql": "LOWER(CONVERT({column} USING utf8mb4)) REGEXP {bind}",
    "sqlite": "{column} REGEXP {bind}",
}
_SPELLINGS = {
    "a": "áàâãª",
    "c": "ç",
    "e": "éê",
    "i": "í",
    "n": "ñ",
    "o": "óôõº",
    "u": "úü",
    "2": "²",
    "3": "³",
}
_CLASS_OR_LETTER = re.compile(r"\[(?P<members>[^]]+)]|\w")
_FALSE = "(1 = 0)"


async def query_with_search(
    source: SqlSource, statement: str, binds: Binds, fields: Sequence[str]
) -> Table:
    """A statement that searches runs again, more loosely, for as long as it gives no row."""
    calls = _calls(statement)
    if not calls:
        return await source.query(statement, binds, fields)
    searches = {name: _searches(binds.get(name)) for name in {call["bind"] for _, call in calls}}
    in_use: dict[str, Search] = {}
    for attempt in zip_longest(*searches.values()):
        in_use |= {name: search for name, search in zip(searches, attempt, strict=True) if search}
        writer = _Writer(source.dialect)
        text = writer.expand(statement, calls, in_use)
        table = await source.query(text, {**binds, **writer.binds}, fields)
        if table.rows:
            break
    if all(search.is_exact for search in in_use.values()):
        return table
    rows = [[*row, True] for row in table.rows]
    return Table([*table.columns, IS_APPROXIMATE], rows, table.truncated)


_Call = tuple[re.Match[str], re.Match[str]]
"""Its function's name, and its arguments."""


def _calls(statement: str) -> list[_Call]:
    if not _FUNCTION.search(statement):
        return []
    calls = []
    for function in _FUNCTION.finditer(mask_text(statement)):
        arguments = _ARGUMENTS.match(statement, function.end())
        if arguments is None:
            raise failed(f"guarita_{function['function']} takes a column's name and a bind")
        calls.append((function, arguments))
    return calls


def _searches(value: object) -> list[Search]:
    return searches_for(value if isinstance(value, str) else "")


class _Writer:
    """What people typed reaches the database only in binds."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._names: dict[str, str] = {}
        self.binds: dict[str, str] = {}

    def expand(self, statement: str, calls: Sequence[_Call], searches: Mapping[str, Search]) -> str:
        for function, arguments in reversed(calls):
            terms = searches[arguments["bind"]].terms
            write = self._matches if function["function"].lower() == "matches" else self._starts
            condition = write(arguments["column"], terms) if terms else _FALSE
            statement = statement[: function.start()] + condition + statement[arguments.end() :]
        return statement

    def _matches(self, column: str, terms: Sequence[Term]) -> str:
        conditions = [self._any(column, term.any_of) for term in terms]
        conditions += [f"NOT {self._any(column, [term.unless])}" for term in terms if term.unless]
        return f"({' AND '.join(conditions)})"

    def _starts(self, column: str, terms: Sequence[Term]) -> str:
        return self._any(column, [f"^({one})" for term in terms for one in term.any_of])

    def _any(self, column: str, expressions: Sequence[str]) -> str:
        return f"({' OR '.join(self._test(column, each) for each in expressions)})"

    def _test(self, column: str, expression: str) -> str:
        """SQL Server 2012 and MySQL have no TRANSLATE, so there the column may keep its accents."""
        if self._dialect == "sqlserver":
            return like_condition(f"{column} COLLATE Latin1_General_CI_AI", expression, self._bind)
        if self._dialect == "mysql":
            expression = _CLASS_OR_LETTER.sub(_with_accents, expression)
        return _TESTS[self._dialect].format(column=column, bind=self._bind(expression))

    def _bind(self, value: str) -> str:
        name = self._names.setdefault(value, f"guarita_term_{len(self._names)}")
        self.binds[name] = value
        return f":{name}"


def _with_accents(match: re.Match[str]) -> str:
    members = match["members"] or match[0]
    listed = f"[{members.removeprefix('^')}]"
    accented = "".join(each for plain, each in _SPELLINGS.items() if re.match(listed, plain))
    return f"[{members}{accented}]" if accented else match[0]
