"""Copying the cells of a workbook, and nothing else, to a plain one that openpyxl reads safely.

openpyxl limits nothing, does not know Strict Open XML, fails on styles and properties that
spreadsheets forgive, and does not report merged cells while it streams.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.utils.cell import column_index_from_string
from openpyxl.xml import constants as xlsx

from mcp_server.sheets.records import MAX_ROWS, Merge
from mcp_server.sheets.remarks import SheetError

_CHUNK_BYTES = 2**16
_MAX_TABS = 500
_MAX_TEXT_BYTES = 2**20
# openpyxl holds a whole row or shared string in memory, and all that follows the last.
_MAX_HELD_BYTES = 8 * 2**20
_MAX_HELD_TAGS = 250_000
_STRICT_NAMESPACE = b"http://purl.oclc.org/ooxml/spreadsheetml/main"
_ROW = re.compile(rb"<row[\s/>]")
_SIGNS_OF_ROW_OR_STRING = (b"<row", b":row", b"si>")
_MERGE = re.compile(
    rb"""<(?:\w+:)?mergeCell\s+ref\s*=\s*["']\$?([A-Z]+)\$?(\d+):\$?([A-Z]+)\$?(\d+)"""
)
# Formatting a whole column writes a million of these. The next one must say where it is.
_EMPTY_CELLS = re.compile(rb'<c r="[^<>/]*+/>(?=<c r="|</row>)')
_EMPTY_ROWS = re.compile(rb'<row r="[^<>/]*+(?:/>|></row>)(?=<row r="|</sheetData>)')
# openpyxl would work out a shared formula anew for each cell, and only results are read.
_SHARED_FORMULA = re.compile(rb"""(<(?:\w+:)?f\s[^<>]*?)\bt=["']shared["']""")


@dataclass
class Repacker:
    source: ZipFile
    max_tags: int | None
    _tags: int = 0

    def write(self, output: IO[bytes]) -> list[list[Merge]]:
        """Returns the merged ranges of each worksheet, in their order."""
        workbook = self._tree(xlsx.ARC_WORKBOOK)
        links = {link.attrib["Id"]: link for link in self._tree(xlsx.ARC_WORKBOOK_RELS)}
        parts = {
            sheet: _part_name(links[_link_id(sheet)])
            for sheet in workbook.iterfind("{*}sheets/{*}sheet")
            if _link_id(sheet) and _kind(links[_link_id(sheet)]) == "worksheet"
        }
        if len(parts) > _MAX_TABS:
            raise SheetError("too_much", "tabs", "abas")
        if len(set(parts.values())) < len(parts):
            raise SheetError("no_sheet")
        filled = {part.filename for part in self.source.infolist() if part.file_size}
        extras = {
            _kind(link): _part_name(link) for link in links.values() if _part_name(link) in filled
        }
        with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as copy:
            has_strings = "sharedStrings" in extras
            copy.writestr(xlsx.ARC_CONTENT_TYPES, _content_types(has_strings=has_strings))
            copy.writestr(xlsx.ARC_WORKBOOK, _plain_workbook(workbook, list(parts)))
            copy.writestr(xlsx.ARC_WORKBOOK_RELS, _links_to_worksheets(len(parts)))
            if "styles" in extras:
                copy.writestr(xlsx.ARC_STYLE, _number_formats(self._tree(extras["styles"])))
            if has_strings:
                with copy.open(xlsx.ARC_SHARED_STRINGS, "w", force_zip64=True) as strings:
                    strings.writelines(self._pieces(extras["sharedStrings"]))
            merges = []
            for place, part in enumerate(parts.values()):
                with copy.open(f"xl/{place}.xml", "w", force_zip64=True) as worksheet:
                    merges.append(self._copy_worksheet(part, worksheet))
            return merges

    def _copy_worksheet(self, part: str, output: IO[bytes]) -> list[Merge]:
        merges: list[Merge] = []
        rows = 0
        for piece in self._pieces(part):
            rows += len(_ROW.findall(piece))
            if b"mergeCell" in piece:
                merges += map(_merge, _MERGE.finditer(piece))
            if rows > MAX_ROWS or len(merges) > MAX_ROWS:
                raise SheetError("too_much", "rows", "linhas")
            output.write(_SHARED_FORMULA.sub(rb"\1", piece) if b"shared" in piece else piece)
        return merges

    def _tree(self, part: str) -> Element:
        if self.source.getinfo(part).file_size > _MAX_HELD_BYTES:
            raise SheetError("large_part")
        return fromstring(b"".join(self._pieces(part)))  # noqa: S314 - it declares no entities

    def _pieces(self, part: str) -> Iterator[bytes]:
        """The part's XML without its empty cells, within the limits."""
        held_bytes = 0
        held_tags = 0
        for whole in self._cut_between_tags(part):
            if b"<!DOCTYPE" in whole:
                raise SheetError("no_sheet")
            piece = _EMPTY_ROWS.sub(b"", _EMPTY_CELLS.sub(b"", whole))
            if any(sign in whole for sign in _SIGNS_OF_ROW_OR_STRING):
                held_bytes = 0
                held_tags = 0
            tags = piece.count(b"<")
            held_bytes += len(piece)
            held_tags += tags
            self._tags += tags
            if held_bytes > _MAX_HELD_BYTES or held_tags > _MAX_HELD_TAGS:
                raise SheetError("large_part")
            if self.max_tags is not None and self._tags > self.max_tags:
                raise SheetError("too_much", "cells", "células")
            yield piece.replace(_STRICT_NAMESPACE, xlsx.SHEET_MAIN_NS.encode())

    def _cut_between_tags(self, part: str) -> Iterator[bytes]:
        rest = b""
        with self.source.open(part) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                data = rest + chunk
                cut = max(data.rfind(b"<"), 0)
                rest = data[cut:]
                if len(rest) > _MAX_TEXT_BYTES:
                    raise SheetError("large_part")
                yield data[:cut]
        yield rest


