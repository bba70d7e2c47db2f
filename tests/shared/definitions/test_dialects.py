"""Statements by dialect: what each engine's rules refuse, and where they apply."""

import pytest
from pydantic import ValidationError

from shared.definitions.dataset import DatasetDefinition
from shared.definitions.dialects import respell, why_not_read_only_on
from shared.definitions.sql import SqlDefinition
from shared.definitions.statements import binds_of
from tests.support.datasets import sales_with

TOOL = {
    "name": "count_orders",
    "title": "Pedidos",
    "description": "Pedidos.",
    "scope": "billed_orders",
    "perBranch": False,
    "metrics": ["orders"],
}
REFUSED = {
    "sqlserver": [
        "SELECT 1 AS a DROP TABLE t",
        "SELECT 1 AS a TRUNCATE TABLE t",
        "SELECT 1 AS a EXEC p",
        "SELECT 1 AS a COMMIT",
        "SELECT 1 AS a SELECT 2",
        "(SELECT 1) SELECT 2",
        "SELECT 1 AS a DISABLE TRIGGER ALL ON t",
        "SELECT 1 AS a WAITFOR DELAY '01:00'",
        "SELECT 1DROP TABLE t",
        "SELECT 1.DELETE t",
        "SELECT 1eEXEC p",
        "SELECT 0xUPDATE t SET a = 1",
        "SELECT $DROP TABLE t",
        "SELECT 1\u200bDROP TABLE t",
        "SELECT 1 --\rDROP TABLE t",
        "SELECT 1 AS [a'] DROP TABLE t --']",
        "SELECT 1 AS [a]]'] DROP TABLE t --']",
        "SELECT 1 /* /* */ ' */ DROP TABLE t --'",
        "SELECT e'\\' DROP TABLE t --'",
        "SELECT 1 AS a$$ DROP TABLE t --$$",
        "SELECT q'[' DROP TABLE t --]'",
        "SELECT 1 AS a {call p}",
        "SELECT a INTO #t FROM t",
        "SELECT a FROM t WITH (TABLOCKX)",
        "SELECT a FROM t (holdlock)",
        "SELECT NEXT /**/ VALUE FOR s",
        "SELECT * FROM OPENQUERY(s, 'DELETE t')",
        "SELECT 1 /* /* */",
        "SELECT 1 AS [a",
        "SELECT a FROM t WHERE b = @branch_id",
        "SELECT a FROM t WHERE b = $1",
    ],
    "mysql": [
        "SELECT 1 /*! INTO OUTFILE '/tmp/x' */",
        "SELECT 1 /*M!100000 , GET_LOCK('a', 1) */",
        "SELECT /*+ MAX_EXECUTION_TIME(0) */ 1",
        "SELECT 'a\\'' INTO OUTFILE 'x' -- '",
        "SELECT 1 # '\nINTO OUTFILE 'x' # '",
        "SELECT 1 --1 INTO OUTFILE 'x'",
        "SELECT 1 AS `'` INTO OUTFILE 'x' -- '",
        "SELECT 1e1INTO @a",
        "SELECT \\NINTO OUTFILE 'x'",
        "SELECT a FROM t LOCK IN SHARE MODE",
        "SELECT a FROM t FOR UPDATE",
        "SELECT `get_lock`('a', 1)",
        "SELECT LOAD_FILE('x')",
        "SELECT @a := 1",
        "SELECT a || b FROM t",
        "SELECT 1; DROP TABLE t",
    ],
}
ACCEPTED = {
    "sqlserver": [
        "SELECT [update], [it's], [a]]b], \"drop\", N'EXEC' FROM [set] WHERE a = :a",
        "SELECT 1 /* a /* it's */ :no DROP */ FROM t WITH (NOLOCK) WHERE a = :a;",
        "SELECT enable, disable, offset_days, D_E_L_E_T_, @@VERSION FROM t WHERE a = :a -- fim\r\n",
        "SELECT a FROM t ORDER BY a OFFSET 1 ROWS FETCH NEXT :a ROWS ONLY",
        "WITH c AS (SELECT :a a) SELECT a FROM c UNION ALL (SELECT 2) EXCEPT SELECT (SELECT 3)",
        "SELECT [No_] FROM [Loja$Item$1] i, [Loja$Item$2] j WHERE a = :a AND b = [c$Item$]",
    ],
    "mysql": [
        "SELECT `update`, `it's`, `:no` FROM t WHERE a = :a",
        "SELECT 'it\\'s :no', \"a \\\" :no\", 'b\\\\' FROM t WHERE a = :a",
        "SELECT 1 # it's :no\nFROM t WHERE a = 1--:a",
        "SELECT REPLACE(a, '||', ''), @@version, IF(a, 1, 2) FROM t WHERE a = :a /* it's */",
    ],
}


def cases(by_dialect):
    return [(dialect, each) for dialect, statements in by_dialect.items() for each in statements]


def tool(sql):
    return SqlDefinition.model_validate(TOOL | {"sql": sql})


@pytest.mark.parametrize(("dialect", "statement"), cases(REFUSED))
def test_what_may_write_or_lock_is_refused(dialect, statement):
    assert why_not_read_only_on(statement, dialect)


@pytest.mark.parametrize(("dialect", "statement"), cases(ACCEPTED))
def test_quotes_and_comments_are_read_as_the_engine_reads_them(dialect, statement):
    assert why_not_read_only_on(statement, dialect) is None
    assert why_not_read_only_on(respell(statement, dialect), dialect) is None
    assert binds_of(respell(statement, dialect)) == ["a"]


def test_each_engine_gets_its_variant_or_the_default():
    variants = {"default": "SELECT 1 AS orders", "sqlserver": "SELECT TOP 1 2 AS orders"}
    assert tool(variants).statement("sqlserver") == variants["sqlserver"]
    assert tool(variants).statement("mysql") == variants["default"]


def test_variant_is_checked_by_its_own_rules_at_load():
    with pytest.raises(ValidationError, match=r"sql\.sqlserver: must only read, and has DROP"):
        tool({"default": "SELECT 1", "sqlserver": "SELECT 1 AS a DROP TABLE t"})


def test_default_loads_if_it_suits_any_engine_and_runs_only_where_it_does():
    for_postgres = tool("SELECT backup || 'x' AS orders FROM t")
    assert for_postgres.fault_on("postgres") is None
    assert "has backup" in for_postgres.fault_on("sqlserver")
    assert "has ||" in for_postgres.fault_on("mysql")

    for_sqlserver = tool("SELECT [update] AS orders FROM [it's]")
    assert for_sqlserver.fault_on("sqlserver") is None
    assert for_sqlserver.fault_on("postgres")


def test_filter_in_a_comment_of_mysql_is_no_filter():
    sql = "SELECT 1 AS orders FROM t # WHERE b = :branch_id"
    definition = SqlDefinition.model_validate(TOOL | {"sql": sql, "perBranch": True})
    assert "must filter by :branch_id" in definition.fault_on("mysql")


def test_condition_of_a_dataset_is_checked_where_it_runs():
    file = sales_with("sales", segments={"reservas": {"where": "backup = 1"}})
    definition = DatasetDefinition.model_validate(file)
    assert definition.fault_on("postgres") is None
    assert definition.fault_on("sqlserver").startswith("the condition of reservas must only read")
