"""Each dialect's read-only check, on statements put together from its most awkward pieces."""

import re

import pytest

from shared.definitions.dialects import respell, why_not_read_only_on, with_binds
from shared.definitions.statements import binds_of
from shared.sql.engines.sqlserver.likes import chains_of
from shared.text.search_terms import searches_for
from shared.text.words import fold
from tests.support.sqlserver.parser import syntax_error
from tests.support.warehouse import SAMPLE, local_now

MARKS = [
    *"""' '' " "" ` `` [ ] ]] /* */ -- # \\ \\' $a$ e' q'[ N'""".split(),
    *"( ) ; , . : :: 1 1. 1e 0x $ @ x".split(),
    *[" ", " ", "\n", "\r", "\t", "\u00a0", "\u200b", "é", ":a", "-- ", "/*!", "/*+"],
]
WRITES = ["DROP TABLE t", "DELETE t", "EXEC p", "COMMIT", "INTO @a", "INTO t", "SELECT 2", "GOTO a"]
QUOTES = {
    "postgres": [("'", "'"), ("/*", "*/"), ("--", "\n"), ("$q$", "$q$")],
    "oracle": [("'", "'"), ("/*", "*/"), ("--", "\n"), ("q'{", "}'")],
    "sqlserver": [("'", "'"), ("/*", "*/"), ("--", "\n"), ("[", "]"), ('"', '"')],
    "mysql": [("'", "'"), ("/* ", "*/"), ("-- ", "\n"), ("`", "`"), ('"', '"'), ("#", "\n")],
}


def noise(chance, most):
    return "".join(chance.choices(MARKS, k=chance.randint(0, most)))


def smuggling(chance, dialect):
    """A write, among quotes and comments that may or may not hide it."""
    parts = ["SELECT 1 "]
    for _ in range(chance.randint(1, 2)):
        opening, closing = chance.choice(QUOTES[dialect])
        parts.append(opening + noise(chance, 2) + chance.choice(["", closing]))
        parts.append(noise(chance, 1) + chance.choice(["", " "]) + chance.choice(WRITES) + " ")
        parts.append(chance.choice(["", "-- ", opening]) + noise(chance, 1) + closing)
    return "".join(parts)


def accepted(chances, dialect, count):
    for chance in chances(count):
        statement = smuggling(chance, dialect)
        while why_not_read_only_on(statement, dialect):
            statement = smuggling(chance, dialect)
        yield statement


@pytest.mark.parametrize("dialect", QUOTES)
def test_write_is_refused_in_the_open_and_passes_in_quotes(chances, dialect):
    for chance in chances(200):
        opening, closing = chance.choice(QUOTES[dialect])
        text = f"{opening}a {chance.choice(WRITES)}; :b (é{closing}"
        assert why_not_read_only_on(f"SELECT 1 {text}", dialect) is None
        assert binds_of(respell(f"SELECT :a {text}", dialect)) == ["a"]
        for write in ("; DROP TABLE t", " INTO t", " FOR UPDATE"):
            assert why_not_read_only_on(f"SELECT 1 {text}{write}", dialect)
        why_not_read_only_on(noise(chance, 30), dialect)


@pytest.mark.parametrize("dialect", ["sqlserver", "mysql"])
def test_respelling_keeps_a_statement_read_only(chances, dialect):
    for statement in accepted(chances, dialect, 200):
        respelled = respell(statement, dialect)
        assert why_not_read_only_on(respelled, dialect) is None, statement
        assert respell(respelled, dialect) == respelled


@pytest.mark.engines
def test_microsofts_parser_sees_one_select_in_what_is_accepted(chances):
    for statement in accepted(chances, "sqlserver", 100):
        sent, _ = with_binds(respell(statement, "sqlserver"), "sqlserver", " @{} ".format)
        # A view is one SELECT, with no INTO, and must be alone in its batch.
        assert syntax_error(sent) or not syntax_error(f"CREATE VIEW v AS {sent}"), statement


async def test_mysql_runs_no_write_in_what_is_accepted(chances, mysql):
    with mysql.connect() as connection, connection.cursor() as cursor:

        def outcome(statement):
            try:
                cursor.execute(statement)
            except connection.Error:
                return None
            assert cursor.description, statement
            return cursor.fetchall()

        for statement in accepted(chances, "mysql", 400):
            written, _ = with_binds(statement, "mysql", lambda _: " 7 ")
            sent, _ = with_binds(respell(statement, "mysql"), "mysql", lambda _: " 7 ")
            rows = outcome(sent)
            assert outcome(written) in (rows, None), statement


def as_regex(like):
    wildcards = {"%": ".*", "_": "."}
    pieces = re.findall(r"\[[^]]+]|.", like)
    return "".join(
        wildcards.get(each) or (each if each[1:] else re.escape(each)) for each in pieces
    )


def test_like_patterns_find_the_names_that_the_regular_expression_does(chances):
    stock = SAMPLE.generate("fuzz", "SP01", local_now())["stock_daily_summary"]
    names = sorted({fold(f"{row['product_name']} {row['product_code']}") for row in stock})
    matched = 0
    for chance in chances(12):
        typed = list(" ".join(chance.choice(names).split()[chance.randrange(2) :][:3]))
        typed[chance.randrange(len(typed))] = chance.choice(["", "s", " ", "x", "0", "%", "_"])
        terms = [term for search in searches_for("".join(typed)) for term in search.terms]
        for expression in {each for term in terms for each in term.any_of}:
            for anchored in (expression, f"^({expression})"):
                chains = [
                    "".join(f"(?:{'|'.join(map(as_regex, step))})" for step in chain)
                    for chain in chains_of(anchored)
                ]
                expected = [name for name in names if re.search(anchored, name)]
                assert list(filter(re.compile("|".join(chains)).fullmatch, names)) == expected
                matched += len(expected)
    assert matched
