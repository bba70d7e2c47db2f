"""Each type's values, and the size of a result: the same directly and through an edge agent."""

import json
from contextlib import AsyncExitStack

import pytest

from tests.support.definitions import Definitions
from tests.support.edge import agent, legacy_agent
from tests.support.stores import run_sql
from tests.support.world import in_own_task, open_world

POSTGRES = {
    "true": True,
    "(-32768)::int2": -32768,
    "9007199254740992::int8": 2**53,
    "9007199254740993::int8": "9007199254740993",
    "(-9223372036854775808)::int8": "-9223372036854775808",
    "4294967295::oid": 4294967295,
    "19.90": 19.9,
    "1234567890123456.78": "1234567890123456.78",
    "1e300::numeric": "1" + "0" * 300,
    "1e-400::numeric": "0." + "0" * 399 + "1",
    "'NaN'::numeric": None,
    "'-Infinity'::numeric": None,
    "0.1::float4": 0.1,
    "0.1::float8 + 0.2::float8": 0.30000000000000004,
    "1.7976931348623157e308::float8": 1.7976931348623157e308,
    "'NaN'::float8": None,
    "'Infinity'::float4": None,
    "1234.56::money": 1234.56,
    "(-0.05)::money": -0.05,
    "'ab'::char(5)": "ab",
    "''": None,
    r"'a\b'": r"a\b",
    "'ab'::bytea": r"\x6162",
    "'2026-03-05'::date": "2026-03-05",
    "'infinity'::date": None,
    "'0044-03-15 BC'::date": None,
    "'10000-01-01'::date": None,
    "'2026-03-05 14:07:09.5'::timestamp": "2026-03-05T14:07:09-03:00",
    "'9999-12-31 23:59:59'::timestamp": "9999-12-31T23:59:59-03:00",
    "'infinity'::timestamp": None,
    "'0044-03-15 BC'::timestamp": None,
    "'294276-01-01'::timestamp": None,
    "'2026-03-05 12:00Z'::timestamptz": "2026-03-05T09:00:00-03:00",
    "'1900-01-01 12:00Z'::timestamptz": "1900-01-01T08:53:32-03:06:28",
    "'9999-12-31 23:00-03'::timestamptz": "9999-12-31T23:00:00-03:00",
    "'-infinity'::timestamptz": None,
    "'0001-01-01 00:00Z'::timestamptz": None,
    "'24:00'::time": "24:00:00",
    "'10:30+05:30'::timetz": "10:30:00+05:30",
    "'-2 hours'::interval": "-02:00:00",
    "'1 year 2 months 3 days 04:05:06'::interval": "1 year 2 mons 3 days 04:05:06",
    "'178000000 years'::interval": "178000000 years",
    """'{"a": [1.10, null, true]}'::jsonb""": '{"a": [1.10, null, true]}',
    """'"é"'::json""": '"é"',
    "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid": "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
    "'10.0.0.1'::inet": "10.0.0.1",
    "'10.0.0.0/8'::cidr": "10.0.0.0/8",
    "'08:00:2b:01:02:03'::macaddr": "08:00:2b:01:02:03",
    "B'0101'": "0101",
    "point(1, 2)": "(1,2)",
    "circle(point(1, 2), 3)": "<(1,2),3>",
    "'a b'::tsvector": "'a' 'b'",
    "'16/B374D848'::pg_lsn": "16/B374D848",
    "'sad'::mood": "sad",
    "7::positive": 7,
    "ROW(1, 'a b')": '(1,"a b")',
    "int4range(1, 5)": "[1,5)",
    "daterange('2026-03-05', 'infinity')": "[2026-03-05,infinity)",
    "int4multirange(int4range(1, 2))": "{[1,2)}",
    "ARRAY[[1, 2], [3, NULL]]": "[[1, 2], [3, null]]",
    "'[0:1]={1.50,NaN}'::numeric[]": "[1.50, null]",
    """ARRAY['é, "b"', 'NULL', '']""": r'["é, \"b\"", "NULL", ""]',
    "'{2026-03-05,infinity}'::date[]": '["2026-03-05", null]',
    """ARRAY['{"a": 1}'::jsonb]""": '[{"a": 1}]',
    "'{}'::int[]": "[]",
    "'{ok,sad}'::mood[]": "{ok,sad}",
    "ARRAY[box(point(0, 0), point(1, 1))]": "{(1,1),(0,0)}",
}
SQLITE = {
    "9223372036854775807": "9223372036854775807",
    "0.1": 0.1,
    "9e999": None,
    "x'00ff'": "00FF",
    "CAST(x'61e9' AS TEXT)": "a\ufffd",
    "'a' || char(0) || 'b'": "ab",
}
HOUSE_STYLE = {
    "DateStyle": "SQL, DMY",
    "IntervalStyle": "iso_8601",
    "TimeZone": "Asia/Tokyo",
    "bytea_output": "escape",
    "extra_float_digits": "-3",
    "standard_conforming_strings": "off",
    "client_encoding": "LATIN1",
}
LIMIT = 2 * 2**20


