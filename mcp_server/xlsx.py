"""The cells of an XLSX workbook as text, a row at a time.

The fast libraries build the whole grid, so one stray cell in a far corner exhausts the memory, and
they drop the number format that makes 101 read 0101.
"""

import re
import zlib
from collections.abc import Iterator, Set
from decimal import Decimal
from functools import cache
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from zipfile import BadZipFile, ZipFile

DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, RuntimeError, ParseError),
    *(LookupError, ValueError, ArithmeticError),
)
"""What reading a broken workbook may raise."""

_CHUNK_BYTES = 16 * 1024
_MAX_ELEMENT_BYTES = 8 * 1024 * 1024
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_PLACES = re.compile("[A-Z]{1,3}")


class Workbook:
    def __init__(self, archive: ZipFile, wanted: Set[int]) -> None:
        """Once the reader puts places in `wanted`, cells in other columns come out empty."""
        self._archive, self._wanted = archive, wanted
        self._parts = {
            link.attrib["Id"]: (link.attrib["Type"].rpartition("/")[2], _part_name(link))
            for link in self._children("xl/_rels/workbook.xml.rels", "Relationships")
        }
        self._strings = [_text(item) for item in self._of_kind("sharedStrings", "sst")]
        zeros = {
            style.get("numFmtId"): _zero_padding(style.get("formatCode", ""))
            for style in self._of_kind("styles", "numFmts")
        }
        self._widths = {
            str(number): zeros.get(style.get("numFmtId"), 0)
            for number, style in enumerate(self._of_kind("styles", "cellXfs"))
        }

    def sheets(self) -> Iterator[Iterator[tuple[int, list[str]]]]:
        """The numbered rows of each visible sheet."""
        for sheet in self._children("xl/workbook.xml", "sheets"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
            if sheet.get("state", "visible") == "visible":
                yield self._rows(self._parts[link][1])

    def _rows(self, part: str) -> Iterator[tuple[int, list[str]]]:
        number = 0
        for row in self._children(part, "sheetData"):
            number = int(row.get("r", number + 1))
            yield number, self._cells(row)

    def _cells(self, row: Element) -> list[str]:
        # This runs for millions of cells, most of them in columns that nobody asked for.
        wanted, values, place = self._wanted, list[str](), -1
        for cell in row:
            name = cell.get("r")
            place = _column(name.rstrip("0123456789")) if name else place + 1
            if (place in wanted or not wanted) and len(cell):
                values += [""] * (place + 1 - len(values))
                values[place] = self._value(cell)
        return values

    def _value(self, cell: Element) -> str:
        kind, stored = cell.get("t", "n"), cell[0].text or ""
        if len(cell) > 1 or cell[0].tag[-1] == "f":
            stored = cell.findtext("{*}v") or ""
            if not stored and kind == "n":
                # No spreadsheet has computed it, and an empty cell would be a guess.
                return f"={cell.findtext('{*}f', '')}"
        if kind == "s":
            return self._strings[int(stored)] if stored else ""
        if kind == "inlineStr":
            return _text(cell[-1])
        if kind == "b":
            return "true" if stored == "1" else "false"
        if kind == "n" and stored:
            return _number(stored).zfill(self._widths.get(cell.get("s", "0"), 0))
        return stored

    def _of_kind(self, kind: str, parent: str) -> Iterator[Element]:
        for found, part in self._parts.values():
            if found == kind:
                yield from self._children(part, parent)

    def _children(self, part: str, parent: str) -> Iterator[Element]:
        """Each child of the element `parent`, taken out of the tree once it is complete."""
        builder = TreeBuilder()
        # A root of our own shows the tree as it grows, which is much faster than parser events.
        top = builder.start("top", {})
        parser = XMLParser(target=builder)  # noqa: S314 - expat limits entities and fetches none
        holder, pending_bytes = None, 0
        with self._archive.open(part) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                parser.feed(chunk)
                pending_bytes += len(chunk)
                if holder is None:
                    holder = top.find(f".//{{*}}{parent}")
                if holder is not None and holder not in (top[0], top[0][-1]):
                    break
                if holder is not None and len(holder) > 1:
                    yield from holder[:-1]
                    del holder[:-1]
                    pending_bytes = 0
                if pending_bytes > _MAX_ELEMENT_BYTES:
                    raise ValueError("an element is too large")
            else:
                parser.close()
        if holder is not None:
            yield from holder


def _part_name(link: Element) -> str:
    target = link.attrib["Target"]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _zero_padding(number_format: str) -> int:
    """How many digits a format of zeros shows. A CPF's has punctuation between them."""
    digits = re.sub(r'\\.|"[^"]*"|-', "", number_format)
    return len(digits) if re.fullmatch("0{1,30}", digits) else 0


def _text(item: Element) -> str:
    if len(item) == 1 and not len(item[0]):
        text = item[0].text or ""
    else:
        text = "".join(run.text or "" for run in item.findall("{*}t") + item.findall("{*}r/{*}t"))
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _number(stored: str) -> str:
    """Without an exponent or binary noise: a spreadsheet shows fifteen digits."""
    return stored if stored.isdigit() else f"{Decimal(f'{float(stored):.15g}'):f}"


@cache
def _column(letters: str) -> int:
    if not _PLACES.fullmatch(letters):
        raise ValueError("not a column")
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1
