"""The statement that finds a dimension's values.

The database only puts the likeliest first. The server decides which of them match.
"""

from collections.abc import Iterator

from shared.sql.datasets.aliases import KEY_END, LABEL, PLACE, SPELLING
from shared.sql.datasets.facts import Facts, is_among, where
from shared.sql.datasets.requests import Lookup
from shared.sql.fragments import TO_PLAIN, Fragments

# Each outweighs all of the lesser ones together.
_WHOLE_NAME = 1_000_000
_INSIDE = 10_000
_WHOLE_WORD = 100
_MOST_PIECES = 30
_PIECE_LENGTH = 3
_LONGEST_SHORT_WORD = 5


def compose_lookup(facts: Facts, lookup: Lookup) -> str:
    """Raises `LookupError` for a dimension that the file lacks."""
    sql = facts.sql
    values = _values(facts, lookup)
    order = f"CASE WHEN {LABEL} IS NULL THEN 1 ELSE 0 END, {LABEL}, found_key"
    if facts.dataset.dimensions[lookup.dimension].ordered:
        order = "found_key"
    score = "1 AS score"
    if lookup.name:
        values = _scored(values, facts, lookup.name, lookup.words)
        score = "score"
        order = f"score DESC, {sql.length(sql.as_text(LABEL))}, {LABEL}, found_key"
    ranked = (
        f"SELECT {sql.spelled('found_key', KEY_END)} AS {SPELLING}, {LABEL}, {score}, "
        f"ROW_NUMBER() OVER (ORDER BY {order}) AS {PLACE} FROM ({values}) v"
    )
    first = facts.bind(lookup.offset + 1)
    last = facts.bind(lookup.offset + lookup.limit)
    # Below the numbering, a database would move the score's test down to every row of the source.
    return (
        f"SELECT {SPELLING}, {LABEL}, {PLACE} FROM ({ranked}) r "
        f"WHERE score > 0 AND {PLACE} BETWEEN {first} AND {last} ORDER BY {PLACE}"
    )


def _values(facts: Facts, lookup: Lookup) -> str:
    dimension = facts.dataset.dimensions[lookup.dimension]
    key = f"s.{dimension.key}"
    tables = facts.table
    conditions = [*facts.allowed(), f"{key} IS NOT NULL"]
    conditions += facts.within(lookup.span)
    if lookup.at_last_position:
        tables += f" {facts.join_last_positions(lookup.span)}"
    if lookup.keys:
        # As text, since a name is no number. People leave out the zeros of 000005.
        binds = [facts.bind(each.lstrip("0") + KEY_END) for each in lookup.keys]
        spelled = facts.sql.joined(f"RTRIM({facts.sql.as_text(key)})", f"'{KEY_END}'")
        conditions.append(is_among(facts.sql.without_leading_zeros(spelled), binds))
    return (
        f"SELECT DISTINCT {key} AS found_key, s.{dimension.label or dimension.key} AS {LABEL} "
        f"FROM {tables}{where(conditions)}"
    )


def _scored(values: str, facts: Facts, name: str, words: tuple[str, ...]) -> str:
    # DISTINCT keeps the database from folding a name again for each test of it.
    folded = (
        f"SELECT DISTINCT found_key, {LABEL}, {_folded('found_key', facts.sql)} AS code, "
        f"{_folded(LABEL, facts.sql)} AS name FROM ({values}) d"
    )
    whole = facts.bind(f" {name.translate(TO_PLAIN).lower()} ")
    tests = [(f"RTRIM(code) = RTRIM({whole}) OR RTRIM(name) = RTRIM({whole})", _WHOLE_NAME)]
    for pattern, weight in _patterns(words):
        tests.append((f"{facts.sql.joined('code', 'name')} LIKE {facts.bind(pattern)}", weight))
    score = " + ".join(f"CASE WHEN {test} THEN {weight} ELSE 0 END" for test, weight in tests)
    return f"SELECT found_key, {LABEL}, {score} AS score FROM ({folded}) f"


def _folded(column: str, sql: Fragments) -> str:
    """With a space at each end, so that every word has one on both sides."""
    return sql.folded(sql.joined("' '", f"COALESCE(RTRIM({sql.as_text(column)}), '')", "' '"))


def _patterns(words: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    """A word with a slip in it still has most of its pieces."""
    pieces: list[str] = []
    for word in words:
        plain = word.translate(TO_PLAIN)
        yield f"%{plain}%", _INSIDE
        yield f"% {plain} %", _WHOLE_WORD
        spaced = f" {plain} "
        length = _PIECE_LENGTH if len(plain) > _LONGEST_SHORT_WORD else _PIECE_LENGTH - 1
        pieces += [spaced[at : at + length] for at in range(len(spaced) - length + 1)]
    for piece in list(dict.fromkeys(pieces))[:_MOST_PIECES]:
        yield f"%{piece}%", 1
