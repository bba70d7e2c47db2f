"""T-SQL as PostgreSQL, with the rules of SQL Server that its parser does not check.

Functions are not translated. Each must be in `functions.sql`, so an unknown one fails.
"""

from datetime import date, datetime
from functools import lru_cache
from typing import ClassVar

from sqlglot import exp, parse_one
from sqlglot.dialects.tsql import TSQL

_Type = exp.DataType.Type
_TEXTS = {_Type.CHAR, _Type.NCHAR, _Type.VARCHAR, _Type.NVARCHAR, _Type.TEXT}
_WHOLE = {_Type.UTINYINT: "int2", _Type.SMALLINT: "int2", _Type.INT: "int4", _Type.BIGINT: "int8"}
_MOMENTS = {
    _Type.DATE: "date",
    _Type.DATETIME: "timestamp(3)",
    _Type.DATETIME2: "timestamp",
    _Type.SMALLDATETIME: "timestamp(0)",
}
_OTHERS = {
    _Type.BIT: "bool",
    _Type.BOOLEAN: "bool",
    _Type.FLOAT: "float8",
    _Type.DOUBLE: "float8",
    _Type.MONEY: "numeric(19, 4)",
    _Type.TIMESTAMPTZ: "timestamptz",
    _Type.VARBINARY: "bytea",
}
_AGGREGATES = {"count", "count_big", "sum", "min", "max", "avg"}
_THE_SAME = {
    *"count min max avg coalesce nullif abs floor ceiling sign power".split(),
    *"row_number rank dense_rank lag lead first_value last_value".split(),
}
_RENAMED = {"isnull": "coalesce", "count_big": "count"}
_OF_A_DATE_PART = {"datediff": 1, "dateadd": 2, "datepart": 1}
"""With the position of the first argument that is a date."""
_DEEPEST_CASE = 10


class SqlServerError(Exception):
    def __init__(self, number, message):
        super().__init__(message)
        self.number = number


class _Plain(TSQL):
    class Parser(TSQL.parser_class):
        FUNCTIONS: ClassVar = {}
        FUNCTION_PARSERS: ClassVar = {
            name: TSQL.parser_class.FUNCTION_PARSERS[name]
            for name in ("CAST", "TRY_CAST", "CONVERT", "TRY_CONVERT")
        }


def translate(statement, binds):
    """`binds` has a value for each `@name`."""
    values = {name.lower(): _literal(value) for name, value in binds.items()}
    # Between the marks are the names of binds.
    parts = _template(statement).split("\x00")
    for name in parts[1::2]:
        if name not in values:
            raise SqlServerError(137, f'Must declare the scalar variable "@{name}".')
    parts[1::2] = [values[name] for name in parts[1::2]]
    return "".join(parts)


@lru_cache(maxsize=512)
def _template(statement):
    tree = parse_one(statement, dialect=_Plain)
    for node in tree.walk():
        _check(node)
    # From the leaves up, so that each node is written from its translated parts.
    for node in reversed(list(tree.walk())[1:]):
        translated = _translated(node)
        if translated is not node:
            node.replace(translated)
    return _sql(tree)


def _sql(node):
    return node.sql("postgres", comments=False, normalize_functions=False)


def _literal(value):
    match value:
        case None:
            return "NULL"
        case str():
            # With no type, PostgreSQL converts it to the column's, as SQL Server does.
            return "'" + value.replace("'", "''").replace("\x00", "\x1a") + "'"
        case datetime():
            return f"TIMESTAMP '{value}'"
        case date():
            return f"DATE '{value}'"
        case bool():
            return str(int(value))
    return f"({value!r})"


def _check(node):
    if isinstance(node, exp.Select):
        _check_select(node)
    elif isinstance(node, exp.Case) and _case_depth(node) > _DEEPEST_CASE:
        raise SqlServerError(125, "Case expressions may only be nested to level 10.")
    elif isinstance(node, exp.Group) and any(each.is_int for each in node.expressions):
        raise SqlServerError(164, "Each GROUP BY expression must contain at least one column.")
    elif isinstance(node, exp.Order):
        _check_order(node)
    elif _is_an_aggregate(node) and node.find(exp.Select):
        raise SqlServerError(130, "Cannot perform an aggregate function on a subquery.")


def _is_an_aggregate(node):
    return isinstance(node, exp.Anonymous) and node.name.lower() in _AGGREGATES


def _case_depth(node):
    return 1 + _case_depth(node.find_ancestor(exp.Case)) if node else 0


def _check_order(order):
    terms = [each.this for each in order.expressions]
    columns = [each.sql().lower() for each in terms if isinstance(each, exp.Column)]
    if len(set(columns)) < len(columns):
        raise SqlServerError(169, "A column has been specified more than once in the order by.")
    if isinstance(order.parent, exp.Window) and any(each.is_int for each in terms):
        raise SqlServerError(5308, "Windowed functions do not support integer indices.")


