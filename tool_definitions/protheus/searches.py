"""The tools that search the dictionary."""

from collections.abc import Sequence
from sqlite3 import Connection, Row

from tool_definitions.protheus.answers import Page, Result, answer, code, grid, miss
from tool_definitions.protheus.index.files import on_index
from tool_definitions.protheus.index.search import (
    FIELDS,
    as_code,
    near_words,
    nearest,
    rows_of,
    search_field_names,
    search_fields,
    search_tables,
)
from tool_definitions.protheus.tables import describe_field, no_table

_TABLES_IN_A_TEXT_SEARCH = 5
_DETAILS = {
    "options": "Opções",
    "picture": "Máscara",
    "lookup": "Consulta padrão (F3)",
    "validation": "Validação",
    "initializer": "Inicializador",
}


@on_index
def tables(db: Connection, termo: str, limite: int = 20, pagina: int = 1) -> Result:
    page = Page(pagina, limite)
    found = search_tables(db, termo, page.needed)
    if not found:
        return no_table(db, termo)
    return answer(_table_grid(db, page.of(found)), page.note(found))


@on_index
def fields(db: Connection, campo: str, limite: int = 100, pagina: int = 1) -> Result:
    page = Page(pagina, limite)
    found = search_field_names(db, campo, page.needed) or search_fields(db, campo, page.needed)
    if not found:
        return _no_field(db, campo)
    rows = rows_of(db, FIELDS, "fields", page.of(found))
    details = (_details(row) for row in rows if as_code(campo).endswith(row["name"]))
    return answer(_field_grid(rows), *details, page.note(found))


@on_index
def text(db: Connection, termo: str, limite: int = 20, pagina: int = 1) -> Result:
    page = Page(pagina, limite)
    found = search_fields(db, termo, page.needed)
    named = search_tables(db, termo, _TABLES_IN_A_TEXT_SEARCH + 1) if pagina == 1 else []
    if not (found or named):
        return _no_field(db, termo)
    shown = named[: min(limite, _TABLES_IN_A_TEXT_SEARCH)]
    rows = rows_of(db, FIELDS, "fields", page.of(found))
    return answer(
        f"## Tabelas\n\n{_table_grid(db, shown)}" if shown else "",
        "Há mais tabelas: use `buscar_tabela`." if shown != named else "",
        f"## Campos\n\n{_field_grid(rows)}" if rows else "",
        page.note(found),
    )


def _table_grid(db: Connection, ids: Sequence[int]) -> str:
    select = """
        SELECT code, name, physical, (SELECT count(*) FROM fields WHERE table_code = code)
        FROM tables
    """
    return grid(
        ["Tabela", "Nome", "Física", "Campos"], map(tuple, rows_of(db, select, "tables", ids))
    )


def _field_grid(rows: Sequence[Row]) -> str:
    header = ["Campo", "Título", "Descrição", "Tipo", "Tamanho", "Contexto"]
    owners = [f"{row['table_code']} {row['table_name']}".rstrip() for row in rows]
    if len(set(owners)) == 1:
        return f"Tabela {owners[0]}:\n\n{grid(header, map(describe_field, rows))}"
    cells = ([*describe_field(row), owner] for row, owner in zip(rows, owners, strict=True))
    return grid([*header, "Tabela"], cells)


def _details(field: Row) -> str:
    lines = [f"- {label}: {code(field[key])}" for key, label in _DETAILS.items() if field[key]]
    return "\n".join([f"{field['name']}:", *lines]) if lines else ""


def _no_field(db: Connection, term: str) -> Result:
    typed = as_code(term)
    prefix, _, suffix = typed.partition("_")
    sql = """
        SELECT name FROM fields WHERE name >= ?1 || '_' AND name < ?1 || '_~'
        UNION ALL SELECT * FROM (SELECT name FROM fields WHERE suffix = ?2 LIMIT 200)
    """
    names = [row[0] for row in db.execute(sql, [prefix, suffix])]
    suggestions = [*nearest(typed, names, 5), *near_words(db, "field_search", term)]
    advice = "Um prefixo como `D1_` em `buscar_campo` lista a tabela toda."
    return miss(f"Nada para {code(term)} no dicionário.", map(code, suggestions), advice)
