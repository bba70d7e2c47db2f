"""Finding tables, fields and sections by code or by words, best first."""
# ruff: noqa: S608 - only constants are formatted into SQL

import re
from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection, Row

from rapidfuzz import fuzz, process

from mcp_server.pack_api import fold
from tool_definitions.protheus.index.words import split_words, stem, stem_text

FIELDS = """
    SELECT fields.*, tables.name AS table_name
    FROM fields CROSS JOIN tables ON code = table_code
"""
PHYSICAL_NAME = re.compile(r"\b[A-Z][A-Z0-9]{3}\d0\b", re.IGNORECASE)

# SA1, SA1010, dbo.SA1010, [SA1010]. A physical name adds the company group and a zero.
_TABLE = re.compile(r"(?:\w+\.)*([A-Z0-9]{3})(?:[A-Z0-9]{2}0)?")
# D1_COD, D1_, D1_*, SD1->D1_COD, d1.D1_COD.
_FIELD = re.compile(r"(?:\w+(?:\.|->))?[*%]?(\w+)[*%]?")
# "tabela de preços" is a table's name, and "tabela de clientes" is not.
_GENERIC = re.compile(r"\b(?:tabela|cadastro|campo)s?\b", re.IGNORECASE)
_SHORTEST_PREFIX = 3
_COMMON = 500
_NEAR_SCORE = 75


def find_table(db: Connection, term: str) -> Row | None:
    match = _TABLE.fullmatch(as_code(term))
    if not match:
        return None
    code = match[1]
    found: Row | None = db.execute("SELECT * FROM tables WHERE code = ?", [code]).fetchone()
    return found


def search_tables(db: Connection, term: str, count: int) -> list[int]:
    """The table of that code, those whose code begins so, then those named so."""
    exact = find_table(db, term)
    code = as_code(term).rstrip("*%")
    sql = "SELECT id FROM tables WHERE code >= ?1 AND code < ?1 || '~' AND ?1 > '' ORDER BY code"
    return first_ids(
        count,
        [(exact["id"],)] if exact else [],
        db.execute(sql, [code]),
        _hits(db, "table_search", term, ["name code"]),
    )


def search_field_names(db: Connection, term: str, count: int) -> list[int]:
    """D1_ is a whole table, D1_COD that field and those that begin so, and COD it in any table."""
    match = _FIELD.fullmatch(as_code(term))
    if not match:
        return []
    name = match[1]
    prefix, underscore, rest = name.partition("_")
    begin_so = "SELECT id FROM fields WHERE name >= ?1 AND name < ?1 || '~' ORDER BY "
    if prefix and rest:
        return first_ids(count, db.execute(begin_so + "name", [name]))
    return first_ids(
        count,
        db.execute(begin_so + "table_code, position", [f"{prefix}_"]),
        db.execute("SELECT id FROM fields WHERE suffix = ?", [rest if underscore else name]),
    )


def search_fields(db: Connection, term: str, count: int) -> list[int]:
    """By name, then words in the title, in the description, and with the table's name to help."""
    names = [word for word in term.split() if "_" in word]
    by_name = ((id_,) for name in names for id_ in search_field_names(db, name, count))
    own = "title description"
    # Titles seldom hold three words, and finding that out costs a pass over each word's hits.
    columns = ["title"] if len(_quoted(term)) < 3 else []
    columns += [own, f"{own} table_name"]
    return first_ids(count, by_name, _hits(db, "field_search", term, columns, own=own))


def search_sections(db: Connection, term: str, count: int) -> list[int]:
    order = "bm25(section_search, 4, 8, 1)"
    return first_ids(count, _hits(db, "section_search", term, ["title heading text"], order=order))


def first_ids(count: int, *tiers: Iterable[Sequence[int]]) -> list[int]:
    found: dict[int, None] = {}
    for tier in tiers:
        for row in tier:
            found[row[0]] = None
            if len(found) == count:
                return list(found)
    return list(found)


def rows_of(db: Connection, select: str, table: str, ids: Sequence[int]) -> list[Row]:
    return [db.execute(f"{select} WHERE {table}.id = ?", [id_]).fetchone() for id_ in ids]


def near_words(db: Connection, search: str, term: str) -> list[str]:
    """What to try after a miss: the term's words, or their likely spellings, that have hits."""
    found: dict[str, str] = {}
    words = [fold(word) for word in split_words(term)[:6]]
    for word in filter(stem, words):
        for spelling in _spellings(db, word):
            query = " ".join(_quoted(spelling))
            if query and _has_hits(db, search, query, at_least=1):
                found.setdefault(query, spelling)
                if spelling == word:
                    break
    return list(found.values())


def _spellings(db: Connection, word: str) -> Iterator[str]:
    yield word
    sql = "SELECT word FROM words WHERE word >= ?1 AND word < ?1 || '~'"
    yield from nearest(word, [row[0] for row in db.execute(sql, [word[:1]])], 3)


def nearest(typed: str, known: Sequence[str], count: int, score: int = _NEAR_SCORE) -> list[str]:
    matches = process.extract(typed, known, scorer=fuzz.ratio, limit=count, score_cutoff=score)
    return [match[0] for match in matches]


def as_code(term: str) -> str:
    return re.sub(r"""["'`\[\]]""", "", fold(term)).strip().upper()


def _hits(
    db: Connection,
    search: str,
    term: str,
    column_sets: Sequence[str],
    *,
    own: str | None = None,
    order: str = "rowid",
) -> Iterator[Row]:
    """Whole words in ever more columns, then the beginnings of words. One must be in `own`."""
    words = _quoted(term)
    if not words:
        return
    sql = f"SELECT rowid FROM {search} WHERE {search} MATCH ? ORDER BY {order}"
    for columns in column_sets:
        query = f"{{{columns}}}: ({' AND '.join(words)})"
        if own and columns not in own:
            query += f" AND {{{own}}}: ({' OR '.join(words)})"
        yield from db.execute(sql, [query])
    starts = [_as_beginning(db, search, word) for word in words]
    if starts != words:
        yield from db.execute(sql, [f"{{{own or column_sets[-1]}}}: ({' AND '.join(starts)})"])
    plainer = _GENERIC.sub("", term)
    if plainer != term:
        yield from _hits(db, search, plainer, column_sets, own=own, order=order)


def _as_beginning(db: Connection, search: str, quoted_word: str) -> str:
    is_short = len(quoted_word.strip('"')) < _SHORTEST_PREFIX
    # A common word is whole, and costly to expand.
    if is_short or _has_hits(db, search, quoted_word, at_least=_COMMON):
        return quoted_word
    return f"{quoted_word}*"


def _has_hits(db: Connection, search: str, query: str, *, at_least: int) -> bool:
    sql = f"SELECT 1 FROM {search} WHERE {search} MATCH ? LIMIT 1 OFFSET ?"
    return bool(db.execute(sql, [query, at_least - 1]).fetchone())


def _quoted(term: str) -> list[str]:
    """Stems hold only letters, digits and _, and in quotes none of them is an operator."""
    return [f'"{word}"' for word in dict.fromkeys(stem_text(term).split())]
