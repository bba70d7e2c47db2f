"""T-SQL and MySQL: their own quotes and comments, and what they must not do.

`respell` writes a statement with the same meaning in the quotes and comments that `statements`
reads, so that nothing else has to know a dialect's. The read-only check reads each dialect's own
tokens. On SQL Server it matters most: there is no read-only mode, and a second statement needs no
semicolon.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from shared.definitions.statements import Dialect, why_not_read_only

_Kind = Literal["text", "name", "comment", "bind", "number", "code"]

_BIND = r"::|(?P<bind>:[A-Za-z_]\w*)"
# Parsers differ on whether a lone carriage return ends a comment, and drivers stop at a NUL.
_CONTROL = re.compile(r"\r(?!\n)|[\x00-\x08\x0e-\x1f]")
_COMMENT_MARK = re.compile(r"/\*|\*/")
_PLAIN_NAME = re.compile(r"\[[\w .]+]")
_IN_A_TEXT = re.compile(r"""\\.""", re.DOTALL)
_SUBQUERY = re.compile(r"[(\s]+SELECT\b", re.IGNORECASE)
_UNITING = re.compile(r"[()]|\b(?:UNION(?:\s+ALL)?|EXCEPT|INTERSECT|SELECT)\b", re.IGNORECASE)


class _Token(NamedTuple):
    kind: _Kind
    text: str


@dataclass(frozen=True)
class _Grammar:
    token: re.Pattern[str]
    own_marks: re.Pattern[str]
    """What it may read differently from the other engines."""
    nests_comments: bool
    respell: Callable[[_Token], str]
    fault: Callable[[list[_Token]], str | None]


def why_not_read_only_on(statement: str, dialect: Dialect | None) -> str | None:
    """With `None`, a statement passes if it would on any dialect."""
    return _fault(statement, dialect or _likely_dialect(statement))


def respell(statement: str, dialect: Dialect | None) -> str:
    return _respelled(statement, dialect or _likely_dialect(statement))


def with_binds(
    statement: str, dialect: Dialect, write: Callable[[str], str]
) -> tuple[str, list[str]]:
    """The statement with `write(name)` for each bind that the check saw, and their names."""
    parts = []
    names = []
    for token in _tokens(statement, _GRAMMARS[dialect]):
        if token.kind == "bind":
            name = token.text.removeprefix(":")
            names.append(name)
            parts.append(write(name))
        else:
            parts.append(token.text)
    return "".join(parts), list(dict.fromkeys(names))


def _likely_dialect(statement: str) -> Dialect:
    readings: list[Dialect] = ["postgres"]
    readings += [name for name, each in _GRAMMARS.items() if each.own_marks.search(statement)]
    return next((each for each in readings if not _fault(statement, each)), "postgres")


@lru_cache(maxsize=1024)
def _respelled(statement: str, dialect: Dialect) -> str:
    grammar = _GRAMMARS.get(dialect)
    if grammar is None:
        return statement
    return "".join(map(grammar.respell, _tokens(statement, grammar)))


@lru_cache(maxsize=1024)
def _fault(statement: str, dialect: Dialect) -> str | None:
    grammar = _GRAMMARS.get(dialect)
    if grammar is None:
        return why_not_read_only(statement)
    if _CONTROL.search(statement):
        return "has a control character, or a line that ends in a carriage return alone"
    tokens = list(_tokens(statement, grammar))
    return why_not_read_only(_code(tokens)) or grammar.fault(tokens)


def _tokens(statement: str, grammar: _Grammar) -> Iterator[_Token]:
    """A quote or a comment that is not closed is left as code."""
    position = 0
    while match := grammar.token.match(statement, position):
        kind = cast(_Kind, match.lastgroup or "code")
        end = match.end()
        if match[0] == "/*" and grammar.nests_comments:
            closed = _end_of_nested_comment(statement, position)
            kind = "comment" if closed else "code"
            end = closed or len(statement)
        yield _Token(kind, statement[position:end])
        position = end


def _end_of_nested_comment(statement: str, start: int) -> int | None:
    depth = 0
    for mark in _COMMENT_MARK.finditer(statement, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return None


def _code(tokens: list[_Token]) -> str:
    """With nothing that the common check would take for a quote or a comment.

    Both engines read `1DROP` as two words, so each token stands apart.
    """
    parts = []
    for token in tokens:
        match token.kind:
            case "comment":
                parts.append(" ")
            case "name" if token.text.startswith("`"):
                # MySQL calls a function by its quoted name too.
                parts.append(" ." + re.sub(r"\W", "_", token.text[1:-1]) + " ")
            case "code" if token.text in ("'", '"', "`", "[") or token.text.startswith("/*"):
                return "'"
            case "code":
                parts.append(token.text.replace("$", " $ ").replace("-", " - "))
            case _:
                parts.append(" 0 ")
    return "".join(parts)


def _words(words: str) -> re.Pattern[str]:
    """Any of them, where `_` in a phrase of small letters stands for spaces."""
    spelled = [each.replace("_", r"\s+") if each.islower() else each for each in words.split()]
    letter = r"[A-Za-z0-9_#@À-ÖØ-öø-ÿ]"
    return re.compile(rf"(?<!{letter})(?:{'|'.join(spelled)})(?!{letter})", re.IGNORECASE)


_TSQL_TOKEN = re.compile(
    r"(?P<text>'(?:[^']|'')*+')"
    r"""|(?P<name>"(?:[^"]|"")*+"|\[(?:[^]]|]])*+])"""
    r"|(?P<comment>--[^\r\n]*)|/\*"
    rf"|{_BIND}"
    r"|(?P<number>0[xX][0-9A-Fa-f]*|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]*)?)"
    r"|[A-Za-z_@#À-ÖØ-öø-ÿ][A-Za-z0-9_@#À-ÖØ-öø-ÿ]*|.",
    re.DOTALL,
)
_TSQL_STATEMENT = _words(
    """
    INSERT UPDATE DELETE MERGE INTO TRUNCATE BULK WRITETEXT UPDATETEXT READTEXT
    CREATE ALTER DROP ADD TRIGGER GRANT DENY REVOKE EXEC EXECUTE REVERT SETUSER
    BEGIN COMMIT ROLLBACK SAVE SET DECLARE USE OPEN CLOSE DEALLOCATE
    IF WHILE GOTO RETURN BREAK CONTINUE WAITFOR PRINT RAISERROR THROW LINENO
    KILL SHUTDOWN BACKUP RESTORE DBCC RECONFIGURE CHECKPOINT RECEIVE
    (end|move|get|on)_conversation OPENROWSET OPENQUERY OPENDATASOURCE next_value_for
    """
)
_TSQL_LOCK = _words(
    """
    UPDLOCK XLOCK TABLOCK TABLOCKX PAGLOCK HOLDLOCK SERIALIZABLE REPEATABLEREAD READCOMMITTEDLOCK
    """
)
# A cursor's FETCH, a procedure called in ODBC's way, and a label.
_TSQL_OTHER = re.compile(
    r"\bFETCH\b(?!\s+(?:NEXT|FIRST)\s+[0(])|\{\s*(?:\?|CALL\b)|(?<!:):(?!:)", re.IGNORECASE
)
_TSQL_BIND = re.compile(r"\?|(?<![\w@])@(?!@)|(?<!\w) \$ +0")