def _check_select(select):
    holder = select.parent
    is_a_table = isinstance(holder, exp.CTE) or (
        isinstance(holder, exp.Subquery) and isinstance(holder.parent, exp.From | exp.Join)
    )
    if not is_a_table or holder.alias_column_names:
        return
    listed = [each for each in select.expressions if not each.is_star]
    if not all(isinstance(each, exp.Alias | exp.Column) for each in listed):
        raise SqlServerError(8155, f"No column name was specified in '{holder.alias}'.")
    if len({each.output_name.lower() for each in listed}) < len(listed):
        raise SqlServerError(8156, f"A column was specified multiple times for '{holder.alias}'.")


def _translated(node):  # noqa: C901 - a table of cases
    match node:
        case exp.Identifier() if not isinstance(node.parent, exp.Anonymous):
            return exp.to_identifier(node.name.lower(), quoted=True)
        case exp.Parameter():
            return exp.var(f"\x00{node.name.lower()}\x00")
        case exp.National():
            return exp.Literal.string(node.name)
        case exp.HexString():
            return exp.var(f"'\\x{node.name}'::bytea")
        case exp.Table():
            node.set("hints", None)
            if node.db == "dbo":
                node.set("db", None)
        case exp.Collate():
            is_folding = "_ci_ai" in _sql(node.expression).lower()
            return _call("tsql.folded", node.this) if is_folding else node.this
        case exp.Like() if not isinstance(node.parent, exp.Escape):
            return _like(node, exp.Literal.string(""))
        case exp.Escape():
            return _like(node.this, node.expression)
        case exp.EQ() | exp.NEQ() if _is_folded(node.this):
            node.set("expression", _call("tsql.folded", node.expression))
        case exp.Div():
            node.set("typed", True)
        case exp.Cast():
            return _converted(node.this, node.to, None, is_try=isinstance(node, exp.TryCast))
        case exp.Convert():
            style = node.args.get("style")
            return _converted(node.expression, node.this, style, is_try=node.args.get("safe"))
        case exp.Ordered() if isinstance(node.parent, exp.PrimaryKey):
            return node.this
        case exp.ColumnDef():
            node.set("kind", exp.var(_postgres_type(node.kind)))
        case exp.Anonymous():
            return _function(node.name.lower(), node.expressions)
    return node


def _call(name, *arguments):
    return exp.var(f"{name}({', '.join(map(_sql, arguments))})")


def _is_folded(node):
    return isinstance(node, exp.Var) and node.name.startswith("tsql.folded(")


def _like(like, escape):
    pattern = like.expression
    if _is_folded(like.this):
        pattern = _call("tsql.folded", pattern)
    test = _call("tsql.is_like", like.this, pattern, escape)
    return exp.paren(exp.not_(test)) if like.args.get("negate") else test


def _function(name, arguments):
    name = _RENAMED.get(name, name)
    if name in _THE_SAME:
        return _call(name, *arguments)
    if name == "iif":
        return exp.var("CASE WHEN {} THEN {} ELSE {} END".format(*map(_sql, arguments)))
    if name == "concat":
        return exp.var(f"{_call('concat', *arguments).name}::bpchar")
    if name in _OF_A_DATE_PART:
        first = _OF_A_DATE_PART[name]
        moments = [_call("tsql.as_moment", each) for each in arguments[first:]]
        arguments = [exp.Literal.string(arguments[0].name.lower()), *arguments[1:first], *moments]
    return _call(f'tsql."{name}"', *arguments)


def _postgres_type(type_):
    size = type_.expressions[0].name.lower() if type_.expressions else None
    if type_.this in (_Type.CHAR, _Type.NCHAR):
        return f"bpchar({size or 30})"
    if type_.this in _TEXTS:
        return "bpchar"
    return (_WHOLE | _MOMENTS | _OTHERS).get(type_.this) or _sql(type_)


def _converted(value, type_, style, *, is_try):
    target = _postgres_type(type_)
    written = _sql(value)
    if type_.this in _TEXTS:
        size = type_.expressions[0].name.lower() if type_.expressions else "30"
        # A bind's text has no type yet, and COALESCE gives it one.
        converted = f"tsql.as_text(COALESCE({written}), {_sql(style) if style else 0})"
        converted = converted if size == "max" else f'tsql."left"({converted}, {size})'
    elif type_.this in _MOMENTS:
        converted = f"tsql.as_moment({written})"
    elif type_.this in _WHOLE:
        converted = f"trunc(tsql.as_number({written}))"
    else:
        converted = written
    converted = f"CAST({converted} AS {target})"
    if is_try:
        converted = f"CASE WHEN tsql.converts(({written})::bpchar, '{target}') THEN {converted} END"
    return exp.var(converted)
