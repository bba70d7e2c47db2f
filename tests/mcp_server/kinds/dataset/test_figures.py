"""The ways in which an ad-hoc figure goes wrong, each with its right value."""

from datetime import timedelta

import pytest

from tests.support.datasets import sale
from tests.support.warehouse import local_now

NOVEMBER = {"initialDate": "2020-11-01", "finalDate": "2020-11-30"}
ROWS = [
    sale("SP01", "2020-11-03", "A", 1, 60),
    sale("SP01", "2020-11-03", "A", 1, 40),
    sale("SP01", "2020-11-10", "B", 2, 90),
    sale("RJ02", "2020-11-10", "C", 3, 100),
    sale("RJ02", "2020-11-29 23:59:59", "B", 4, 80),
    sale("RJ02", "2020-11-30", "B", 5, 10),
    sale("SP01", "2020-10-05", "A", 6, 200),
    sale("RJ02", "2020-10-31", "D", 7, 104),
    sale("MG03", "2020-11-10", "E", 8, 5000),
]


@pytest.fixture
async def ask(shop):
    await shop.load(*ROWS)
    return await shop.caller()


def column(result, name):
    return [row[name] for row in result["rows"]]


async def test_ranking_is_across_branches_with_its_total_shares_and_rest(ask):
    result = await ask(by=["cliente"], limit=2, **NOVEMBER)
    assert result["reading"] == (
        "Faturamento por cliente, os 2 maiores, em todas as suas filiais, "
        "de 01/11/2020 a 30/11/2020"
    )
    assert result["rows"] == [
        {"cliente": "B", "clienteKey": "B", "faturamento": 180, "faturamentoShare": 47.37},
        {"cliente": "A", "clienteKey": "A", "faturamento": 100, "faturamentoShare": 26.32},
    ]
    assert result["metricas"] == {"faturamento": 380}
    assert result["others"] == {"faturamento": 100}
    assert (result["groups"], result["truncated"]) == (3, True)
    assert (result["branchId"], result["branchIds"]) == (None, ["SP01", "RJ02"])
    assert result["period"] == {"from": "2020-11-01", "to": "2020-11-30"}


async def test_distinct_counts_and_ratios_are_never_added_up(ask):
    result = await ask(measures=["clientes", "ticket"], by=["filial"], limit=1, **NOVEMBER)
    assert result["metricas"] == {"clientes": 3, "ticket": 76}
    assert result["rows"] == [
        {"filial": "RJ02", "filialName": "Rio de Janeiro", "clientes": 2, "ticket": 63.33}
    ]
    assert result["others"] == {"clientes": None, "ticket": None}


async def test_weeks_start_on_monday_and_an_empty_one_is_zero_or_null(ask):
    result = await ask(
        measures=["faturamento", "ticket"],
        by=["semana"],
        initialDate="2020-11-02",
        finalDate="2020-11-30",
    )
    assert column(result, "faturamento") == [100, 190, 0, 80, 10]
    assert column(result, "ticket") == [100, 95, None, 80, 10]
    assert column(result, "semana")[::4] == ["2020-11-02", "2020-11-30"]
    assert [row.get("partial") for row in result["rows"]] == [None, None, None, None, True]
    assert result["means"] == {"faturamento": 76, "ticket": None}


async def test_worst_day_may_be_an_empty_one(ask):
    result = await ask(by=["dia"], orderBy="faturamento", direction="asc", limit=1, **NOVEMBER)
    assert (column(result, "dia"), column(result, "faturamento")) == (["2020-11-01"], [0])


async def test_series_is_not_cut_at_the_row_limit_of_fixed_tools(ask):
    result = await ask(by=["dia"], initialDate="2020-01-01", finalDate="2020-12-31")
    assert (len(result["rows"]), result["truncated"]) == (366, False)
    assert sum(column(result, "faturamento")) == result["metricas"]["faturamento"] == 684


async def test_comparison_has_whoever_stopped_buying_and_no_percentage_from_zero(ask):
    result = await ask(by=["cliente"], compare="previous", orderBy="variacao", **NOVEMBER)
    assert result["previous"] == {
        "period": {"from": "2020-10-01", "to": "2020-10-31"},
        "metricas": {"faturamento": 304},
    }
    assert result["changes"] == {"faturamento": {"difference": 76, "percent": 25}}
    assert column(result, "cliente") == ["B", "C", "A", "D"]
    assert column(result, "faturamentoDifference") == [180, 100, -100, -104]
    assert column(result, "faturamentoPercent") == [None, None, -50, -100]
    assert result["reading"].endswith("em comparação com o período de 01/10/2020 a 31/10/2020")


