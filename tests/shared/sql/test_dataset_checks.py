"""Checking a dataset against PostgreSQL, Oracle and the mock source."""

from datetime import datetime

import pytest

from shared.definitions.dataset import Dataset
from shared.sql.datasets.checks.run import check_dataset
from shared.sql.datasets.probe import Probe
from shared.sql.samples import Sample
from tests.support.sources import opened
from tests.support.stores import run_sql

NOW = datetime(2026, 12, 1, 9)
TABLES = """
CREATE TABLE heads (branch varchar(4), id integer, day timestamp, ymd varchar(8),
  customer_id integer, freight numeric, line_count integer);
INSERT INTO heads VALUES
  ('SP', 1, '2026-11-03 00:00:00', '20261103', 1, 10, 2),
  ('SP', 2, '2026-11-10 00:00:00', '20261110', 2, 20, 1),
  ('RJ', 3, '2026-11-11 00:00:00', '        ', 1, 30, 1);
CREATE TABLE items (head_id integer, line integer, product_id integer, qty numeric, amount numeric);
INSERT INTO items VALUES (1, 1, 7, 1, 60), (1, 2, 8, 1, 60), (2, 1, 7, 2, 90), (3, 1, 7, 1, 100);
CREATE TABLE goods (id integer, name varchar(20), price numeric);
INSERT INTO goods VALUES (7, 'Viga', 5), (8, 'Chapa', 6);
CREATE TABLE buyers (id integer, name varchar(20));
INSERT INTO buyers VALUES (1, 'Ana'), (2, 'Bia'), (2, 'Bia');
CREATE TABLE nothing_yet (branch varchar(4), day timestamp, amount varchar(10));
"""
LINES = "heads h JOIN items i ON i.head_id = h.id"


@pytest.fixture(scope="module")
async def postgres(stores):
    url = await stores.new_database_url()
    await run_sql(url, TABLES)
    return url


@pytest.fixture(scope="module")
async def emulator(oracle):
    if not oracle.is_emulated:
        pytest.skip("these tables are written in PostgreSQL's SQL")
    await run_sql(oracle.emulator_url, TABLES)
    yield oracle.address
    await run_sql(oracle.emulator_url, "DROP TABLE heads, items, goods, buyers, nothing_yet")


@pytest.fixture(params=["postgres", "emulator", "mock"])
def engine(request):
    if request.param == "mock":
        return Sample(TABLES, lambda *_: {})
    return request.getfixturevalue(request.param)


async def check(address, source, *, settings=None, **keys):
    usual = {"branch": "branch", "time": "day", "measures": {"total": {"sum": "amount"}}}
    dataset = Dataset.model_validate({"source": source, **usual, **keys})
    async with opened(address, **settings or {}) as database:
        found = await check_dataset(dataset, Probe(database, source, NOW))
    return [f"{each.severity} {each}" for each in found]


def places(findings):
    return [each.partition(":")[0] for each in findings]


async def test_every_missing_column_is_named_with_its_field(engine):
    found = await check(
        engine,
        f"SELECT h.branch, h.day, i.amount FROM {LINES}",
        key=["linha"],
        dimensions={"cliente": {"key": "branch", "label": "nome"}},
        measures={"total": {"sum": "amout"}, "altos": {"count": "*", "where": "valor > 1"}},
        segments={"ok": {"where": "day < :today_start"}, "ruim": {"where": "situacao = 'x'"}},
    )
    assert places(found) == [
        "fault dataset.key[0]",
        "fault dataset.dimensions.cliente.label",
        "fault dataset.measures.total.sum",
        "fault dataset.measures.altos.where",
        "fault dataset.segments.ruim.where",
    ]
    assert found[2].lower().endswith("has no column amout. did you mean 'amount'?")


async def test_wrong_types(engine):
    source = "SELECT branch, day, ymd, freight FROM heads"
    found = await check(
        engine,
        source,
        time="ymd",
        measures={"a": {"sum": "branch"}, "b": {"max": "day"}, "c": {"mean": "freight"}},
        columns={"d": {"column": "branch", "unit": "BRL"}},
    )
    assert places(found) == [
        "fault dataset.time",
        "fault dataset.measures.a.sum",
        "fault dataset.measures.b.max",
        "fault dataset.columns.d.column",
    ]
    count = {"n": {"count": "*"}}
    as_digits = {"stored": "yyyymmdd"}
    assert await check(engine, source, time={"column": "ymd", **as_digits}, measures=count) == []
    found = await check(engine, source, time={"column": "day", **as_digits}, measures=count)
    assert places(found) == ["fault dataset.time"]


