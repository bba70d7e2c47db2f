"""Days as YYYYMMDD text, and codes with leading zeros, against padded columns."""

from datetime import date, datetime
from pathlib import Path

import pytest
from pydantic import ValidationError

from shared.definitions.library import LoadedTool
from shared.definitions.sql import SqlDefinition
from shared.sql.direct import run_query
from shared.sql.queries import Query
from shared.sql.settings import SqlSettings
from tests.support.sources import opened
from tests.support.stores import run_sql

ORDERS = """
    CREATE TABLE orders (code char(9), day char(8));
    INSERT INTO orders VALUES ('004410', '20260228'), ('000004411', '20260301'),
        ('0A4412', '20260302'), ('44100', '20260331'), (' ', ' ');
"""


@pytest.fixture(scope="module")
async def source(stores):
    url = await stores.new_database_url()
    await run_sql(url, ORDERS)
    async with opened(url) as database:
        yield database


def tool_where(condition, *, arguments=("code",), **keys):
    properties = {name: {"type": "string"} for name in arguments}
    return SqlDefinition.model_validate(
        {
            "name": "orders",
            "title": "Pedidos",
            "description": "Pedidos.",
            "scope": "orders",
            "perBranch": False,
            "inputSchema": {"type": "object", "properties": properties},
            "sql": f"SELECT code FROM orders WHERE {condition} ORDER BY day",
            "columns": ["code"],
            **keys,
        }
    )


async def codes(source, definition, period=None, **arguments):
    query = Query(
        operation="orders",
        timezone="America/Sao_Paulo",
        local_now=datetime(2026, 3, 1, 23, 59),
        period=period,
        arguments=arguments,
    )
    tool = LoadedTool(definition, "wms", Path("orders.yaml"), None)
    return [code for [code] in (await run_query(source, tool, query, SqlSettings())).rows]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("4410", ["004410"]),
        (" 0000004410 ", ["004410"]),
        ("4411", ["000004411"]),
        ("a4412", ["0A4412"]),
        ("441", []),
        ("4410'; --", []),
        (" ", []),
        (None, []),
    ],
)
async def test_code_is_found_at_any_width(source, typed, found):
    assert await codes(source, tool_where("code IN (:code_padded)"), code=typed) == found


@pytest.mark.parametrize(
    ("bind", "code"),
    [("today_ymd", "000004411"), ("today_minus_1_ymd", "004410"), ("today_plus_30_ymd", "44100")],
)
async def test_day_is_counted_from_today(source, bind, code):
    assert await codes(source, tool_where(f"day = :{bind}")) == [code]


async def test_period_as_text_includes_its_last_day(source):
    definition = tool_where("day >= :period_start_ymd AND day < :period_end_ymd", dated=True)
    march = (date(2026, 3, 1), date(2026, 3, 31))
    assert await codes(source, definition, march) == ["000004411", "0A4412", "44100"]


async def test_argument_keeps_a_bind_of_its_own_name(source):
    arguments = ["code", "codePadded", "todayYmd"]
    definition = tool_where("code = :code_padded OR day = :today_ymd", arguments=arguments)
    found = await codes(source, definition, code="4411", codePadded="004410", todayYmd="20260331")
    assert found == ["004410", "44100"]


@pytest.mark.parametrize("bind", ["period_start_ymd", "today_minus_ymd", "other_padded"])
def test_bind_with_no_value_is_refused(bind):
    with pytest.raises(ValidationError, match="is not declared"):
        tool_where(f"day = :{bind}")
