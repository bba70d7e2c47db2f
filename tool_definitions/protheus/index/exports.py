"""The four dictionary exports: finding their files, and what a row of each must hold."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mcp_server.pack_api import Column, SetupError, Sheet

Cells = Mapping[str, str]
Record = tuple[str | int, ...]


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    expected: str


_DELETED = "D_E_L_E_T_"
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")
_TABLE = _Rule(re.compile("[A-Z0-9]{3}"), "a table's code, such as SA1")
_FIELD = _Rule(re.compile(r"\w{1,30}"), "a field's name, such as A1_COD")
_TYPE = _Rule(re.compile("[CNDLM]"), "C, N, D, L or M")
_CONTEXT = _Rule(re.compile("[RV]?"), "R, V or empty")
_ORDER = _Rule(re.compile(r"[1-9A-Z]|[0-9]{2}"), "a digit or a letter")
_NUMBER = _Rule(re.compile("[0-9]{1,6}"), "a whole number")
_FLOAT = re.compile(r"\d+(?:[.,]\d+(?:E\d+)?|(?:[.,]\d+)?E[+-]\d+)")


class BadCellError(Exception):
    pass


@dataclass(frozen=True, kw_only=True)
class Export:
    name: str
    holds: str
    required: str
    optional: str
    parse: Callable[[Cells], Record]
    table: str
    key: tuple[str, ...] = ()
    """The table's first columns, if two records that share them must agree on the rest."""

    def rows(self, path: Path, warn: Callable[[str], None]) -> Iterator[tuple[str, Cells]]:
        """Those that are not deleted, with their place and every column. Raises `SheetError`."""
        blanks = dict.fromkeys([*self.optional.split(), _DELETED], "")
        columns = [Column(name) for name in self.required.split()]
        columns += [Column(name, required=False) for name in blanks]
        sheet = Sheet(path, columns)
        for row in sheet.rows():
            # SQL Server's tools spell out an empty cell.
            cells = blanks | {name: "" if v == "NULL" else v for name, v in row.cells.items()}
            if cells[_DELETED] != "*":
                tab = f"tab {row.tab!r}: " if row.tab else ""
                yield f"{tab}row {row.number}", cells
        for warning in sheet.warnings():
            warn(f"Warning: {path.name}: {warning}")


def _checked(cells: Cells, column: str, rule: _Rule) -> str:
    value = _plain(cells[column])
    if not rule.pattern.fullmatch(value):
        raise BadCellError(f"{column} is {cells[column][:40]!r}; expected {rule.expected}")
    return value


def _plain(value: str) -> str:
    """In capitals, and 6 for 6.0: SQL Server keeps sizes as floats, and exports them so."""
    value = value.upper()
    return f"{float(value.replace(',', '.')):.15g}" if _FLOAT.fullmatch(value) else value


def _filled(cells: Cells, column: str) -> str:
    if not cells[column]:
        raise BadCellError(f"{column} is empty")
    return cells[column]


def _table(cells: Cells) -> Record:
    modes = (cells[column].upper() or "?" for column in ("X2_MODO", "X2_MODOUN", "X2_MODOEMP"))
    return (
        _checked(cells, "X2_CHAVE", _TABLE),
        cells["X2_NOME"],
        cells["X2_ARQUIVO"].upper(),
        "".join(modes),
        cells["X2_UNICO"],
    )


def _field(cells: Cells) -> Record:
    return (
        _checked(cells, "X3_ARQUIVO", _TABLE),
        _checked(cells, "X3_CAMPO", _FIELD),
        # A spreadsheet turns 01 into 1, and orders go on from 99 to A0.
        _plain(cells["X3_ORDEM"]).zfill(3),
        _checked(cells, "X3_TIPO", _TYPE),
        int(_checked(cells, "X3_TAMANHO", _NUMBER)),
        int(_checked(cells, "X3_DECIMAL", _NUMBER)) if cells["X3_DECIMAL"] else 0,
        cells["X3_TITULO"],
        cells["X3_DESCRIC"],
        _checked(cells, "X3_CONTEXT", _CONTEXT) == "V",
        *(cells[f"X3_{name}"] for name in ("CBOX", "PICTURE", "F3", "VALID", "RELACAO")),
    )


def _index(cells: Cells) -> Record:
    order = _checked(cells, "ORDEM", _ORDER)
    return (
        _checked(cells, "INDICE", _TABLE),
        int(order, 10 if order.isdigit() else 36),
        _filled(cells, "CHAVE"),
        cells["DESCRICAO"],
        cells["NICKNAME"],
    )


def _relation(cells: Cells) -> Record:
    return (
        _checked(cells, "X9_DOM", _TABLE),
        _checked(cells, "X9_CDOM", _TABLE),
        _filled(cells, "X9_EXPDOM"),
        _filled(cells, "X9_EXPCDOM"),
        f"{cells['X9_LIGDOM'] or '?'}:{cells['X9_LIGCDOM'] or '?'}",
        cells["X9_CONDSQL"],
        cells["X9_ENABLE"].upper() != "N",
    )


SX2 = Export(
    name="SX2",
    holds="tables",
    required="X2_CHAVE X2_NOME",
    optional="X2_ARQUIVO X2_MODO X2_MODOUN X2_MODOEMP X2_UNICO",
    parse=_table,
    table="sx2",
    key=("code",),
)
SX3 = Export(
    name="SX3",
    holds="fields",
    required="X3_ARQUIVO X3_CAMPO X3_TIPO X3_TAMANHO X3_TITULO X3_CONTEXT",
    optional="X3_ORDEM X3_DECIMAL X3_DESCRIC X3_CBOX X3_PICTURE X3_F3 X3_VALID X3_RELACAO",
    parse=_field,
    table="sx3",
    key=("table_code", "name"),
)
SIX = Export(
    name="SIX",
    holds="indexes",
    required="INDICE ORDEM CHAVE",
    optional="DESCRICAO NICKNAME",
    parse=_index,
    table="indexes",
    key=("table_code", "position"),
)
SX9 = Export(
    name="SX9",
    holds="relations",
    required="X9_DOM X9_CDOM X9_EXPDOM X9_EXPCDOM",
    optional="X9_LIGDOM X9_LIGCDOM X9_CONDSQL X9_ENABLE",
    parse=_relation,
    table="relations",
)
ESSENTIAL = (SX2, SX3)
EXPORTS = (*ESSENTIAL, SIX, SX9)


def find_exports(folder: Path) -> dict[Export, Path]:
    sheets = sorted(path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES)
    found = {}
    for export in EXPORTS:
        paths = [path for path in sheets if path.name.upper().startswith(export.name)]
        if len(paths) > 1:
            names = ", ".join(path.name for path in paths)
            raise SetupError(f"{folder} has several {export.name} exports: {names}. Keep one.")
        if paths:
            found[export] = paths[0]
        elif export in ESSENTIAL:
            name = export.name
            raise SetupError(
                f"{folder} has no {name} export, such as {name}.csv or {name}010.xlsx."
            )
    return found