async def test_wrong_type_is_found_in_an_empty_table(postgres, emulator):
    for address in (postgres, emulator):
        assert await check(address, "SELECT * FROM nothing_yet") == [
            "fault dataset.measures.total.sum: amount has the type text. "
            "It must be a number: cast it in `source`"
        ]


async def test_postgres_types_that_its_statements_cannot_use(postgres):
    source = """SELECT branch, day, freight::money AS amount, true AS yes, '{}'::json AS doc,
        1 AS "Upper", id, customer_id AS id FROM heads WHERE false"""
    dimensions = {
        "fine": {"key": "yes"},
        "a": {"key": "doc"},
        "b": {"key": "branch", "label": "yes", "show": ["fine"]},
        "c": {"key": "Upper"},
        "quoted": {"key": '"Upper"'},
        "d": {"key": "id"},
    }
    found = await check(postgres, source, dimensions=dimensions)
    assert [each.partition("dataset.")[2].partition(" (")[0] for each in found] == [
        "dimensions.fine.key: yes cannot be ordered",
        "dimensions.a.key: doc cannot be grouped",
        "dimensions.b.label: yes cannot be ordered",
        "dimensions.c.key: column s.upper does not exist. "
        "Write it with its quotes, as '\"Upper\"', or rename it with AS",
        "dimensions.d.key: `source` has 2 columns called id. Rename one with AS",
        "measures.total.sum: amount has the type money. It must be a number: cast it in `source`",
    ]


FANNED_OUT = [
    f"SELECT h.branch, h.day, h.freight AS amount FROM {LINES}",
    "select branch, day, coalesce(freight, 0) amount from heads, items where head_id = id",
    "SELECT h.*, freight / 100.0 AS amount FROM heads h LEFT JOIN items ON head_id = h.id -- all",
    f"SELECT branch, day, amount FROM {LINES} JOIN buyers b ON b.id = h.customer_id",
    f"SELECT * FROM (SELECT branch, day, freight AS amount, 'from, (' AS t FROM {LINES}) x",
    f"WITH j AS (SELECT h.*, i.qty FROM {LINES}) SELECT branch, day, freight AS amount FROM j;",
    "SELECT branch, day, amount FROM heads h JOIN buyers b ON b.id = h.customer_id JOIN "
    "(SELECT head_id, SUM(amount) AS amount FROM items GROUP BY head_id) t ON t.head_id = h.id",
]
SOUND = [
    f"SELECT branch, day, amount FROM {LINES}",
    f"SELECT h.branch, h.day, i.* FROM {LINES}",
    f"SELECT branch, day, qty * g.price AS amount FROM {LINES} JOIN goods g ON g.id = product_id",
    f"SELECT branch, day, CASE WHEN line = 1 THEN freight ELSE 0 END AS amount FROM {LINES}",
    f"SELECT branch, day, freight AS amount FROM {LINES} WHERE line = 1",
    f"SELECT * FROM (SELECT branch, day, line, freight AS amount FROM {LINES}) x WHERE line = 1",
    f"SELECT branch, day, 1 AS amount FROM {LINES}",
    "SELECT branch, day, freight AS amount FROM heads UNION ALL SELECT branch, day, 1 FROM heads",
]


async def test_fan_out_is_found_without_a_key(engine):
    for source in FANNED_OUT:
        [found] = await check(engine, source)
        assert found.startswith("fault dataset.measures.total.sum: fan-out: "), source
    assert await check(engine, FANNED_OUT[0]) == [
        "fault dataset.measures.total.sum: fan-out: amount comes from heads, and a join repeats 1 "
        "of those rows, so it is counted more than once. "
        "Join only to one row, or give this measure a dataset of its own"
    ]


async def test_a_dataset_of_lines_is_no_fan_out(engine):
    for source in SOUND:
        assert await check(engine, source) == [], source
    once = {"frete": {"sum": "freight", "where": "line = 1"}, "maior": {"max": "freight"}}
    assert await check(engine, f"SELECT * FROM {LINES}", measures=once) == []


