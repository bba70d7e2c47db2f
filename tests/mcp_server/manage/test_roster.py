import csv
import io
import random

import openpyxl
import pytest

from mcp_server.auth.people import read_people
from mcp_server.manage.roster.exporting import export_people
from mcp_server.manage.roster.importing import import_people
from mcp_server.manage.roster.phones import read_phone
from mcp_server.manage.roster.remarks import CellError
from tests.support.workbooks import workbook

SHEET = [
    ["nome", "telefone", "filiais", "escopos", "nivel", "ativo"],
    ["João Araújo", "(11) 99999-0001", "0101, 0102", "stock_summary, orders_flow", "2", "sim"],
    ["Márcia Sá", "+55 21 98888-0002", "0101", "stock_summary", "", "Não"],
]
EXPORTED = [
    SHEET[0],
    ["João Araújo", "55 11 99999-0001", "0101, 0102", "orders_flow, stock_summary", "2", "sim"],
    ["Márcia Sá", "55 21 98888-0002", "0101", "stock_summary", "1", "não"],
]


def as_csv(rows, delimiter=";", encoding="utf-8"):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(rows)
    return output.getvalue().encode(encoding)


def as_xlsx():
    book, output = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Equipe do armazém"])
    book.active.append(SHEET[0])
    book.active.append([SHEET[1][0], 5511999990001, *SHEET[1][2:4], 2, True])
    book.active.append([SHEET[2][0], 21988880002, 101, SHEET[2][3], None, False])
    book.active["C4"].number_format = "0000"
    book.save(output)
    return output.getvalue()


async def bring(company, sheet, **options):
    world = company.world
    tenant = await world.store.tenants.require(company.id)
    data = sheet if isinstance(sheet, bytes) else as_csv(sheet)
    return await import_people(world.store, world.catalog, tenant, data, **options)


async def exported(company):
    data = await export_people(company.world.store, company.id, for_excel=False)
    return list(csv.reader(io.StringIO(data.decode(), newline="")))


async def stored(company):
    async with company.world.store.db.connection() as connection:
        return await read_people(connection, [company.id])


@pytest.mark.parametrize(
    "data",
    [
        as_csv(SHEET, ",", "utf-8-sig"),
        as_csv([["Equipe"], [], *SHEET, [""] * 6], ";", "cp1252"),
        as_csv([row[::-1] for row in SHEET], "\t", "utf-16"),
        as_csv([["NOME", "Telefone ", "Filiais", "Escopos", "Nível", "Ativo?"], *SHEET[1:]]),
        as_csv([["name", "phone", "branches", "scopes", "level", "active"], *SHEET[1:]]),
        as_xlsx(),
    ],
    ids=["bom", "cp1252", "utf-16", "accents", "english", "xlsx"],
)
async def test_sheet_gives_the_same_people_however_it_was_saved_and_twice_changes_nothing(
    company, data
):
    assert [change.kind for change in (await bring(company, data)).changes] == ["created"] * 2
    assert await exported(company) == EXPORTED
    again = await bring(company, data, sync=True)
    assert (again.changes, again.unchanged, again.faults) == ([], 2, [])


@pytest.mark.parametrize(
    ("typed", "phone"),
    [
        *(
            (typed, "5511999990001")
            for typed in ["11999990001", "011 99999 0001", "11.9.9999.0001"]
        ),
        *(
            (typed, "5511999990001")
            for typed in ["0 21 11 99999-0001", "+55 (011) 99999\u20110001"]
        ),
        *((typed, "5511999990001") for typed in ["5511999990001.0", "5.511.999.990.001,00"]),
        *(
            (typed, "5511999990001")
            for typed in ["\u202a+55 11 99999-0001\u202c", "'5511999990001"]
        ),
        ("(55) 99999-0001", "5555999990001"),
        ("55 3333-4444", "555533334444"),
        ("(31) 8888-7777", "553188887777"),
        ("0052 1 55 1234 5678", "5215512345678"),
        ("+1 (415) 555-2671", "14155552671"),
        ("BR.1349120865", "BR.1349120865"),
    ],
)
def test_phone_is_read_in_any_punctuation(typed, phone):
    assert read_phone(typed) == phone


