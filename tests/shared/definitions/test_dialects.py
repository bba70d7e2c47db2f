"""Statements by dialect in definition files."""

from shared.definitions.sql import SqlDefinition

TOOL = {
    "name": "count_orders",
    "title": "Pedidos",
    "description": "Pedidos.",
    "scope": "billed_orders",
    "perBranch": False,
    "metrics": ["orders"],
}


def tool(sql):
    return SqlDefinition.model_validate(TOOL | {"sql": sql})


def test_each_engine_gets_its_variant_or_the_default():
    variants = {"default": "SELECT 1 AS orders", "sqlserver": "SELECT TOP 1 2 AS orders"}
    assert tool(variants).statement("sqlserver") == variants["sqlserver"]
    assert tool(variants).statement("mysql") == variants["default"]