async def test_what_may_be_right_or_cannot_be_followed_is_only_a_warning(engine):
    by_list = f"SELECT branch, day, price AS amount FROM {LINES} JOIN goods g ON g.id = product_id"
    assert places(await check(engine, by_list)) == ["warning dataset.measures.total.sum"]
    for source in [
        f"SELECT branch, day, line, freight / line_count AS amount FROM {LINES}",
        f"SELECT DISTINCT branch, day, 1 AS line, freight AS amount FROM {LINES}",
    ]:
        [found] = await check(engine, source)
        assert found.startswith("warning dataset.key: not checked: whether a join repeats amount")
        assert await check(engine, source, key=["day", "line"]) == []


async def test_a_key_finds_repeated_facts_and_does_not_excuse_a_repeated_column(engine):
    source = f"SELECT * FROM {LINES}"
    assert await check(engine, source, key=["id", "line"]) == []
    [found] = await check(engine, source, key=["id"], measures={"n": {"count": "*"}})
    assert found.startswith("fault dataset.key: fan-out: 4 rows have only 3 distinct values of id")
    found = await check(engine, source, key=["id", "line"], measures={"f": {"mean": "freight"}})
    assert places(found) == ["fault dataset.measures.f.mean"]


async def test_fan_out_inside_a_view_is_suspected_from_its_values(postgres):
    await run_sql(
        postgres,
        """CREATE VIEW flat AS SELECT 'SP' AS branch, now() AS day, o AS order_id,
           10 * o AS freight, o + l AS amount
           FROM generate_series(1, 9) o, generate_series(1, 2) l""",
    )
    measures = {
        "total": {"sum": "amount"},
        "frete": {"sum": "freight"},
        "pedidos": {"countDistinct": "order_id"},
    }
    [found] = await check(postgres, "SELECT * FROM flat", measures=measures)
    assert found.startswith("warning dataset.measures.frete.sum: may be a fan-out: 9 values")


async def test_nulls_spaces_and_odd_days(engine):
    source = """SELECT branch || ' ' AS branch, '30112026' || SUBSTR(ymd, 1, 0) AS ymd,
        NULLIF(freight, 10) AS amount FROM heads"""
    measures = {"total": {"sum": "amount"}, "known": {"sum": "amount", "where": "amount > 0"}}
    time = {"column": "ymd", "stored": "yyyymmdd"}
    found = await check(engine, source, time=time, measures=measures)
    assert [each.partition(" rows")[0] for each in found] == [
        "warning dataset.measures.total.sum: in 1 of 3",
        "fault dataset.time: in 3 of 3",
        "warning dataset.branch: in 3 of 3",
    ]


async def test_numbers_that_branches_use_for_different_things(engine):
    source = """SELECT branch, day, customer_id, ABS(id - 2) AS order_id, 'Ana' AS name,
        branch || 'x' AS own_name FROM heads"""
    dimensions = {
        "cliente": {"key": "customer_id", "label": "name"},
        "vendedor": {"key": "customer_id", "label": "own_name"},
    }
    measures = {"pedidos": {"countDistinct": "order_id"}, "n": {"countDistinct": "customer_id"}}
    assert places(await check(engine, source, dimensions=dimensions, measures=measures)) == [
        "warning dataset.dimensions.vendedor.key",
        "warning dataset.measures.pedidos.countDistinct",
        "warning dataset.dimensions.vendedor.label",
    ]


async def test_missing_table_is_a_fault_unless_the_dataset_is_optional(engine):
    assert places(await check(engine, "SELECT * FROM absent")) == ["fault dataset.source"]
    found = await check(engine, "SELECT * FROM absent", optional=True)
    assert places(found) == ["warning dataset.source"]


async def test_slow_source_is_a_warning_that_says_what_was_not_checked(postgres):
    source = "SELECT branch, day, freight AS amount FROM heads WHERE pg_sleep(60)::text = ''"
    assert await check(postgres, source, key=["day"], settings={"sql_timeout_ms": 1000}) == [
        "warning dataset.source: not checked: fan-out; nulls, dates and spaces; "
        "numbers shared by branches; labels. The database took longer than SQL_TIMEOUT_MS"
    ]


async def test_key_with_several_labels_is_a_warning(engine):
    found = await check(
        engine,
        f"SELECT h.day, h.customer_id, i.product_id, g.name, i.amount FROM {LINES} "
        "JOIN goods g ON g.id = i.product_id",
        branch=None,
        dimensions={
            "cliente": {"key": "customer_id", "label": "name"},
            "produto": {"key": "product_id", "label": "name"},
        },
    )
    assert places(found) == ["warning dataset.dimensions.cliente.label"]
    assert "1 of 2 values of customer_id have more than one name" in found[0]