@pytest.mark.parametrize(
    "typed",
    ["99999-0001", "5510000000000", "14155552671", "11 99999-0001 / 11 98888-0002", "+55 11 9999"],
)
def test_phone_that_would_have_to_be_guessed_is_refused(typed):
    with pytest.raises(CellError, match="area code"):
        read_phone(typed)


async def test_every_fault_is_named_by_row_and_nothing_is_imported(world):
    company = await world.company(branches=["0101", "0102"])
    outcome = await bring(
        company,
        [
            *SHEET,
            ["A", "5,51E+12", "", "", "", ""],
            ["B", "55 11 9999-0001", "", "", "", ""],
            ["C", "11 97777-0003", "101", "estoque", "dois", "talvez"],
            ["D", "", "0909", "", "", ""],
        ],
    )
    expected = [
        *((4, "lost its digits"), (5, "in row 2 too"), (6, "without its zeros")),
        *((6, "unknown scope 'estoque'"), (6, "level 'dois'"), (6, "sim or não")),
        *((7, "phone is empty"), (7, "unknown branch '0909'")),
    ]
    for fault, (row, words) in zip(outcome.faults, expected, strict=True):
        assert (fault.row, words in fault.english) == (row, True)
    assert (outcome.changes, await stored(company)) == ([], [])


async def test_imported_person_is_answered_and_a_leaver_is_not(company):
    leaver = await company.person(name="Saiu")
    await company.person(channel="cli", userId="operador", name="Sem telefone")
    sheet = [SHEET[0], ["Nova", "11 97777-0003", "SP01", "Stock Summary", "", ""]]
    preview = await bring(company, sheet, sync=True, dry_run=True)
    assert [(c.kind, c.person.name) for c in preview.changes] == [
        ("created", "Nova"),
        ("deactivated", "Saiu"),
    ]
    assert [person.active for person in await stored(company)] == [True, True]

    await bring(company, sheet, sync=True)
    await company.world.settle()
    assert "São Paulo" in await company.phone("5511977770003").ask("estoque")
    assert "não tem acesso" in await company.phone(leaver).ask("estoque")
    assert {p.name for p in await stored(company) if p.active} == {"Nova", "Sem telefone"}


async def test_sheet_without_people_deactivates_nobody(company):
    await company.person()
    [fault] = (await bring(company, SHEET[:1], sync=True)).faults
    assert "no people" in fault.english


async def test_what_the_sheet_does_not_say_is_left_alone(company):
    other = [{"channel": "mcp", "userId": "ana"}]
    phone = await company.person(email="ana@example.com", identities=other, active=False)
    [before] = await stored(company)
    outcome = await bring(company, [["telefone", "nome", "ativo"], [phone, "Ana Lima", ""]])
    [after] = await stored(company)
    assert [change.columns for change in outcome.changes] == [("nome",)]
    assert "stays inactive" in outcome.warnings[0].english
    assert (after.name, after.active, after.email) == ("Ana Lima", False, before.email)
    assert (after.identities, after.branches) == (before.identities, before.branches)


@pytest.mark.parametrize("for_excel", [False, True])
async def test_export_holds_no_formula_and_imports_back_unchanged(world, company, for_excel):
    choose = random.Random(7)
    ids = ["14155552671", "BR.12", "553188887777", "11999990001", "551133334444", "5500123456"]
    ids += [f"55119{n:08}" for n in range(60)]

    def text():
        return "".join(choose.choices("=+-@'\",;| \t\nA1é", k=choose.randint(1, 6))) + "x"

    people = [
        {"tenantId": company.id, "channel": "whatsapp", "userId": id_, "name": text()}
        | {"branchIds": [text()], "scopes": ["de_outro_pacote"], "maxInfoLevel": 0}
        for id_ in ids
    ]
    await world.apply({"userAccess": people})
    cells = [cell for row in await exported(company) for cell in row]
    assert len(cells) == 6 * (len(ids) + 1)
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]

    data = await export_people(world.store, company.id, for_excel=for_excel)
    outcome = await bring(company, data, sync=True)
    assert (outcome.faults, outcome.changes, outcome.unchanged) == ([], [], len(ids))


