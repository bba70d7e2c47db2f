"""XLSX files, as spreadsheets and other programs write them."""

import io
import re
import zipfile

from openpyxl import Workbook
from openpyxl.xml import constants as xlsx


def workbook(*rows, tabs=None, change=lambda book: None):
    """`tabs` holds the rows of further tabs, by title."""
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for title, tab_rows in (tabs or {}).items():
        tab = book.create_sheet(title)
        for row in tab_rows:
            tab.append(row)
    change(book)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def rewritten(saved, pattern, replacement, *, part="sheet1.xml"):
    """With a change to the XML of the parts whose names end in `part`."""
    parts = _parts(saved)
    changed = {
        name: re.sub(pattern, replacement, xml) if name.endswith(part) else xml
        for name, xml in parts.items()
    }
    assert changed != parts
    return _zipped(changed)


def with_shared_strings(saved, strings):
    """Its cells keep their own text. `strings` is a list, the part's XML, or `None` for no part."""
    parts = _parts(saved)
    shared = re.findall("<si>(.*?)</si>", parts.pop(xlsx.ARC_SHARED_STRINGS, ""))
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = re.sub(
        r't="s"><v>(\d+)</v>',
        lambda cell: f't="inlineStr"><is>{shared[int(cell[1])]}</is>',
        parts[sheet],
    )
    if "sharedStrings" not in parts[xlsx.ARC_WORKBOOK_RELS]:
        link = f'Id="sst" Type="{xlsx.REL_NS}/sharedStrings" Target="sharedStrings.xml"'
        kind = f'PartName="/{xlsx.ARC_SHARED_STRINGS}" ContentType="{xlsx.SHARED_STRINGS}"'
        for name, element in [
            (xlsx.ARC_WORKBOOK_RELS, f"<Relationship {link}/>"),
            (xlsx.ARC_CONTENT_TYPES, f"<Override {kind}/>"),
        ]:
            parts[name] = parts[name].replace("</", f"{element}</")
    if isinstance(strings, list):
        items = "".join(f"<si><t>{text}</t></si>" for text in strings)
        strings = f'<sst xmlns="{xlsx.SHEET_MAIN_NS}">{items}</sst>'
    if strings is not None:
        parts[xlsx.ARC_SHARED_STRINGS] = strings
    return _zipped(parts)


def _parts(saved):
    with zipfile.ZipFile(io.BytesIO(saved)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def _zipped(parts):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return saved.getvalue()