def _link_id(sheet: Element) -> str:
    return next((value for name, value in sheet.items() if name.endswith("}id")), "")


def _kind(link: Element) -> str:
    return link.attrib["Type"].rpartition("/")[2]


def _part_name(link: Element) -> str:
    return posixpath.normpath(posixpath.join("/xl", link.attrib["Target"])).lstrip("/")


def _merge(found: re.Match[bytes]) -> Merge:
    return Merge(
        first_row=int(found[2]),
        last_row=int(found[4]),
        first_place=column_index_from_string(found[1].decode()) - 1,
        last_place=column_index_from_string(found[3].decode()) - 1,
    )


def _content_types(*, has_strings: bool) -> bytes:
    types = Element("Types", xmlns=xlsx.CONTYPES_NS)
    SubElement(types, "Override", PartName=f"/{xlsx.ARC_WORKBOOK}", ContentType=xlsx.XLSX)
    if has_strings:
        name = f"/{xlsx.ARC_SHARED_STRINGS}"
        SubElement(types, "Override", PartName=name, ContentType=xlsx.SHARED_STRINGS)
    return _xml(types)


def _plain_workbook(original: Element, worksheets: list[Element]) -> bytes:
    workbook = Element("workbook", xmlns=xlsx.SHEET_MAIN_NS)
    properties = original.find("{*}workbookPr")
    is_from_1904 = properties is not None and properties.get("date1904") in ("1", "true")
    SubElement(workbook, "workbookPr", date1904="1" if is_from_1904 else "0")
    sheets = SubElement(workbook, "sheets")
    for place, sheet in enumerate(worksheets):
        attributes = {
            "name": sheet.get("name", str(place + 1)),
            "sheetId": str(place + 1),
            "state": "hidden" if sheet.get("state") in ("hidden", "veryHidden") else "visible",
            f"{{{xlsx.REL_NS}}}id": f"tab{place}",
        }
        SubElement(sheets, "sheet", attributes)
    return _xml(workbook)


def _links_to_worksheets(count: int) -> bytes:
    links = Element("Relationships", xmlns=xlsx.PKG_REL_NS)
    kind = f"{xlsx.REL_NS}/worksheet"
    for place in range(count):
        SubElement(links, "Relationship", Id=f"tab{place}", Type=kind, Target=f"{place}.xml")
    return _xml(links)


def _number_formats(original: Element) -> bytes:
    """The only styles that change what a cell says."""
    styles = Element("styleSheet", xmlns=xlsx.SHEET_MAIN_NS)
    formats = SubElement(styles, "numFmts")
    for found in original.iterfind("{*}numFmts/{*}numFmt"):
        code = found.get("formatCode") or "General"
        SubElement(formats, "numFmt", numFmtId=_format_id(found), formatCode=code)
    cell_styles = SubElement(styles, "cellXfs")
    for found in original.iterfind("{*}cellXfs/{*}xf"):
        SubElement(cell_styles, "xf", numFmtId=_format_id(found))
    return _xml(styles)


def _format_id(element: Element) -> str:
    format_id = element.get("numFmtId", "")
    return format_id if format_id.isdecimal() else "0"


def _xml(root: Element) -> bytes:
    return tostring(root, encoding="unicode").encode()