async def test_day_with_no_match_in_a_shorter_month_still_counts_in_its_own(ask):
    result = await ask(by=["dia"], compare="previous", **NOVEMBER)
    assert result["previous"]["metricas"] == {"faturamento": 304}
    assert sum(column(result, "faturamentoPrevious")) == 200
    assert column(result, "diaPrevious")[-1] == "2020-10-30"


async def test_running_period_is_cut_at_today_and_says_that_today_is_unfinished(ask):
    today = local_now().date()
    days = {"initialDate": str(today - timedelta(9)), "finalDate": str(today + timedelta(9))}
    result = await ask(compare="2020-11-01/2020-11-30", **days)
    assert result["period"]["to"] == str(today)
    assert result["previous"]["period"] == {"from": "2020-11-01", "to": "2020-11-10"}
    assert result["reading"].endswith("(hoje ainda não terminou)")
    series = await ask(by=["dia"], **days)
    assert series["rows"][-1] == {
        "dia": str(today),
        "partial": True,
        "faturamento": 0,
        "faturamentoShare": None,
    }


async def test_filter_on_a_measure_keeps_groups_and_totals_only_those(ask):
    passing = [{"field": "faturamento", "op": "lte", "values": [100]}]
    result = await ask(
        measures=["faturamento", "pedidos"], by=["cliente"], filters=passing, **NOVEMBER
    )
    assert column(result, "cliente") == ["A", "C"]
    assert result["metricas"] == {"faturamento": 200, "pedidos": 2}
    assert "só os de faturamento até R$ 100,00" in result["reading"]
    assert "quem não teve movimento no período não entra" in result["reading"]


async def test_page_past_the_end_still_has_the_total(ask):
    result = await ask(by=["cliente"], offset=7, **NOVEMBER)
    assert (result["rows"], result["metricas"]) == ([], {"faturamento": 380})


async def test_customers_of_one_name_stay_apart(shop):
    await shop.load(
        sale("SP01", "2020-11-03", "1", 1, 60, customer_id="1") | {"customer": "Silva"},
        sale("SP01", "2020-11-03", "2", 2, 40, customer_id="2") | {"customer": "Silva"},
    )
    result = await (await shop.caller())(by=["cliente"], **NOVEMBER)
    assert [(row["cliente"], row["clienteKey"]) for row in result["rows"]] == [
        ("Silva", "1"),
        ("Silva", "2"),
    ]


async def test_sum_with_a_missing_part_is_unknown_and_comes_last(shop):
    await shop.load(*ROWS, sale("SP01", "2020-11-04", "B", 9, None))
    ask = await shop.caller()
    result = await ask(by=["cliente"], **NOVEMBER)
    assert column(result, "faturamento") == [100, 100, None]
    assert result["metricas"] == {"faturamento": None}
    assert set(column(result, "faturamentoShare")) == {None}


async def test_list_has_its_own_columns_and_keeps_branches_numbers_apart(shop):
    await shop.load(sale("SP01", "2020-11-03", "A", 1, 60), sale("RJ02", "2020-11-04", "B", 1, 40))
    ask = await shop.caller("orders")
    result = await ask(by=["pedido"], orderBy="data", direction="desc", **NOVEMBER)
    shown = [(r["pedido"], r["filial"], r["cliente"], r["data"]) for r in result["rows"]]
    assert shown == [("1", "RJ02", "B", "2020-11-04"), ("1", "SP01", "A", "2020-11-03")]


async def test_maximum_mean_and_rate(shop):
    await shop.load(*ROWS)
    ask = await shop.caller("orders")
    result = await ask(measures=["maximo", "medio", "parte_de_a"], **NOVEMBER)
    assert result["metricas"] == {"maximo": 100, "medio": 63.3, "parte_de_a": 33.333333}


async def test_quantity_says_when_it_mixes_units(shop):
    await shop.load(*ROWS)
    ask = await shop.caller("orders")
    mixed = await ask(measures=["quantidade"], **NOVEMBER)
    assert "soma quantidades cuja unidade varia por cliente" in mixed["reading"]
    one = [{"field": "cliente", "values": ["A"]}]
    assert "unidade" not in (await ask(measures=["quantidade"], filters=one, **NOVEMBER))["reading"]


async def test_segment_may_lift_the_default_period(shop):
    await shop.load(*ROWS)
    ask = await shop.caller("orders")
    assert (await ask())["metricas"] == {"faturamento": 0}
    result = await ask(segments=["antigos"])
    assert result["metricas"] == {"faturamento": 684}
    assert "de qualquer data" in result["reading"]


async def test_dates_stored_as_text(shop):
    await shop.load(*ROWS)
    ask = await shop.caller("protheus")
    result = await ask(by=["mes"], initialDate="2020-10-01", finalDate="2020-11-29")
    assert (column(result, "mes"), column(result, "faturamento")) == (
        ["2020-10", "2020-11"],
        [304, 370],
    )