HEADER = ["nome", "telefone", "filiais", "escopos"]
ANA = ["Ana", "11 97777-0001", "SP01", "stock_summary"]
BIA = ["Bia", "11 97777-0002", "SP01", "stock_summary"]


async def active(company):
    return {person.name for person in await stored(company) if person.active}


def hide_last_tab(book):
    book.worksheets[-1].sheet_state = "hidden"


async def test_sync_keeps_the_people_of_a_second_tab(company):
    await bring(company, [HEADER, ANA, BIA, ["Saiu", "11 97777-0003"]])
    await bring(company, workbook(HEADER, ANA, tabs={"Rio": [HEADER, BIA]}), sync=True)
    assert await active(company) == {"Ana", "Bia"}


async def test_duplicate_on_another_tab_names_both(company):
    [fault] = (await bring(company, workbook(HEADER, ANA, tabs={"Rio": [HEADER, ANA]}))).faults
    assert str(fault).startswith("tab 'Rio': row 2: ")
    assert "row 2 of the tab 'Sheet'" in fault.english


@pytest.mark.parametrize(
    "sheet",
    [
        workbook(HEADER, ANA, tabs={"Rio": [HEADER, BIA]}, change=hide_last_tab),
        workbook(HEADER, ANA, tabs={"Rio": [["quem", "contato"], ["B.", 5511977770002]]}),
        workbook(HEADER, ANA, tabs={"Rio": [["nome"], ["BIA"]]}),
        workbook(HEADER, ANA, [], [None] * 5 + BIA),
        as_csv([BIA, HEADER, ANA]),
        as_csv([[*HEADER, "telefone 2"], [*ANA, "(11) 7777-0002"]]),
    ],
    ids=["hidden", "other titles", "no phones", "beside", "above", "other column"],
)
async def test_sync_never_deactivates_someone_who_is_in_a_part_that_was_not_read(company, sheet):
    await bring(company, [HEADER, ANA, BIA, ["Saiu", "11 97777-0003"]])
    outcome = await bring(company, sheet, sync=True)
    assert "'Bia' is only here" in outcome.warnings[0].english
    assert await active(company) == {"Ana", "Bia", "Saiu"}
    await bring(company, sheet, sync=True, accept_warnings=True)
    assert await active(company) == {"Ana", "Bia"}


@pytest.mark.parametrize(
    ("sheet", "said"),
    [
        (as_csv([[*HEADER, "status"], [*ANA, "ativo"], [*BIA, "inativo"]]), "'status'"),
        (as_csv([[*HEADER, "Situação"], [*ANA, "D"]]), "'Situação'"),
        (as_csv([[*HEADER, "obs"], [*ANA, "nova"], [*BIA, "Desligada em maio"]]), "'obs'"),
        (as_csv([[*HEADER, "Data de demissão"], [*ANA, "01/05/2026"]]), "demissão"),
        (workbook(HEADER, ANA, tabs={"Desligados": [HEADER, BIA]}), "people who left"),
        (workbook(HEADER, ANA, tabs={"Clientes": [HEADER[:2], BIA[:2]]}), "its own columns"),
        (as_csv(SHEET[:2]) + b"Jos\xe9;11 97777-0009\n", "garbles"),
    ],
    ids=["status", "code", "note", "date", "leavers", "customers", "mixed"],
)
async def test_nothing_is_stored_after_a_serious_warning_until_it_is_accepted(company, sheet, said):
    outcome = await bring(company, sheet)
    assert said in outcome.warnings[0].english
    assert await stored(company) == []
    await bring(company, sheet, accept_warnings=True)
    assert await stored(company)


async def test_harmless_columns_and_tabs_are_named_and_stop_nothing(company):
    await company.person(name="Saiu")
    rows = [[*HEADER, "gestor", "status", "vazia"], [*ANA, "Saiu", "Ativo"]]
    outcome = await bring(company, workbook(*rows, tabs={"Notas": [["Leia"]]}), sync=True)
    for warning, name in zip(outcome.warnings, ["Notas", "gestor", "status"], strict=True):
        assert f"'{name}'" in str(warning)
    assert await active(company) == {"Ana"}
