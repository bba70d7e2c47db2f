"""What holds on both SQL Server and MySQL: values, encodings, limits, failures and manners."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

import pytest

from shared.sql.settings import address_at
from shared.sql.source import NoSuchTableError, Null
from shared.wire import CallError, ErrorCode
from tests.support.definitions import Definitions
from tests.support.edge import agent, legacy_agent
from tests.support.relay import Relay
from tests.support.sources import opened
from tests.support.warehouse import stock
from tests.support.world import in_own_task, open_world

VALUES = {
    "sqlserver": {
        "CAST(1 AS bit)": True,
        "CAST(-32768 AS smallint)": -32768,
        "CAST(9007199254740993 AS bigint)": "9007199254740993",
        "CAST(19.90 AS decimal(10, 2))": 19.9,
        "CAST(1234567890123456.78 AS decimal(38, 2))": "1234567890123456.78",
        "CAST(-0.05 AS money)": -0.05,
        "CAST(0.1 AS float) + CAST(0.2 AS float)": 0.30000000000000004,
        "CAST('ab' AS char(5))": "ab",
        "''": None,
        "'ação'": "ação",
        "N'日本 😀'": "日本 😀",
        r"'a\b ? :x {y}'": r"a\b ? :x {y}",
        "REPLICATE(CAST('é' AS varchar(max)), 9000)": "é" * 9000,
        "0x00FF": "00FF",
        "CAST('20260305' AS date)": "2026-03-05",
        "CAST('2026-03-05T14:07:09.5' AS datetime)": "2026-03-05T14:07:09-03:00",
        "CAST('9999-12-31T23:59:59' AS datetime2)": "9999-12-31T23:59:59-03:00",
        "CAST('2026-03-05T12:00:00+00:00' AS datetimeoffset)": "2026-03-05T09:00:00-03:00",
        "CAST('0001-01-01T00:00:00+00:00' AS datetimeoffset)": "0001-01-01T00:00:00+00:00",
        "CAST('10:30:00' AS time)": "10:30:00",
        "CAST('A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' AS uniqueidentifier)": (
            "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
        ),
    },
    "mysql": {
        "TRUE": 1,
        "18446744073709551615": "18446744073709551615",
        "CAST(1 AS UNSIGNED) - 2": -1,
        "19.90": 19.9,
        "1234567890123456.78": "1234567890123456.78",
        "0.1e0 + 0.2e0": 0.30000000000000004,
        "1 / 0": None,
        "'ab   '": "ab",
        "''": None,
        "'日本 😀'": "日本 😀",
        r"'it\'s \\ 100% :x'": r"it's \ 100% :x",
        '"text"': "text",
        "CONVERT('ação' USING latin1)": "ação",
        "x'00ff'": "00FF",
        "DATE '2026-03-05'": "2026-03-05",
        "TIMESTAMP '2026-03-05 14:07:09.5'": "2026-03-05T14:07:09-03:00",
        "FROM_UNIXTIME(1772712000)": "2026-03-05T09:00:00-03:00",
        "CAST('0000-00-00' AS DATE)": None,
        "CAST('2026-03-00' AS DATETIME)": None,
        "TIME '-02:00:00'": "-02:00:00",
        "JSON_OBJECT('a', 1)": '{"a": 1}',
    },
}
SLEEP = {
    "sqlserver": "SELECT COUNT_BIG(*) AS n FROM digits a, digits b, digits c, digits d "
    "WHERE a.n + b.n + c.n + d.n > 0",
    "mysql": "SELECT SLEEP(30) AS n",
}


def selected(expressions):
    columns = [f"{each} AS c{index}" for index, each in enumerate(expressions)]
    return f"SELECT {', '.join(columns)}"


@pytest.fixture(scope="module")
def tools_dir(tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("engines") / "tools")
    about = {"title": "Teste", "description": "Teste.", "scope": "stock_summary"}
    for dialect, values in VALUES.items():
        columns = [f"c{index}" for index in range(len(values))]
        tool = {"name": f"{dialect}_types", "sql": selected(values), "columns": columns}
        definitions.write(f"{dialect}.yaml", about | tool | {"perBranch": False})
    by_name = {
        "name": "by_name",
        "inputSchema": {"type": "object", "properties": {"name": {"type": "string"}}},
        "sql": "SELECT product_code FROM stock_daily_summary WHERE branch_id = :branch_id "
        "AND (product_name = :name OR product_name LIKE :name_pattern ESCAPE '!')",
        "columns": ["productCode"],
    }
    definitions.write("by_name.yaml", about | by_name)
    return definitions.folder


@pytest.fixture(scope="module")
async def world(stores, tools_dir):
    variables = await stores.new_variables()
    context = open_world(variables, worker=False, tool_definitions_dir=tools_dir)
    async with in_own_task(context) as opened_world:
        yield opened_world


async def failure(source, statement, binds=None):
    with pytest.raises(CallError) as raised:
        await source.query(statement, binds or {})
    return raised.value


@pytest.mark.parametrize("through", [None, agent, legacy_agent])
async def test_values_arrive_right_or_as_null(world, engine, tools_dir, through):
    company = await world.company(wms={"url": engine.url})
    async with AsyncExitStack() as stack:
        if through:
            running = through(company, tool_definitions_dir=tools_dir, **engine.agent_settings)
            await stack.enter_async_context(running)
        result = await world.call(await company.person_token(), f"{engine.dialect}_types")
    values = VALUES[engine.dialect]
    assert dict(zip(values, result["rows"][0].values(), strict=True)) == values


async def test_binds_keep_their_values_and_types(engine):
    binds = {
        "text": 'd\'água \\ "x" %s ? :y -- /*',
        "whole": -5,
        "big": 2**40,
        "part": 1.5,
        "day": date(2026, 1, 2),
        "moment": datetime(2026, 1, 2, 3, 4, 5),
    }
    absent = {"a": None, "b": Null(int), "c": Null(date), "d": Null(float), "e": Null(bool)}
    async with opened(engine.address) as source:
        table = await source.query(selected(f":{name}" for name in binds | absent), binds | absent)
        [[difference]] = (await source.query("SELECT 1-:whole AS n", binds)).rows
    assert table.rows == [[*binds.values(), *[None] * len(absent)]]
    assert difference == 6


async def test_names_in_a_latin_column_are_found_however_they_are_typed(world, engine):
    names = ["Caixa d'água 500L", "AÇÚCAR cristal", "tubo [azul]", "tubo a"]
    await engine.load(
        stock_daily_summary=[stock(code=f"P{at}", name=name) for at, name in enumerate(names)]
    )
    if engine.dialect == "mysql":
        await engine.run("ALTER TABLE stock_daily_summary CONVERT TO CHARACTER SET latin1")
    token = await (await world.company(wms=engine.source)).person_token()

    async def found(tool, **arguments):
        result = await world.call(token, tool, **arguments)
        assert result["outcome"] in ("ok", "not_found")
        return [row["productCode"] for row in result.get("rows", [])]

    assert await found("find_product", query="caixa d\u2019agua 500 litros") == ["P0"]
    assert await found("find_product", query="acucar") == ["P1"]
    assert await found("find_product", query="asucar") == ["P1"]
    assert await found("by_name", name="AÇÚCAR cristal") == ["P1"]
    assert await found("by_name", name="[azul]") == ["P2"]
    assert await found("by_name", name="😀") == []


async def test_rows_are_capped_and_many_callers_share_a_small_pool(engine):
    await engine.create("digits", "n int", [(n,) for n in range(300)])
    async with opened(engine.address, source_pool_size=2, sql_max_rows=3) as source:
        statement = "SELECT n FROM digits WHERE n >= :least ORDER BY n"
        tables = await asyncio.gather(*(source.query(statement, {"least": n}) for n in range(10)))
        whole = await source.query(statement, {"least": 0}, max_rows=300)
    assert [table.rows for table in tables] == [[[n], [n + 1], [n + 2]] for n in range(10)]
    assert all(table.truncated for table in tables)
    assert (len(whole.rows), whole.truncated) == (300, False)


async def test_errors_are_told_apart_and_quote_nothing(engine):
    await engine.create("prices", "code varchar(9), price varchar(9)", [("a", "12,5")])
    async with opened(engine.address) as source:
        no_table = await failure(source, "SELECT 1 AS n FROM secret_table")
        no_column = await failure(source, "SELECT secret_column FROM prices")
        not_a_number = await failure(
            source, "SELECT SUM(CAST(price AS decimal(9, 2))) n FROM prices"
        )
        assert (await source.query("SELECT 1.5 AS n", {})).rows == [[Decimal("1.5")]]
    assert isinstance(no_table, NoSuchTableError)
    assert not isinstance(no_column, NoSuchTableError)
    for error in (no_table, no_column, not_a_number):
        assert error.code == ErrorCode.SOURCE_FAILED
        assert "secret" not in error.message


async def test_slow_query_is_stopped_and_the_next_one_runs(engine):
    await engine.create("digits", "n int", [(n,) for n in range(1000)])
    async with opened(engine.address, sql_timeout_ms=3000) as source:
        assert (await failure(source, SLEEP[engine.dialect])).code == ErrorCode.SOURCE_TIMEOUT
        assert (await source.query("SELECT 1 AS n", {})).rows == [[1]]


async def test_statement_that_writes_is_never_sent(engine):
    await engine.create("kept", "n int", [(1,)])
    async with opened(engine.address) as source:
        for statement in ["SELECT 1 AS a DELETE FROM kept", "DROP TABLE kept"]:
            assert "its statement must" in (await failure(source, statement)).message
    assert await engine.run("SELECT n FROM kept") == [(1,)]


async def test_refused_password_is_tried_once(engine):
    relay = Relay(engine.url)
    address = replace(address_at(relay.url), password="stale")
    async with relay.open(), opened(address) as source:
        errors = await asyncio.gather(*(failure(source, "SELECT 1") for _ in range(5)))
        errors.append(await failure(source, "SELECT 1"))
    assert "refused the login" in errors[-1].message
    assert {error.code for error in errors} == {ErrorCode.SOURCE_UNAVAILABLE}
    assert relay.connections == 1


async def test_server_that_is_down_is_no_refused_login_and_a_restart_is_survived(engine):
    relay = Relay(engine.url)
    async with opened(address_at(relay.url)) as source:
        assert "Cannot connect" in (await failure(source, "SELECT 1")).message
        for _ in range(2):
            async with relay.open():
                await check_answers(source)


async def check_answers(source):
    assert (await source.query("SELECT 1 AS n", {})).rows == [[1]]


async def test_call_after_a_firewall_forgot_the_connection_works(engine):
    relay = Relay(engine.url)
    async with relay.open(), opened(address_at(relay.url)) as source:
        await check_answers(source)
        relay.forget()
        await check_answers(source)
