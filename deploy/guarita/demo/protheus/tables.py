"""Protheus's tables in PostgreSQL, with the fields of the pack's sample dictionary."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cache

from guarita.demo.sample_data import Tables
from tool_definitions.protheus.index.files import SAMPLE, open_index

Row = dict[str, object]


class Database:
    """Rows as Protheus stores them: padded, with no nulls, and with days as text."""

    def __init__(self) -> None:
        self._rows: dict[str, list[Row]] = {alias: [] for alias in _blank_rows()}

    def add(self, alias: str, *, deleted: bool = False, **values: object) -> None:
        """A field goes without its prefix: `add("SB1", cod="1")`. Those left out are blank."""
        row = dict(_blank_rows()[alias])
        prefix = alias.removeprefix("S").lower()
        for name, value in values.items():
            field = f"{prefix}_{name}"
            blank = row[field]
            stored = f"{value:%Y%m%d}" if isinstance(value, date) else value
            row[field] = str(stored).ljust(len(blank)) if isinstance(blank, str) else stored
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
    for alias, row in _blank_rows().items():
        columns = []
        for field, blank in row.items():
            type_ = f"{text_type}({len(blank)})" if isinstance(blank, str) else number_type
            columns.append(f"{field.upper()} {type_} NOT NULL")
        yield _name(alias), ", ".join(columns)


def _name(alias: str) -> str:
    return f"{alias.lower()}010"


@cache
def _blank_rows() -> dict[str, Row]:
    """By alias. A text is as many spaces as its field is wide."""
    sql = "SELECT table_code, name, type, size FROM fields WHERE NOT is_virtual ORDER BY position"
    rows: dict[str, Row] = defaultdict(dict)
    with open_index(SAMPLE) as dictionary:
        for alias, name, type_, size in dictionary.execute(sql):
            rows[alias][name.lower()] = 0 if type_ == "N" else " " * size
    return {alias: row | {"d_e_l_e_t_": " "} for alias, row in rows.items()}