STOCK = [
    sale("SP01", "2020-10-31", "Cal", 0, 5),
    sale("SP01", "2020-11-29", "Cal", 0, 10),
    sale("SP01", "2020-11-29", "Areia", 0, 7),
    sale("SP01", "2020-11-30", "Cal", 0, 20),
    sale("RJ02", "2020-11-28", "Cal", 0, 300),
]


async def test_balance_is_each_branchs_last_and_never_added_over_time(shop):
    await shop.load(*STOCK)
    ask = await shop.caller("balances")
    result = await ask(by=["mes"], initialDate="2020-09-01", finalDate="2020-11-30")
    assert column(result, "saldo") == [None, 5, 320]
    assert [row.get("partial") for row in result["rows"]] == [None, True, None]
    assert result["metricas"] == {"saldo": 320}

    latest = await ask(by=["produto"])
    assert (column(latest, "produto"), latest["dataDate"]) == (["Cal"], "2020-11-28")
    assert "última posição de cada filial, sendo a mais antiga de 28/11/2020" in latest["reading"]
    assert (await ask(targetDate=str(local_now().date())))["metricas"] == {"saldo": 320}


async def test_balance_says_which_positions_are_missing(shop):
    await shop.load(*STOCK)
    ask = await shop.caller("balances")
    partly = await ask(targetDate="2020-11-29")
    assert partly["metricas"] == {"saldo": 17}
    assert partly["reading"].endswith("na posição de 29/11/2020 (só 1 das 2 filiais com posição)")
    none = await ask(targetDate="2020-11-01")
    assert (none["outcome"], none["metricas"]) == ("not_found", {"saldo": None})
    nothing_passes = await ask(by=["produto"], segments=["zerados"], targetDate="2020-11-30")
    assert (nothing_passes["outcome"], nothing_passes["metricas"]) == ("ok", {"saldo": 0})


async def test_snapshot_without_branches_takes_neither_dates_nor_a_branch(shop):
    await shop.load(*ROWS)
    token = await shop.company.person_token()
    call = shop.company.world.call
    assert (await call(token, "snapshot"))["metricas"] == {"faturamento": 5684}
    for argument in [{"targetDate": "2020-11-03"}, {"branchId": "SP01"}, {"by": ["mes"]}]:
        assert (await call(token, "snapshot", **argument))["code"] == "INVALID_ARGUMENTS"


async def test_missing_optional_table_is_named_as_such(shop):
    result = await (await shop.caller("extra"))()
    assert result["code"] == "SOURCE_NOT_CONFIGURED"
    assert "optional table" in result["message"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"by": ["cliente", "vendedor", "dia"]}, "3 groupings"),
        ({"by": ["dia", "mes"]}, "both dia and mes"),
        ({"filters": [{"field": "cliente", "values": ["A"]}] * 21}, "21 filters"),
        ({"filters": [{"field": "cliente", "values": list(range(201))}]}, "201 values"),
        ({"by": ["dia"], "initialDate": "2019-01-01", "finalDate": "2020-02-05"}, "401 time"),
        ({"initialDate": "2019-01-01", "finalDate": "2021-01-01"}, "732 days"),
        ({"by": ["cliente"], "limit": 1001}, "1001 rows"),
        ({"filters": [{"field": "pedidos", "op": "gt", "values": [1]}]}, "Say which, in by"),
        ({"filters": [{"field": "cliente", "op": "gt", "values": [1]}]}, "in or not_in"),
        ({"by": ["dia"], "filters": [{"field": "pedidos", "values": [1]}]}, "gt, gte"),
        (
            {"by": ["dia"], "filters": [{"field": "pedidos", "op": "lt", "values": ["1.500"]}]},
            "one number",
        ),
        ({"filters": [{"field": "cliente", "values": [" "]}]}, "empty value"),
        ({"by": ["cliente"], "orderBy": "vendedor"}, "have it in by"),
        ({"by": ["cliente"], "orderBy": "variacao"}, "give compare"),
        ({"compare": "ontem"}, '"previous"'),
        ({"compare": "2020-02-01/2020-01-01"}, "ends before"),
        ({"lookup": {"field": "cliente"}, "measures": ["pedidos"]}, "Leave measures out"),
    ],
)
async def test_call_with_no_answer_is_refused_with_its_cause(world, arguments, cause):
    company = await world.company(wms={"type": "postgres", "url": "postgresql://127.0.0.1:1/x"})
    result = await world.call(await company.person_token(), "sales", **arguments)
    assert result["code"] in ("INVALID_ARGUMENTS", "INVALID_PERIOD")
    assert cause in result["message"]