def _tsql_fault(tokens: list[_Token]) -> str | None:
    code = _code(tokens)
    forbidden = _TSQL_STATEMENT.search(code) or _TSQL_OTHER.search(code)
    if forbidden:
        return f"must only read, and has {forbidden[0]}. If that is a name, put it in [brackets]"
    lock = _TSQL_LOCK.search(code)
    if lock:
        return f"must not hold up the database's users, and has {lock[0]}"
    if _TSQL_BIND.search(code):
        return "must write its binds as :name"
    return "must be exactly one SELECT" if _has_second_select(code) else None


def _has_second_select(code: str) -> bool:
    depth = 0
    is_expected = True
    for match in _UNITING.finditer(code):
        word = match[0].upper()
        if word == "(":
            if depth == 0 and is_expected and _SUBQUERY.match(code, match.start()):
                # After the body of a WITH, the statement's own SELECT is still to come.
                is_expected = code[: match.start()].rstrip().upper().endswith("AS")
            depth += 1
        elif word == ")":
            depth -= 1
        elif depth == 0:
            if word == "SELECT" and not is_expected:
                return True
            is_expected = word != "SELECT"
    return False


def _respell_tsql(token: _Token) -> str:
    if token.kind == "comment" and token.text.startswith("/*"):
        return "/*" + re.sub(r"[*/]", " ", token.text[2:-2]) + "*/"
    if token.kind == "name" and token.text[0] == "[" and not _PLAIN_NAME.fullmatch(token.text):
        name = token.text[1:-1].replace("]]", "]").replace('"', '""')
        return f' "{name}" '
    return token.text


