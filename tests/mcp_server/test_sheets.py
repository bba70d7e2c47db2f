import io
import random
import zipfile

import pytest

from mcp_server.sheets import Column, Sheet, SheetError, read_sheet
from tests.support.workbooks import rewritten, with_shared_strings, workbook

COLUMNS = [Column("nome", ("name",)), Column("filial"), Column("nivel", required=False)]
PLAIN = "nome;filial\nJoão Ávila;0101\nAna, a chefe;02\n"
PEOPLE = [{"nome": "João Ávila", "filial": "0101"}, {"nome": "Ana, a chefe", "filial": "02"}]


def cells(source, **limits):
    return [row.cells for row in read_sheet(source, COLUMNS, **limits)]


def warnings_of(source, **options):
    sheet = Sheet(source, COLUMNS, **options)
    list(sheet.rows())
    return [(warning.is_serious, str(warning)) for warning in sheet.warnings()]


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
    sheet = Sheet(saved, COLUMNS)
    next(sheet.rows())
    assert sheet.encoding == name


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


@pytest.mark.parametrize(("encoding", "line_end"), [("mac-roman", "\r"), ("cp850", "\r\n")])
def test_excels_macintosh_and_dos_files_are_read_with_a_sample_to_check(encoding, line_end):
    names = ["João Araújo", "Márcia Gonçalves"]
    saved = line_end.join(["nome;filial", *(f"{name};1" for name in names)]).encode(encoding)
    assert [row["nome"] for row in cells(saved)] == names
    [(is_serious, text)] = warnings_of(saved)
    assert not is_serious
    assert "'João Araújo', 'Márcia Gonçalves'" in text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "cp850", "mac-roman"])
def test_a_small_sheet_is_read_right_or_with_a_serious_warning(encoding):
    names = ["José", "Luís", "Sá", "Mônica", "Ícaro", "Vitória", "João", "Inês", "Álvaro França"]
    for name in [*names, *map(str.upper, names)]:
        saved = f"nome;filial\r\n{name};1\r\n".encode(encoding)
        is_right = cells(saved)[0]["nome"] == name
        assert any(is_serious for is_serious, _ in warnings_of(saved)) != is_right, name
        stated = Sheet(saved, COLUMNS, encoding=encoding)
        assert ([row.cells["nome"] for row in stated.rows()], stated.warnings()) == ([name], [])


def test_ordinary_names_in_cp1252_get_no_warning():
    names = ["Joana D\u2019Ávila", "José “Zé” Müller", "Conceição\xa0Muñoz", "LOURENÇO JOÃO 2º"]
    assert warnings_of("\n".join(["nome;filial", *names]).encode("cp1252")) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("rows", [1, 500])
def test_utf8_with_one_cp1252_byte_gets_a_serious_warning(encoding, rows):
    saved = ("nome;filial\n" + "João;1\n" * rows).encode(encoding) + b"Jos\xe9;2\n"
    for stated in (None, "utf-8"):
        [(is_serious, text)] = warnings_of(saved, encoding=stated)
        assert is_serious
        assert "may mix encodings" in text


def test_warning_about_one_cp1252_byte_names_its_row_and_no_sound_one():
    saved = ("nome;filial\n" + "João;1\n" * 5).encode() + b"Jos\xe9;2\n"
    [(_, text)] = warnings_of(saved)
    assert text.startswith("row 7: was read as utf-8")
    assert cells(saved)[0]["nome"] == "João"


def test_an_erps_flag_bytes_do_not_change_the_encoding():
    rows = "Descrição do item;1;".encode("cp1252") + b"\x80\x80\x81\x80\x90\x8f\xa0\n"
    saved = b"nome;filial;usado\n" + rows * 20
    assert (cells(saved)[0]["nome"], warnings_of(saved)) == ("Descrição do item", [])


def test_every_visible_tab_is_read_by_its_own_header_and_the_others_are_named():
    tabs = {
        "Rio": [["Equipe"], ["Filial", "Name"], ["02", "Ana, a chefe"]],
        "Notas": [["Leia antes"]],
        "Vazia": [],
    }
    saved = workbook(["nome", "filial"], ["João Ávila", "0101"], tabs=tabs)
    assert cells(saved) == PEOPLE
    assert warnings_of(saved) == [
        (False, "tab 'Rio': was read too"),
        (False, "tab 'Notas': has no header row with nome, filial, and was not read"),
    ]


@pytest.mark.parametrize(
    "second",
    [
        [["Filial", "Nome"], ["02", "Ana, a chefe"]],
        [[], ["cargo", "nome", "filial"], ["chefe", "Ana, a chefe", "02"]],
        [[None, None, "nome", "filial"], [None, None, "Ana, a chefe", "02"]],
    ],
)
def test_a_second_table_is_read_by_its_own_header(second):
    assert cells(workbook(["nome", "filial"], ["João Ávila", "0101"], *second)) == PEOPLE


def merged(*ranges):
    return lambda book: [book.active.merge_cells(cell_range) for cell_range in ranges]


