"""The real driver. Its SQL dialect is tested only when TEST_ORACLE_URL names a real Oracle."""

import asyncio
import gc
import threading
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from shared.documents import DocumentError
from shared.sql.settings import OracleAddress
from shared.sql.source import Null
from shared.web.serving import listen
from shared.wire import CallError
from tests.support.edge import agent
from tests.support.relay import Relay
from tests.support.sources import opened
from tests.support.stores import run_sql
from tests.support.waiting import eventually
from tests.support.warehouse import stock

MOMENT = datetime(2026, 3, 5, 14, 7, 9)


async def code_of(address, statement="SELECT 1 FROM dual", **settings):
    async with opened(address, **settings) as source:
        with pytest.raises(CallError) as raised:
            await source.query(statement, {})
    assert "wms" not in raised.value.message
    return raised.value.code


@pytest.fixture(scope="module", autouse=True)
async def _table(oracle):
    columns = "filial CHAR(6), nota VARCHAR2(20), total NUMBER(14,2), qtd NUMBER, emitida DATE"
    rows = [("0101", "", Decimal("999999999999.99"), 3, MOMENT), *[("0102", "x", 1, 1, MOMENT)] * 9]
    await oracle.create("guarita_notas", columns, rows)


async def test_names_padding_numbers_dates_and_empty_text(oracle):
    statement = """SELECT filial, nota, total, qtd, emitida FROM guarita_notas
                   WHERE filial = :branch_id AND emitida >= :day;"""
    async with opened(oracle.address) as source:
        table = await source.query(statement, {"branch_id": "0101", "day": MOMENT, "unused": 1})
    assert list(table.columns) == ["FILIAL", "NOTA", "TOTAL", "QTD", "EMITIDA"]
    assert table.rows == [["0101", None, Decimal("999999999999.99"), 3, MOMENT]]


async def test_rows_are_capped_and_many_callers_share_a_small_pool(oracle):
    async with opened(oracle.address, sql_max_rows=4, source_pool_size=2) as source:
        tables = await asyncio.gather(
            *(source.query("SELECT qtd FROM guarita_notas", {}) for _ in range(12))
        )
    assert {(len(table.rows), table.truncated) for table in tables} == {(4, True)}


async def test_errors_are_told_apart(oracle):
    assert await code_of(oracle.address, "SELECT x FROM nao_existe") == "SOURCE_FAILED"
    assert await code_of(replace(oracle.address, password="errada")) == "SOURCE_UNAVAILABLE"
    assert (
        await code_of(replace(oracle.address, connect_string="127.0.0.1:1/x"))
        == "SOURCE_UNAVAILABLE"
    )
    endless = "SELECT COUNT(*) FROM " + ", ".join(f"guarita_notas t{n}" for n in range(8))
    assert await code_of(oracle.address, endless, sql_timeout_ms=200) == "SOURCE_TIMEOUT"


# The driver leaves its socket to the garbage collector when a connection attempt is reset.
@pytest.mark.filterwarnings("ignore::ResourceWarning")
async def test_listener_that_stays_silent_is_unreachable():
    with listen("127.0.0.1", 0) as silent:
        address = OracleAddress(f"127.0.0.1:{silent.getsockname()[1]}/x", "u", "p")
        assert await code_of(address) == "SOURCE_UNAVAILABLE"
    await eventually(lambda: "oracle" not in [each.name for each in threading.enumerate()])
    gc.collect()


async def test_thick_mode_without_its_libraries_says_so(oracle, tmp_path):
    assert await code_of(oracle.address, oracle_client_lib_dir=tmp_path) == "SOURCE_NOT_CONFIGURED"


async def test_transaction_is_read_only(oracle):
    if oracle.is_emulated:
        pytest.skip("the emulator does not enforce READ ONLY; set TEST_ORACLE_URL")
    assert await code_of(oracle.address, "DELETE FROM guarita_notas") == "SOURCE_FAILED"