_MYSQL_TOKEN = re.compile(
    # A dataset's file writes a column's name in double quotes, and it comes after `s.`.
    r"""(?P<name>`(?:[^`]|``)*+`|(?<=[^\W\d]\.)"[^"`\\]+")"""
    r"""|(?P<text>'(?:[^'\\]|\\.|'')*+'|"(?:[^"\\]|\\.|"")*+")"""
    r"|(?P<comment>(?:#|--(?=[ \t\r\n\f\v]|\Z))[^\n]*|/\*.*?\*/)|/\*.*"
    rf"|{_BIND}"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
    r"|[^\W\d]\w*|--|.",
    re.DOTALL,
)
_MYSQL_EFFECT = _words(
    """
    INTO lock_in_share_mode next_value_for PROCEDURE GET_LOCK RELEASE_LOCK RELEASE_ALL_LOCKS
    LOAD_FILE LAST_INSERT_ID SYS_EXEC SYS_EVAL
    """
)
# What `/*! … */` holds is run. These hints would lift the timeout.
_MYSQL_LIVE_COMMENT = re.compile(
    r"/\*M?!|/\*\+.*?\b(?:SET_VAR|MAX_EXECUTION_TIME|MAX_STATEMENT_TIME)\b",
    re.IGNORECASE | re.DOTALL,
)
_MYSQL_VARIABLE = re.compile(r"\?|:=|(?<!@)@(?!@)")


def _mysql_fault(tokens: list[_Token]) -> str | None:
    for token in tokens:
        live = token.kind == "comment" and _MYSQL_LIVE_COMMENT.match(token.text)
        if live:
            return f"has a comment that MySQL would run, {live[0]}"
    code = _code(tokens)
    forbidden = _MYSQL_EFFECT.search(code) or re.search(r"\\", code)
    if forbidden:
        return f"must only read, and has {forbidden[0]}"
    if _MYSQL_VARIABLE.search(code):
        return "must write its binds as :name, and use no @variable"
    if "||" in code:
        return "has ||, which MySQL reads as OR. Write CONCAT(a, b), or else OR"
    return None


def _respell_mysql(token: _Token) -> str:
    if token.kind == "text":
        quote = token.text[0]
        return _IN_A_TEXT.sub(
            lambda pair: 2 * quote if pair[0][1] == quote else pair[0], token.text
        )
    if token.kind == "name":
        return f"`{token.text[1:-1]}`"
    if token.kind == "comment" and token.text.startswith("#"):
        return f" -- {token.text[1:]}"
    return " - - " if token == ("code", "--") else token.text


_GRAMMARS: dict[Dialect, _Grammar] = {
    "sqlserver": _Grammar(
        token=_TSQL_TOKEN,
        own_marks=re.compile(r"\[|/\*"),
        nests_comments=True,
        respell=_respell_tsql,
        fault=_tsql_fault,
    ),
    "mysql": _Grammar(
        token=_MYSQL_TOKEN,
        own_marks=re.compile(r'[`#\\]|(?<!\.)"[^"]*"(?!\s*\()'),
        nests_comments=False,
        respell=_respell_mysql,
        fault=_mysql_fault,
    ),
}
