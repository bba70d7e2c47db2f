"""The tables that a statement reads, for the script that grants them."""

import pytest
from sqlglot import exp, parse_one

from mcp_server.kinds.registry import load_catalog
from mcp_server.settings import ServerSettings
from shared.definitions.database import database_tools
from shared.definitions.dialects import respell
from shared.sql.rights.tables import tables_read


@pytest.mark.parametrize(
    ("statement", "tables"),
    [
        ("SELECT a, b FROM t, dbo.u x, v AS y WHERE a IN (1, c) ORDER BY a, b", "t dbo.u v"),
        ("SELECT 1 FROM t WITH (NOLOCK, INDEX(i)), u (NOLOCK) JOIN v ON f(a, b) = 1, w", "t u v w"),
        ("SELECT EXTRACT(DAY FROM d), a IS DISTINCT FROM b, 'FROM x' /* FROM y */ FROM t", "t"),
        ("WITH a (n) AS (SELECT 1 FROM t), b AS (SELECT 1 FROM a) SELECT 1 FROM b, u", "t u"),
        ("SELECT (SELECT 1 FROM t), b FROM (SELECT c, d FROM u) s, (v JOIN w ON 1 = 1)", "t u v w"),
        ("SELECT 1 FROM t CROSS APPLY f(t.a) g OUTER APPLY (SELECT 1 FROM u) h", "t u"),
        ("SELECT 1 FROM (VALUES (a), (b)) v (n) UNION SELECT a, b FROM erp..t", "erp..t"),
        ("SELECT 1 FROM dbo.[it's] JOIN [from] f ON 1 = 1", """dbo. "it's"|[from]"""),
    ],
)
def test_tables_are_told_from_all_else(statement, tables):
    expected = tables.split("|") if "|" in tables else tables.split()
    assert tables_read(respell(statement, "sqlserver")) == expected


@pytest.mark.parametrize(("dialect", "grammar"), [("sqlserver", "tsql"), ("mysql", "mysql")])
def test_a_parser_finds_the_same_in_the_built_in_tools(dialect, grammar):
    tools = database_tools(load_catalog(ServerSettings()).every_tool())
    assert tools
    for tool in tools:
        statement = tool.definition.statement(dialect)
        tree = parse_one(statement, dialect=grammar)
        named = {each.alias for each in tree.find_all(exp.CTE)}
        assert (
            set(tables_read(statement)) == {each.name for each in tree.find_all(exp.Table)} - named
        )