async def test_global_account_serves_only_the_global_address_directly_or_through_the_edge(
    new_world, oracle
):
    await oracle.load({"stock_daily_summary": [stock(on_hand=7)]})
    host, port, service = oracle.address.connect_string.replace("/", ":").split(":")
    variables = {"oracle_host": host, "oracle_port": port, "oracle_service_name": service}
    variables |= {"oracle_user": oracle.address.user, "oracle_password": oracle.address.password}
    world = await new_world(data_backend="oracle", worker=False, **variables)

    async def stock_of(company):
        result = await world.call(await company.person_token(), "get_stock_summary")
        return result.get("code") or result["metricas"]["onHand"]

    assert await stock_of(await world.company(wms=None)) == 7
    elsewhere = await world.company(wms={"oracleConnectString": oracle.address.connect_string})
    assert await stock_of(elsewhere) == "SOURCE_NOT_CONFIGURED"
    async with agent(elsewhere, edge_data_backend="oracle", **variables):
        assert await stock_of(elsewhere) == 7


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (f"CAST({'9' * 38} AS NUMBER(38))", Decimal("9" * 38)),
        ("CAST(0.5 AS BINARY_DOUBLE)", Decimal("0.5")),
        ("BINARY_DOUBLE_INFINITY", None),
        ("BINARY_FLOAT_NAN", None),
        ("UTL_RAW.CAST_TO_RAW('a')", "61"),
        ("TO_CLOB('São João')", "São João"),
        ("NUMTODSINTERVAL(-2, 'HOUR')", "-02:00:00"),
        ("NUMTODSINTERVAL(90061.5, 'SECOND')", "1 day 01:01:01.5"),
        ("TIMESTAMP '2026-03-05 14:07:09'", MOMENT),
        (
            "CAST('2026-03-05 19:37:09 +05:30' AS TIMESTAMP WITH TIME ZONE)",
            MOMENT.replace(tzinfo=UTC),
        ),
        ("TO_DATE('-0044-03-15', 'SYYYY-MM-DD')", None),
    ],
)
async def test_value_arrives_right_or_as_null(oracle, expression, expected):
    async with opened(oracle.address) as source:
        table = await source.query(f"SELECT {expression} AS x FROM dual", {})
    assert table.rows == [[expected]]


async def test_absent_arguments_are_nulls_of_their_type(oracle):
    statement = """SELECT COUNT(*) AS n FROM guarita_notas
                   WHERE qtd = COALESCE(:qtd, qtd) AND emitida = COALESCE(:day, emitida)"""
    async with opened(oracle.address) as source:
        table = await source.query(statement, {"qtd": Null(int), "day": Null(date)})
    assert table.rows == [[10]]


def relay_to(oracle):
    relay = Relay(f"//{oracle.address.connect_string}")
    if not oracle.is_emulated:
        pytest.skip("the relay reaches only this machine")
    return relay, replace(oracle.address, connect_string=relay.url.removeprefix("//"))


async def test_refused_password_is_tried_once(oracle):
    relay, address = relay_to(oracle)
    async with relay.open(), opened(replace(address, password="velha")) as source:
        for _ in range(2):
            calls = [source.query("SELECT 1 FROM dual", {}) for _ in range(6)]
            errors = await asyncio.gather(*calls, return_exceptions=True)
            assert all("refused the login" in error.message for error in errors)
    assert relay.connections == 1


@pytest.mark.filterwarnings("ignore::ResourceWarning")
async def test_call_after_a_firewall_forgot_the_connection_works(oracle):
    relay, address = relay_to(oracle)
    async with relay.open(), opened(address) as source:
        await source.query("SELECT 1 FROM dual", {})
        relay.forget()
        assert (await source.query("SELECT 1 FROM dual", {})).rows == [[1]]


async def test_tenant_reads_its_default_schema_and_leaves_no_transaction_open(world, oracle):
    if not oracle.is_emulated:
        pytest.skip("it needs a second schema")
    await oracle.load({"stock_daily_summary": [stock(on_hand=7)]})
    await run_sql(
        oracle.emulator_url,
        """CREATE SCHEMA erp; CREATE TABLE erp.stock_daily_summary AS TABLE stock_daily_summary;
           UPDATE erp.stock_daily_summary SET on_hand_qty = 70""",
    )
    company = await world.company(wms=oracle.source | {"oracleSchema": "erp"})
    result = await world.call(await company.person_token(), "get_stock_summary")
    assert result["metricas"]["onHand"] == 70
    locks = "SELECT pid FROM pg_locks WHERE relation = 'erp.stock_daily_summary'::regclass"
    assert await run_sql(oracle.emulator_url, locks) == []

    with pytest.raises(DocumentError, match="oracleSchema"):
        await world.company(wms=oracle.source | {"oracleSchema": "erp x"})
