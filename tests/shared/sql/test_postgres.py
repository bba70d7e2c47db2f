"""Being a guest in a customer's PostgreSQL, however it is set up."""

import asyncio
import secrets
from datetime import date, datetime

import pytest
from psycopg.conninfo import conninfo_to_dict

from shared.sql.source import Null
from shared.wire import CallError
from tests.support.edge import agent
from tests.support.relay import Relay
from tests.support.sources import database_in, opened, pgbouncer
from tests.support.stores import run_sql
from tests.support.waiting import eventually
from tests.support.warehouse import SAMPLE

SESSION = """SELECT name, setting FROM pg_settings
             UNION ALL SELECT name, statement FROM pg_prepared_statements
             UNION ALL SELECT 'backend', pg_backend_pid()::text ORDER BY 1"""


@pytest.fixture(scope="module")
async def url(stores):
    url = await stores.new_database_url()
    await run_sql(
        url,
        """CREATE TYPE mood AS ENUM ('ok', 'sad');
           CREATE TABLE things (name text, qty int, price numeric, paid bool, day date, mood mood);
           INSERT INTO things VALUES ('a', 1, 1.5, true, '2026-03-05', 'ok'),
                                     ('b', 2, 2.5, false, '2026-03-06', 'sad')""",
    )
    return url


async def value_of(source, statement="SELECT 1", **binds):
    try:
        return (await source.query(statement, binds)).rows[0][0]
    except CallError as error:
        return error.code


async def account(url, options=""):
    """The address of a new role, whose password is `certa`, and its name."""
    name = f"reader_{secrets.token_hex(4)}"
    await run_sql(url, f"CREATE ROLE {name} LOGIN PASSWORD 'certa' {options}")
    return f"postgresql://{name}:certa@{url.partition('@')[2]}", name


async def test_connection_shared_through_pgbouncer_is_left_as_it_was_found(url):
    async with pgbouncer(url) as pooled, opened(pooled, sql_timeout_ms=500) as source:
        before = await run_sql(pooled, SESSION)
        calls = [value_of(source, "SELECT :n + 1", n=n) for n in range(40)]
        assert await asyncio.gather(*calls) == list(range(1, 41))
        assert await value_of(source, "SELECT 1 / 0") == "SOURCE_FAILED"
        assert await value_of(source, "SELECT pg_sleep(60)") == "SOURCE_TIMEOUT"
        assert await value_of(source, "SELECT current_setting('transaction_read_only')") == "on"
        # As a view might.
        assert await value_of(source, "SELECT set_config('work_mem', '9MB', false)") == "9MB"
        assert await run_sql(pooled, SESSION) == before
        await run_sql(pooled, "CREATE TABLE written_by_the_erp AS SELECT 1")


async def test_call_after_a_firewall_forgot_the_idle_connections_works(url):
    firewall = Relay(url)
    async with firewall.open(), opened(firewall.url) as source:
        await asyncio.gather(*(value_of(source, "SELECT pg_sleep(0.1)") for _ in range(3)))
        firewall.forget()
        assert await value_of(source) == 1


async def test_slow_query_is_not_taken_for_a_dead_link(url):
    relay = Relay(url)
    async with relay.open(), opened(relay.url) as source:
        assert await value_of(source, "SELECT 1, pg_sleep(2.2)") == 1
    assert relay.connections == 1


@pytest.mark.parametrize(
    ("column", "value", "absent"),
    [
        ("name", "a", None),
        ("qty", 1, Null(int)),
        ("price", 1.5, Null(float)),
        ("paid", True, Null(bool)),
        ("day", date(2026, 3, 5), Null(date)),
        ("day", datetime(2026, 3, 5), None),
        ("qty", "1", None),
        ("day", "2026-03-05", None),
        ("mood", "ok", None),
    ],
)
async def test_optional_filter_works_with_and_without_a_value(url, column, value, absent):
    async with opened(url) as source:
        for condition in [
            f"(:x IS NULL OR {column} = :x)",
            f"({column} = :x OR (:x) /* none */ is null)",
            f"CASE WHEN :x IS NOT NULL THEN {column} = :x ELSE true END",
        ]:
            statement = f"SELECT count(*) FROM things WHERE {condition}"
            assert await value_of(source, statement, x=value) == 1
            assert await value_of(source, statement, x=absent) == 2


@pytest.mark.parametrize(
    ("statement", "value", "expected"),
    [
        ("SELECT count(*) FROM things WHERE :x IS NULL OR day < :x + 1", Null(date), 2),
        ("SELECT count(*) FROM things WHERE :x IS NULL OR day > now()::date - :x", Null(int), 2),
        ("SELECT count(*) FROM things WHERE qty + :x IS NULL", None, 2),
        ("SELECT count(*) FROM things WHERE NULLIF(qty, :x) IS NULL", "1", 1),
        ("SELECT name || :x FROM things GROUP BY name || :x ORDER BY 1", "!", "a!"),
    ],
)
async def test_bind_inside_an_expression_keeps_its_type(url, statement, value, expected):
    async with opened(url) as source:
        assert await value_of(source, statement, x=value) == expected


