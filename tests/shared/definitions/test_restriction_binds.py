"""What a definition file must say to apply a restriction."""

import pytest
from pydantic import ValidationError

from shared.definitions.http import HttpDefinition
from shared.definitions.sql import SqlDefinition

TOOL = {"name": "vendas", "title": "Vendas", "description": "Vendas.", "scope": "vendas"}
ALL = "SELECT COUNT(*) AS n FROM sales WHERE branch_id = :branch_id"
FILTER = "(:only_vendedor IS NULL OR seller_id IN (:only_vendedor))"
OWN = f"{ALL} AND {FILTER}"
SLOT = "{only.vendedor}"


def sql_tool(sql, **keys):
    return SqlDefinition.model_validate({**TOOL, "sql": sql, "metrics": ["n"], **keys})


def http_tool(keys=None, **request):
    output = {"outputSchema": {"properties": {"n": {}}}}
    http = {"http": {"path": "/vendas", **request}}
    return HttpDefinition.model_validate({**TOOL, **output, **http, **(keys or {})})


def taking(name):
    return {"inputSchema": {"type": "object", "properties": {name: {"type": "string"}}}}


@pytest.mark.parametrize(
    "condition",
    [
        FILTER,
        "(\n:only_vendedor is null -- everyone\nor seller_id in( :only_vendedor ))",
        "(:only_vendedor IS NULL OR EXISTS (SELECT 1 FROM s WHERE s.id IN (:only_vendedor)))",
    ],
)
def test_statement_applies_the_restriction_that_it_binds(condition):
    tool = sql_tool(f"{ALL} AND {condition}")
    assert tool.respects({"vendedor": ("5",)})
    assert not tool.respects({"vendedor": ("5",), "cliente": ("1",)})


@pytest.mark.parametrize(
    "condition",
    [
        "seller_id IN (:only_vendedor)",
        "seller_id = :only_vendedor",
        "(:only_vendedor IS NULL OR 1 = 1)",
        ":only_vendedor IS NULL OR seller_id IN (:only_vendedor)",
        "(:only_vendedor IS NULL OR seller_id NOT IN (:only_vendedor))",
        "(:only_vendedor IS NULL OR seller_id NOT /* ! */ IN (:only_vendedor))",
        "(:only_vendedor IS NOT NULL OR seller_id IN (:only_vendedor))",
        "(:only_vendedor IS NULL OR seller_id IN (:only_vendedor, '7'))",
        "(:only_vendedor IS NULL OR seller_id = ANY(:only_vendedor))",
    ],
)
def test_any_other_use_of_the_bind_is_refused(condition):
    with pytest.raises(ValidationError, match="To apply a restriction, write"):
        sql_tool(f"{ALL} AND {condition}")


def test_bind_in_a_comment_or_an_arguments_own_applies_nothing():
    assert not sql_tool(f"{ALL} -- AND {FILTER}").applies("vendedor")
    assert not sql_tool(OWN, **taking("onlyVendedor")).applies("vendedor")


def test_variants_apply_the_same_restrictions():
    with pytest.raises(ValidationError, match=r"sql\.oracle: must filter by :only_vendedor"):
        sql_tool({"default": OWN, "oracle": ALL})
    with pytest.raises(ValidationError, match=r"sql\.oracle: has the bind 'only_vendedor'"):
        sql_tool({"default": ALL, "oracle": OWN})


def test_tool_cannot_both_apply_a_restriction_and_be_the_same_for_it():
    with pytest.raises(ValidationError, match="sameFor: the tool applies 'vendedor'"):
        sql_tool(OWN, sameFor=["vendedor"])


def test_two_restrictions_get_binds_of_their_own():
    statement = f"{OWN} AND (:only_cliente IS NULL OR customer_id IN (:only_cliente))"
    binds = sql_tool(statement).restriction_binds(statement)
    assert binds.fill({"cliente": ("1",), "vendedor": ("5", "7")}) == (
        f"{ALL} AND (1 IS NULL OR seller_id IN (:only__1, :only__2))"
        " AND (1 IS NULL OR customer_id IN (:only__0))",
        {"only__0": "1", "only__1": "5", "only__2": "7"},
    )


def test_request_applies_the_restriction_that_it_sends():
    assert http_tool(query={"v": SLOT}).applies("vendedor")
    assert http_tool(body={"filtro": {"v": SLOT}}).applies("vendedor")
    assert not http_tool(taking("only"), query={"v": SLOT}).applies("vendedor")


@pytest.mark.parametrize(
    "request_",
    [
        {"path": f"/vendas/{SLOT}"},
        {"query": {"filtro": f"vendedor={SLOT}"}},
        {"query": {"v": "{only}"}},
        {"query": {"v": "{only.vendedor.0}"}},
        {"result": {"n": SLOT}},
    ],
)
def test_slot_anywhere_else_is_refused(request_):
    with pytest.raises(ValidationError, match="a restriction is the whole of a value"):
        http_tool(**request_)


def test_journeys_write_cannot_apply_a_restriction():
    step = {"name": "compra", "step": 1, "gives": "n", "keeps": {"n": "{response.n}"}}
    keys = {"journey": step, "annotations": {"readOnlyHint": False}}
    with pytest.raises(ValidationError, match="a step that writes cannot apply"):
        http_tool(keys, method="POST", body={"v": SLOT})
