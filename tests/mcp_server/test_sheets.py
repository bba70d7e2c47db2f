import io
import random
import re
import zipfile

import pytest
from openpyxl import Workbook

from mcp_server.sheets import Column, SheetError, read_sheet, sheet_encoding

COLUMNS = [Column("nome", ("name",)), Column("filial"), Column("nivel", required=False)]
PLAIN = "nome;filial\nJoão Ávila;0101\nAna, a chefe;02\n"
PEOPLE = [{"nome": "João Ávila", "filial": "0101"}, {"nome": "Ana, a chefe", "filial": "02"}]


def cells(source, **limits):
    return [row.cells for row in read_sheet(source, COLUMNS, **limits)]


def workbook(*rows, change=lambda book: None):
    book, saved = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(saved)
    return saved.getvalue()


def rewritten(saved, pattern, replacement):
    """The workbook with its first sheet's XML changed, as another program would write it."""
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved)) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            part = old.read(name).decode()
            if name.endswith("sheet1.xml"):
                part, count = re.subn(pattern, replacement, part)
                assert count
            new.writestr(name, part)
    return changed.getvalue()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"]
)
def test_any_ordinary_encoding_reads_the_same(encoding):
    assert cells(PLAIN.encode(encoding)) == PEOPLE


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace(";", "\t"),
        PLAIN.replace(";", "|"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", ";;\n"),
        PLAIN.replace(";", " \xa0; "),
        PLAIN.replace("0101", '="0101"').replace("Ana", "A\0na"),
        PLAIN.replace("\nAna", "\nnome;filial\nAna") + "\x1a",
        f"sep=;\nEquipe, por filial\n\n{PLAIN};\n\n",
        '"Obs","FILIÁL:", Name\n"duas\nlinhas",0101,João Ávila\n,02, "Ana, a chefe"',
    ],
)
def test_any_ordinary_layout_reads_the_same(text):
    assert cells(text.encode()) == PEOPLE


@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "utf-8"), ("cp1252", "Windows-1252")])
def test_a_first_accent_far_into_the_file_is_read(encoding, name):
    saved = ("nome;filial\n" + f"{'Ana':999};1\n" * 2500 + "João;2\n").encode(encoding)
    assert cells(saved)[-1] == {"nome": "João", "filial": "2"}
    assert sheet_encoding(saved) == name


def test_an_export_padded_with_control_characters_keeps_its_accents():
    saved = PLAIN.replace(";0", "\0" * 8 + ";0").encode("cp1252") + b"\x1a"
    assert cells(saved) == PEOPLE


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text('Equipe\n\nnome,filial\n"A\nna",1\n\nBia\n')
    rows = [(row.number, row.cells["filial"]) for row in read_sheet(path, COLUMNS)]
    assert rows == [(4, "1"), (6, "")]


def test_a_workbook_reads_as_it_is_shown():
    def change(book):
        book.active["C4"].number_format = "0000"
        book.active["XFD1048576"] = "stray"
        book.create_sheet("Capa", 0).append(["Leia antes"])

    saved = workbook(
        ["Equipe"],
        [],
        [None, "Nome", "Filial", "Nível"],
        [None, "João", 101, 0.1 + 0.2, "a note"],
        [None, True, 5511999990001.0, "=1+1"],
        change=change,
    )
    assert [(row.number, *row.cells.values()) for row in read_sheet(saved, COLUMNS)] == [
        (4, "João", "0101", "0.3"),
        (5, "true", "5511999990001", "=1+1"),
    ]


def test_a_cpf_typed_as_a_number_keeps_its_leading_zero():
    def change(book):
        book.active["B2"].number_format = r'000\.000"."000\-00'

    saved = workbook(["nome", "filial"], ["Ana", 1234567890], change=change)
    assert cells(saved) == [{"nome": "Ana", "filial": "01234567890"}]


@pytest.mark.parametrize("declared", ["A1", "B2:B2", "A1:XFD1048576"])
def test_a_workbook_that_declares_a_wrong_size_is_read_whole(declared):
    saved = workbook(["nome", "filial"], ["João Ávila", "0101"], ["Ana, a chefe", "02"])
    assert cells(rewritten(saved, 'dimension ref="A1:B3"', f'dimension ref="{declared}"')) == PEOPLE


def test_a_hidden_sheet_is_passed_over():
    def change(book):
        old = book.create_sheet("Antiga", 0)
        old.append(["nome", "filial"])
        old.append(["Saiu", "9"])
        old.sheet_state = "hidden"
        book.active = 1

    saved = workbook(["nome", "filial"], ["Ana", "1"], change=change)
    assert cells(saved) == [{"nome": "Ana", "filial": "1"}]


def test_a_computed_formula_gives_its_result():
    saved = workbook(["nome", "filial"], [], ["Ana", "=1+1"], ["Bia", '=""'])
    saved = rewritten(saved, r"(<f>1\+1</f>)<v ?(/>|></v>)", r"\1<v>2</v>")
    saved = rewritten(saved, '<c r="B4"', '<c r="B4" t="str"')
    assert cells(saved) == [{"nome": "Ana", "filial": "2"}, {"nome": "Bia", "filial": ""}]


def test_a_row_beyond_any_spreadsheet_is_refused():
    saved = workbook(["nome", "filial"], ["Ana", "1"])
    with pytest.raises(SheetError, match="damaged"):
        cells(rewritten(saved, '<row r="2"', '<row r="99999999999"'))


def test_a_long_workbook_loses_no_row():
    people = [{"nome": f"Pessoa {n}", "filial": str(n)} for n in range(1500)]
    assert cells(workbook(["nome", "filial"], *(list(p.values()) for p in people))) == people


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"", "has no header row; it needs the columns nome, filial"),
        (b"Equipe\nnome;cidade\n", "row 2: the header lacks filial"),
        (b"nome;filial;Name\n", "row 1: the column nome appears twice"),
        (b'nome;filial\n"Ana;1\nBia;2\n', "row 2: a quote is opened and not closed"),
        (b'nome;filial\nAna;1\n"Bia;2', "row 3: a quote is opened and not closed"),
        (b"nome,filial\nAna,01,02\n", "row 2: has more cells than the header"),
        (b"%PDF-1.7", "is not a CSV or XLSX sheet"),
        (b"PK\3\4 cut short", "is not a CSV or XLSX sheet"),
    ],
)
def test_a_bad_sheet_is_refused_with_the_cause(source, message):
    with pytest.raises(SheetError, match=message):
        cells(source)


def test_limits_are_kept():
    assert cells(PLAIN.encode(), max_rows=2, max_bytes=len(PLAIN.encode())) == PEOPLE
    with pytest.raises(SheetError, match="more than 1 rows") as refusal:
        cells(PLAIN.encode(), max_rows=1)
    assert refusal.value.portuguese == "O arquivo passa de 1 linhas. Divida-o."
    with pytest.raises(SheetError, match="larger than 1 MB"):
        cells(b" " * (2**20 + 1), max_bytes=2**20)


def test_a_workbook_is_measured_unzipped():
    saved = io.BytesIO(workbook(["nome", "filial"]))
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 6 * 2**20)
    with pytest.raises(SheetError, match="larger than 1 MB"):
        cells(saved.getvalue(), max_bytes=2**20)


def test_a_damaged_workbook_is_read_whole_or_refused():
    whole = workbook(["nome", "filial"], *(list(p.values()) for p in PEOPLE))
    chance = random.Random(1)
    for _ in range(200):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= 0xFF
        try:
            found = cells(bytes(damaged))
        except SheetError:
            continue
        assert found == PEOPLE