def test_a_cell_merged_over_rows_holds_for_each():
    rows = [["nome", "filial", "obs"], ["Ana", "1"], [None, None, "note"], ["Bia"], ["Caio"]]
    saved = workbook(*rows, change=merged("A2:A3", "B2:B4"))
    assert [list(row.values()) for row in cells(saved)] == [
        ["Ana", "1"],
        ["Bia", "1"],
        ["Caio", ""],
    ]
    assert warnings_of(saved) == []


def test_a_header_of_two_rows_is_read():
    rows = [["nome", "filial", "Acesso"], [None, None, "nivel", "obs"], ["Ana", "1", "2"]]
    saved = workbook(*rows, change=merged("A1:A2", "B1:B2", "C1:D1"))
    assert cells(saved) == [{"nome": "Ana", "filial": "1", "nivel": "2"}]
    assert warnings_of(saved) == []


@pytest.mark.parametrize(
    ("rows", "cell_range", "said"),
    [
        ([["nome", "filial", "nivel"], ["Ana", "1"]], "B2:C2", "across the column nivel"),
        ([["nome", "filial"], ["Ana", "1", "2"]], "B1:C1", "the title filial is merged"),
    ],
)
def test_a_cell_merged_over_columns_gets_a_serious_warning(rows, cell_range, said):
    [(is_serious, text)] = warnings_of(workbook(*rows, change=merged(cell_range)))
    assert is_serious
    assert said in text


def plain_workbook():
    def change(book):
        book.active["B2"].number_format = "0000"

    return workbook(["nome", "filial"], ["João Ávila", 101], ["Ana, a chefe", "02"], change=change)


@pytest.mark.parametrize("strings", ["<sst/>", "", None], ids=["empty", "no bytes", "absent"])
def test_inline_strings_need_no_shared_ones(strings):
    assert cells(with_shared_strings(plain_workbook(), strings)) == PEOPLE


def test_strict_open_xml_is_read():
    saved = with_shared_strings(plain_workbook(), ["João Ávila"])
    saved = rewritten(saved, '<c r="A2".*?</c>', '<c r="A2" t="s"><v>0</v></c>')
    transitional = r"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
    assert cells(rewritten(saved, transitional, r"purl.oclc.org/ooxml/\1", part="")) == PEOPLE


@pytest.mark.parametrize(
    ("part", "pattern", "replacement"),
    [
        ("styles.xml", "<fill>.*?</fill>", "<fill/>"),
        ("styles.xml", '<color theme="1" ?/>', '<color rgb="red"/>'),
        ("styles.xml", '<family val="2" ?/>', '<family val="34"/>'),
        ("styles.xml", "<cellStyleXfs.*</cellStyleXfs>", ""),
        ("core.xml", r">\d{4}-[^<]*<", ">yesterday<"),
        ("workbook.xml", "<workbookView ", '<workbookView xWindow="left" '),
    ],
)
def test_invalid_styles_and_properties_are_forgiven(part, pattern, replacement):
    assert cells(rewritten(plain_workbook(), pattern, replacement, part=part)) == PEOPLE


@pytest.mark.parametrize("styles", ["", "<styleSheet/>"])
def test_a_workbook_without_styles_is_read(styles):
    saved = rewritten(plain_workbook(), "(?s).+", styles, part="styles.xml")
    assert cells(saved)[0] == {"nome": "João Ávila", "filial": "101"}


def test_formatted_empty_rows_and_a_huge_merged_range_add_nothing():
    empty = "".join(f'<row r="{n}" ht="9"><c r="XFD{n}" s="1"/></row>' for n in range(4, 20_000))
    merge = (
        '<mergeCells><mergeCell ref="B3:B1048576"/><mergeCell ref="D1:XFD1048576"/></mergeCells>'
    )
    saved = rewritten(plain_workbook(), "</sheetData>", lambda end: empty + end[0] + merge)
    assert cells(saved) == PEOPLE


@pytest.mark.parametrize(
    ("repeated", "times", "message"),
    [
        ('<row><c t="s"><v>0</v></c></row>', 2000, "repeat a long text"),
        (f'<row><c t="str"><v>{"a" * 200_000}</v></c></row>', 1, "a cell, a row"),
        (f'<row note="{"a" * 2**21}"/>', 1, "a cell, a row"),
        (f"<row>{'<c/>' * 300_000}</row>", 1, "a cell, a row"),
        (f"<row>{'<c/>' * 16_000}</row>", 70, "too many cells"),
        ("<row/>", 2**20, "too many (rows|cells)"),
    ],
    ids=["shared string", "cell", "attribute", "row", "columns", "rows"],
)
def test_a_workbook_that_stands_for_too_much_is_refused(repeated, times, message):
    saved = with_shared_strings(plain_workbook(), ["a" * 32_000])
    saved = rewritten(saved, "</sheetData>", lambda end: repeated * times + end[0])
    with pytest.raises(SheetError, match=message):
        cells(saved, max_bytes=4 * 2**20)


@pytest.mark.parametrize("start", ["", "nome;filial\n"])
@pytest.mark.parametrize(("unit", "times"), [("a", 2**21), ("a", 2**18), ("a;", 2**20)])
def test_an_endless_line_is_refused(start, unit, times):
    with pytest.raises(SheetError, match="is too long for a row"):
        cells((start + unit * times).encode())
