"""Finding the metrics of a statement that would be wrong if added up over branches."""

from collections.abc import Iterator

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from shared.definitions.sql import SqlDefinition
from shared.definitions.statements import bare
from shared.sql.tables import column_spelling

_NOT_ADDITIVE: dict[type[exp.Expr], str] = {
    exp.Avg: "a mean",
    exp.Median: "a median",
    exp.PercentileCont: "a percentile",
    exp.PercentileDisc: "a percentile",
    exp.Stddev: "a deviation",
    exp.StddevPop: "a deviation",
    exp.StddevSamp: "a deviation",
    exp.Variance: "a variance",
    exp.ApproxDistinct: "a distinct count",
    exp.Min: "a minimum",
    exp.Max: "a maximum",
}
_GRAMMARS = {"oracle": "oracle", "sqlserver": "tsql", "mysql": "mysql", "sqlite": "sqlite"}


def total_warnings(definition: SqlDefinition, statement: str, dialect: str) -> Iterator[str]:
    added_up = [name for name in definition.metrics if definition.is_additive(name)]
    if not (definition.per_branch and added_up):
        return
    try:
        reasons = _reasons(statement, _GRAMMARS.get(dialect, "postgres"), added_up)
    except SqlglotError:
        yield "its statement cannot be parsed here, so check `notAdditive` yourself"
        return
    for name, reason in reasons.items():
        yield (
            f"the metric {name!r} is {reason}, and a total over branches would add it up. "
            "List it under `notAdditive`"
        )


def _reasons(statement: str, dialect: str, metrics: list[str]) -> dict[str, str]:
    query = parse_one(bare(statement), dialect=dialect)
    reasons = {}
    for metric in metrics:
        reason = next(_reasons_in_column(query, metric, set()), None)
        if reason:
            reasons[metric] = reason
    return reasons


def _reasons_in_column(query: exp.Expr, name: str, seen: set[tuple[int, str]]) -> Iterator[str]:
    """Follows a column back through subqueries, as far as its value is passed on."""
    # A recursive query reads from itself.
    if (id(query), name) in seen:
        return
    seen.add((id(query), name))
    selects = _selects_of(query)
    names = [column_spelling(each) for each in selects[0].named_selects] if selects else []
    for select in selects:
        if column_spelling(name) in names and not select.is_star:
            position = names.index(column_spelling(name))
            values = select.expressions[position : position + 1]
        else:
            values = [each for each in select.expressions if _is_named(each, name)]
        for value in values or [exp.column(name)]:
            yield from _reasons_in_value(value, select, seen)


def _reasons_in_value(
    value: exp.Expr, select: exp.Select, seen: set[tuple[int, str]]
) -> Iterator[str]:
    for part in value.walk(prune=_hides_its_inputs):
        reason = _reason_of(part)
        if reason:
            yield reason
        elif isinstance(part, exp.Subquery):
            for inner in _selects_of(part):
                yield from _reasons_in_value(inner.expressions[0], inner, seen)
        elif isinstance(part, exp.Column):
            for source in _queries_read_by(select):
                yield from _reasons_in_column(source, part.name, seen)


def _selects_of(query: exp.Expr) -> list[exp.Select]:
    """One, or each side of a UNION."""
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        return _selects_of(query.left) + _selects_of(query.right)
    return [query] if isinstance(query, exp.Select) else []


def _queries_read_by(select: exp.Select) -> Iterator[exp.Expr]:
    named = {cte.alias.lower(): cte.this for cte in select.root().find_all(exp.CTE)}
    for clause in select.iter_expressions():
        if not isinstance(clause, exp.From | exp.Join):
            continue
        source = clause.this.this if isinstance(clause.this, exp.Lateral) else clause.this
        if isinstance(source, exp.Subquery):
            yield source
        elif source.name.lower() in named:
            yield named[source.name.lower()]


def _is_named(value: exp.Expr, name: str) -> bool:
    return column_spelling(value.alias_or_name) == column_spelling(name)


def _hides_its_inputs(part: exp.Expr) -> bool:
    """A sum or a count adds up whatever is inside it, and a condition only chooses."""
    return isinstance(part, exp.Sum | exp.Count | exp.Predicate | exp.Where | exp.Subquery)


def _reason_of(part: exp.Expr) -> str | None:
    if isinstance(part, exp.Count | exp.Sum) and isinstance(part.this, exp.Distinct):
        return "a distinct count" if isinstance(part, exp.Count) else "a sum of distinct values"
    # Dividing by a constant, as from grams to kilos, leaves a sum a sum.
    if isinstance(part, exp.Div) and part.expression.find(exp.Column, exp.AggFunc):
        return "a division"
    return _NOT_ADDITIVE.get(type(part))
