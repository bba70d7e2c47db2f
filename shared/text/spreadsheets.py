"""Writing CSV that a spreadsheet opens as data and never runs."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

Cell = str | int | Decimal | None

# Apostrophes are counted in, so that a text which already starts with one reads back the same.
_LOOKS_LIKE_A_FORMULA = re.compile(r"['\s]*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def write_csv(rows: Iterable[Sequence[Cell]], *, for_excel: bool) -> bytes:
    """Excel in Brazil wants a byte-order mark, semicolons and decimal commas."""

    def spell(cell: Cell) -> Cell:
        if isinstance(cell, Decimal):
            return f"{cell:f}".replace(".", "," if for_excel else ".")
        return defuse(cell) if isinstance(cell, str) else cell

    output = io.StringIO()
    writer = csv.writer(output, delimiter=";" if for_excel else ",")
    writer.writerows([spell(cell) for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig" if for_excel else "utf-8")


def defuse(text: str) -> str:
    """A leading apostrophe makes a spreadsheet show a formula as text."""
    return f"'{text}" if _LOOKS_LIKE_A_FORMULA.match(text) else text


def undefuse(text: str) -> str:
    return text.removeprefix("'") if _LOOKS_LIKE_A_FORMULA.match(text) else text