def tool(name, sql, **keys):
    about = {"title": name, "description": name, "scope": "stock_summary", "perBranch": False}
    return {"name": name, "sql": sql, **about, **keys}


def selecting(name, expressions):
    columns = [f"c{index}" for index in range(len(expressions))]
    selected = ", ".join(map("{} AS {}".format, expressions, columns))
    return tool(name, f"SELECT {selected}", columns=columns)


TOOLS = [
    selecting("postgres_types", POSTGRES),
    selecting("sqlite_types", SQLITE),
    tool(
        "with_units",
        """SELECT 9007199254740993 AS huge, 'NaN'::float8 AS nan, 10.5::money AS cash,
                  1e30 + 0.005 AS price, 'infinity'::date AS due, 'infinity'::date AS data_date""",
        metrics=["huge", "nan", "cash"],
        columns=["price", "due"],
        units={"cash": "BRL", "price": "BRL", "due": "date"},
    ),
    tool(
        "long_notes",
        """SELECT count(*) OVER () AS total, n, 'curto' AS title, repeat('é"', :size / 4) AS note
           FROM generate_series(1, 5) AS n WHERE :only IS NULL OR n = :only""",
        inputSchema={
            "type": "object",
            "properties": {"size": {"type": "integer"}, "only": {"type": "string"}},
        },
        metrics=["total"],
        columns=["n", "title", "note"],
    ),
]


@pytest.fixture(scope="module")
def tools_dir(tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("values") / "tools")
    for each in TOOLS:
        definitions.write(f"{each['name']}.yaml", each)
    return definitions.folder


@pytest.fixture(scope="module")
async def world(stores, tools_dir):
    variables = await stores.new_variables()
    context = open_world(variables, worker=False, tool_definitions_dir=tools_dir)
    async with in_own_task(context) as opened:
        yield opened


@pytest.fixture(scope="module")
async def url(stores):
    url = await stores.new_database_url()
    await run_sql(url, "CREATE TYPE mood AS ENUM ('ok', 'sad'); CREATE DOMAIN positive AS int")
    for name, value in HOUSE_STYLE.items():
        await run_sql(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET {name} = '{value}'")
    return url


@pytest.fixture(params=[None, agent, legacy_agent], ids=["direct", "agent", "legacy agent"])
async def token_for(request, world, tools_dir):
    async with AsyncExitStack() as stack:

        async def connect(url=None):
            company = await world.company(wms={"url": url} if url else {"type": "mock"})
            if request.param:
                settings = {"postgres_url": url} if url else {}
                running = request.param(company, tool_definitions_dir=tools_dir, **settings)
                await stack.enter_async_context(running)
            return await company.person_token()

        yield connect


async def test_postgres_values_arrive_right_or_as_null(world, token_for, url):
    token = await token_for(url)
    [row] = (await world.call(token, "postgres_types"))["rows"]
    assert dict(zip(POSTGRES, row.values(), strict=True)) == POSTGRES

    result = await world.call(token, "with_units")
    assert result["metricas"] == {"huge": None, "nan": None, "cash": 10.5}
    assert result["rows"] == [{"price": "1" + "0" * 30 + ".01", "due": None}]


async def test_sqlite_values_arrive_right_or_as_null(world, token_for):
    [row] = (await world.call(await token_for(), "sqlite_types"))["rows"]
    assert dict(zip(SQLITE, row.values(), strict=True)) == SQLITE


async def test_rows_past_the_byte_limit_are_left_out_and_a_larger_one_is_cut(world, token_for, url):
    token = await token_for(url)
    several = await world.call(token, "long_notes", size=1_000_000)
    assert [len(row["note"]) for row in several["rows"]] == [500_000] * 2
    assert (several["metricas"], several["truncated"]) == ({"total": 5}, True)

    single = await world.call(token, "long_notes", size=2 * LIMIT, only="3")
    [row] = single["rows"]
    assert (row["n"], row["title"], row["note"][-1], single["truncated"]) == (3, "curto", "…", True)
    assert 0.99 * LIMIT < len(json.dumps(row["note"], ensure_ascii=False).encode()) <= LIMIT
