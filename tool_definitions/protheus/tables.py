"""The tools that describe one table."""
# ruff: noqa: S608 - only constants are formatted into SQL

import re
from sqlite3 import Connection, Row

from tool_definitions.protheus.answers import Page, Result, answer, code, grid, miss
from tool_definitions.protheus.index.files import on_index
from tool_definitions.protheus.index.search import (
    as_code,
    find_table,
    near_words,
    nearest,
    rows_of,
    search_tables,
)
from tool_definitions.protheus.joins import join_condition

VIRTUAL = "virtual (sem coluna)"

_FIELDS_A_PAGE = 150
_MODES = {"C": "compartilhada", "E": "exclusiva"}
_DIRECTIONS = {"ambas": "child = ?1 OR parent = ?1", "filhas": "parent = ?1", "pais": "child = ?1"}
_FILTERS = "Em SQL, filtre cada tabela por `D_E_L_E_T_ = ' '` e pelo seu campo de filial."


@on_index
def fields(db: Connection, tabela: str, pagina: int = 1) -> Result:
    table = find_table(db, tabela)
    if not table:
        return no_table(db, tabela)
    sql = "SELECT * FROM fields WHERE table_code = ? ORDER BY position, name"
    found = db.execute(sql, [table["code"]]).fetchall()
    page = Page(pagina, _FIELDS_A_PAGE)
    header = ["Campo", "Título", "Descrição", "Tipo", "Tamanho", "Contexto", "Opções"]
    rows = ([*describe_field(field), field["options"]] for field in page.of(found))
    about = _describe_table(table, len(found))
    return answer(_heading(table), about, grid(header, rows), page.note(found))


@on_index
def indexes(db: Connection, tabela: str) -> Result:
    table = find_table(db, tabela)
    if not table:
        return no_table(db, tabela)
    sql = "SELECT * FROM indexes WHERE table_code = ? ORDER BY position"
    rows = [
        [_order(row["position"]), code(row["expression"]), row["description"], row["nickname"]]
        for row in db.execute(sql, [table["code"]])
    ]
    if not rows:
        return _none_of(db, table, "índices", stored_in="indexes", export="SIX")
    return answer(_heading(table), grid(["Ordem", "Chave", "Descrição", "Nickname"], rows))


@on_index
def relations(
    db: Connection, tabela: str, direcao: str = "ambas", limite: int = 50, pagina: int = 1
) -> Result:
    table = find_table(db, tabela)
    if not table:
        return no_table(db, tabela)
    # A table has few parents and may have a thousand children, which would bury them.
    sql = f"SELECT * FROM relations WHERE {_DIRECTIONS[direcao]} ORDER BY child != ?1, 1, 2, 3, 4"
    found = db.execute(sql, [table["code"]]).fetchall()
    page = Page(pagina, limite)
    if not found:
        what = "relacionamentos" if direcao == "ambas" else f"tabelas {direcao}"
        return _none_of(db, table, what, stored_in="relations", export="SX9")
    header = ["Pai", "Filha", "Cardinalidade", "Junção", "Observação"]
    rows = (_describe_relation(db, relation, table["code"]) for relation in page.of(found))
    about = f"Relacionamentos: {len(found)}. {_FILTERS}"
    return answer(_heading(table), about, grid(header, rows), page.note(found))


def _describe_table(table: Row, field_count: int) -> str:
    facts = [f"{field_count} campos."]
    if table["physical"]:
        facts.append(f"Tabela física: {code(table['physical'])}.")
    if sharing(table):
        facts.append(f"Modo: {sharing(table)}.")
    if table["unique_key"]:
        facts.append(f"Chave única: {code(table['unique_key'])}.")
    return " ".join([*facts, _FILTERS])


def describe_field(field: Row) -> list[str]:
    size = f"{field['size']},{field['decimals']}" if field["decimals"] else str(field["size"])
    context = VIRTUAL if field["is_virtual"] else "real"
    return [field["name"], field["title"], field["description"], field["type"], size, context]


def sharing(table: Row) -> str:
    modes = zip(("filial", "unidade", "empresa"), table["sharing"], strict=False)
    return ", ".join(f"{_MODES[mode]} por {level}" for level, mode in modes if mode in _MODES)


def no_table(db: Connection, term: str) -> Result:
    typed = as_code(term)
    sql = "SELECT code FROM tables WHERE code >= ?1 AND code < ?1 || '~'"
    codes = [row[0] for row in db.execute(sql, [typed[:1]])] if len(typed) in (3, 6) else []
    tables = [find_table(db, near) for near in nearest(typed[:3], codes, 5, score=60)]
    for words in (term, *near_words(db, "table_search", term)):
        tables += rows_of(db, "SELECT * FROM tables", "tables", search_tables(db, words, 3))
    suggestions = [f"`{table['code']}` ({table['name']})" for table in tables if table]
    advice = "`buscar_tabela` procura por código ou nome, e `buscar_texto` nos campos."
    return miss(f"Nenhuma tabela {code(term)} no dicionário.", suggestions[:8], advice)


def _heading(table: Row) -> str:
    return f"# {table['code']} {table['name']}".rstrip()


def _order(position: int) -> str:
    """As DbSetOrder takes it, and as SIX spells it."""
    return f"{position} ({chr(ord('A') + position - 10)})" if 10 <= position < 36 else str(position)


def _none_of(db: Connection, table: Row, what: str, *, stored_in: str, export: str) -> Result:
    if not db.execute(f"SELECT 1 FROM {stored_in} LIMIT 1").fetchone():
        return miss(f"O {export} não foi indexado. Peça ao operador que inclua essa exportação.")
    return miss(f"O {export} não registra {what} de `{table['code']}`.", advice="Veja `campos`.")


def _describe_relation(db: Connection, relation: Row, asked: str) -> list[str]:
    parent, child, parent_key, child_key, cardinality, condition, is_enabled = relation
    join = join_condition(parent, parent_key, child, child_key)
    names = re.findall(r"\w+_\w+", f"{parent_key} {child_key}".upper())
    sql = "SELECT 1 FROM fields WHERE name = ? AND is_virtual"
    notes = []
    if not join:
        notes.append("expressões AdvPL, a converter para SQL")
    if condition:
        notes.append(f"condição: {code(condition)}")
    notes += [f"{name} é {VIRTUAL}" for name in names if db.execute(sql, [name]).fetchone()]
    if not is_enabled:
        notes.append("desabilitado")
    return [
        parent if parent == asked else _with_name(db, parent),
        child if child == asked else _with_name(db, child),
        cardinality.replace("?:?", ""),
        code(join) if join else f"{code(parent_key)} = {code(child_key)}",
        "; ".join(notes),
    ]


def _with_name(db: Connection, table_code: str) -> str:
    table = find_table(db, table_code)
    return f"{table_code} {table['name']}".rstrip() if table else table_code
