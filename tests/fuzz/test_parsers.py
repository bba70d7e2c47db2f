import csv
import io
import json
import zipfile
from contextlib import suppress
from datetime import date, timedelta

import pytest
from openpyxl import Workbook

from channel_bridge.channels.whatsapp.webhook import read_updates
from channel_bridge.language.periods.finding import read_period
from channel_bridge.language.words import split_words
from channel_bridge.messages import Inbound
from channel_bridge.simulator.deliveries import webhook_body
from channel_bridge.simulator.handsets import Handset
from mcp_server.kinds.registry import load_catalog
from mcp_server.settings import ServerSettings
from mcp_server.sheets import Column, Sheet, SheetError, read_sheet
from shared.definitions.library import built_in_files
from shared.documents import read_document
from shared.text.formats import MONTH_NAMES
from shared.text.words import clean
from tests.support.mutations import ODD_VALUES, garble, mutate

LETTERS = "abcçãéõ XYZ019;,|\"'\n\t=/<@%&"
COLUMNS = [Column("nome"), Column("filial")]
TIME_WORDS = [
    *"de a e o do da na até entre desde partir dia dias hoje ontem anteontem amanhã".split(),
    *"semana mês meses ano trimestre semestre quinzena passado passada retrasada último".split(),
    *"últimos este primeiro segunda sexta domingo março fevereiro dez vinte mil atrás há".split(),
    *"0 1 5 29 31 99 366 2024 9999 99999999999 29/02 31/04 1/1/00 0/0 2026-02-30 1º -".split(),
    *(value for value in ODD_VALUES if isinstance(value, str) and value == clean(value)),
]


def some_text(chance):
    return f"a{''.join(chance.choices(LETTERS, k=chance.randrange(12)))}z"


def messages_in(body):
    return [message for change in read_updates(body).changes for message in change.messages()]


def test_webhook_gives_every_message_of_any_batch_in_order(chances):
    for chance in chances(100):
        entries = [[] for _ in range(chance.randint(1, 3))]
        said = []
        for changes in entries:
            for _ in range(chance.randrange(4)):
                ids = chance.choice([("5511987654321", None), (None, "BR.123")])
                phone = Handset("1", "Ana", *ids)
                texts = [some_text(chance) for _ in range(chance.randrange(4))]
                nodes = [phone.compose("text", {"body": text}) for text in texts]
                changes.append(phone.change(messages=nodes))
                said += [(*ids, text) for text in texts]
        found = messages_in(webhook_body(*entries))
        assert [(m.sender.user_id, m.sender.scoped_id, m.text) for m in found] == said


def test_damaged_webhook_gives_only_what_can_be_stored(chances):
    phone = Handset("1", "Ana", "5511987654321", "BR.123")
    contents = {
        "text": {"body": "olá"},
        "audio": {"id": "7", "voice": True},
        "interactive": {"type": "list_reply", "list_reply": {"id": "a", "title": "A"}},
        "contacts": phone.own_card("5511987654321"),
    }
    status = phone.status("w", "failed", errors=[{"code": 1}], biz_opaque_callback_data="0" * 32)
    messages = [phone.compose(*content) for content in contents.items()]
    whole = webhook_body([phone.change(messages=messages, statuses=[status])])
    messages_read = 0
    statuses_read = 0
    for chance in chances(500):
        for body in (json.dumps(mutate(json.loads(whole), chance)).encode(), garble(whole, chance)):
            for change in read_updates(body).changes:
                for message in change.messages():
                    assert Inbound.model_validate_json(message.model_dump_json()) == message
                    assert message.sender.user_id or message.sender.scoped_id
                    assert message.text == clean(message.text)
                    messages_read += 1
                for status in change.statuses("t"):
                    assert 0 <= (status.error_code or 0) < 2**31
                    statuses_read += 1
    assert messages_read > 100
    assert statuses_read > 100


def period_in(text, today):
    return read_period(split_words(f"faturamento {text}"), today).period


def some_day(chance):
    return date(2024, 1, 1) + timedelta(days=chance.randrange(3000))


def test_range_of_any_two_past_days_reads_back(chances):
    spellings = ("{0:%d/%m/%Y}", "{0.day}/{0.month}/{0:%y}", "{0.day} de {1} de {0.year}")
    joints = ("de {} a {}", "entre {} e {}", "de {} até {}")
    for chance in chances(300):
        first, last, today = sorted(some_day(chance) for _ in range(3))
        ends = (chance.choice(spellings).format(d, MONTH_NAMES[d.month - 1]) for d in (first, last))
        text = chance.choice(joints).format(*ends)
        assert period_in(text, today) == (first, last), (text, today)


