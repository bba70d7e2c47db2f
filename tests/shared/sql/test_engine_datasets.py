"""Checking and drafting datasets on SQL Server and MySQL."""

from datetime import date, datetime

import pytest
import yaml

from shared.definitions.dataset import Dataset
from shared.sql.datasets.checks.run import check_dataset
from shared.sql.datasets.composing import compose
from shared.sql.datasets.drafts.draft import draft_dataset
from shared.sql.datasets.probe import Probe
from shared.sql.datasets.requests import KeyFilter, Lookup, Selection, Span
from tests.support.sources import opened

NOW = datetime(2026, 12, 1, 9)
QUOTED = {"sqlserver": "[{}]".format, "mysql": "`{}`".format}


@pytest.fixture(scope="module")
async def database(engine):
    heads = "branch varchar(4), id int, sold_at datetime, ymd varchar(10), freight decimal(9, 2), "
    heads += f"customer_id varchar(6), {QUOTED[engine.dialect]('nome cliente')} varchar(30)"
    await engine.create(
        "heads",
        heads,
        [
            ("SP", 1, datetime(2026, 11, 3), "20261103", 10, "000005", "Açaí & Cia"),
            ("SP", 2, datetime(2026, 11, 10), "10/11/2026", 20, "000012", "São João Ltda."),
            ("RJ", 3, datetime(2026, 11, 11), "        ", 30, "000012", "São João Ltda."),
        ],
    )
    lines = [(1, 2_000_000_000), (1, 2_000_000_000), (2, 90), (3, 100)]
    await engine.create("items", "head_id int, amount int", lines)
    async with opened(engine.address, sql_timeout_ms=60_000) as source:
        yield source


def dataset(source, **keys):
    usual = {"branch": "branch", "time": "sold_at", "measures": {"total": {"sum": "amount"}}}
    return Dataset.model_validate({"source": source, **usual, **keys})


async def findings(database, each):
    probe = Probe(database, each.source["default"], NOW)
    return [f"{found.severity} {found}" for found in await check_dataset(each, probe)]


async def ask(database, each, request):
    source = each.source["default"]
    statement = compose(each, request, source=source, dialect=database.dialect, only={})
    return (await database.query(statement.text, statement.binds)).rows


LINES = "SELECT h.*, i.amount FROM heads h JOIN items i ON i.head_id = h.id"
CUSTOMER = {"cliente": {"key": "customer_id", "label": '"nome cliente"'}}


async def test_sound_dataset_has_no_finding(database):
    assert await findings(database, dataset(LINES, dimensions=CUSTOMER)) == []


@pytest.mark.parametrize("source", [LINES, f"WITH sold AS ({LINES}) SELECT * FROM sold"])
async def test_fan_out_is_found(database, source):
    [found] = await findings(database, dataset(source, measures={"frete": {"sum": "freight"}}))
    assert "fan-out: freight comes from heads" in found


async def test_wrong_columns_and_days_are_found(database):
    wrong = dataset(LINES, time="ymd", measures={"a": {"sum": "branch"}, "b": {"sum": "absent"}})
    places = [each.partition(":")[0] for each in await findings(database, wrong)]
    assert places == [
        "fault dataset.time",
        "fault dataset.measures.a.sum",
        "fault dataset.measures.b.sum",
    ]
    [found] = await findings(database, dataset(LINES, time={"column": "ymd", "stored": "yyyymmdd"}))
    assert "in 1 of 4 rows, ymd is not written as 20261130" in found


async def test_sum_of_ints_passes_two_billion(database):
    first = KeyFilter(dimension="pedido", keys=("1",))
    request = Selection(branches=("SP",), spans=(Span(),), measures=("total",), filters=(first,))
    [[total, *_]] = await ask(
        database, dataset(LINES, dimensions={"pedido": {"key": "id"}}), request
    )
    assert total == 4_000_000_000


@pytest.mark.parametrize(
    ("asked", "key"),
    [
        ({"keys": ("12",)}, "000012|"),
        ({"name": "sao joao", "words": ("sao", "joao")}, "000012|"),
        ({"name": "ACAI", "words": ("acai",)}, "000005|"),
    ],
)
async def test_customer_is_found_by_number_or_name(database, asked, key):
    lookup = Lookup(branches=("SP", "RJ"), dimension="cliente", **asked)
    [[spelling, *_]] = await ask(database, dataset(LINES, dimensions=CUSTOMER), lookup)
    assert spelling == key


@pytest.mark.parametrize(
    ("type_", "keys"),
    [
        ("int", [7, 70]),
        ("decimal(9, 2)", [1.5, 15]),
        ("double precision", [1234567, 1234568]),
        ("char(6)", ["05", "5"]),
        ("date", [date(2026, 1, 2), date(2026, 2, 1)]),
        ("datetime", [datetime(2026, 1, 2, 3, 4, 5), datetime(2026, 1, 2, 3, 4, 6)]),
        ("bit", [True, False]),
    ],
)
async def test_key_that_a_lookup_gives_filters_its_own_rows(engine, database, type_, keys):
    if engine.dialect == "mysql":
        type_ = type_.replace("bit", "boolean")
    columns = f"branch varchar(4), sold_at datetime, code {type_}, amount int"
    await engine.create("keyed", columns, [("SP", NOW, keys[0], 1), ("SP", NOW, keys[1], 10)])
    keyed = dataset("SELECT * FROM keyed", dimensions={"tipo": {"key": "code"}})
    totals = []
    for spelling, *_ in await ask(
        database, keyed, Lookup(branches=("SP",), dimension="tipo", limit=5)
    ):
        only = KeyFilter(dimension="tipo", keys=(spelling.removesuffix("|"),))
        request = Selection(branches=("SP",), spans=(Span(),), measures=("total",), filters=(only,))
        totals += [row[0] for row in await ask(database, keyed, request)]
    assert sorted(totals) == [1, 10]


async def test_draft_of_a_table_passes_the_check(engine, database):
    quoted = QUOTED[engine.dialect]
    columns = "filial varchar(4), emissao datetime, pedido int, valor_total decimal(9, 2), "
    columns += f"{quoted('order')} int, {quoted('razão cliente')} varchar(20)"
    await engine.create(quoted("notas fiscais"), columns, [("01", NOW, 7, 5, 1, "Zé")])
    text = await draft_dataset(database, quoted("notas fiscais"), name=None, local_now=NOW)
    drafted = Dataset.model_validate(yaml.safe_load(text)["dataset"])
    assert (drafted.branch, drafted.time.column) == ("filial", "emissao")
    assert "pedidos" in drafted.measures
    assert await findings(database, drafted) == []
