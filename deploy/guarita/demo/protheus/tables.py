"""Protheus's tables in PostgreSQL, with the fields of the pack's sample dictionary."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from guarita.demo.sample_data import Tables
from tool_definitions.protheus.index.files import SAMPLE, open_index

Row = dict[str, object]


class _Field(NamedTuple):
    name: str
    size: int | None
    """`None` for a number."""

    @property
    def declaration(self) -> str:
        return f"{self.name} {f'char({self.size})' if self.size else 'float8'} NOT NULL"


class Database:
    """Rows as Protheus stores them: with no nulls, and with days as text."""

    def __init__(self) -> None:
        self._rows: dict[str, list[Row]] = {alias: [] for alias in _fields()}

    def add(self, alias: str, *, deleted: bool = False, **values: object) -> None:
        """A field goes without its prefix: `add("SB1", cod="1")`. Those left out are blank."""
        row: Row = {field.name: " " if field.size else 0 for field in _fields()[alias]}
        prefix = alias.removeprefix("S").lower()
        for name, value in values.items():
            if f"{prefix}_{name}" not in row:
                raise KeyError(f"{alias} has no field {name}")
            row[f"{prefix}_{name}"] = f"{value:%Y%m%d}" if isinstance(value, date) else value
        self._rows[alias].append(row | {"d_e_l_e_t_": "*" if deleted else " "})

    @property
    def tables(self) -> Tables:
        return {_name(alias): rows for alias, rows in self._rows.items()}


def schema() -> str:
    return "".join(f"CREATE TABLE {name} ({columns});\n" for name, columns in declarations())


def declarations() -> Iterator[tuple[str, str]]:
    """Each table's name and columns."""
    for alias, fields in _fields().items():
        yield _name(alias), ", ".join(field.declaration for field in fields)


def _name(alias: str) -> str:
    return f"{alias.lower()}010"


@cache
def _fields() -> dict[str, list[_Field]]:
    sql = "SELECT table_code, name, type, size FROM fields WHERE NOT is_virtual ORDER BY position"
    fields = defaultdict(list)
    with open_index(SAMPLE) as dictionary:
        for alias, name, type_, size in dictionary.execute(sql):
            fields[alias].append(_Field(name.lower(), None if type_ == "N" else size))
    return {alias: [*own, _Field("d_e_l_e_t_", 1)] for alias, own in fields.items()}
