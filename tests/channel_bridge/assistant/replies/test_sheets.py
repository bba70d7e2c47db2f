from datetime import datetime

import pytest

from channel_bridge.assistant.replies.forms import present
from channel_bridge.language import phrases
from tests.support.files import IDENTITY, NOW, listing, open_sheets, table_in


async def spreadsheet(rows, **wire):
    return await present("spreadsheet", listing(rows, **wire), IDENTITY, now=NOW)


async def test_numbers_and_dates_are_real_and_codes_are_text():
    row = {
        "code": "000123",
        "order": 4512,
        "amount": 1234.5,
        "fee": "12.50",
        "margin": 12.5,
        "weight": 0.125,
        "due": "2026-03-05",
        "paid": "2026-03-05T15:00:00Z",
        "late": True,
    }
    units = {"order": "text", "amount": "BRL", "fee": "BRL", "margin": "%", "weight": "kg"}
    reply = await spreadsheet([row, {"code": "7"}], units=units, labels={"weight": "Peso"})

    sheet = open_sheets(reply.file.content)["Dados"]
    assert table_in(sheet)[0][5] == "Peso (kg)"
    assert [(cell.value, cell.number_format) for cell in sheet[5]] == [
        ("000123", "@"),
        ("4512", "@"),
        (1234.5, '"R$" #,##0.00;-"R$" #,##0.00'),
        (12.5, '"R$" #,##0.00;-"R$" #,##0.00'),
        (0.125, "#,##0.00%"),
        (0.125, "#,##0.000"),
        (datetime(2026, 3, 5), "dd/mm/yyyy"),
        (datetime(2026, 3, 5, 12), "dd/mm/yyyy hh:mm"),
        ("sim", "@"),
    ]
    assert table_in(sheet)[2] == ["7", *[None] * 8]
    assert sheet.freeze_panes == "A5"


async def test_records_lose_their_shares_but_not_a_measure_that_is_named_like_one():
    dataset = {
        "measures": [{"name": "revenueShare", "title": "Repasse", "aggregate": "sum"}],
        "dimensions": [{"name": "pedido", "title": "Pedido", "records": True}],
    }
    row = {"pedido": "7", "pedidoKey": "7", "revenueShare": 30, "revenueShareShare": 100}
    reply = await spreadsheet([row], hints={"dataset": dataset})
    assert table_in(open_sheets(reply.file.content)["Dados"]) == [
        ["pedido", "revenueShare"],
        ["7", 30],
    ]


async def test_it_has_the_reading_the_time_and_the_totals():
    period = {"from": "2026-03-01", "to": "2026-03-31"}
    reply = await spreadsheet(
        [{"n": 1}, {"n": 6}],
        period=period,
        branchId="SP01",
        metricas={"n": 7},
        labels={"n": "Notas"},
    )

    workbook = open_sheets(reply.file.content)
    assert reply.file.name == "lista-2026-03-01-a-2026-03-31.xlsx"
    assert workbook["Dados"]["A1"].value == "Lista, na filial SP01, de 01/03/2026 a 31/03/2026"
    assert workbook["Dados"]["A2"].value == "Consultado em 31/03/2026 às 09:30."
    assert table_in(workbook["Totais"]) == [["Notas"], [7]]
    assert "Notas: 7\nNa lista: 2" in reply.file.caption


@pytest.mark.parametrize(
    "text", ["=1+1", "{=1+1}", "+55 11", "-2", "@SUM(A1)", "<r>a&b</r>", "http://a.example", "1e5"]
)
async def test_text_stays_text(text):
    reply = await spreadsheet([{"name": text}], labels={"name": text})

    sheet = open_sheets(reply.file.content)["Dados"]
    for cell in (sheet["A4"], sheet["A5"]):
        assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)


async def test_what_excel_would_change_is_kept_as_text():
    reply = await spreadsheet([{"key": 35261211222333000181, "born": "1899-12-30"}])

    sheet = open_sheets(reply.file.content)["Dados"]
    assert table_in(sheet)[1] == ["35261211222333000181", "1899-12-30"]


async def test_a_cut_list_says_so_in_the_caption_and_in_the_file():
    reply = await spreadsheet([{"n": 1}, {"n": 2}], truncated=True)

    warning = phrases.spreadsheet_cut(2, of=None)
    assert warning in reply.file.caption
    assert warning in open_sheets(reply.file.content)["Dados"]["A2"].value


async def test_a_result_with_no_data_goes_as_text():
    reply = await spreadsheet([])

    assert reply.file is None
    assert reply.text.endswith(phrases.NOTHING_TO_SHOW["spreadsheet"])