def test_any_words_on_any_day_give_a_past_period_or_none(chances):
    found = 0
    for chance in chances(1500):
        text = " ".join(chance.choices(TIME_WORDS, k=chance.randint(1, 6)))
        today = some_day(chance)
        period = period_in(text, today)
        if period:
            assert period[0] <= period[1] <= today, (text, today)
            found += 1
    assert found > 100


def test_damaged_definition_is_served_whole_or_rejected_by_name(chances, definitions):
    catalog = load_catalog(ServerSettings(tool_definitions_dir=definitions.folder))
    rejected = 0
    originals = {path: read_document(path) for path in built_in_files()}
    for chance in chances(400):
        original = chance.choice(list(originals))
        path = definitions.write(f"{original.parent.name}/{original.name}", "")
        if chance.randrange(4):
            path.write_text(json.dumps(mutate(originals[original], chance)))
        else:
            path.write_bytes(garble(original.read_bytes(), chance))
        catalog.refresh()
        if fault := catalog.faults.get(path):
            assert fault.startswith(f"{path}: ")
            rejected += 1
        else:
            # One listing that cannot be sent would hide every tool from the client.
            [tool] = [tool for tool in catalog.every_tool() if tool.path == path]
            sent = tool.listing.model_dump(mode="json")
            json.dumps(sent, allow_nan=False, ensure_ascii=False).encode()
            assert clean(tool.definition.description) == tool.definition.description
        path.unlink()
        catalog.refresh()
    assert rejected > 100


@pytest.mark.parametrize("description", ["a\x00b", "\ud800"])
def test_definition_that_the_database_cannot_hold_is_rejected(definitions, description):
    path = definitions.copy("get_order", description=description)
    faults = load_catalog(ServerSettings(tool_definitions_dir=definitions.folder)).faults
    assert faults[path].startswith(f"{path}: description: holds a NUL")


def some_rows(chance):
    return [[some_text(chance), some_text(chance)] for _ in range(chance.randint(1, 5))]


def as_csv(rows, chance):
    saved = io.StringIO()
    csv.writer(
        saved,
        delimiter=chance.choice(";,\t|"),
        lineterminator=chance.choice(["\n", "\r\n"]),
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows([["nome", "filial"], *rows])
    return saved.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"]))


def as_xlsx(rows):
    book, saved = Workbook(), io.BytesIO()
    for row in [["nome", "filial"], *rows]:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def rows_in(data):
    return [list(row.cells.values()) for row in read_sheet(data, COLUMNS, max_bytes=2**20)]


def test_any_table_reads_back_however_it_is_saved(chances):
    for chance in chances(300):
        rows = some_rows(chance)
        saved = as_csv(rows, chance) if chance.randrange(10) else as_xlsx(rows)
        sheet = Sheet(saved, COLUMNS)
        if [list(row.cells.values()) for row in sheet.rows()] != rows:
            # Random letters are in no language, so cp1252 may be taken for another code page.
            assert sheet.encoding in sheet.warnings()[0].english
            stated = Sheet(saved, COLUMNS, encoding="cp1252")
            assert [list(row.cells.values()) for row in stated.rows()] == rows


def test_damaged_sheet_gives_storable_text_or_a_refusal(chances):
    workbook = zipfile.ZipFile(io.BytesIO(as_xlsx([["Ana", 101], ["=A1", 1.5], [True, None]])))
    parts = {name: workbook.read(name) for name in workbook.namelist() if "theme" not in name}

    def with_a_damaged_part(chance):
        saved, victim = io.BytesIO(), chance.choice([name for name in parts if "xl/" in name])
        with zipfile.ZipFile(saved, "w") as archive:
            for name, data in parts.items():
                archive.writestr(name, garble(data, chance) if name == victim else data)
        return saved.getvalue()

    rows_read = 0
    for chance in chances(400):
        text = as_csv(some_rows(chance), chance)
        zipped = with_a_damaged_part(chance)
        for data in (garble(text, chance), zipped, garble(zipped, chance)):
            with suppress(SheetError):
                for row in rows_in(data):
                    assert row == [clean(cell) for cell in row]
                    rows_read += 1
    assert rows_read > 100