@pytest.mark.parametrize(
    ("encoding", "codecs"),
    [
        ("UTF8", ["utf-8"]),
        ("LATIN1", ["latin-1"]),
        ("WIN1252", ["cp1252"]),
        ("SQL_ASCII", ["utf-8", "latin-1"]),
    ],
)
async def test_names_are_read_and_found_in_any_encoding(world, url, encoding, codecs):
    url = await database_in(encoding, beside=url)
    await run_sql(url, SAMPLE.schema)
    name = "Caixa d'Água São João"
    for codec in codecs:
        stored = f"convert_from('\\x{name.encode(codec).hex()}', '{encoding}')"
        row = f"'SP01', current_date, '{codec}', {stored}"
        await run_sql(url, f"INSERT INTO stock_daily_summary VALUES ({row})")
    company = await world.company(wms={"url": url})
    async with world.mcp(await company.person_token()) as client:

        async def names_found(query):
            result = await client.call_tool("find_product", {"query": query})
            return [row["productName"] for row in result.structured_content["rows"]]

        assert await names_found("caixa d\u2019água") == [name] * len(codecs)
        assert await names_found("sao joão") == [name] * len(codecs)
        assert await names_found("caixa 😀 水") == []

    counting = (
        "SELECT count(*) FROM stock_daily_summary WHERE product_code = :c AND product_name = :n"
    )
    async with opened(url) as source:
        for codec in codecs:
            assert await value_of(source, counting, c=codec, n=name) == 1
        if encoding == "LATIN1":
            assert await value_of(source, counting, c="latin-1", n=name.replace("'", "\u2019")) == 1


@pytest.mark.parametrize("through_agent", [False, True])
async def test_refused_password_is_tried_once_until_it_is_changed(world, url, through_agent):
    right, _ = await account(url)
    relay = Relay(right)
    wrong = relay.url.replace(":certa@", ":velha@")
    company = await world.company(wms={"url": wrong})
    token = await company.person_token()

    async def assert_tried_once():
        calls = [world.call(token, "get_picking_status") for _ in range(4)]
        results = [*await asyncio.gather(*calls), await world.call(token, "get_picking_status")]
        assert all("refused the login" in result["message"] for result in results)
        assert relay.connections == 1

    async with relay.open():
        if through_agent:
            async with agent(company, postgres_url=wrong):
                await assert_tried_once()
        else:
            await assert_tried_once()
        await company.update(wms={"url": relay.url})
        assert "UndefinedTable" in (await world.call(token, "get_picking_status"))["message"]


async def test_password_is_tried_again_after_the_pause(url):
    address, name = await account(url)
    async with opened(address.replace(":certa@", ":nova@"), source_login_pause_ms=50) as source:
        assert await value_of(source) == "SOURCE_UNAVAILABLE"
        await run_sql(url, f"ALTER ROLE {name} PASSWORD 'nova'")

        async def works():
            return await value_of(source) == 1

        await eventually(works)


async def test_password_that_pgbouncer_refuses_is_tried_once(url):
    async with pgbouncer(url) as pooled:
        relay = Relay(pooled.replace(conninfo_to_dict(url)["password"], "velha"))
        async with relay.open(), opened(relay.url) as source:
            assert [await value_of(source) for _ in range(3)] == ["SOURCE_UNAVAILABLE"] * 3
    assert relay.connections == 1


async def test_server_that_is_down_or_full_is_not_a_refused_login(url):
    address, name = await account(url, "CONNECTION LIMIT 0")
    relay = Relay(address)
    async with opened(relay.url) as source:
        assert await value_of(source) == "SOURCE_UNAVAILABLE"
        async with relay.open():
            assert await value_of(source) == "SOURCE_UNAVAILABLE"
            await run_sql(url, f"ALTER ROLE {name} CONNECTION LIMIT 1")
            calls = [value_of(source, "SELECT 1, pg_sleep(0.05)") for _ in range(4)]
            assert await asyncio.gather(*calls) == [1] * 4


async def test_columns_that_the_tool_does_not_declare_take_no_room(url):
    statement = "SELECT n, repeat('x', 5000) AS photo FROM generate_series(1, 9) AS n"
    async with opened(url, sql_max_bytes=1000) as source:
        table = await source.query(statement, {}, ["n"])
    assert (len(table.rows), table.truncated) == (9, False)
