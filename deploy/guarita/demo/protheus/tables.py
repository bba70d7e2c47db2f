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

    def declaration(self, text_type: str, number_type: str) -> str:
        type_ = f"{text_type}({self.size})" if self.size else number_type
        return f"{self.name.upper()} {type_} NOT NULL"


class Database:
    """Rows as Protheus stores them: padded, with no nulls, and with days as text."""

    def __init__(self) -> None:
        self._rows: dict[str, list[Row]] = {alias: [] for alias in _fields()}

    def add(self, alias: str, *, deleted: bool = False, **values: object) -> None:
        """A field goes without its prefix: `add("SB1", cod="1")`. Those left out are blank."""
        sizes = dict(_fields()[alias])
        row: Row = {name: " " * size if size else 0 for name, size in sizes.items()}
        prefix = alias.removeprefix("S").lower()
        for name, value in values.items():
            size = sizes[f"{prefix}_{name}"]
            stored = f"{value:%Y%m%d}" if isinstance(value, date) else value
            row[f"{prefix}_{name}"] = str(stored).ljust(size) if size else stored
        self._rows[alias].append(row | {"d_e_l_e_t_": "*" if deleted else " "})

    @property
    def tables(self) -> Tables:
        return {_name(alias): rows for alias, rows in self._rows.items()}


def schema() -> str:
    return "".join(
        f"CREATE TABLE {name} ({columns});\n" for name, columns in declarations("char", "float8")
    )


def declarations(text_type: str, number_type: str) -> Iterator[tuple[str, str]]:
    """Each table's name and columns."""
    for alias, fields in _fields().items():
        yield _name(alias), ", ".join(field.declaration(text_type, number_type) for field in fields)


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
