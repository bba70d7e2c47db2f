"""Whether a SELECT's conditions hold for every row that it takes from one of its tables."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

DELETED = "D_E_L_E_T_"

Test = Callable[[exp.Expr], bool]


def hides_deleted(scope: Scope, alias: str, dialect: str) -> bool:
    def is_the_filter(condition: exp.Expr) -> bool:
        if not _mentions(condition, alias, DELETED):
            return False
        texts = [text.name for text in condition.find_all(exp.Literal) if text.is_string]
        if isinstance(condition, exp.NEQ | exp.Not):
            return "*" in texts
        # Oracle takes '' for null, which equals nothing.
        return "*" not in texts and not (dialect == "oracle" and texts == [""])

    return _always(scope, alias, is_the_filter)


def restricted(scope: Scope, fields: Mapping[str, str]) -> set[str]:
    """The aliases whose field is compared with a value, or with that of an alias that is."""
    found = {
        alias for alias, field in fields.items() if _is_restricted_outside(scope, alias, field)
    }

    def pins(alias: str, condition: exp.Expr) -> bool:
        named = {other for other, field in fields.items() if _mentions(condition, other, field)}
        is_exclusion = isinstance(condition, exp.NEQ | exp.Not)
        return alias in named and not is_exclusion and named - {alias} <= found

    # Each pass follows a chain of joins one table further.
    for _ in fields:
        found.update([alias for alias in fields if _always(scope, alias, partial(pins, alias))])
    return found


def _is_restricted_outside(scope: Scope, alias: str, field: str) -> bool:
    """By the SELECT that reads this one, as Guarita's own does with a dataset's source."""
    whole = scope
    while whole.is_set_operation and whole.parent:
        whole = whole.parent
    outer = whole.parent
    if not (outer and whole.is_derived_table and isinstance(whole.expression, exp.Query)):
        return False
    table = whole.expression.parent.alias if whole.expression.parent else ""

    def compares(name: str, condition: exp.Expr) -> bool:
        return isinstance(condition, exp.EQ | exp.In) and _mentions(condition, table, name)

    names = whole.expression.named_selects
    for name, result in zip(names, scope.expression.expressions, strict=False):
        value = result.unalias()
        is_the_field = isinstance(value, exp.Column) and _mentions(value, alias, field)
        if is_the_field and _always(outer, table, partial(compares, name)):
            return True
    return False


def _always(scope: Scope, alias: str, test: Test) -> bool:
    return any(_on_every_path(condition, test) for condition in _conditions(scope, alias))


def _conditions(scope: Scope, alias: str) -> Iterator[exp.Expr]:
    where = scope.expression.args.get("where")
    if where:
        yield where.this
    for join in scope.find_all(exp.Join):
        # The ON of an outer join takes no rows from the side that it keeps.
        optional = "LEFT" if join.alias_or_name == alias else "RIGHT"
        on = join.args.get("on")
        if on and join.side in ("", optional):
            yield on


def _on_every_path(condition: exp.Expr, test: Test) -> bool:
    condition = condition.unnest()
    if isinstance(condition, exp.And | exp.Or):
        combine = any if isinstance(condition, exp.And) else all
        return combine(_on_every_path(part, test) for part in condition.flatten())
    return test(condition)


def _mentions(condition: exp.Expr, alias: str, field: str) -> bool:
    """Outside subqueries, whose conditions are about their own tables."""
    return any(
        isinstance(node, exp.Column) and node.name == field and node.table in ("", alias)
        for node in condition.walk(prune=lambda node: isinstance(node, exp.Query))
    )
