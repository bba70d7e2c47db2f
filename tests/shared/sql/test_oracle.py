"""The real driver. Its SQL dialect is tested only when TEST_ORACLE_URL names a real Oracle."""

import asyncio
import gc
import threading
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

import pytest

from shared.sql.oracle import OracleSource
from shared.sql.settings import OracleAddress, SqlSettings
from shared.web.serving import listen
from shared.wire import CallError
from tests.support.edge import agent
from tests.support.waiting import eventually
from tests.support.warehouse import stock

MOMENT = datetime(2026, 3, 5, 14, 7, 9)


@asynccontextmanager
async def opened(address, **settings):
    source = OracleSource(address, SqlSettings(**settings))
    try:
        yield source
    finally:
        await source.close()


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
    assert table.only(["filial", "nota", "total", "qtd", "emitida"]).rows == [
        ["0101", None, Decimal("999999999999.99"), 3, MOMENT]
    ]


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
    await eventually(lambda: "oracle-closing" not in [each.name for each in threading.enumerate()])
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
