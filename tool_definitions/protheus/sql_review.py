"""Reading a statement against a dictionary: its tables, its fields and their filters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from sqlite3 import Connection

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from mcp_server.pack_api import did_you_mean
from tool_definitions.protheus.index.search import PHYSICAL_NAME, find_table
from tool_definitions.protheus.sql_filters import DELETED, hides_deleted, restricted

_LIKE_A_FIELD = re.compile(r"[A-Z0-9]{2,3}_\w+")
_GRAMMARS = {"default": None, "sqlserver": "tsql"}
_IN_EVERY_TABLE = {DELETED, "R_E_C_N_O_", "R_E_C_D_E_L_", "S_T_A_M_P_", "I_N_S_D_T_", "ROWID", "*"}


@dataclass(frozen=True)
class _Table:
    code: str
    is_shared: bool
    virtual: dict[str, bool]
    """For each field, whether it is virtual."""

    @property
    def prefix(self) -> str:
        return f"{self.code.removeprefix('S')}_"


def review(db: Connection, statement: str, dialect: str) -> list[str]:
    scopes = _parse(statement, dialect)
    if scopes is None:
        return ["its SQL could not be parsed, so it was not checked against the dictionary."]
    return list(dict.fromkeys(_warnings(db, scopes, dialect)))


def _parse(statement: str, dialect: str) -> list[Scope] | None:
    for grammar in dict.fromkeys([_GRAMMARS.get(dialect, dialect), "postgres", "oracle"]):
        try:
            tree = sqlglot.parse_one(statement, read=grammar)
            for name in tree.find_all(exp.Identifier):
                name.set("this", name.name.upper())
            return traverse_scope(tree)
        except (sqlglot.errors.SqlglotError, RecursionError):
            continue
    return None


def _warnings(db: Connection, scopes: list[Scope], dialect: str) -> Iterator[str]:
    tables: dict[Scope, dict[str, _Table]] = {scope: {} for scope in scopes}
    for scope in scopes:
        for alias, (_, source) in scope.selected_sources.items():
            if isinstance(source, exp.Table) and PHYSICAL_NAME.fullmatch(source.name):
                table = _load(db, source.name)
                if table:
                    tables[scope][alias] = table
                else:
                    yield f"the table {source.name} is not in the dictionary."
    for scope in scopes:
        for column in scope.find_all(exp.Column):
            yield from _about_column(column, scope, tables)
        yield from _about_filters(scope, tables[scope], dialect)


def _load(db: Connection, name: str) -> _Table | None:
    table = find_table(db, name)
    if not table:
        return None
    fields = db.execute("SELECT name, is_virtual FROM fields WHERE table_code = ?", [table["code"]])
    return _Table(
        code=table["code"],
        is_shared=table["sharing"].startswith("C"),
        virtual=dict(fields.fetchall()),
    )


def _about_column(
    column: exp.Column, scope: Scope, tables: dict[Scope, dict[str, _Table]]
) -> Iterator[str]:
    name = column.name
    sources = list(_sources(column, scope, tables))
    owners = [source for source in sources if isinstance(source, _Table)]
    if not owners or name in _IN_EVERY_TABLE or (not column.table and _is_alias(name, scope)):
        return
    if any(_gives(source, name) for source in sources if isinstance(source, Scope)):
        return
    owner = next((table for table in owners if name in table.virtual), None)
    if owner:
        if owner.virtual[name]:
            yield f"{name} is virtual: {owner.code} has no such column."
        return
    # Beside a table that is not the dictionary's, only the prefix tells whose a bare name is.
    by_prefix = [table for table in owners if name.startswith(table.prefix)]
    if column.table or by_prefix or (owners == sources and _LIKE_A_FIELD.fullmatch(name)):
        suspects = by_prefix or owners
        hint = did_you_mean(name, (field for table in suspects for field in table.virtual))
        where = " or ".join(dict.fromkeys(table.code for table in suspects))
        yield f"{name} is not a field of {where}." + (f" {hint}" if hint.endswith("?") else "")


def _sources(
    column: exp.Column, scope: Scope, tables: dict[Scope, dict[str, _Table]]
) -> Iterator[_Table | exp.Table | Scope]:
    """What a column may be of, from its own SELECT outwards."""
    for alias, (_, source) in scope.selected_sources.items():
        if column.table in ("", alias):
            yield tables.get(scope, {}).get(alias, source)
    if scope.parent and scope.can_be_correlated and column.table not in scope.selected_sources:
        yield from _sources(column, scope.parent, tables)


def _gives(source: Scope, name: str) -> bool:
    query = source.expression
    names = query.named_selects if isinstance(query, exp.Query) else ["*"]
    return not {name, "*"}.isdisjoint([*names, *source.outer_columns])


def _is_alias(name: str, scope: Scope) -> bool:
    for result in scope.expression.expressions:
        if isinstance(result, exp.Alias) and result.alias == name:
            columns = {column.name for column in result.find_all(exp.Column)}
            if name not in columns:
                return True
    return False


def _about_filters(scope: Scope, tables: dict[str, _Table], dialect: str) -> Iterator[str]:
    branch_fields = {
        alias: field
        for alias, table in tables.items()
        for field in table.virtual
        if field.partition("_")[2] == "FILIAL"
    }
    on_a_branch = restricted(scope, branch_fields)
    for alias, table in tables.items():
        if not hides_deleted(scope, alias, dialect):
            yield f"{table.code} is read with its deleted rows. Add {alias}.{DELETED} = ' '."
        if alias in branch_fields and alias not in on_a_branch:
            shared = " It is shared, so the value is blank or partial." if table.is_shared else ""
            field = f"{alias}.{branch_fields[alias]}"
            yield f"{table.code} has no branch filter. Add one on {field}.{shared}"
